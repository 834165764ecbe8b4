"""`eccgen list`."""

import click

from eccgen.curves.database import shipped
from eccgen.curves.native import model_name


@click.command("list")
def command() -> None:
    """List the curves that eccgen ships.

    Any name, alias or OID here can stand for CURVE in the other commands, in any letter case.

    \b
    Examples:
      eccgen list
      eccgen list | grep -i gost
    """
    rows = [("NAME", "BITS", "COFACTOR", "MODEL", "ALSO KNOWN AS")] + [
        (c.name, str(c.p.bit_length()), str(c.cofactor), model_name(c), ", ".join(c.aliases + c.oids))
        for c in shipped()
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        click.echo("  ".join(map(str.ljust, row, widths, strict=True)).rstrip())
