"""Proves that a formula is the group law, with no exceptions, as an identity of polynomials.

A formula that merely agrees with the law where it is defined may still give (0 : 0 : 0) somewhere. So each is
shown to be a constant multiple of one reference law, whose exceptions are known from theory. The reference in
turn is checked against the textbook's affine rule.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

from flint import fmpz_mpoly, fmpz_mpoly_ctx

from eccgen.proof import check_congruent, check_equal, format_value, make_error

Point = Sequence[Any]  # Projective coordinates: integers, or polynomials.
Fraction = tuple[Any, Any]  # Numerator and denominator.
PointMap = Callable[..., Point]

# In this order, the leading monomials of the two points' equations share no variable.
RING = fmpz_mpoly_ctx.get(("y1", "y2", "x1", "x2", "z1", "z2"), "lex")
Y1, Y2, X1, X2, Z1, Z2 = RING.gens()


@dataclass(frozen=True)
class CoordinateRing(ABC):
    """Polynomials modulo p, in two points (x1, y1) and (x2, y2) of a curve."""

    p: int

    @abstractmethod
    def evaluate_equation(self, x: Any, y: Any) -> Any:
        """Return a value that is 0 if and only if (x, y) is on the curve."""

    @cached_property
    def _ideal(self) -> list[fmpz_mpoly]:
        equations = self.evaluate_equation(X1, Y1), self.evaluate_equation(X2, Y2)
        return [self._reduce(each * pow(int(each.leading_coefficient()), -1, self.p)) for each in equations]

    def _reduce(self, polynomial: Any) -> fmpz_mpoly:
        terms = (RING.constant(0) + polynomial).terms()
        return RING.from_dict({monomial: weight % self.p for monomial, weight in terms})

    def normalize(self, polynomial: Any) -> fmpz_mpoly:
        """Return the normal form, which two polynomials share if and only if they agree on the curve."""
        first, second = self._ideal
        return self._reduce(self._reduce(polynomial) % first % second)

    def check_multiple(self, actual: Point, reference: Point, subject: str) -> None:
        """Check that `actual` = c `reference` on the curve, for a constant c != 0 and a nonzero point."""
        actual, reference = [*map(self.normalize, actual)], [*map(self.normalize, reference)]
        x, y = next(((x, y) for x, y in zip(actual, reference, strict=True) if y), (None, None))
        if not x or not y:
            raise make_error(subject, f"a nonzero multiple of {format_value(reference)}", actual)
        factor = int(x.leading_coefficient()) * pow(int(y.leading_coefficient()), -1, self.p)
        check_congruent(actual, [each * factor for each in reference], self.p, subject)

    def check_fraction(self, actual: Fraction, expected: Fraction, subject: str) -> None:
        """Check that `actual` is defined and equal to `expected`, as rational functions on the curve."""
        if not self.normalize(actual[1]) or self.normalize(actual[0] * expected[1] - expected[0] * actual[1]):
            left, right = ([*map(self.normalize, each)] for each in (expected, actual))
            raise make_error(f"{subject}, as (numerator, denominator)", left, right)


class Group(CoordinateRing):
    identity: Point

    @abstractmethod
    def make_point(self, x: Any, y: Any, scale: Any = 1) -> Point: ...

    @abstractmethod
    def add(self, first: Point, second: Point) -> Point:
        """Apply the reference law."""

    @abstractmethod
    def compute_affine_sum(self) -> tuple[Fraction, Fraction]:
        """Return x and y of (x1, y1) + (x2, y2), as fractions."""

    @abstractmethod
    def is_complete(self, size: int) -> bool:
        """Return whether the reference law has no exceptions in a group of `size` points."""

    def prove_reference(self) -> None:
        """Prove that the reference law gives (x1, y1) + (x2, y2) wherever it is defined."""
        result = self.add(self.make_point(X1, Y1), self.make_point(X2, Y2))
        for index, expected in enumerate(self.compute_affine_sum()):
            self.check_fraction((result[index], result[2]), expected, f"{'xy'[index]} of the reference law")

    def _check_sum(self, actual: Point, first: Point, second: Point) -> None:
        self.check_multiple(actual, self.add(first, second), "complete group law")

    def prove_addition(self, formula: PointMap) -> None:
        first, second = self.make_point(X1, Y1, Z1), self.make_point(X2, Y2, Z2)
        self._check_sum(formula(first, second), first, second)

    def prove_mixed_addition(self, formula: PointMap) -> None:
        first, second = self.make_point(X1, Y1, Z1), self.make_point(X2, Y2)
        self._check_sum(formula(first, second), first, second)

    def prove_doubling(self, formula: PointMap) -> None:
        point = self.make_point(X1, Y1, Z1)
        self._check_sum(formula(point), point, point)

    def prove_from_affine(self, formula: PointMap) -> None:
        point = self.make_point(X1, Y1)
        self._check_sum(formula(point), self.identity, point)

    def multiply(self, scalar: int, point: Point) -> Point:
        total = self.identity
        for bit in f"{scalar:b}":
            total = self.add_reduced(total, total)
            total = self.add_reduced(total, point) if bit == "1" else total
        return total

    def add_reduced(self, first: Point, second: Point) -> Point:
        return [coordinate % self.p for coordinate in self.add(first, second)]


@dataclass(frozen=True)
class Weierstrass(Group):
    a: int
    b: int
    identity = (0, 1, 0)

    def evaluate_equation(self, x: Any, y: Any) -> Any:
        return y * y - x**3 - self.a * x - self.b

    def make_point(self, x: Any, y: Any, scale: Any = 1) -> Point:
        return x * scale, y * scale, scale

    def add(self, first: Point, second: Point) -> Point:
        """Apply Bosma and Lenstra's law for Y = 0, which fails just where first - second has order 2."""
        (x1, y1, z1), (x2, y2, z2), a, b3 = first, second, self.a, 3 * self.b
        xy, yz, xz = x1 * y2 + x2 * y1, y1 * z2 + y2 * z1, x1 * z2 + x2 * z1
        minus, plus = y1 * y2 - a * xz - b3 * z1 * z2, y1 * y2 + a * xz + b3 * z1 * z2
        slope, rest = 3 * x1 * x2 + a * z1 * z2, a * x1 * x2 + b3 * xz - a * a * z1 * z2
        return xy * minus - yz * rest, plus * minus + slope * rest, yz * plus + xy * slope

    def compute_affine_sum(self) -> tuple[Fraction, Fraction]:
        rise, run = Y2 - Y1, X2 - X1
        x = rise**2 - (X1 + X2) * run**2
        return (x, run**2), (rise * (X1 * run**2 - x) - Y1 * run**3, run**3)

    def is_complete(self, size: int) -> bool:
        return size % 2 == 1

    def prove_incomplete_addition(self, formula: PointMap) -> None:
        """Prove that `formula` is the incomplete addition of bidegree (2, 2), which fails only for P = Q."""
        (x, _), (y, denominator) = self.compute_affine_sum()
        reference = [coordinate * (Z1 * Z2) ** 2 for coordinate in (x * (X2 - X1), y, denominator)]
        actual = formula(self.make_point(X1, Y1, Z1), self.make_point(X2, Y2, Z2))
        self.check_multiple(actual, reference, "incomplete addition")


@dataclass(frozen=True)
class Edwards(Group):
    e: int
    d: int
    identity = (0, 1, 1, 0)

    def evaluate_equation(self, x: Any, y: Any) -> Any:
        return self.e * x * x + y * y - 1 - self.d * x * x * y * y

    def make_point(self, x: Any, y: Any, scale: Any = 1) -> Point:
        return x * scale, y * scale, scale, x * y * scale

    def add(self, first: Point, second: Point) -> Point:
        """Apply the law of Bernstein and Lange, which is complete if e is a square and d is not."""
        (x1, y1, z1, t1), (x2, y2, z2, t2) = first, second
        x, y = x1 * y2 + x2 * y1, y1 * y2 - self.e * x1 * x2
        x_denominator, y_denominator = z1 * z2 + self.d * t1 * t2, z1 * z2 - self.d * t1 * t2
        return x * y_denominator, y * x_denominator, x_denominator * y_denominator, x * y

    def compute_affine_sum(self) -> tuple[Fraction, Fraction]:
        twist = self.d * X1 * X2 * Y1 * Y2
        return (X1 * Y2 + X2 * Y1, 1 + twist), (Y1 * Y2 - self.e * X1 * X2, 1 - twist)

    def is_complete(self, size: int) -> bool:
        half = (self.p - 1) // 2
        return (pow(self.e, half, self.p), pow(self.d, half, self.p)) == (1, self.p - 1)


@dataclass(frozen=True)
class Montgomery(CoordinateRing):
    a: int

    def evaluate_equation(self, x: Any, y: Any) -> Any:
        return y * y - x**3 - self.a * x * x - x

    def prove_ladder_step(self, formula: PointMap) -> None:
        """Prove the step, on the curve and its twist, from X2, Z2, X3, Z3 and the difference's x."""
        run = (X2 - X1) ** 2
        sum_x, difference_x = ((Y2 + sign * Y1) ** 2 - (self.a + X1 + X2) * run for sign in (-1, 1))
        tangent, rise = 4 * Y1 * Y1, 3 * X1 * X1 + 2 * self.a * X1 + 1
        doubled = (X1 * X1 - 1) ** 2, 4 * X1 * (X1 * X1 + self.a * X1 + 1)
        x_product = (sum_x * difference_x, run * run)
        self.check_fraction(x_product, ((X1 * X2 - 1) ** 2, run), "reference differential addition")
        self.check_fraction((rise**2 - (self.a + 2 * X1) * tangent, tangent), doubled, "reference doubling")

        difference = Y1  # y1 appears only to the first power, so it acts as a free variable.
        actual = formula(X1 * Z1, Z1, X2 * Z2, Z2, difference)
        added = (X1 * X2 - 1) ** 2, difference * run
        self.check_multiple(actual[:2], [each * Z1**4 for each in doubled], "ladder step: doubling")
        self.check_multiple(actual[2:], [each * (Z1 * Z2) ** 2 for each in added], "ladder step: addition")


@cache
def check_generator_order(curve: Weierstrass, generator: tuple[int, int], order: int) -> None:
    """Check that `generator` is on `curve` and that [order]generator is the neutral element.

    An exception of the addition law gives (0 : 0 : 0), which every later addition preserves.
    """
    check_equal(curve.evaluate_equation(*generator) % curve.p, 0, "curve equation at the base point G")
    x, y, z = curve.multiply(order, curve.make_point(*generator))
    if z or not y:
        raise make_error(f"[q]G for q = {order:#x}", "a nonzero multiple of (0, 1, 0)", (x, y, z))
