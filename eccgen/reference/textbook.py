"""The default oracle's arithmetic: chords and tangents in affine coordinates, and double-and-add."""

from functools import cache, lru_cache

from flint import fmpz_mod, fmpz_mod_ctx

from eccgen.reference.encoding import Point
from eccgen.reference.group import Group

FieldPoint = tuple[fmpz_mod, fmpz_mod] | None


class TextbookGroup(Group):
    name = "textbook"

    def __init__(self, p: int, a2: int, a4: int, a6: int) -> None:
        super().__init__(p, a2, a4, a6)
        self._field = fmpz_mod_ctx(p)
        self._a2, self._a4 = self._field(a2), self._field(a4)
        # Most cases share a few points, so each is decoded once and doubled once.
        self._cached_roots = cache(self._compute_roots)
        self._get_doublings = lru_cache(8)(lambda point: [self._to_field(point)])
        self._cached_multiple = cache(self._double_and_add)

    def find_square_roots(self, value: int) -> set[int]:
        return self._cached_roots(value)

    def add(self, first: Point, second: Point) -> Point:
        return _to_integers(self._add_points(self._to_field(first), self._to_field(second)))

    def multiply(self, k: int, point: Point) -> Point:
        # Neighbouring scalars share their high part, which makes a sweep cheap.
        low = k % 256
        return self.add(self._cached_multiple(k - low, point), self._cached_multiple(low, point))

    def _compute_roots(self, value: int) -> set[int]:
        element = self._field(value)
        if element ** (self.p // 2) == -1:
            return set()
        root = element.sqrt()
        return {int(root), int(-root)}

    def _double_and_add(self, k: int, point: Point) -> Point:
        total, doublings = None, self._get_doublings(point)
        while len(doublings) < k.bit_length():
            doublings.append(self._add_points(doublings[-1], doublings[-1]))
        for bit, addend in zip(reversed(f"{k:b}"), doublings, strict=False):
            if bit == "1":
                total = self._add_points(total, addend)
        return _to_integers(total)

    def _add_points(self, first: FieldPoint, second: FieldPoint) -> FieldPoint:
        if first is None or second is None:
            return first or second
        (x1, y1), (x2, y2) = first, second
        if x1 != x2:
            slope = (y2 - y1) / (x2 - x1)
        elif y1 == -y2:
            return None
        else:
            slope = ((x1 + x1 + x1 + self._a2 + self._a2) * x1 + self._a4) / (y1 + y1)
        x3 = slope * slope - self._a2 - x1 - x2
        return x3, slope * (x1 - x3) - y1

    def _to_field(self, point: Point) -> FieldPoint:
        return point and (self._field(point[0]), self._field(point[1]))


def _to_integers(point: FieldPoint) -> Point:
    return point and (int(point[0]), int(point[1]))
