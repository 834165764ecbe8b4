"""`eccgen show`."""

import click

from eccgen.cli.parameters import complete_curve
from eccgen.curves import native
from eccgen.curves.report import describe
from eccgen.resolve import resolve


@click.command("show")
@click.argument("curve", shell_complete=complete_curve)
@click.option("--json", "as_json", is_flag=True, help="Print the curve as a file that eccgen can read.")
def command(curve: str, as_json: bool) -> None:
    """Show a curve's parameters and its security.

    CURVE is a name, an alias, an OID, or a file in JSON, PEM or DER. A file's curves are validated first.

    \b
    Examples:
      eccgen show P-256
      eccgen show 1.3.132.0.34
      eccgen show params.pem --json > mycurve.json
    """
    curves = resolve(curve, allow_weak=True)
    click.echo(native.dumps(curves) if as_json else "\n\n".join(map(describe, curves)))
