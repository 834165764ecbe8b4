"""Montgomery's ladder, with both of its points in one vector."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from eccgen.field.native import NativeField
from eccgen.formulas.graph import Kind, Multiples, Node, evaluate, trace
from eccgen.formulas.op3 import Formula
from eccgen.formulas.packed.lanes import LANES
from eccgen.formulas.packed.packer import (
    Inputs,
    Packer,
    finished,
    lanes_of,
    unit_rows,
    variables,
)
from eccgen.ir.bounds import join
from eccgen.ir.program import Format, Routine


@dataclass(frozen=True)
class PackedLadder:
    load: Routine
    store: Routine
    step: Routine

    @property
    def routines(self) -> tuple[Routine, ...]:
        return self.load, self.store, self.step


def packed_ladder(field: NativeField, formula: Formula, constants: Mapping[str, int]) -> PackedLadder:
    """The state holds each point twice, the second time multiplied by u. That saves a level of products."""
    points, (u,) = variables(["X2", "Z2", "X3", "Z3"]), variables(["X1"]).values()
    nodes, extra = list(points.values()), list(variables(list(points), "u").values())
    multiples = Multiples(u, dict(zip(nodes, extra, strict=True)))
    results = trace(formula, points | {"X1": u}, ["X4", "Z4", "X5", "Z5"], constants, field.modulus)
    results = multiples.without_factor(results)

    def in_lanes(plain: Sequence[Node], scaled: Sequence[Node]) -> list[Node]:
        return [*plain[:2], *scaled[:2], *plain[2:], *scaled[2:]]

    state, stepped = in_lanes(nodes, extra), in_lanes(results, [multiples.of(node) for node in results])
    packer = Packer(field, "pk_ladder", unit_rows(LANES), coordinates=len(nodes))
    broadcast = "u", replace(field.stored, layout=((1,),) * LANES), {u: range(LANES)}

    def routine(
        name: str, summary: str, format: Format, source: Sequence[Node], roots: Sequence[Node]
    ) -> Routine:
        def spec(*values: Any) -> list[Any]:
            return evaluate(roots, dict(zip([*source, u], values, strict=True)))

        inputs: Inputs = [("p", format, lanes_of(source)), broadcast]
        return packer.routine(f"pk_ladder_{name}", summary, spec, inputs, roots, packer.state)

    summary = "r = the two points of p, from pairs of lanes, each beside its multiple by u."
    load = routine(
        "load", summary, packer.plain, nodes, in_lanes(nodes, [Node(Kind.MUL, (x, u)) for x in nodes])
    )

    def build() -> list[Routine]:
        # The loop exchanges the two points between steps, so both halves need the same bounds.
        box, half = packer.state.box, LANES // 2
        packer.state = replace(packer.state, box=join(box, tuple(limb[half:] + limb[:half] for limb in box)))
        summary = f"r = one step of the ladder from p.\nFrom {formula.name}."
        return [load, routine("step", summary, packer.state, state, stepped)]

    _, step = packer.close(build)
    store = packer.store(state, nodes)
    return PackedLadder(finished(load, packer.state), store, finished(step, packer.state))
