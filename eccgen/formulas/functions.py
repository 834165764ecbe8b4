"""Rational functions of two points on a curve, and the affine group law on them, at a bounded cost."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from flint import fmpz_mod_mpoly, fmpz_mod_mpoly_ctx, fmpz_mod_poly_ctx

from eccgen.curves.model import Affine, Equation, Montgomery, TwistedEdwards, Weierstrass

MAX_WORK = 200_000  # Operations on terms. Published formulas take a few thousand.


class TooLarge(Exception):
    """The polynomials have outgrown what can be checked quickly."""


@dataclass(frozen=True, eq=False)
class Function:
    field: FunctionField
    top: fmpz_mod_mpoly
    bottom: fmpz_mod_mpoly
    # As written, before anything cancels. A constant as long as p counts as a variable, since the checker
    # computes over the integers.
    degree: float

    def __add__(self, other: Function | int) -> Function:
        other, times = self.field.lift(other), self.field.times
        top = times(self.top, other.bottom) + times(other.top, self.bottom)
        degree = max(x.degree + int(y.bottom.total_degree()) for x, y in ((self, other), (other, self)))
        return Function(self.field, top, times(self.bottom, other.bottom), degree)

    def __mul__(self, other: Function | int) -> Function:
        other, times = self.field.lift(other), self.field.times
        top, bottom = times(self.top, other.top), times(self.bottom, other.bottom)
        return Function(self.field, top, bottom, self.degree + other.degree)

    def __neg__(self) -> Function:
        return self * -1

    def __sub__(self, other: Function | int) -> Function:
        return self + -other

    def __rsub__(self, other: int) -> Function:
        return -self + other

    def __pow__(self, exponent: int) -> Function:
        return self if exponent == 1 else self * self ** (exponent - 1)

    def reciprocal(self) -> Function:
        return Function(self.field, self.bottom, self.top, self.degree)

    def __truediv__(self, other: Function) -> Function:
        return self * other.reciprocal()

    def __bool__(self) -> bool:
        """Whether it is other than 0 on the curve."""
        first, second = self.field.ideal
        y1, y2, *_ = self.top.degrees()
        self.field.spend(len(self.top) * int(y1 + y2) ** 3 // 64)  # About the terms of the quotients.
        return not (self.top % first % second).is_zero()

    __radd__ = __add__
    __rmul__ = __mul__


Pair = tuple[Function, Function]


class FunctionField:
    """`first` and `second` are any two points of the curve, and `scales` are free variables."""

    def __init__(self, equation: Equation) -> None:
        self.equation, self.p, self._work = equation, equation.p, 0
        # In this order the two equations are a Groebner basis, so remainders are unique.
        names = ("y1", "y2", "x1", "x2", "z1", "z2", "z3")
        self._ring = fmpz_mod_mpoly_ctx.get(names, modulus=self.p, ordering="lex")
        y1, y2, x1, x2, *self.scales = (
            Function(self, v, self._ring.constant(1), 1) for v in self._ring.gens()
        )
        self.first, self.second = (x1, y1), (x2, y2)
        self.ideal = self._residue(x1, y1).top, self._residue(x2, y2).top

    def lift(self, value: Function | int) -> Function:
        if isinstance(value, Function):
            return value
        degree = value.bit_length() / max(self.p.bit_length(), 256)
        return Function(self, self._ring.constant(value % self.p), self._ring.constant(1), degree)

    def spend(self, work: int) -> None:
        self._work += work
        if self._work > MAX_WORK:
            raise TooLarge

    def times(self, left: fmpz_mod_mpoly, right: fmpz_mod_mpoly) -> fmpz_mod_mpoly:
        self.spend(len(left) * len(right))
        return left * right

    def _residue(self, x: Any, y: Any) -> Any:
        match self.equation:
            case Weierstrass(a=a, b=b):
                return y * y - x**3 - a * x - b
            case Montgomery(a=a, b=b):
                return b * y * y - x**3 - a * x * x - x
            case TwistedEdwards(e=e, d=d):
                return e * x * x + y * y - 1 - d * x * x * y * y

    def add(self, first: Pair, second: Pair) -> Pair:
        """The textbook's rule. Pass the same object twice for the tangent."""
        (x1, y1), (x2, y2), curve = first, second, self.equation
        if isinstance(curve, TwistedEdwards):
            twist = curve.d * x1 * x2 * y1 * y2
            return (x1 * y2 + x2 * y1) / (1 + twist), (y1 * y2 - curve.e * x1 * x2) / (1 - twist)
        # b y^2 = x^3 + a2 x^2 + a4 x + a6
        b, a2, a4 = (curve.b, curve.a, 1) if isinstance(curve, Montgomery) else (1, 0, curve.a)
        slope = (3 * x1 * x1 + 2 * a2 * x1 + a4) / (2 * b * y1) if first is second else (y2 - y1) / (x2 - x1)
        x3 = b * slope * slope - a2 - x1 - x2
        return x3, slope * (x1 - x3) - y1

    def points_above(self, x: int) -> list[Affine]:
        residue = self._residue(x, fmpz_mod_poly_ctx(self.p).gen())
        return sorted((x, int(y)) for y, _ in residue.roots())

    def possible_zeros(self, function: Function) -> Iterator[Affine]:
        """Finite points, among which are all zeros of a function of the first point, at a scale of 1."""
        norm = function.top.subs({"z1": 1}).resultant(self.ideal[0], "y1")
        coefficients = {x1: int(weight) for (_, _, x1, *_), weight in norm.terms()}
        dense: list[Any] = [coefficients.get(power, 0) for power in range(max(coefficients) + 1)]
        for x, _ in fmpz_mod_poly_ctx(self.p)(dense).roots():
            yield from self.points_above(int(x))
