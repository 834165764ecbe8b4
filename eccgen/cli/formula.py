"""`eccgen formula`."""

from pathlib import Path

import click

from eccgen.cli.parameters import INPUT_FILE, complete_curve
from eccgen.formulas import files
from eccgen.formulas.classification import Rating, judge
from eccgen.formulas.roles import ROLES, objection
from eccgen.plan.model import model_of
from eccgen.resolve import resolve


@click.command("formula")
@click.argument("file", type=INPUT_FILE)
@click.argument("curve", shell_complete=complete_curve)
def command(file: Path, curve: str) -> None:
    """Check the op3 formula in FILE against the group law of CURVE.

    The status is 1 if the formula is wrong or its assumptions are not met.

    \b
    Examples:
      eccgen formula add-2015-rcb.op3 P-256
      eccgen formula my-ladder.op3 Curve25519
    """
    formula, is_right = files.read(file), True
    for each in resolve(curve, allow_weak=True):
        inner = model_of(each).equation
        verdict = judge(formula, each, inner)
        roles = [role for role in ROLES if not objection(role, verdict, each, inner)]
        is_given = verdict.equation in (None, each.equation)
        click.echo(f"{formula.name} on {each}: {verdict.rating}")
        click.echo(f"  read as  {verdict.subject}{'' if formula.coords else ' (inferred)'}", nl=is_given)
        if not is_given:
            click.echo(", on an isomorphic curve")
        click.echo(f"  reason   {verdict.reason}")
        click.echo(f"  roles    {', '.join(roles) or 'none'}")
        is_right &= verdict.rating > Rating.WRONG
    click.get_current_context().exit(0 if is_right else 1)
