"""Fixed-base multiplication: the shape of the comb, and its table.

A scalar k is replaced by k + (2^(width windows) - 1)/2 mod q. Each window b of that is read as the odd digit
2b - (2^width - 1), and the tables hold multiples of G/2. No digit is 0, so no entry is the neutral element.
"""

from dataclasses import dataclass
from functools import partial
from itertools import accumulate

from eccgen import EccgenError
from eccgen.curves import affine
from eccgen.curves.model import Affine, Curve
from eccgen.field.interface import Field
from eccgen.formulas.op3 import Formula
from eccgen.ir.program import Constant
from eccgen.plan.model import Model

MAX_WIDTH = 7
ADDITION, DOUBLING = 12, 11  # Costs in field multiplications.


@dataclass(frozen=True)
class Shape:
    """Each pass adds one entry from each row. Passes are `width` doublings apart."""

    width: int
    passes: int
    steps: int  # Additions in a pass. Each serves one row in every lane.
    lanes: int

    @property
    def entries(self) -> int:
        return 1 << (self.width - 1)

    @property
    def rows(self) -> int:
        return self.steps * self.lanes

    @property
    def bits(self) -> int:
        return self.width * self.passes * self.rows


@dataclass(frozen=True)
class Comb:
    shape: Shape
    members: tuple[str, ...]  # What an entry holds.
    negation: tuple[tuple[str, int], ...]  # For each member: the member that replaces it in -P, and its sign.
    offset: int
    table: tuple[tuple[tuple[Constant, ...], ...], ...]  # By step, entry and member.
    size: int  # In bytes.


def entry_members(formula: Formula, model: Model) -> tuple[str, ...]:
    """The coordinates of the affine point that a mixed addition reads."""
    names = [*model.coordinates, *(definition.target for definition in formula.definitions)]
    return tuple(name for name in names if name != "Z" and f"{name}2" in formula.inputs)


def _shape(curve: Curve, field: Field, entry_bytes: int, budget: int) -> Shape:
    bits, lanes, limbs = curve.order.bit_length(), field.machine.lane_count, len(field.stored.box)

    scan = field.machine.costs.scan_cost

    def cost(shape: Shape) -> float:
        additions = shape.passes * shape.steps * (ADDITION + scan * shape.entries / limbs)
        return additions + (shape.passes - 1) * shape.width * DOUBLING

    # A digit must stay below q, or its entry could be the neutral element.
    shapes = [
        Shape(width, passes, -(-bits // (width * passes * lanes)), lanes)
        for width in range(1, min(MAX_WIDTH, bits - 1) + 1)
        for passes in range(1, -(-bits // (width * lanes)) + 1)
    ]
    fitting = [shape for shape in shapes if shape.rows * shape.entries * entry_bytes <= budget]
    if not fitting:
        raise EccgenError(
            f"the smallest {field.machine.name} table of {curve} has {lanes * entry_bytes} bytes"
        )
    return min(fitting, key=cost)


def _rows(curve: Curve, shape: Shape) -> list[list[Affine]]:
    wire, rows = curve.wire, []
    base = affine.multiply(wire, (curve.order + 1) // 2, curve.wire_generator)
    for _ in range(shape.rows):
        steps = [affine.add(wire, base, base)] * (shape.entries - 1)
        row = accumulate([base, *steps], partial(affine.add, wire))
        rows.append([point for point in row if point])
        base = affine.multiply(wire, 1 << (shape.width * shape.passes), base)
    return rows


def comb(curve: Curve, model: Model, field: Field, formula: Formula, budget: int) -> Comb:
    p, members = curve.p, entry_members(formula, model)
    entry_bytes = len(members) * len(field.stored.box) * field.machine.word_bits // 8
    shape = _shape(curve, field, entry_bytes, budget)

    def values(point: dict[str, int]) -> list[int]:
        extended = formula.extend(point, model.constants, p)
        return [extended[member] for member in members]

    rows = [
        [[*map(field.encode, values(model.from_wire(point)))] for point in row] for row in _rows(curve, shape)
    ]
    table = tuple(
        tuple(
            tuple(
                Constant("", "", field.stored, tuple(zip(*lanes, strict=True)))
                for lanes in zip(*entry, strict=True)
            )
            for entry in zip(*rows[step * shape.lanes : (step + 1) * shape.lanes], strict=True)
        )
        for step in range(shape.steps)
    )
    offset = ((1 << shape.bits) - 1) * pow(2, -1, curve.order) % curve.order
    size = shape.rows * shape.entries * entry_bytes
    return Comb(shape, members, _negation(model, formula, members), offset, table, size)


def _negation(model: Model, formula: Formula, members: tuple[str, ...]) -> tuple[tuple[str, int], ...]:
    p = model.equation.p

    def rows(negated: str) -> dict[str, list[int]]:
        """Each member's coefficients. Members are linear in the coordinates."""
        units = [
            {n: (n == one) * (-1 if n in negated else 1) for n in model.coordinates}
            for one in model.coordinates
        ]
        points = [formula.extend(unit, model.constants, p) for unit in units]
        return {member: [point[member] % p for point in points] for member in members}

    plain, flipped = rows(""), rows(model.negated)
    signed = {tuple(sign * k % p for k in plain[m]): (m, sign) for sign in (-1, 1) for m in reversed(members)}
    if any(tuple(row) not in signed for row in flipped.values()):
        raise EccgenError(
            f"{formula.name}: negating P2 must only swap and negate the coordinates that it reads"
        )
    return tuple(signed[tuple(row)] for row in flipped.values())
