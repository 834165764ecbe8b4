"""`eccgen prove`."""

from functools import partial

import click

from eccgen.cli.options import Request, takes_request
from eccgen.curves.model import Curve
from eccgen.obligations import ProofStatistics, prove
from eccgen.plan.backends import Options
from eccgen.plan.curve_plan import build_plan
from eccgen.support.process_pool import map_parallel


def _prove(options: Options, curve: Curve) -> ProofStatistics:
    return prove(build_plan(curve, options))


@click.command("prove")
@takes_request
def command(request: Request) -> None:
    """Run the proofs that `generate` runs, and write nothing.

    \b
    Examples:
      eccgen prove P-256 Ed25519
      eccgen prove --all
    """
    results = map_parallel(partial(_prove, request.options), request.curves)
    for curve, proved in zip(request.curves, results, strict=True):
        click.echo(
            f"{curve}: proved {proved.word_programs} word programs, {proved.formulas} formulas and "
            f"{proved.laws} group laws; recomputed {proved.constants} constants and "
            f"{proved.table_points} table points"
        )
