"""Lowers one formula to one vector program, with a different product in each lane.

Products are done level by level. Between two levels come only sums with small factors: lanes are permuted and
scaled while still uncarried, then carried once, and permuted again into the next level's factors.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from eccgen.field.arithmetic import Arithmetic, Limbs
from eccgen.field.columns import Columns
from eccgen.field.reduction import PseudoMersenne
from eccgen.formulas.graph import Kind, Node, in_order, signed, sums_of_products
from eccgen.ir.bounds import hull, value_range
from eccgen.ir.builder import Builder, Word
from eccgen.ir.program import FACTOR_BITS, ZERO_LANE

LANES = 8  # The packed formulas are laid out for this many.
MAX_WEIGHT = 600  # A sum whose factors add up to more is multiplied out instead.
MAX_LIMB_SPREAD = 5 << 60
MAX_MULTIPLE_BITS = 18
MAX_STALL_CYCLES = 6


@dataclass(eq=False)
class Vector:
    limbs: Limbs


Place = tuple[Vector, int]


@dataclass(eq=False)
class Atom:
    """A lane's worth: an input, a constant, one or two products, or a large multiple of a sum."""

    level: int = 0
    products: tuple[tuple[Sum, Sum], ...] = ()
    constant: int | None = None
    multiple: tuple[Sum, int] | None = None
    is_absorbed: bool = False  # Its product has joined another atom's.
    places: list[Place] = field(default_factory=list)


Sum = tuple[tuple[Atom, int], ...]  # Atoms with small factors.


def _sum(terms: Iterable[tuple[Atom, int]]) -> Sum:
    factors: dict[Atom, int] = defaultdict(int)
    for atom, factor in terms:
        factors[atom] += factor
    return tuple((atom, factor) for atom, factor in factors.items() if factor)


def _times(total: Sum, factor: int) -> Sum:
    return _sum((atom, own * factor) for atom, own in total)


def _weight(total: Sum) -> int:
    return sum(abs(factor) for _, factor in total)


def _level(total: Sum) -> int:
    return max((atom.level for atom, _ in total), default=0)


def _live(total: Sum) -> Sum:
    return tuple((atom, factor) for atom, factor in total if not atom.is_absorbed)


def _with_inner(totals: Sequence[Sum]) -> list[Sum]:
    """The sums, and those that their multiples are of."""
    inner = [_live(atom.multiple[0]) for total in totals for atom, _ in total if atom.multiple]
    return [*totals, *(_with_inner(inner) if inner else ())]


def _chunks(items: Sequence[Sum]) -> list[Sequence[Sum]]:
    return [items[start : start + LANES] for start in range(0, len(items), LANES)]


_Term = tuple[int, int]  # A source lane and its factor.


def _terms_in(vector: Vector, total: Sum) -> list[tuple[list[int], int]]:
    """For each term that this vector holds: the lanes that have it, and its factor."""
    held = ((atom.places, factor) for atom, factor in total if atom.places[0][0] is vector)
    return [([lane for _, lane in places], factor) for places, factor in held]


def _arrange(wanted: Sequence[Sequence[tuple[Sequence[int], int]]]) -> list[list[_Term | None]]:
    """Spreads each lane's terms over as few vectors as possible, and prefers lanes that need not move."""

    def attempt(cheap_moves: tuple[int, ...]) -> list[list[_Term | None]]:
        cheap: list[list[_Term | None]] = [[None] * LANES for _ in cheap_moves]
        others: list[list[_Term | None]] = []
        for lane, terms in enumerate(wanted):
            depth = 0
            for sources, factor in terms:
                for move, slot in zip(cheap_moves, cheap, strict=True):
                    if lane ^ move in sources and not slot[lane]:
                        slot[lane] = lane ^ move, factor
                        break
                else:
                    if depth == len(others):
                        others.append([None] * LANES)
                    others[depth][lane] = sources[0], factor
                    depth += 1
        return [slot for slot in cheap + others if any(slot)]

    return min(map(attempt, [(0, 1), (0,), (1,), ()]), key=len)


class LaneProgram:
    """Give it inputs, let it `compute` some nodes, and `gather` those into the output."""

    def __init__(self, arithmetic: Arithmetic) -> None:
        self.arithmetic = replace(arithmetic, max_stall_cycles=MAX_STALL_CYCLES)
        self.builder = Builder(arithmetic.machine)
        self.levels = 0
        self._sums: dict[Node, Sum] = {}
        self._products: list[Atom] = []
        self._carried: dict[frozenset[tuple[Atom, int]], Place] = {}

    def receive(self, limbs: Limbs, lanes: Mapping[Node, Sequence[int]], carried: bool) -> None:
        """Declares that an input vector holds these nodes, each in the given lanes."""
        vector = Vector(limbs)
        for node, own in lanes.items():
            self._sums[node] = ((Atom(places=[(vector, lane) for lane in own]), 1),)
            if carried:
                self._carried[frozenset(self._sums[node])] = vector, own[0]

    def _product(self, *pairs: tuple[Sum, Sum]) -> Sum:
        self._products.append(Atom(1 + max(_level(side) for pair in pairs for side in pair), pairs))
        return ((self._products[-1], 1),)

    def _light(self, total: Sum, factor: int) -> Sum:
        if _weight(total) * abs(factor) <= MAX_WEIGHT:
            return _times(total, factor)
        if abs(factor).bit_length() <= self._spare_bits and _level(total) and _weight(total) <= 2:
            return ((Atom(_level(total), multiple=(total, factor)), 1),)
        return self._product((total, ((Atom(constant=factor), 1),)))

    @property
    def _spare_bits(self) -> int:
        """The size of a factor by which a product can be multiplied without a reduction."""
        arithmetic = self.arithmetic
        if isinstance(arithmetic.reduction, PseudoMersenne):
            return MAX_MULTIPLE_BITS
        return min(MAX_MULTIPLE_BITS, FACTOR_BITS * arithmetic.limbs - arithmetic.modulus.bit_length())

    def _read(self, roots: Sequence[Node]) -> None:
        """Turns nodes into sums of atoms. Products are fused in a level that has too many."""
        fusible = sums_of_products(roots)
        needed = set(roots)
        nodes = in_order(roots)
        for node in reversed(nodes):
            if node in needed and node not in self._sums:
                needed.update(node.args)
        pairs: list[tuple[Node, Atom, Atom]] = []
        for node in (node for node in nodes if node in needed and node not in self._sums):
            args = [self._sums[arg] for arg in node.args]
            if node.kind is Kind.CONSTANT:
                self._sums[node] = ((Atom(constant=node.factor), 1),)
            elif node.kind is Kind.SCALE:
                self._sums[node] = self._light(args[0], signed(node.factor, self.arithmetic.modulus))
            elif node.kind is Kind.MUL:
                self._sums[node] = self._product((args[0], args[1]))
            else:
                total = _sum([*args[0], *_times(args[1], 1 if node.kind is Kind.ADD else -1)])
                self._sums[node] = self._light(total, 1)
                if node in fusible and node.kind is Kind.ADD:
                    pairs.append((node, args[0][0][0], args[1][0][0]))
        crowded = {a.level for a in self._products if sum(b.level == a.level for b in self._products) > LANES}
        for _, first, second in pairs:
            if first.level == second.level in crowded:
                first.products, second.is_absorbed = first.products + second.products, True
                self._products.remove(second)

    def compute(self, roots: Sequence[Node]) -> list[Sum]:
        self._read(roots)
        for atom in self._products:
            atom.products = tuple((_live(left), _live(right)) for left, right in atom.products)
        outputs = [_live(self._sums[root]) for root in roots]
        self.levels = max(map(_level, outputs))
        for level in range(1, self.levels + 1):
            atoms = [atom for atom in self._products if atom.level == level]
            readers = [side for atom in self._products for pair in atom.products for side in pair]
            order = self._pair_up(
                atoms, _with_inner(outputs + sorted(readers, key=lambda total: len(total) != 2))
            )
            self._carry_all([side for atom in atoms for pair in atom.products for side in pair])
            for start in range(0, len(order), LANES):
                self._multiply(order[start : start + LANES])
        return outputs

    @staticmethod
    def _pair_up(atoms: Sequence[Atom], readers: Sequence[Sum]) -> list[Atom]:
        """Orders a level so that atoms which are added sit in adjacent lanes, where a swap is cheap."""
        order: list[Atom] = []
        for total in readers:
            order += [atom for atom, _ in total if atom in atoms and atom not in order]
            if len(order) % 2 and len(order) + len(set(atoms) - set(order)) < LANES:
                order.append(order[-1])
        return order

    def _multiple(self, atom: Atom, total: Sum, factor: int) -> None:
        self._place([inner for inner, _ in total])
        lanes = sorted({lane for inner, _ in total for _, lane in inner.places})
        limbs = self.arithmetic.take(self.gather([total if lane in lanes else None for lane in range(LANES)]))
        columns = self.arithmetic.columns(self.builder)
        for i, limb in enumerate(limbs[:-1]):
            columns.add_multiple(i, limb, factor)
        if isinstance(self.arithmetic.reduction, PseudoMersenne):
            columns.add_multiple(len(limbs) - 1, limbs[-1], factor)
            self.arithmetic.reduction.reduce(columns)
        else:
            columns.add_small_multiple(len(limbs) - 1, limbs[-1], factor)
        vector = Vector(self.arithmetic.take(columns))
        atom.places += [(vector, lane) for lane in lanes]

    def _place(self, atoms: Sequence[Atom]) -> None:
        """Gives lanes to the multiples and constants that have none yet."""
        for atom in atoms:
            if atom.multiple and not atom.places:
                self._multiple(atom, _live(atom.multiple[0]), atom.multiple[1])
        missing = [atom for atom in dict.fromkeys(atoms) if atom.constant is not None and not atom.places]
        for start in range(0, len(missing), LANES):
            chunk = missing[start : start + LANES]
            rows = [self.arithmetic.encode(atom.constant or 0) for atom in (chunk * LANES)[:LANES]]
            vector = Vector([self.builder.const(*limb) for limb in zip(*rows, strict=True)])
            for lane, atom in enumerate(chunk):
                atom.places.append((vector, lane))
                self._carried[frozenset([(atom, 1)])] = vector, lane

    def _carry_all(self, totals: Sequence[Sum]) -> None:
        """Makes the sums available as factors."""
        self._place([atom for total in totals for atom, _ in total])
        missing = list({frozenset(t): t for t in totals if frozenset(t) not in self._carried}.values())
        # Plain multiples stay small and need no permutation, so they do best in a vector of their own.
        plain = [total for total in missing if len(total) == 1 and total[0][1] > 0]
        mixed = [total for total in missing if total not in plain]
        for group in _chunks(mixed) + _chunks(plain) if len(missing) > LANES else _chunks(missing):
            lanes: list[Sum | None] = [None] * LANES
            for total in sorted(group, key=len):
                choices = [lane for atom, _ in total for _, lane in atom.places] + list(range(LANES))
                lanes[next(lane for lane in choices if lanes[lane] is None)] = total
            limbs = [self.builder.trim(limb) for limb in self.carry(self.gather(lanes))]
            self.builder.cut(limbs)
            vector = Vector(limbs)
            for lane, held in enumerate(lanes):
                if held is not None:
                    self._carried[frozenset(held)] = vector, lane

    def _select(self, places: Sequence[Place | None]) -> list[Word]:
        """A vector with the given lane of the given vector in each lane, or 0."""
        first, *others = dict.fromkeys(place[0] for place in places if place)
        sources = [first, *others[:1]]
        lanes = [
            sources.index(place[0]) * LANES + place[1] if place and place[0] in sources else ZERO_LANE
            for place in places
        ]
        limbs = [self.builder.permute(row, lanes) for row in zip(*(s.limbs for s in sources), strict=True)]
        for extra in others[1:]:
            lanes = [LANES + place[1] if place and place[0] is extra else i for i, place in enumerate(places)]
            limbs = [self.builder.permute(row, lanes) for row in zip(limbs, extra.limbs, strict=True)]
        return limbs

    def _multiply(self, atoms: Sequence[Atom]) -> None:
        lanes = (list(atoms) * LANES)[:LANES]
        pairs = []
        for depth in range(max(len(atom.products) for atom in atoms)):
            factors = [
                [self._carried[frozenset(side)] for side in atom.products[depth]]
                if depth < len(atom.products)
                else []
                for atom in lanes
            ]
            left, right = (self._select([own[side] if own else None for own in factors]) for side in (0, 1))
            pairs.append((left, right))
        vector = Vector(self.arithmetic.dot(self.builder, pairs))
        for lane, atom in enumerate(lanes):
            atom.places.append((vector, lane))

    def _shortened(self, limbs: Limbs, weight: int) -> Limbs:
        """The same number, in limbs that leave room for a sum whose factors add up to `weight`."""
        builder = self.builder
        too_long = [weight * (limb.range.hi - min(0, limb.range.lo)) > MAX_LIMB_SPREAD for limb in limbs]
        if too_long[-1]:
            return self.carry(self.arithmetic.columns(builder, limbs))
        if not any(too_long):
            return limbs
        # One carry from every limb at once gives short limbs, if not exact ones.
        kept = [*(builder.low(limb, FACTOR_BITS) for limb in limbs[:-1]), limbs[-1]]
        carries = [builder.const(0), *(builder.shift_right(limb, FACTOR_BITS) for limb in limbs[:-1])]
        return list(map(builder.add, kept, carries, strict=True))

    def _moved(
        self, limbs: Limbs, terms: Sequence[_Term | None], lanes: Sequence[Sum | None]
    ) -> tuple[tuple[int, ...], list[Word]]:
        """The factors of one term in each lane, and a vector that has those terms in place."""
        builder, factors = self.builder, tuple(term[1] if term else 0 for term in terms)
        distinct = set(factors) - {0}
        if any(term[0] != lane for lane, term in enumerate(terms) if term):
            sources = [term[0] if term else ZERO_LANE for term in terms]
            moved = [builder.permute([limb], sources) for limb in limbs]
        elif len(distinct) == 1:  # One factor for all lanes cannot clear those that have no term.
            cleared = [i + LANES * (not terms[i] and lanes[i] is not None) for i in range(LANES)]
            moved = [builder.permute([limb, builder.const(0)], cleared) for limb in limbs]
        else:
            moved = list(limbs)
        return tuple(distinct) if len(distinct) == 1 else factors, moved

    def gather(self, lanes: Sequence[Sum | None]) -> Columns:
        """The given sum in each lane, uncarried. None leaves a lane to whatever is cheapest."""
        builder, columns = self.builder, self.arithmetic.columns(self.builder)
        sums = [total or () for total in lanes]
        atoms = [atom for total in sums for atom, _ in total]
        self._place(atoms)
        for vector in dict.fromkeys(atom.places[0][0] for atom in atoms):
            limbs = self._shortened(vector.limbs, max(map(_weight, sums)))
            # Vectors that take the same factors are added first, and scaled once.
            groups: dict[tuple[int, ...], list[Word]] = {}
            for terms in _arrange([_terms_in(vector, total) for total in sums]):
                factors, moved = self._moved(limbs, terms, lanes)
                groups[factors] = (
                    list(map(builder.add, groups[factors], moved, strict=True))
                    if factors in groups
                    else moved
                )
            for factors, moved in groups.items():
                sign = -1 if max(factors) <= 0 else 1
                for i, limb in enumerate(moved):
                    columns.add(i, builder.scale(limb, *(sign * factor for factor in factors)), sign)
        return columns

    def carry(self, columns: Columns) -> list[Word]:
        """Limbs that MADLO can multiply. The modulus is subtracted only if the value might not fit them."""
        arithmetic = self.arithmetic
        value = hull(value_range(arithmetic.box(columns), FACTOR_BITS))
        is_signed = any(hull(limb).lo < 0 for limb in arithmetic.box(columns))
        largest = value.hi + (2 * (arithmetic.modulus - min(0, value.lo)) if is_signed else 0)
        if largest >= (arithmetic.unit << FACTOR_BITS) * 15 // 16:
            return arithmetic.fold(columns)
        arithmetic.lift(columns)
        return arithmetic.carry(columns)
