"""The arithmetic that an oracle must supply."""

from abc import ABC, abstractmethod

from eccgen.curves.model import Affine
from eccgen.reference.encoding import Point


class Group(ABC):
    """The points of y^2 = x^3 + a2 x^2 + a4 x + a6 over GF(p)."""

    name: str

    def __init__(self, p: int, a2: int, a4: int, a6: int) -> None:
        self.p, self.a2, self.a4, self.a6 = p, a2 % p, a4 % p, a6 % p

    def compute_y_squared(self, x: int) -> int:
        return (x**3 + self.a2 * x * x + self.a4 * x + self.a6) % self.p

    def find_points(self, x: int) -> list[Affine]:
        """The points with this x, by ascending y."""
        return [(x, y) for y in sorted(self.find_square_roots(self.compute_y_squared(x)))]

    def negate(self, point: Point) -> Point:
        return point and (point[0], -point[1] % self.p)

    @abstractmethod
    def find_square_roots(self, value: int) -> set[int]: ...

    @abstractmethod
    def add(self, first: Point, second: Point) -> Point: ...

    @abstractmethod
    def multiply(self, k: int, point: Point) -> Point:
        """[k]point, for k >= 0."""
