"""Integers as nodes of a graph, each with an interval.

A node is a linear combination of earlier nodes, or an atom: an input limb, a product of two nodes, or a
remainder x mod 2^k. A quotient is then the linear (x - remainder) / 2^k, so that carries cancel when limbs
are added up, and no floor is left to reason about.
"""

import heapq
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement, product

from flint import fmpq

from eccgen.ir.interval import Interval

ONE = 0  # The node whose value is 1.
ZERO = fmpq()  # The weight 0.
LinearForm = dict[int, fmpq]


@dataclass(slots=True)
class Node:
    range: Interval
    terms: Sequence[tuple[int, int | fmpq]] | None = None  # None for an atom.
    factors: tuple[int, int] | None = None
    dividend: tuple[int, int] | None = None  # For x mod 2^k: x and k.


def _round_inward(low: fmpq, high: fmpq) -> Interval:
    return Interval(int(low.ceil()), int(high.floor()))


class Graph:
    def __init__(self) -> None:
        self.nodes = [Node(Interval(1, 1))]
        self.boundary: set[int] = set()  # Limbs of field elements, which `bound` does not expand.
        self.facts: list[tuple[LinearForm, Interval]] = []  # Sums of atoms (first weight 1), with ranges.
        self.assumed: dict[int, int] = {}  # Sums that the case restricts, with their weights in a chain.
        self._products: dict[tuple[int, int], int] = {}
        self._remainders: dict[tuple[int, int], int] = {}

    def add_node(self, node: Node) -> int:
        self.nodes.append(node)
        return len(self.nodes) - 1

    def add_constant(self, value: int) -> int:
        return self.add_node(Node(Interval(value, value), ((ONE, value),)))

    def scale(self, x: int, factor: int) -> int:
        return self.add_node(Node(self.nodes[x].range * factor, ((x, factor),)))

    def add(self, x: int, y: int) -> int:
        return self.add_node(Node(self.nodes[x].range + self.nodes[y].range, ((x, 1), (y, 1))))

    def multiply(self, x: int, y: int) -> int:
        x, y = sorted((x, y))
        if (x, y) not in self._products:
            left, right = self.nodes[x].range, self.nodes[y].range
            if right.lo == right.hi:
                self._products[x, y] = self.scale(x, right.lo)
            elif left.lo == left.hi:
                self._products[x, y] = self.scale(y, left.lo)
            else:
                self._products[x, y] = self.add_node(Node(left * right, factors=(x, y)))
        return self._products[x, y]

    def take_remainder(self, x: int, bits: int) -> int:
        match self.nodes[x].terms:
            case [(y, int(factor))] if 0 < factor < 1 << bits and factor.bit_count() == 1:
                return self.scale(self.take_remainder(y, bits + 1 - factor.bit_length()), factor)
        if (x, bits) not in self._remainders:
            quotient = self.nodes[x].range >> bits
            if quotient.lo == quotient.hi:
                self._remainders[x, bits] = self.add(x, self.add_constant(-quotient.lo << bits))
            else:
                self._remainders[x, bits] = self.add_node(Node(Interval.unsigned(bits), dividend=(x, bits)))
        return self._remainders[x, bits]

    def take_quotient(self, x: int, bits: int) -> int:
        step = fmpq(1, 1 << bits)
        return self.add_node(
            Node(self.nodes[x].range >> bits, ((x, step), (self.take_remainder(x, bits), -step)))
        )

    def _substitute(self, form: LinearForm, keep: Container[int]) -> Iterator[LinearForm]:
        """Replace the nodes of `form` by their definitions, in place and latest first, up to `keep`.

        After each step, yield the nodes whose weights have changed, with their old weights.
        """
        pending = [-node for node in form]
        heapq.heapify(pending)
        while pending:
            node = -heapq.heappop(pending)
            terms = self.nodes[node].terms
            if terms is None or node in keep or not (weight := form.pop(node)):
                continue
            before = {node: weight}
            for term, coefficient in terms:
                if term not in form:
                    heapq.heappush(pending, -term)
                before.setdefault(term, old := form.get(term, ZERO))
                form[term] = old + weight * coefficient
            yield before

    def expand(self, form: Mapping[int, fmpq], keep: Container[int]) -> LinearForm:
        """Return `form` in terms of atoms and of the nodes in `keep`."""
        expanded = dict(form)
        for _ in self._substitute(expanded, keep):
            pass
        return {node: weight for node, weight in expanded.items() if weight != 0}

    def _compute_extremes(self, form: Mapping[int, fmpq]) -> tuple[fmpq, fmpq]:
        low = high = ZERO
        for node, weight in form.items():
            ends = weight * self.nodes[node].range.lo, weight * self.nodes[node].range.hi
            low, high = low + min(ends), high + max(ends)
        return low, high

    def bound(self, form: Mapping[int, fmpq], goal: Interval | None = None) -> Interval:
        """Return a range of the integer-valued `form`, expanding it until the range is within `goal`."""
        rest, (low, high) = dict(form), self._compute_extremes(form)
        best = _round_inward(low, high)
        for before in self._substitute(rest, self.boundary - form.keys()):
            old, new = (
                self._compute_extremes(before),
                self._compute_extremes({node: rest.get(node, ZERO) for node in before}),
            )
            low, high = low - old[0] + new[0], high - old[1] + new[1]
            best &= _round_inward(low, high)
            if goal and best <= goal:
                return best
        low = high = ZERO
        for fact, span in self.facts:
            if weight := rest.get(next(iter(fact))):
                rest |= {
                    node: rest.get(node, ZERO) - weight * coefficient for node, coefficient in fact.items()
                }
                ends = weight * span.lo, weight * span.hi
                low, high = low + min(ends), high + max(ends)
        rest_low, rest_high = self._compute_extremes(rest)
        return best & _round_inward(low + rest_low, high + rest_high)

    def bound_in_case(self, form: LinearForm, goal: Interval, unit: int = 1) -> Interval:
        """Bound `form` using the case's range of each later sum s of weight w: x = (x + w s) - w s."""
        best = self.bound(form, goal)
        for (node, weight), sign in product(self.assumed.items(), (1, -1)):
            if not best <= goal:
                factor = sign * (weight // unit)
                shifted = form | {node: form.get(node, ZERO) + factor}
                best &= self.bound(shifted) - self.nodes[node].range * factor
        return best

    def assume_reduced(self, numbers: Sequence[Sequence[int]], radix: int, modulus: int) -> None:
        """Assume that each list of limbs in `numbers` sums to [0, `modulus`), and bound their products."""
        span = Interval(0, modulus - 1)
        self.facts += [({x: fmpq(1 << radix * i) for i, x in enumerate(limbs)}, span) for limbs in numbers]
        for left, right in combinations_with_replacement(numbers, 2):
            form: LinearForm = {}
            for (i, x), (j, y) in product(enumerate(left), enumerate(right)):
                node = self.multiply(x, y)
                form[node] = form.get(node, ZERO) + (1 << radix * (i + j))
            self.facts.append((form, span * span))

    def is_within(self, node: int, allowed: Interval) -> bool:
        """Return whether `node` is provably in `allowed`. Its range is tightened if that is needed."""
        if self.nodes[node].range <= allowed:
            return True
        self.nodes[node].range = self.bound({node: fmpq(1)}, allowed)
        return self.nodes[node].range <= allowed

    def is_zero_remainder(self, node: int) -> bool:
        """Return whether `node` is x mod 2^k for a multiple x of 2^k, as after a Montgomery step."""
        dividend = self.nodes[node].dividend
        if dividend is None:
            return False
        modulus, residue = 1 << dividend[1], {dividend[0]: 1}
        while residue:
            latest = max(residue)
            weight, definition = residue.pop(latest) % modulus, self.nodes[latest]
            if weight == 0:
                continue
            terms = definition.terms
            if definition.dividend and definition.dividend[1] >= dividend[1]:
                terms = ((definition.dividend[0], 1),)
            if terms is None or not all(isinstance(coefficient, int) for _, coefficient in terms):
                return False
            for term, coefficient in terms:
                residue[term] = residue.get(term, 0) + weight * int(coefficient)
        return True
