"""Builds routines on a packed state, and finds the bounds under which their loops are closed."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from eccgen import EccgenError
from eccgen.field.interface import Spec
from eccgen.field.native import NativeField
from eccgen.formulas.graph import Kind, Node, signed
from eccgen.formulas.packed.lanes import LANES, LaneProgram
from eccgen.ir.bounds import join, within
from eccgen.ir.builder import Overflow, Word, box_of
from eccgen.ir.interval import Interval
from eccgen.ir.program import Box, Constant, Format, Port, Routine, WordProgram
from eccgen.ir.schedule import schedule

Row = tuple[int, ...]  # A linear combination of a point's coordinates.
Inputs = Sequence[tuple[str, Format, Mapping[Node, Sequence[int]]]]


def lane_names(format: Format, coordinates: str, p: int) -> str:
    """What each lane holds, for a reader. Any long constant is written as c."""

    def term(name: str, factor: int) -> str:
        if abs(factor) >> 20:
            return f"c {name}"
        return f"{factor} {name}" if abs(factor) > 1 else "-" * (factor < 0) + name

    sums = (
        " + ".join(term(name, signed(k, p)) for name, k in zip(coordinates, row, strict=True) if k % p)
        for row in format.layout
    )
    return ", ".join(sums).replace("+ -", "- ")


def unit_rows(count: int) -> list[Row]:
    return [tuple(int(i == j) for j in range(count)) for i in range(count)]


def in_pairs(items: Sequence[Any]) -> tuple[Any, ...]:
    """Item i in lanes 2i and 2i + 1. The last one fills the rest. Eight items take a lane each."""
    if len(items) == LANES:
        return tuple(items)
    return tuple(items[min(lane // 2, len(items) - 1)] for lane in range(LANES))


def lanes_of(nodes: Sequence[Node]) -> dict[Node, list[int]]:
    return {node: [lane for lane in range(LANES) if in_pairs(nodes)[lane] is node] for node in nodes}


def variables(names: Sequence[str], suffix: str = "") -> dict[str, Node]:
    return {name + suffix: Node(Kind.INPUT, name=name + suffix) for name in names}


def _loosen(box: Box) -> Box:
    """A little more than the box, so that the search for a closed one ends soon."""
    *lower, top = box
    rounded = (tuple(Interval(0, 1 << lane.hi.bit_length()) for lane in limb) for limb in lower)
    return (*rounded, tuple(Interval(0, lane.hi * 17 // 16 + 64) for lane in top))


class Packer:
    def __init__(self, field: NativeField, state_type: str, rows: Sequence[Row], coordinates: int) -> None:
        self.field, self.state_type = field, state_type
        self.state = replace(field.stored, type_name=state_type, layout=in_pairs(rows))
        self.plain = replace(field.stored, layout=in_pairs(unit_rows(coordinates)))

    def routine(
        self,
        name: str,
        summary: str,
        spec: Spec,
        inputs: Inputs,
        roots: Sequence[Node],
        output: Format,
        fold: bool = False,
    ) -> Routine:
        """`roots` has a node for each lane of the output. The output's box is whatever results."""
        program = LaneProgram(self.field.arithmetic)
        arithmetic = program.arithmetic
        for _, format, lanes in inputs:
            program.receive(
                program.builder.load(format.box), lanes, carried=format.type_name != self.state_type
            )
        columns = program.gather(program.compute(roots))
        limbs: list[Word]
        if output.type_name == self.state_type:
            arithmetic.lift(columns)
            limbs = arithmetic.take(columns)
        else:
            limbs = arithmetic.fold(columns) if fold else program.carry(columns)
        summary += f" {program.levels} levels of products." * (program.levels > 1)
        ports = tuple(Port(port_name, format) for port_name, format, _ in inputs)
        result = Port("r", replace(output, box=box_of(limbs)))
        return Routine(
            name, summary, arithmetic.modulus, (result,), ports, spec, program.builder.finish(limbs)
        )

    def load(self, source: Sequence[Node], roots: Sequence[Node]) -> Routine:
        inputs = [("p", self.plain, lanes_of(source))]
        summary = "r = p, from its coordinates in pairs of lanes."
        return self.routine(
            f"{self.state_type}_load", summary, lambda *p: p, inputs, in_pairs(roots), self.state
        )

    def store(self, state: Sequence[Node], kept: Sequence[Node]) -> Routine:
        def spec(*values: Any) -> list[Any]:
            return [values[state.index(node)] for node in kept]

        inputs, roots = [("p", self.state, lanes_of(state))], in_pairs(kept)
        summary = "r = p, as its coordinates in pairs of lanes."
        routine = self.routine(
            f"{self.state_type}_store", summary, spec, inputs, roots, self.plain, fold=True
        )
        return finished(routine, self.plain)

    def close(self, build: Callable[[], Sequence[Routine]]) -> list[Routine]:
        """Widens the state's bounds until the routines that write a state keep within them."""
        while True:
            try:
                routines = build()
            except Overflow as error:
                raise EccgenError("a point in lanes outgrows its limbs from step to step") from error
            written = [
                r.outputs[0].format.box for r in routines if r.outputs[0].format.type_name == self.state_type
            ]
            if within(join(*written), self.state.box):
                return list(routines)
            self.state = replace(self.state, box=_loosen(join(self.state.box, *written)))

    def constant(self, name: str, summary: str, format: Format, point: Sequence[int]) -> Constant:
        lanes = [self.field.encode(sum(map(int.__mul__, row, point, strict=True))) for row in format.layout]
        return Constant(name, summary, format, tuple(zip(*lanes, strict=True)))


def finished(routine: Routine, output: Format) -> Routine:
    assert isinstance(routine.body, WordProgram)
    return replace(routine, outputs=(Port("r", output),), body=schedule(routine.body))
