"""Builds word programs on saturated limbs: numbers are lists of full words, joined by chains of carries.

No ranges are tracked here. A chain drops a top carry that is known, and the checker proves that it is.
"""

from collections.abc import Sequence
from itertools import pairwise

from eccgen.ir.builder import Builder, Word
from eccgen.ir.interval import Interval
from eccgen.ir.program import Flag, Machine, Op

Number = Sequence[Word]  # Lowest word first.


class Chain:
    """Additions or subtractions, each of which takes the carry of the one before."""

    def __init__(self, builder: ChainBuilder, subtracts: bool = False, flag: Flag = Flag.BOTH) -> None:
        self.builder, self.subtracts, self.flag = builder, subtracts, flag
        self.carry = builder.zero

    def step(self, x: Word, y: Word) -> Word:
        builder, zero = self.builder, self.builder.zero
        if self.carry == zero and (y == zero or (x == zero and not self.subtracts)):
            return x if y == zero else y
        args = (x, y) if self.carry == zero else (x, y, self.carry)
        ops = (Op.SBB, Op.BORROW) if self.subtracts else (Op.ADC, Op.CARRY)
        result, self.carry = (builder.word(op, *args, k=self.flag) for op in ops)
        return result

    def run(self, x: Number, y: Number) -> list[Word]:
        """As many words as x has."""
        return [self.step(*pair) for pair in zip(x, self.builder.padded(y, len(x)), strict=True)]


class ChainBuilder(Builder):
    def __init__(self, machine: Machine) -> None:
        super().__init__(machine)
        self.zero = self.const(0)

    def word(self, op: Op, *args: Word, k: int = 0) -> Word:
        return self._emit(op, args, (Interval.unsigned(self.machine.word_bits),), k=k)

    def padded(self, x: Number, length: int) -> list[Word]:
        return [*x, *[self.zero] * (length - len(x))]

    def select(self, flag: Word, if_set: Number, if_clear: Number) -> list[Word]:
        pairs = zip(if_set, self.padded(if_clear, len(if_set)), strict=True)
        return [y if x == y or flag == self.zero else self.word(Op.SELECT, flag, x, y) for x, y in pairs]

    def halves(self, x: Word, y: Word) -> tuple[Word, Word]:
        if y == self.zero:
            return y, y
        if y == self.const(1):
            return x, self.zero
        return self.word(Op.MULLO, x, y), self.word(Op.MULHI, x, y)

    def add_row(self, total: Number, x: Word, y: Number) -> list[Word]:
        """total + x y, in one word more than y has. One chain joins the products, and one adds them."""
        used = [word != self.zero for word in y]
        overlaps = any(map(all, pairwise(used)))
        is_double = overlaps and any(word != self.zero for word in total)
        flags = (Flag.CF, Flag.OF) if is_double else (Flag.BOTH, Flag.BOTH)
        joining, adding = (Chain(self, flag=flag) for flag in flags)
        result, pending = [], self.zero
        for i, (word, factor) in enumerate(zip(self.padded(total, len(y) + 1), [*y, self.zero], strict=True)):
            low, high = self.halves(x, factor)
            term, pending = joining.step(low, pending), high
            if not any(used[i:]):
                joining.carry = self.zero
            result.append(adding.step(word, term))
        return result

    def product(self, x: Number, y: Number) -> list[Word]:
        total: list[Word] = []
        for i, word in enumerate(x):
            total[i:] = self.add_row(total[i:], word, y)
        return total

    def square(self, x: Number) -> list[Word]:
        """Each product of two different words is formed once, and doubled."""
        crossed = [self.zero]
        for i, word in enumerate(x[:-1]):
            crossed[2 * i + 1 :] = self.add_row(crossed[2 * i + 1 :], word, x[i + 1 :])
        doubling, adding = Chain(self, flag=Flag.CF), Chain(self, flag=Flag.OF)
        rest = iter(self.padded(crossed, 2 * len(x)))
        return [
            adding.step(doubling.step(cross, cross), half)
            for word in x
            for half, cross in zip(self.halves(word, word), rest, strict=False)
        ]
