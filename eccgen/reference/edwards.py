"""The Edwards groups of RFC 8032, and their encoding."""

from eccgen.curves.model import Affine, TwistedEdwards
from eccgen.reference.encoding import Point, decode_little_endian
from eccgen.reference.group import Group


def get_encoded_length(p: int) -> int:
    """Return the length of a seed or an encoded point: y, and a bit for the sign of x."""
    return p.bit_length() // 8 + 1


class EdwardsGroup:
    """e u^2 + v^2 = 1 + d u^2 v^2, complete, computed on y^2 = x^3 + 2(e + d) x^2 + (e - d)^2 x."""

    def __init__(self, equation: TwistedEdwards, group_type: type[Group]) -> None:
        self.p, self.e, self.d = equation.p, equation.e, equation.d
        self.size = get_encoded_length(self.p)
        self._group = group_type(self.p, 2 * (self.e + self.d), (self.e - self.d) ** 2, 0)

    def add(self, first: Affine, second: Affine) -> Affine:
        return self._map_from_group(self._group.add(self._map_to_group(first), self._map_to_group(second)))

    def multiply(self, k: int, point: Affine) -> Affine:
        return self._map_from_group(self._group.multiply(k, self._map_to_group(point)))

    def negate(self, point: Affine) -> Affine:
        return -point[0] % self.p, point[1]

    def find_points(self, v: int) -> list[Affine]:
        """The points with this v, the even u first."""
        roots = self._group.find_square_roots(self._divide(1 - v * v, self.e - self.d * v * v))
        return [(u, v) for u in sorted(roots, key=lambda u: u % 2)]

    def encode(self, point: Affine) -> bytes:
        u, v = point
        return (v | u % 2 << 8 * self.size - 1).to_bytes(self.size, "little")

    def decode(self, data: bytes) -> Affine | None:
        """Reduces v modulo p, and ignores the sign bit where u is 0."""
        sign, v = divmod(decode_little_endian(data), 2 ** (8 * self.size - 1))
        points = self.find_points(v % self.p)
        return points[sign % len(points)] if points else None

    def _divide(self, numerator: int, denominator: int) -> int:
        return numerator * pow(denominator, -1, self.p) % self.p

    def _map_to_group(self, point: Affine) -> Point:
        u, v = point
        if u == 0:
            return None if v == 1 else (0, 0)
        x = self._divide((self.e - self.d) * (1 + v), 1 - v)
        return x, self._divide(2 * x, u)

    def _map_from_group(self, point: Point) -> Affine:
        if point is None:
            return 0, 1
        x, y = point
        return self._divide(2 * x, y or 1), self._divide(x - self.e + self.d, x + self.e - self.d)
