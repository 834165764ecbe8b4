"""Doubling and addition, with the coordinates of one point in one vector."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from eccgen import EccgenError
from eccgen.field.interface import Spec
from eccgen.field.native import NativeField
from eccgen.formulas.graph import Kind, Node, in_order, trace
from eccgen.formulas.op3 import Formula
from eccgen.formulas.packed.lanes import LANES
from eccgen.formulas.packed.packer import (
    Inputs,
    Packer,
    Row,
    finished,
    in_pairs,
    lanes_of,
    unit_rows,
    variables,
)
from eccgen.ir.bounds import join
from eccgen.ir.program import Constant, Routine


@dataclass(frozen=True)
class PackedGroup:
    """A `pk` is a point in the midst of a computation. A `pk_entry` is one that is ready to be added."""

    load: Routine
    store: Routine
    double: Routine
    prepare: Routine
    negate: Routine
    add: Routine
    identity: Constant

    @property
    def routines(self) -> tuple[Routine, ...]:
        return self.load, self.store, self.double, self.prepare, self.negate, self.add


@dataclass(frozen=True)
class _Entry:
    """It holds each linear combination of the second point that the addition reads."""

    held: Sequence[Node]  # By lane.
    layout: tuple[Row, ...]
    lanes: Mapping[Node, Sequence[int]]  # Where the addition finds each of them.
    negated_layout: Sequence[Row]
    p: int

    def opposite(self, lanes: Sequence[Node]) -> list[Node]:
        """Negating the point maps each lane to plus or minus some lane."""
        plain = list(zip(self.layout, lanes, strict=True))
        known = {tuple(-k % self.p for k in row): -node for row, node in plain} | dict(plain)
        return [known[row] for row in self.negated_layout]


def _linear_rows(roots: Sequence[Node], known: Mapping[Node, Row], p: int) -> dict[Node, Row]:
    """Every node that is a linear combination of the known ones."""
    rows = dict(known)
    for node in in_order(roots):
        if node.kind in (Kind.ADD, Kind.SUB, Kind.SCALE) and all(arg in rows for arg in node.args):
            factors = {Kind.ADD: (1, 1), Kind.SUB: (1, -1), Kind.SCALE: (node.factor,)}[node.kind]
            columns = zip(*(rows[arg] for arg in node.args), strict=True)
            rows[node] = tuple(sum(map(int.__mul__, factors, column, strict=True)) % p for column in columns)
    return rows


def _entry(
    addition: Formula, results: Sequence[Node], second: Mapping[Node, Row], signs: Sequence[int], p: int
) -> _Entry:
    linear = _linear_rows(results, second, p)

    def negated(row: Row, sign: int = 1) -> Row:
        return tuple(sign * k * own % p for k, own in zip(row, signs, strict=True))

    combinations = [
        arg for node in in_order(results) if node not in linear for arg in node.args if arg in linear
    ]
    # If those do not fit, the addition forms them itself, from the plain coordinates.
    for read in (combinations, list(second)):
        rows = {linear[node]: node for node in read}
        if len(rows) <= LANES and all(negated(row) in rows or negated(row, -1) in rows for row in rows):
            held = (list(rows.values()) * LANES)[:LANES]
            layout = tuple(linear[node] for node in held)
            lanes = {node: [layout.index(linear[node])] for node in read}
            return _Entry(held, layout, lanes, [negated(row) for row in layout], p)
    raise EccgenError(f"{addition.name}: negating a point must keep or negate its further coordinate")


def _spec(formula: Formula, coordinates: str, constants: Mapping[str, int], p: int) -> Spec:
    """The formula, on the plain coordinates of one point after another."""

    def spec(*values: Any) -> list[Any]:
        inputs: dict[str, Any] = {}
        for index, start in enumerate(range(0, len(values), len(coordinates)), 1):
            point = formula.extend(dict(zip(coordinates, values[start:], strict=False)), constants, p)
            inputs |= {f"{name}{index}": value for name, value in point.items()}
        outputs = formula.run(inputs, constants, p)
        return [outputs[f"{name}3"] for name in coordinates]

    return spec


def packed_group(
    field: NativeField,
    doubling: Formula,
    addition: Formula,
    constants: Mapping[str, int],
    coordinates: str,
    identity: Sequence[int],
    negated: str,
) -> PackedGroup:
    p, count = field.modulus, len(coordinates)
    plain = variables(coordinates)
    extended = doubling.extend(plain, constants, p)
    names = list(extended)
    all_rows = _linear_rows(
        list(extended.values()), dict(zip(plain.values(), unit_rows(count), strict=True)), p
    )
    rows = [all_rows[node] for node in extended.values()]
    packer = Packer(field, "pk", rows, count)

    first, second, results = variables(names, "1"), variables(names, "2"), [f"{name}3" for name in names]
    doubled = trace(doubling, first, results, constants, p)
    added = trace(addition, first | second, results, constants, p)
    first_lanes, second_lanes = lanes_of(list(first.values())), lanes_of(list(second.values()))

    signs = [-1 if name in negated else 1 for name in coordinates]
    entry = _entry(addition, added, dict(zip(second.values(), rows, strict=True)), signs, p)

    doubles, adds = (_spec(formula, coordinates, constants, p) for formula in (doubling, addition))
    entry_format = replace(field.stored, type_name="pk_entry", layout=entry.layout)
    load = packer.load(list(plain.values()), list(extended.values()))

    def build() -> list[Routine]:
        nonlocal entry_format
        state = packer.state
        inputs: Inputs = [("p", state, second_lanes)]
        prepare = packer.routine(
            "pk_prepare", "r = p, ready to be added.", lambda *p: p, inputs, entry.held, entry_format
        )
        entry_format = replace(entry_format, box=join(field.stored.box, prepare.outputs[0].format.box))
        inputs = [("p", state, first_lanes)]
        summary = f"r = 2p.\nFrom {doubling.name}."
        double = packer.routine("pk_double", summary, doubles, inputs, in_pairs(doubled), state)
        inputs = [*inputs, ("q", entry_format, entry.lanes)]
        summary = f"r = p + q.\nFrom {addition.name}."
        add = packer.routine("pk_add", summary, adds, inputs, in_pairs(added), state)
        return [load, double, prepare, add]

    _, double, prepare, add = packer.close(build)
    own_lanes = [Node(Kind.INPUT) for _ in range(LANES)]
    inputs = [("p", entry_format, {node: [lane] for lane, node in enumerate(own_lanes)})]
    negate = packer.routine(
        "pk_negate",
        "r = -p.",
        lambda *p: [value * sign for value, sign in zip(p, signs, strict=True)],
        inputs,
        entry.opposite(own_lanes),
        entry_format,
        fold=True,
    )
    return PackedGroup(
        load=finished(load, packer.state),
        store=packer.store(list(first.values()), list(first.values())[:count]),
        double=finished(double, packer.state),
        prepare=finished(prepare, entry_format),
        negate=finished(negate, entry_format),
        add=finished(add, packer.state),
        identity=packer.constant("pk_identity", "The neutral element.", packer.state, identity),
    )
