"""`eccgen test`."""

from collections import Counter
from functools import partial

import click

from eccgen import EccgenError
from eccgen.check.build import BACKEND_FLAGS
from eccgen.check.suite import Setup, Verdict, check_curve, require_tools
from eccgen.cli.compiler import takes_compiler
from eccgen.cli.options import Request, takes_request
from eccgen.curves.model import Curve
from eccgen.support.process_pool import map_parallel


def _test(setup: Setup, curve: Curve) -> Counter[Verdict]:
    verdicts = Counter[Verdict]()
    click.echo(f"{curve}: generating code and vectors", err=True)
    for result in check_curve(curve, setup):
        verdicts[result.verdict] += 1
        detail = result.detail.rstrip().replace("\n", "\n    ")
        click.echo(f"{curve}  {result.build:10}  {result.check:8}  {result.verdict}: {detail}")
    return verdicts


@click.command("test")
@takes_request
@takes_compiler
@click.option(
    "--backend",
    "backends",
    multiple=True,
    type=click.Choice(list(BACKEND_FLAGS)),
    help="Test only this back end, and fail if it cannot run.",
)
def command(request: Request, cc: list[str], cflags: list[str], backends: tuple[str, ...]) -> None:
    """Build each CURVE with your compiler, test its results, and check that the binary is constant-time.

    It needs Linux, make, binutils, and valgrind with its headers.

    \b
    Examples:
      eccgen test P-256
      eccgen test Ed25519 --cc gcc --cflags "-O3 -g" --backend portable64
    """
    setup = Setup(request.options, cc, cflags, backends)
    require_tools(setup)
    verdicts = sum(map_parallel(partial(_test, setup), request.curves), Counter[Verdict]())
    summary = ", ".join(f"{verdicts[verdict]} {verdict.name.lower()}" for verdict in Verdict)
    if verdicts[Verdict.FAILED]:
        raise EccgenError(summary)
    click.echo(summary)
