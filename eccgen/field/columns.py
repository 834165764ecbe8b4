"""Numbers under construction: for each limb position, terms that have not been added up yet."""

import heapq
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from operator import add, sub

from eccgen.ir.bounds import lanewise
from eccgen.ir.builder import FACTOR, ZERO, Builder, Word, half_product
from eccgen.ir.program import FACTOR_BITS, Lanes, Op


@dataclass(frozen=True)
class _HalfProduct:
    op: Op
    left: Word
    right: Word

    @property
    def ready(self) -> int:
        return max(self.left.ready, self.right.ready)

    @property
    def bounds(self) -> Lanes:
        return half_product(self.op, self.left, self.right)


class Columns(ABC):
    """Column i has the weight 2^(radix i)."""

    def __init__(self, builder: Builder, radix: int, limbs: Sequence[Word] = ()) -> None:
        self.builder = builder
        self.radix = radix
        self._terms: dict[int, list[tuple[int, Word | _HalfProduct]]] = defaultdict(list)
        for column, limb in enumerate(limbs):
            self.add(column, limb)

    def __len__(self) -> int:
        return max(self._terms, default=-1) + 1

    def add(self, column: int, word: Word, sign: int = 1) -> None:
        if word.range != ZERO:
            self._terms[column].append((sign, word))

    def add_number(self, column: int, word: Word, digits: Sequence[int]) -> None:
        """Adds a word times the constant that has these digits."""
        for offset, digit in enumerate(digits):
            if digit:
                self.add_multiple(column + offset, word, digit)

    def range(self, column: int) -> Lanes:
        total: Lanes = (ZERO,)
        for sign, term in self._terms.get(column, ()):
            total = lanewise(add if sign > 0 else sub, total, term.bounds)
        return total

    def take(self, column: int) -> Word:
        """Empties a column and returns its sum."""
        return self._sum(self._terms.pop(column, []))

    def pop(self) -> Word:
        """Takes the lowest column, and moves the others down."""
        lowest = self.take(0)
        self._terms = defaultdict(list, {column - 1: terms for column, terms in self._terms.items()})
        return lowest

    def split(self, column: int) -> Word:
        """Takes a column, carries its excess into the next, and returns the limb that remains."""
        total = self.take(column)
        self.add(column + 1, self.builder.shift_right(total, self.radix))
        return self.builder.low(total, self.radix)

    def _add_multiple_by_halves(self, column: int, word: Word, constant: int) -> None:
        self.add_multiple(column, self.builder.low(word, self.radix), constant)
        self.add_multiple(column + 1, self.builder.shift_right(word, self.radix), constant)

    @abstractmethod
    def add_product(self, column: int, left: Word, right: Word) -> None: ...

    @abstractmethod
    def add_multiple(self, column: int, word: Word, constant: int) -> None:
        """Adds a word of any size times a constant of at most one limb."""

    @abstractmethod
    def add_small_multiple(self, column: int, word: Word, constant: int) -> None:
        """The same for a word of a few bits, when the next step is to carry."""

    @abstractmethod
    def low_product(self, word: Word, constant: int) -> Word:
        """word * constant mod 2^radix."""

    @abstractmethod
    def _sum(self, terms: list[tuple[int, Word | _HalfProduct]]) -> Word: ...


class WideColumns(Columns):
    """For a scalar machine: whole products, in double words."""

    def add_product(self, column: int, left: Word, right: Word) -> None:
        self.add(column, self.builder.mul_wide(left, right))

    def add_multiple(self, column: int, word: Word, constant: int) -> None:
        builder = self.builder
        if word.range * (2 * constant) <= builder.signed_range():
            self.add(column, builder.scale(builder.narrow(word), abs(constant)), 1 if constant > 0 else -1)
        elif word.range <= builder.signed_range():
            self.add_product(column, word, builder.const(constant))
        else:
            self._add_multiple_by_halves(column, word, constant)

    add_small_multiple = add_multiple

    def low_product(self, word: Word, constant: int) -> Word:
        return self.builder.low(self.builder.scale(self.builder.narrow(word), constant), self.radix)

    def _sum(self, terms: list[tuple[int, Word | _HalfProduct]]) -> Word:
        builder = self.builder
        total = builder.const(0)
        for sign, word in sorted(terms, key=lambda term: -term[0]):
            assert isinstance(word, Word)
            if not total.range + word.range * sign <= builder.signed_range():
                word = builder.widen(word)
            total = builder.add(total, word) if sign > 0 else builder.sub(total, word)
        return total


class MultiplyAddColumns(Columns):
    """MADLO and MADHI add to two columns, through accumulators that are chosen for a short path."""

    # A plain multiple up to this size leaves room for the small factors of a point formula.
    PLAIN_MULTIPLE = 1 << 56

    def __init__(self, builder: Builder, limbs: Sequence[Word], max_stall_cycles: int) -> None:
        super().__init__(builder, FACTOR_BITS, limbs)
        self.max_stall_cycles = max_stall_cycles

    def add_product(self, column: int, left: Word, right: Word, sign: int = 1) -> None:
        left, right = self.builder.trim(left), self.builder.trim(right)
        self._terms[column].append((sign, _HalfProduct(Op.MADLO, left, right)))
        if not left.range * right.range <= FACTOR:
            self._terms[column + 1].append((sign, _HalfProduct(Op.MADHI, left, right)))

    def add_multiple(self, column: int, word: Word, constant: int) -> None:
        builder, sign = self.builder, 1 if constant > 0 else -1
        plain = (word.range * constant).magnitude <= self.PLAIN_MULTIPLE
        is_shift = constant.bit_count() == 1
        if word.range <= FACTOR and not is_shift:
            self.add_product(column, word, builder.const(abs(constant)), sign)
        elif word.range <= FACTOR and not plain:
            # The high half is a plain shift, which spares the multiplier.
            low_half = _HalfProduct(Op.MADLO, builder.trim(word), builder.const(abs(constant)))
            self._terms[column].append((sign, low_half))
            self.add(column + 1, builder.shift_right(word, FACTOR_BITS + 1 - constant.bit_length()), sign)
        elif plain:
            self.add_small_multiple(column, word, constant)
        else:
            self._add_multiple_by_halves(column, word, constant)

    def add_small_multiple(self, column: int, word: Word, constant: int) -> None:
        if (word.range * constant).magnitude > 3 << 60:
            self._add_multiple_by_halves(column, word, constant)
        else:
            self.add(column, self.builder.scale(word, abs(constant)), 1 if constant > 0 else -1)

    def low_product(self, word: Word, constant: int) -> Word:
        builder = self.builder
        factor = builder.trim(builder.low(word, FACTOR_BITS))
        return builder.multiply_add(Op.MADLO, builder.const(0), factor, builder.const(constant))

    def _accumulate(self, terms: list[Word | _HalfProduct]) -> list[Word]:
        """Partial sums of the terms."""
        builder = self.builder
        sums = [term for term in terms if isinstance(term, Word)]
        products = [term for term in terms if isinstance(term, _HalfProduct)]
        for product in sorted(products, key=lambda term: term.ready):
            sums.sort(key=lambda word: word.ready)
            while len(sums) > 1 and sums[1].ready < product.ready:
                sums = sorted([builder.add(sums[0], sums[1]), *sums[2:]], key=lambda word: word.ready)
            is_free = sums and sums[0].ready <= product.ready + self.max_stall_cycles
            total = sums.pop(0) if is_free else builder.const(0)
            sums.append(builder.multiply_add(product.op, total, product.left, product.right))
        return sums

    def _sum(self, terms: list[tuple[int, Word | _HalfProduct]]) -> Word:
        builder = self.builder
        queue = [
            (word.ready, word.index, sign, word)
            for sign in (1, -1)
            for word in self._accumulate([term for its_sign, term in terms if its_sign == sign])
        ]
        if not any(sign > 0 for _, _, sign, _ in queue):
            queue.append((0, -1, 1, builder.const(0)))
        heapq.heapify(queue)
        while len(queue) > 1:
            (*_, sign, first), (*_, other_sign, second) = heapq.heappop(queue), heapq.heappop(queue)
            if sign == other_sign:
                total = builder.add(first, second)
            else:
                total = builder.sub(first, second) if sign > 0 else builder.sub(second, first)
            heapq.heappush(queue, (total.ready, total.index, max(sign, other_sign), total))
        return queue[0][-1]
