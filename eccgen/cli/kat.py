"""`eccgen kat`."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

import click

from eccgen import EccgenError
from eccgen.cli.output import write_output_directory
from eccgen.cli.parameters import (
    INPUT_FILE,
    complete_curve,
    takes_allow_weak,
    takes_output_directory,
    takes_schemes,
)
from eccgen.curves.model import Curve
from eccgen.kat import cavp, collect, json_format
from eccgen.kat.cases import generate_vectors
from eccgen.kat.export import FORMATS
from eccgen.kat.model import VectorSet
from eccgen.resolve import resolve
from eccgen.schemes.oracle import ORACLES
from eccgen.targets.names import check_names


@click.command("kat")
@click.argument("names", metavar="CURVE...", nargs=-1, required=True, shell_complete=complete_curve)
@takes_output_directory
@click.option(
    "--format",
    "format_name",
    type=click.Choice(list(FORMATS), case_sensitive=False),
    default="json",
    show_default=True,
    help="What is to run the tests.",
)
@click.option(
    "--seed",
    type=click.IntRange(0, 2**64 - 1),
    default=0,
    show_default=True,
    help="Decides the random values.",
)
@click.option(
    "--oracle",
    type=click.Choice(ORACLES, case_sensitive=False),
    default="textbook",
    show_default=True,
    help="What computes the answers.",
)
@takes_schemes
@click.option("--short", is_flag=True, help="Only a few cases for each operation.")
@click.option(
    "--cavp", "cavp_files", type=INPUT_FILE, multiple=True, help="Add the cases of a NIST CAVP file."
)
@click.option(
    "--vectors",
    "json_files",
    type=INPUT_FILE,
    multiple=True,
    help="Take the cases from an earlier JSON export.",
)
@takes_allow_weak
def command(
    names: tuple[str, ...],
    output: Path,
    format_name: str,
    seed: int,
    oracle: str,
    schemes: tuple[str, ...],
    short: bool,
    cavp_files: tuple[Path, ...],
    json_files: tuple[Path, ...],
    allow_weak: bool,
) -> None:
    """Write known-answer tests for any implementation of a curve.

    \b
    Examples:
      eccgen kat P-256 Ed25519 -o vectors
      eccgen kat P-256 --short --format tap -o tap && prove --exec sh tap/*.t
      eccgen kat P-384 --cavp SigVer.rsp --cavp PKV.rsp --format evp_test -o recipes
    """
    if json_files and (seed or oracle != "textbook" or schemes or short):
        raise click.UsageError("--vectors takes the place of --seed, --oracle, --scheme and --short")
    curves = _resolve_curves(names, schemes, allow_weak)
    collections = [cavp.read(path) for path in cavp_files]
    stored = [json_format.read(path) for path in json_files]
    sets = []
    for curve in curves:
        if json_files:
            own = collect.stored(curve, stored)
        else:
            own = generate_vectors(curve, seed, oracle=oracle, thorough=not short)
        nist = collect.published(curve, collections)
        sets.append(replace(own, cases=own.cases + nist))
        click.echo(
            f"{curve}: {len(sets[-1].cases)} cases" + (f", {len(nist)} from CAVP" if collections else "")
        )
    for path, collection in zip(cavp_files, collections, strict=True):
        click.echo(f"{path}: skipped {collection.binary_sections} sections on binary curves")

    export = FORMATS[format_name](sets)
    for each in sets:
        _report(each, export.omitted[each.curve], format_name)
    if not export.files:
        raise EccgenError(f"the format {format_name} can express none of these cases")
    write_output_directory(output, export.files)


def _resolve_curves(names: tuple[str, ...], schemes: tuple[str, ...], allow_weak: bool) -> list[Curve]:
    curves = list(dict.fromkeys(curve for name in names for curve in resolve(name, allow_weak=allow_weak)))
    check_names(curves)
    return [collect.with_schemes(curve, schemes) for curve in curves]


def _report(written: VectorSet, omitted: Counter[str], format_name: str) -> None:
    if omitted:
        expressed = len(written.cases) - omitted.total()
        click.echo(
            f"{written.curve}: {format_name} expresses {expressed} cases, and not these {omitted.total()}:"
        )
        for reason, count in omitted.most_common():
            click.echo(f"{count:7}  {reason}")
