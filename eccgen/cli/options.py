"""The arguments and options that say what to generate. Every command that generates shares them."""

import functools
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import click

from eccgen import EccgenError
from eccgen.cli.parameters import INPUT_FILE, complete_curve, takes_allow_weak, takes_schemes
from eccgen.curves.database import find, shipped
from eccgen.curves.model import Curve
from eccgen.curves.record import text
from eccgen.field.fiat.generator import Generator
from eccgen.field.fiat.source import fiat_source
from eccgen.formulas.files import read as read_formula
from eccgen.formulas.roles import ROLES
from eccgen.plan.backends import Options
from eccgen.resolve import resolve
from eccgen.targets.registry import TARGETS
from eccgen.targets.target import Target


@dataclass(frozen=True)
class Request:
    curves: tuple[Curve, ...]
    options: Options
    arguments: tuple[str, ...]  # Words that ask for the same again. They hold no folder's name.
    unnamed: frozenset[Curve]  # Those that only --all asks for.

    def within(self, takes: Callable[[Curve], bool]) -> Request:
        """For a host, --all means all that it takes. A curve that was named stays, to be refused."""
        return replace(self, curves=tuple(c for c in self.curves if c not in self.unnamed or takes(c)))


def _parse_name(context: click.Context, parameter: click.Parameter, name: str | None) -> str | None:
    """As a name in a curve's file is read."""
    try:
        line = name if name is None else text(name)
    except EccgenError as error:
        raise click.BadParameter(str(error)) from error
    if line == "":
        raise click.BadParameter("it is empty")
    return line


def _format_curve_argument(argument: str) -> str:
    """A file goes without its folder, unless that would make it an option or a shipped curve."""
    if known := find(argument):
        return known.name
    name = Path(argument).name
    return f"./{name}" if name.startswith("-") or find(name) else name


def _parse_formula_paths(
    context: click.Context, parameter: click.Parameter, pairs: tuple[str, ...]
) -> dict[str, Path]:
    paths: dict[str, Path] = {}
    for role, _, path in (pair.partition("=") for pair in pairs):
        if role not in ROLES or not path:
            raise click.BadParameter(f"write ROLE=FILE, where ROLE is one of {', '.join(ROLES)}")
        if role in paths:
            raise click.BadParameter(f"{role} is given twice")
        paths[role] = Path(path)
    return dict(sorted(paths.items()))


def _build_field_options(
    curves: list[Curve],
    field: str,
    generator: str | None,
    crate: bool,
    files: tuple[Path, ...],
    cpu: bool | None,
) -> tuple[Options, list[str]]:
    """The words name the source that was used, so that they do not depend on what is on PATH."""
    if field == "native":
        if generator or crate or files:
            raise click.UsageError("--fiat-generator, --fiat-crate and --fiat-file need --field fiat")
        return Options(cpu_backends=cpu is not False), ["--no-cpu-backends"] * (cpu is False)
    if generator and crate:
        raise click.UsageError("give --fiat-generator or --fiat-crate, not both")
    source = fiat_source(curves, generator, crate, files)
    words = ["--field", field, *(word for path in files for word in ("--fiat-file", path.name))]
    if not source.has_files_for(curves):
        supplier = source.supplier
        words += ["--fiat-generator", supplier.name] if isinstance(supplier, Generator) else ["--fiat-crate"]
    return Options(field_source=source, cpu_backends=bool(cpu)), words + ["--cpu-backends"] * bool(cpu)


def _build_request(
    names: tuple[str, ...],
    everything: bool,
    name: str | None,
    allow_weak: bool,
    schemes: tuple[str, ...],
    table_size: int | None,
    formulas: dict[str, Path],
    field: str,
    fiat_generator: str | None,
    fiat_crate: bool,
    fiat_files: tuple[Path, ...],
    cpu_backends: bool | None,
) -> Request:
    if not names and not everything:
        raise click.UsageError("name a curve, or give --all. `eccgen list` shows the shipped ones.")
    found = [curve for argument in names for curve in resolve(argument, allow_weak=allow_weak)]
    curves = list(dict.fromkeys([*(shipped() if everything else ()), *found]))
    if name and len(curves) > 1:
        raise click.UsageError(f"--name takes one curve, and there are {len(curves)}")
    is_named = [curve in found for curve in curves]
    curves = [replace(c, name=name or c.name, schemes=tuple(sorted({*c.schemes, *schemes}))) for c in curves]
    unnamed = frozenset(curve for curve, named in zip(curves, is_named, strict=True) if not named)

    arguments = [*map(_format_curve_argument, names)]
    arguments += ["--all"] * everything + ["--allow-weak"] * allow_weak
    given = [
        ("--name", name),
        ("--table-size", table_size),
        *(("--scheme", scheme) for scheme in sorted(set(schemes))),
        *(("--formula", f"{role}={path.name}") for role, path in formulas.items()),
    ]
    arguments += [word for option, value in given if value for word in (option, str(value))]
    options, words = _build_field_options(curves, field, fiat_generator, fiat_crate, fiat_files, cpu_backends)
    options = replace(options, table_bytes=table_size and table_size << 10)
    options = replace(options, formulas={role: read_formula(path) for role, path in formulas.items()})
    return Request(tuple(curves), options, (*arguments, *words), unnamed)


def _build_fixed_request(target: Target, **values: Any) -> Request:
    if any(values[key] for key in ("names", "everything", "name", "schemes")):
        raise click.UsageError(
            f"--target {target.name} has its own curves: it takes no CURVE, --all, --name or --scheme"
        )
    values["names"] = target.curve_names
    request = _build_request(**values)
    return replace(request, arguments=request.arguments[len(target.curve_names) :])


_PARAMETERS = (
    click.argument("names", metavar="[CURVE]...", nargs=-1, shell_complete=complete_curve),
    click.option(
        "--all", "everything", is_flag=True, help="Every shipped curve, or each that a patched host takes."
    ),
    click.option("--name", callback=_parse_name, help="The curve's name in C symbols and file names."),
    takes_allow_weak,
    takes_schemes,
    click.option(
        "--table-size",
        type=click.IntRange(min=1),
        metavar="KB",
        help="Cap each fixed-base table. Smaller ones are slower.",
    ),
    click.option(
        "--formula",
        "formulas",
        multiple=True,
        callback=_parse_formula_paths,
        metavar="ROLE=FILE",
        help=f"Use your own op3 file as one of: {', '.join(ROLES)}.",
    ),
    click.option(
        "--field",
        type=click.Choice(["native", "fiat"]),
        default="native",
        show_default=True,
        help="Whose field arithmetic: eccgen's own, or fiat-crypto's.",
    ),
    click.option("--fiat-generator", metavar="PROGRAM", help="fiat-crypto's generator, if not on PATH."),
    click.option(
        "--fiat-crate", is_flag=True, help="Use fiat-crypto's crate, even with a generator on PATH."
    ),
    click.option(
        "--fiat-file",
        "fiat_files",
        multiple=True,
        type=INPUT_FILE,
        help="C that fiat-crypto's generator wrote, for one modulus and word size.",
    ),
    click.option(
        "--cpu-backends/--no-cpu-backends",
        default=None,
        help="Whether to add eccgen's own CPU-specific back ends.  [default: yes, unless --field fiat]",
    ),
)


def takes_request(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the shared parameters to a command, which receives them as one `Request`, its first argument."""
    shared = _build_request.__annotations__.keys() - {"return"}

    @functools.wraps(command)
    def with_request(**values: Any) -> None:
        target, own = TARGETS.get(values.get("target", "")), {key: values.pop(key) for key in shared}
        request = (
            _build_fixed_request(target, **own) if target and target.curve_names else _build_request(**own)
        )
        command(request, **values)

    decorated: Callable[..., None] = with_request
    for parameter in reversed(_PARAMETERS):
        decorated = parameter(decorated)
    return decorated
