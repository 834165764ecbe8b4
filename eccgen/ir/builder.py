"""Builds word programs, and tracks the range and the earliest time of each word as it goes.

The ranges guide synthesis. Nothing trusts them: the checker derives its own.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from operator import add, and_, mul, sub

from eccgen.ir.bounds import hull, lanewise, spread
from eccgen.ir.interval import Interval
from eccgen.ir.program import FACTOR_BITS, ZERO_LANE, Box, Instruction, Lanes, Machine, Op, WordProgram
from eccgen.ir.schedule import get_latency, reorder

ZERO = Interval(0, 0)
FACTOR = Interval.unsigned(FACTOR_BITS)


class Overflow(Exception):
    """A word may leave the range that its use needs. The caller tries a roomier design."""


@dataclass(slots=True)
class Word:
    index: int
    bounds: Lanes
    wide: bool
    ready: int  # The cycle at which a machine with unlimited units would have it.

    @property
    def range(self) -> Interval:
        return hull(self.bounds)


def box_of(limbs: Sequence[Word]) -> Box:
    return tuple(limb.bounds for limb in limbs)


def _remainder(x: Interval, bits: int) -> Interval:
    block = Interval.unsigned(bits)
    return x if x <= block else block


def half_product(op: Op, x: Word, y: Word) -> Lanes:
    """The range of what MADLO or MADHI adds."""
    products = lanewise(mul, x.bounds, y.bounds)
    return tuple(
        lane >> FACTOR_BITS if op is Op.MADHI else _remainder(lane, FACTOR_BITS) for lane in products
    )


class Builder:
    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self._positions: dict[Instruction, int] = {}
        self._unmasked: dict[int, Word] = {}
        self._cuts: list[tuple[int, ...]] = []
        self._loaded = 0

    def _emit(
        self,
        op: Op,
        args: Sequence[Word],
        bounds: Lanes,
        k: int = 0,
        lanes: tuple[int, ...] = (),
        wide: bool | None = None,
    ) -> Word:
        wide = args[0].wide if wide is None else wide
        instruction = Instruction(op, tuple(arg.index for arg in args), k, lanes, wide)
        index = self._positions.setdefault(instruction, len(self._positions))
        ready = max((arg.ready for arg in args), default=0) + get_latency(instruction, self.machine.costs)
        return Word(index, bounds, wide, ready)

    def signed_range(self, wide: bool = False) -> Interval:
        return Interval.signed(self.machine.word_bits << wide)

    def _require(self, allowed: Interval, *words: Word) -> None:
        for word in words:
            if not word.range <= allowed:
                raise Overflow(f"{word.range} is not within {allowed}")

    def load(self, box: Box) -> list[Word]:
        """The limbs of the next input."""
        first, self._loaded = self._loaded, self._loaded + len(box)
        return [self._emit(Op.LOAD, (), limb, k=first + i, wide=False) for i, limb in enumerate(box)]

    def const(self, *values: int) -> Word:
        values = values[:1] if len(set(values)) == 1 else values
        return self._emit(Op.CONST, (), tuple(Interval(v, v) for v in values), lanes=values, wide=False)

    def claim(self, x: Word, bounds: Lanes) -> Word:
        """Narrows a range by an argument that intervals cannot follow."""
        return replace(x, bounds=lanewise(and_, x.bounds, bounds))

    def add(self, x: Word, y: Word) -> Word:
        if x.bounds == (ZERO,):
            return y
        if y.bounds == (ZERO,):
            return x
        return self._emit(Op.ADD, self._alike(x, y), lanewise(add, x.bounds, y.bounds))

    def sub(self, x: Word, y: Word) -> Word:
        if y.bounds == (ZERO,):
            return x
        return self._emit(Op.SUB, self._alike(x, y), lanewise(sub, x.bounds, y.bounds))

    def _alike(self, x: Word, y: Word) -> tuple[Word, Word]:
        return (x, y) if x.wide == y.wide else (self.widen(x), self.widen(y))

    def shl(self, x: Word, bits: int) -> Word:
        return self._emit(Op.SHL, [x], tuple(lane * (1 << bits) for lane in x.bounds), k=bits) if bits else x

    def scale(self, x: Word, *factors: int) -> Word:
        """A single word times a constant: one for all lanes, or one for each."""
        first = factors[0]
        if not any(factors):
            return self.const(0)
        if len(set(factors)) == 1 and first > 0 and first.bit_count() == 1:
            return self.shl(x, first.bit_length() - 1)
        factor = self.const(*factors)
        return self._emit(Op.MUL, [x, factor], lanewise(mul, x.bounds, factor.bounds))

    def low(self, x: Word, bits: int) -> Word:
        x = self.narrow(x)
        if x.range <= Interval.unsigned(bits):
            return x
        masked = self._emit(Op.LOW, [x], tuple(_remainder(lane, bits) for lane in x.bounds), k=bits)
        if bits == FACTOR_BITS:
            self._unmasked[masked.index] = x
        return masked

    def trim(self, x: Word) -> Word:
        """The same number, as a factor only. It does not wait for a mask that MADLO applies anyway."""
        return self._emit(Op.TRIM, [self._unmasked[x.index]], x.bounds) if x.index in self._unmasked else x

    def shift_right(self, x: Word, bits: int) -> Word:
        """floor(x / 2^bits), as a single word if it fits one."""
        if bits:
            bounds = tuple(lane >> bits for lane in x.bounds)
            if hull(bounds) == ZERO:
                return self.const(0)
            unsigned = x.range <= Interval.unsigned(self.machine.word_bits << x.wide)
            if not unsigned:
                self._require(self.signed_range(x.wide), x)
            x = self._emit(Op.SHR if unsigned else Op.SAR, [x], bounds, k=bits)
        return self.narrow(x) if x.range <= self.signed_range() else x

    def mask(self, selector: Word, x: Word) -> Word:
        self._require(Interval(-1, 0), selector)
        return self._emit(Op.MASK, [selector, x], tuple(lane | ZERO for lane in x.bounds))

    def widen(self, x: Word) -> Word:
        if x.wide:
            return x
        self._require(self.signed_range(), x)
        return self._emit(Op.WIDEN, [x], x.bounds, wide=True)

    def narrow(self, x: Word) -> Word:
        return self._emit(Op.NARROW, [x], x.bounds, wide=False) if x.wide else x

    def mul_wide(self, x: Word, y: Word) -> Word:
        self._require(self.signed_range(), x, y)
        bounds = lanewise(mul, x.bounds, y.bounds)
        return self._emit(Op.MULW, [self.narrow(x), self.narrow(y)], bounds, wide=True)

    def multiply_add(self, op: Op, total: Word, x: Word, y: Word) -> Word:
        self._require(FACTOR, x, y)
        return self._emit(op, [total, x, y], lanewise(add, total.bounds, half_product(op, x, y)))

    def permute(self, sources: Sequence[Word], lanes: Sequence[int]) -> Word:
        width = self.machine.lane_count
        if list(lanes) == list(range(width)):
            return sources[0]
        pool = [lane for source in sources for lane in spread(source.bounds, width)]
        bounds = tuple(ZERO if lane == ZERO_LANE else pool[lane] for lane in lanes)
        return self._emit(Op.PERMUTE, sources, bounds, lanes=tuple(lanes))

    def cut(self, limbs: Sequence[Word]) -> None:
        """Tells the checker that these words are a field element, at which it can restart its algebra."""
        self._cuts.append(tuple(limb.index for limb in limbs))

    def finish(self, *outputs: Sequence[Word]) -> WordProgram:
        """The program that computes the outputs, without its dead code."""
        instructions = tuple(self._positions)
        results = tuple(tuple(limb.index for limb in output) for output in outputs)
        live = {index for element in (*results, *self._cuts) for index in element}
        for index in reversed(range(len(instructions))):
            if index in live:
                live.update(instructions[index].args)
        return reorder(WordProgram(self.machine, instructions, results, tuple(self._cuts)), sorted(live))
