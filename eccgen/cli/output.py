"""What `generate`, `patch` and `kat` share: banner, progress report, a target's files, output directory."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import click

from eccgen.cli.options import Request
from eccgen.cli.parameters import INPUT_FILE
from eccgen.cli.path_conflicts import refuse_replaced_inputs
from eccgen.curves.model import Curve
from eccgen.support import output_directory
from eccgen.targets.assurance import Account
from eccgen.targets.generate import generate_target
from eccgen.targets.licence import read as read_licence
from eccgen.targets.registry import HOSTS
from eccgen.targets.rendering import Renderer
from eccgen.targets.target import Target

takes_licence = click.option(
    "--licence",
    "--license",
    type=INPUT_FILE,
    help="Text to put, as a comment, at the head of each file of C.",
)


def renderer_for(request: Request, target: str, licence: Path | None, words: Sequence[str] = ()) -> Renderer:
    named = ["--licence", licence.name] if licence else []
    text = read_licence(licence) if licence else ""
    return Renderer(["generate", *request.arguments, "--target", target, *words, *named, "-o", "."], text)


def progress(curves: Sequence[Curve]) -> Callable[..., None]:
    def report(curve: Curve, step: str = "planned and proved") -> None:
        click.echo(f"[{curves.index(curve) + 1}/{len(curves)}] {curve}: {step}", err=True)

    return report


def write_output_directory(output: Path, files: Mapping[str, str]) -> None:
    """Write `files` to `output`, unless that would destroy an input file or a patched tree's curve."""

    def check_update() -> None:
        for name, host in HOSTS.items():
            if (output / host.marker_file).is_file():
                host.refuse_dropped_curves(output, host.find_curve_identifiers(files), name)
        refuse_replaced_inputs(output, output_directory.find_replaced_files(output, files))

    removed = output_directory.write(output, files, check_update)
    also = f", and removed {len(removed)} of an earlier run" if removed else ""
    click.echo(f"Wrote {len(files)} file{'s' * (len(files) != 1)} to {output}{also}", err=True)


def generate_files(
    target: Target, request: Request, renderer: Renderer, **settings: object
) -> tuple[dict[str, str], list[Account]]:
    """Return the files of `target` with its tests, and report the progress of each curve."""
    curves = request.curves
    files, accounts = generate_target(target, curves, request.options, renderer, progress(curves), **settings)
    return files | target.render_checks(curves, renderer), accounts
