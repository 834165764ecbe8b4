"""Limb arithmetic on words: products, carries and canonical forms, for any machine and reduction."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import ceil, floor

from eccgen.field.columns import Columns, MultiplyAddColumns, WideColumns
from eccgen.field.reduction import (
    Montgomery,
    PseudoMersenne,
    Reduction,
    nearest_power,
    sparse_digits,
    unsigned_digits,
)
from eccgen.ir.bounds import hull, spread, value_range
from eccgen.ir.builder import Builder, Overflow, Word
from eccgen.ir.interval import Interval
from eccgen.ir.program import Box, Machine

Limbs = Sequence[Word]


@dataclass(frozen=True)
class _Estimate:
    """A quotient by the modulus, from the top limb alone: ((top >> drop) * reciprocal) >> shift."""

    drop: int
    reciprocal: int = 1
    shift: int = 0

    @property
    def ratio(self) -> Fraction:
        return Fraction(self.reciprocal, 1 << (self.drop + self.shift))

    @property
    def rounding(self) -> Fraction:
        """How far the two shifts can fall short of top * ratio."""
        return 1 - Fraction(1, 1 << self.shift) + self.ratio * ((1 << self.drop) - 1)


@dataclass(frozen=True)
class Arithmetic:
    machine: Machine
    reduction: Reduction
    # Cycles that a MADLO or MADHI waits for an accumulator before it opens another. Code that is bound by
    # throughput does best with few accumulators, and code that is bound by latency with many.
    max_stall_cycles: int = 16

    @property
    def modulus(self) -> int:
        return self.reduction.modulus

    @property
    def radix(self) -> int:
        return self.reduction.radix

    @property
    def limbs(self) -> int:
        return self.reduction.limbs

    @property
    def unit(self) -> int:
        """The weight of the top limb."""
        return 1 << (self.radix * (self.limbs - 1))

    def encode(self, value: int) -> tuple[int, ...]:
        """The limbs that stand for a value."""
        raw = value * pow(self.reduction.scale, -1, self.modulus) % self.modulus
        return unsigned_digits(raw, self.radix, self.limbs)

    def columns(self, builder: Builder, limbs: Limbs = ()) -> Columns:
        if self.machine.has_multiply_add:
            return MultiplyAddColumns(builder, limbs, self.max_stall_cycles)
        return WideColumns(builder, self.radix, limbs)

    def box(self, columns: Columns) -> Box:
        return tuple(columns.range(i) for i in range(self.limbs))

    def dot(self, builder: Builder, pairs: Sequence[tuple[Limbs, Limbs]]) -> list[Word]:
        """The sum of the products, under one reduction. A vector machine leaves the carries for later."""
        columns, reduction = self.columns(builder), self.reduction
        wrap = reduction.wrap if isinstance(reduction, PseudoMersenne) and reduction.premultiplied else 0
        for left, right in pairs:
            is_square = left is right
            if is_square and self.machine.has_multiply_add:
                self._add_square(columns, left)
                continue
            for i, x in enumerate(left):
                for j in range(i if is_square else 0, self.limbs):
                    factor = builder.shl(x, 1) if is_square and i != j else x
                    if wrap and i + j >= self.limbs:
                        columns.add_product(i + j - self.limbs, factor, builder.scale(right[j], wrap))
                    else:
                        columns.add_product(i + j, factor, right[j])
        reduction.reduce(columns)
        if self.machine.has_multiply_add:
            return self.take(columns)
        limbs = self.carry(columns)
        if isinstance(reduction, PseudoMersenne):
            limbs = self._wrap_top(builder, limbs, reduction)
        return [builder.narrow(limb) for limb in limbs]

    def _add_square(self, columns: Columns, limbs: Limbs) -> None:
        """MADLO has no room for a doubled factor, so the mixed products are summed, and then doubled."""
        mixed = self.columns(columns.builder)
        for i, x in enumerate(limbs):
            columns.add_product(2 * i, x, x)
            for j in range(i + 1, self.limbs):
                mixed.add_product(i + j, x, limbs[j])
        for column in range(len(mixed)):
            total = mixed.take(column)
            columns.add(column, columns.builder.add(total, total))

    def take(self, columns: Columns) -> list[Word]:
        limbs = [columns.take(i) for i in range(self.limbs)]
        if len(columns):
            raise Overflow("the number does not fit its limbs")
        return limbs

    def carry(self, columns: Columns) -> list[Word]:
        """Limbs in [0, 2^radix), except that the top one keeps the rest and the sign."""
        for i in range(self.limbs - 1):
            columns.add(i, columns.split(i))
        return self.take(columns)

    def _wrap_top(self, builder: Builder, limbs: Limbs, shape: PseudoMersenne) -> list[Word]:
        columns = self.columns(builder, [*limbs[:-1], builder.low(limbs[-1], shape.top_bits)])
        columns.add_multiple(0, builder.shift_right(limbs[-1], shape.top_bits), shape.offset)
        for i in range(self.limbs - 1):
            if hull(columns.range(i)).magnitude > 17 << (self.radix - 4):
                columns.add(i, columns.split(i))
        return self.take(columns)

    def lift(self, columns: Columns) -> None:
        """Adds to each lane a multiple of the modulus that leaves no limb negative."""
        box = self.box(columns)
        lanes = max(map(len, box))
        offsets = []
        for lane in range(lanes):
            debts = [max(0, -spread(limb, lanes)[lane].lo) for limb in box]
            debt = sum(owed << (self.radix * i) for i, owed in enumerate(debts))
            rest = unsigned_digits(-debt % self.modulus, self.radix, self.limbs)
            offsets.append([owed + digit for owed, digit in zip(debts, rest, strict=True)])
        for i, offset in enumerate(zip(*offsets, strict=True)):
            columns.add(i, columns.builder.const(*offset))

    def _estimate(self, top: Interval) -> _Estimate:
        modulus, power, unit_bits = self.modulus, nearest_power(self.modulus), self.unit.bit_length() - 1
        largest = top.magnitude * self.unit // modulus + 2
        if power >= unit_bits and 16 * largest * abs(modulus - (1 << power)) < modulus:
            return _Estimate(power - unit_bits)
        bits = 31 if self.machine.has_multiply_add else self.machine.word_bits - 2
        drop = max(0, top.magnitude.bit_length() + 1 - bits)
        shift = bits - 1 + modulus.bit_length() - unit_bits - drop
        if shift < 0:
            raise Overflow("the quotient is too large to estimate")
        return _Estimate(drop, (self.unit << (drop + shift)) // modulus, shift)

    def fold(self, columns: Columns) -> list[Word]:
        """Subtracts an estimated multiple of the modulus, and carries. The result is about [0, modulus]."""
        builder, last, unit = columns.builder, self.limbs - 1, self.unit
        *lower, tops = self.box(columns)
        below, top = hull(value_range(tuple(lower), self.radix)), hull(tops)
        estimate = self._estimate(top)
        slope = unit - estimate.ratio * self.modulus  # What each unit of the top limb leaves behind.

        def remainder(bias: int) -> Interval:
            drift = (top.lo - bias) * slope, (top.hi - bias) * slope
            left = Interval(floor(min(drift)), ceil(max(drift) + estimate.rounding * self.modulus))
            return Interval((left.lo + below.lo) // unit + bias - 1, (left.hi + below.hi) // unit + bias + 1)

        # Estimating from a slightly smaller number keeps the result from going negative.
        bias = 0
        while (deficit := -remainder(bias).lo) > 0:
            bias += deficit
        columns.add(last, builder.const(-bias))
        biased = columns.take(last)
        quotient = builder.shift_right(biased, estimate.drop)
        if estimate.reciprocal != 1:
            if self.machine.has_multiply_add:
                quotient = builder.scale(quotient, estimate.reciprocal)
            else:
                quotient = builder.mul_wide(quotient, builder.const(estimate.reciprocal))
            quotient = builder.shift_right(quotient, estimate.shift)
        *digits, top_digit = sparse_digits(self.modulus, self.radix, self.limbs)
        for i, digit in enumerate(digits):
            if digit:
                columns.add_small_multiple(i, quotient, -digit)
        # What is left at the top is small, so single words may wrap on the way there.
        left = builder.add(builder.narrow(biased), builder.const(bias))
        left = builder.sub(left, builder.scale(builder.narrow(quotient), top_digit))
        *limbs, carried = self.carry(columns)
        return [*limbs, builder.claim(builder.add(left, builder.narrow(carried)), (remainder(bias),))]

    def canonical(self, builder: Builder, limbs: Limbs, steps: int = 0) -> list[Word]:
        """The value in [0, modulus). A Montgomery form is divided by R, or by 2^(radix steps) if given."""
        columns = self.columns(builder, limbs)
        if isinstance(self.reduction, Montgomery):
            self.lift(columns)
            for _ in range(steps or self.limbs):
                self.reduction.step(columns)
        else:
            columns = self.columns(builder, self.fold(columns))
        # The value is now in [0, 2 modulus). Subtract the modulus, and add it back if that went below 0.
        digits = unsigned_digits(self.modulus, self.radix, self.limbs)
        for i, digit in enumerate(digits):
            columns.add(i, builder.const(digit), -1)
        difference = [builder.narrow(limb) for limb in self.carry(columns)]
        while not digits[-1]:  # A limb that was only headroom joins the one below.
            *difference, below, top = difference
            digits = digits[:-1]
            difference.append(builder.add(below, builder.shl(top, self.radix)))
        difference[-1] = builder.claim(difference[-1], (Interval(-digits[-1] - 1, digits[-1]),))
        is_negative = builder.shift_right(difference[-1], self.machine.word_bits - 1)
        columns = self.columns(builder, difference)
        for i, digit in enumerate(digits):
            columns.add(i, builder.mask(is_negative, builder.const(digit)))
        lower = [columns.split(i) for i in range(len(digits) - 1)]
        return [*lower, builder.claim(builder.narrow(columns.take(len(lower))), (Interval(0, digits[-1]),))]


def change_radix(builder: Builder, digits: Limbs, old: int, new: int, count: int) -> list[Word]:
    """The same number, given in digits of [0, 2^old), as `count` digits of [0, 2^new)."""
    result = [builder.const(0)] * count
    for i, digit in enumerate(digits):
        position, end = old * i, old * (i + 1)
        while position < end and digit.range.hi:
            column, offset = divmod(position, new)
            room = new - offset
            piece = digit if digit.range.hi >> room == 0 else builder.low(digit, room)
            result[column] = builder.add(result[column], builder.shl(piece, offset))
            digit, position = builder.shift_right(digit, room), position + room
    return result
