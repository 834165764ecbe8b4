"""The obligations that a plan must satisfy before it is printed.

This package states the theorems, so it is trusted along with the checker. It takes the routines, constants
and tables from the plan, and their expected values from the curve's parameters alone.
"""

from collections.abc import Mapping
from dataclasses import dataclass

from eccgen import EccgenError
from eccgen.curves.model import Montgomery
from eccgen.ir.program import CallProgram
from eccgen.obligations import fields, inversion, ladders, model, points
from eccgen.obligations.group import GroupObligationSet
from eccgen.plan.backends import BackendPlan, PortablePlan, VectorPlan
from eccgen.plan.curve_plan import Plan
from eccgen.proof import ProofError, law


@dataclass(frozen=True)
class Counts:
    """The number of checked items of each kind."""

    word_programs: int
    formulas: int
    laws: int
    constants: int
    table_points: int


@dataclass(frozen=True)
class ProofStatistics(Counts):
    by_backend: Mapping[str, Counts]


def _check_scheme_arithmetic(obligations: GroupObligationSet, backend: PortablePlan) -> None:
    """Check the routines and constants that only the portable back ends have."""
    plan, curve, bits = obligations.plan, obligations.curve, obligations.plan.number_bits
    fields.check_numbers(obligations, plan)
    fields.check_field(obligations, backend.sc, "sc", curve.order, bits)
    inversion.check_inversion(obligations, backend.inversions["fe"], backend.fe, curve.p, bits)
    inversion.check_inversion(obligations, backend.inversions["sc"], backend.sc, curve.order, bits)
    fields.check_square_root(obligations, plan.square_root, curve.p)
    model.check_constants(obligations)
    model.check_maps(obligations)
    if plan.model.endomorphism:
        model.check_endomorphism(obligations)
    model.check_encodings(obligations)


def _check_backend(obligations: GroupObligationSet) -> None:
    curve, backend = obligations.curve, obligations.backend
    fe = f"{backend.machine.prefix}fe"
    model.check_group(obligations)
    obligations.prove_contracts()
    fields.check_type_bounds(obligations, backend.fe.stored)
    fields.check_field(obligations, backend.fe, fe, curve.p, obligations.plan.number_bits)
    if isinstance(backend, PortablePlan):
        _check_scheme_arithmetic(obligations, backend)
    elif isinstance(backend, VectorPlan):
        if backend.group:
            points.check_packed_formulas(obligations)
        points.check_batch_formulas(obligations)
    else:
        obligations.check_constant(f"{fe}_zero", curve.p, 0)
        obligations.check_constant(f"{fe}_one", curve.p, 1)
    if isinstance(curve.equation, Montgomery):
        ladders.check_ladder_steps(obligations, law.Montgomery(curve.p, curve.equation.a))
    points.check_formulas(obligations)
    points.check_comb_table(obligations)
    obligations.check_coverage()


def prove_backend(plan: Plan, backend: BackendPlan) -> Counts:
    obligations = GroupObligationSet(plan, backend)
    try:
        _check_backend(obligations)
    except ProofError as error:
        raise EccgenError(
            f"the {backend.machine.name} code for {plan.curve} fails its proof: {error}"
        ) from None
    proved, counts = obligations.checker.proved, obligations.counts
    formula_count = sum(isinstance(routine.body, CallProgram) for routine in proved)
    word_program_count = len(proved) - formula_count
    return Counts(
        word_program_count, formula_count, counts["laws"], counts["constants"], counts["table_points"]
    )


def prove(plan: Plan) -> ProofStatistics:
    by_backend = {backend.machine.name: prove_backend(plan, backend) for backend in plan.backends}
    totals = {
        kind: sum(vars(counts)[kind] for counts in by_backend.values()) for kind in Counts.__annotations__
    }
    return ProofStatistics(**totals, by_backend=by_backend)
