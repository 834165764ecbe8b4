"""`eccgen scoreboard`, and the output options that `eccgen bench` shares with it."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path

import click

from eccgen import EccgenError
from eccgen.bench import charts, tables
from eccgen.bench.results import Results, read
from eccgen.cli.parameters import INPUT_FILE, complete_curve, takes_output_file
from eccgen.curves.database import find
from eccgen.support import output_directory

FORMATS: dict[str, tuple[Callable[[Results], str], str]] = {
    "json": (Results.to_json, "every figure, for `eccgen scoreboard` to read"),
    "html": (charts.html, "a self-contained page with charts"),
    "svg": (charts.svg, "the headline chart"),
    "markdown": (tables.markdown, "the tables"),
}


def takes_outputs(command: Callable[..., None]) -> Callable[..., None]:
    for name, (_, contents) in reversed(FORMATS.items()):
        command = takes_output_file(f"--{name}", f"Write {contents}.")(command)
    return command


def publish(results: Results, outputs: Mapping[str, Path | None]) -> None:
    """A run is long, so neither a closed pipe nor a full disk may take both the files and the table."""
    try:
        for name, (render, _) in FORMATS.items():
            if path := outputs[name]:
                output_directory.write_file(path, render(results))
    finally:
        click.echo(tables.text(results))


@click.command("scoreboard")
@click.argument("saved", type=INPUT_FILE)
@click.argument("names", metavar="[CURVE]...", nargs=-1, shell_complete=complete_curve)
@takes_outputs
def command(saved: Path, names: tuple[str, ...], **outputs: Path | None) -> None:
    """Report a run that `eccgen bench --json` SAVED: all of it, or each CURVE in the order given.

    \b
    Examples:
      eccgen scoreboard run.json --markdown table.md --html run.html
      eccgen scoreboard run.json P-256 P-384 X25519 --svg headline.svg
    """
    results = read(saved)
    timed = {curve.name: curve for curve in results.curves}
    wanted = [known.name if name not in timed and (known := find(name)) else name for name in names]
    if missing := [name for name in wanted if name not in timed]:
        raise EccgenError(f"{saved} has no figures for {', '.join(missing)}")
    publish(replace(results, curves=[timed[name] for name in wanted or timed]), outputs)
