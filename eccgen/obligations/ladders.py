"""Obligations of the ladder: each form of its step is Montgomery's."""

from typing import Any

from eccgen.obligations.group import GroupObligationSet, build_paired_layout
from eccgen.proof import check_congruent, check_equal, law
from eccgen.proof.formats import check_bounds
from eccgen.proof.law import X1, X2, Y1, Y2, Z1, Point
from eccgen.proof.specification import get_specification


def _apply_butterfly(x2: Any, z2: Any, x3: Any, z3: Any) -> Point:
    """Return the sums and differences. Up to a factor of 2, this map is its own inverse."""
    return x2 + z2, x2 - z2, x3 + z3, x3 - z3


def _pack_state(x2: Any, z2: Any, x3: Any, z3: Any, u: Any) -> Point:
    return x2, z2, u * x2, u * z2, x3, z3, u * x3, u * z3


def _check_packed_ladder(obligations: GroupObligationSet, curve: law.Montgomery) -> None:
    """Check the step on a state whose halves are each (X, Z, u X, u Z), and that it keeps that form."""
    p = obligations.p
    load = obligations.check_prototype("pk_ladder_load", p, "pk_ladder", "vfe", "vfe")
    step = obligations.check_prototype("pk_ladder_step", p, "pk_ladder", "pk_ladder", "vfe")
    store = obligations.check_prototype("pk_ladder_store", p, "vfe", "pk_ladder")
    pairs, broadcast = build_paired_layout(4), build_paired_layout(1)
    identity = tuple(tuple(int(i == j) for j in range(8)) for i in range(8))
    for routine, ports, expected in (
        (load, load.inputs, [pairs, broadcast]),
        (step, step.inputs, [identity, broadcast]),
        (store, store.outputs, [pairs]),
    ):
        check_equal([port.format.layout for port in ports], expected, f"{routine.name}: layouts")
    bounds = step.inputs[0].format.box
    swapped_bounds = tuple(limb[4:] + limb[:4] for limb in bounds)
    check_bounds(swapped_bounds, bounds, f"{step.name}: state with swapped halves")

    run_load, run_step, run_store = map(get_specification, (load, step, store))

    def run_unpacked_step(*values: Any) -> Point:
        return run_store(*run_step(*_pack_state(*values), values[-1]))

    points, u = (X1, Y1, X2, Y2), Z1
    state = _pack_state(*points, u)
    check_congruent(run_load(*points, u), state, p, f"{load.name}: specification")
    check_congruent(run_store(*state), points, p, f"{store.name}: specification")
    with obligations.record(step.name, "laws"):
        next_state = _pack_state(*[*run_unpacked_step(*points, u), u])
        check_congruent(run_step(*state, u), next_state, p, "packed form of the result")
        curve.prove_ladder_step(run_unpacked_step)


def check_ladder_steps(obligations: GroupObligationSet, curve: law.Montgomery) -> None:
    prefix, routines = obligations.backend.machine.prefix, obligations.backend.routines
    if "vladder_step" in routines:
        state = "vladder", ("S2", "D2", "S3", "D3")
        step = obligations.get_map("vladder_step", obligations.p, state, state, "vfe")
        with obligations.record("vladder_step", "laws"):
            curve.prove_ladder_step(lambda *x: _apply_butterfly(*step(*_apply_butterfly(*x[:4]), x[4])))
    elif (name := f"{prefix}ladder_step") in routines:
        state = f"{prefix}ladder", ("X2", "Z2", "X3", "Z3")
        obligations.check_group_law(
            name, [state, state, f"{prefix}fe"], curve.prove_ladder_step, lambda *x: x
        )
    if "pk_ladder_step" in routines:
        _check_packed_ladder(obligations, curve)
