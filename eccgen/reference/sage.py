"""SageMath's arithmetic, from the optional extra `sage`."""

from importlib.metadata import version
from typing import Any

from passagemath_schemes import GF, EllipticCurve

from eccgen.reference.encoding import Point
from eccgen.reference.group import Group


class SageGroup(Group):
    name = f"SageMath (passagemath {version('passagemath-schemes')})"

    def __init__(self, p: int, a2: int, a4: int, a6: int) -> None:
        super().__init__(p, a2, a4, a6)
        self._field = GF(p, proof=False)  # Validating the curve has proved p prime.
        self._curve = EllipticCurve(self._field, [0, a2, 0, a4, a6])

    def find_square_roots(self, value: int) -> set[int]:
        return {int(root) for root in self._field(value).sqrt(extend=False, all=True)}

    def add(self, first: Point, second: Point) -> Point:
        return _to_integers(self._curve(first or 0) + self._curve(second or 0))

    def multiply(self, k: int, point: Point) -> Point:
        return _to_integers(k * self._curve(point or 0))


def _to_integers(point: Any) -> Point:
    return None if point.is_zero() else (int(point.x()), int(point.y()))
