"""`eccgen generate`."""

import shlex
from contextlib import suppress
from pathlib import Path

import click

from eccgen import EccgenError
from eccgen.cli.options import Request, takes_request
from eccgen.cli.output import generate_files, renderer_for, takes_licence, write_output_directory
from eccgen.cli.parameters import takes_output_directory
from eccgen.support import output_directory
from eccgen.targets.registry import TARGETS


def _parse_code_point(context: click.Context, parameter: click.Parameter, text: str | None) -> int | None:
    if text is None:
        return None
    with suppress(ValueError):
        if 0 < (number := int(text, 0)) < 1 << 16:
            return number
    raise click.BadParameter("it must be a number in 1..0xFFFF; 0xFE00 to 0xFEFF are for private use")


@click.command("generate")
@takes_request
@takes_output_directory
@click.option(
    "--target",
    type=click.Choice(list(TARGETS), case_sensitive=False),
    default="c",
    show_default=True,
    help="A library, a module for OpenSSL, or the files that `eccgen patch` adds to a tree.",
)
@takes_licence
@click.option("--check", is_flag=True, help="Write nothing, and fail if the folder is not up to date.")
@click.option("--gost-as-ecdsa", is_flag=True, help="For a provider: use GOST curves for ECDSA and ECDH.")
@click.option("--oid", help="For a provider: the OID of a curve that OpenSSL lacks.")
@click.option(
    "--code-point", callback=_parse_code_point, metavar="N", help="For a provider: that curve's TLS group."
)
def command(
    request: Request,
    output: Path,
    target: str,
    licence: Path | None,
    check: bool,
    gost_as_ecdsa: bool,
    **new_curve: str | int | None,
) -> None:
    """Write the C stack of each CURVE: a name, an alias, an OID or a file.

    \b
    Examples:
      eccgen generate secp384r1 -o out && make -C out
      eccgen generate P-256 Ed25519 --table-size 16 -o out
      eccgen generate my-curve.json --name mine -o out
      eccgen generate P-256 X25519 --target provider -o module
    """
    settings = {name: value for name, value in sorted(new_curve.items()) if value is not None}
    if (settings or gost_as_ecdsa) and target != "provider":
        raise click.UsageError("--oid, --code-point and --gost-as-ecdsa need --target provider")
    selected = TARGETS[target]
    request = request.within(selected.accepts)
    words = [f"--{name.replace('_', '-')}={value}" for name, value in settings.items()]
    if gost_as_ecdsa:
        settings["gost_as_ecdsa"] = True
        words.append("--gost-as-ecdsa")
    renderer = renderer_for(request, target, licence, words)
    files, _ = generate_files(selected, request, renderer, **settings)
    if not check:
        write_output_directory(output, files)
        api = selected.profile.api(request.curves[0])
        click.echo(selected.hint.format(output=shlex.quote(str(output)), api=api), err=True)
    elif differences := output_directory.differences(output, files):
        raise EccgenError("\n  ".join([f"{output} is not up to date:", *differences]))
