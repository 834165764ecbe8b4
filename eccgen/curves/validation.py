"""Proves that domain parameters are what they claim to be."""

import random
from functools import cache
from itertools import count
from math import isqrt, lcm

from flint import fmpz

from eccgen import EccgenError
from eccgen.curves.affine import lift_x, multiply, square_root
from eccgen.curves.limits import supported_modulus
from eccgen.curves.model import Affine, Curve, Equation, Montgomery, TwistedEdwards, Weierstrass

# Up to here points are counted one by one. Mestre's theorem, used beyond, needs p above 229.
COUNTING_LIMIT = 2**10
SAMPLED_POINTS = 16
QUICK_FACTOR_BITS = 32


def validate(curve: Curve) -> None:
    """Raises an error that names the first condition to fail."""
    p, q, h = supported_modulus(curve.p), curve.order, curve.cofactor
    least, most = hasse_interval(p)
    require_prime(p, "p")
    _require(not _is_singular(curve.equation), "the curve is singular: its discriminant is zero")
    _require(curve.equation.contains(curve.generator), "the generator is not on the curve")
    _require(q > 3, "the order must be an odd prime above 3")
    _require(q <= most, "the order is larger than Hasse's bound allows for this p")
    require_prime(q, "the order")
    _require(_has_generator_order(curve), "the generator does not have the given order")
    _require(least <= h * q <= most, "the cofactor is wrong: cofactor times order is outside Hasse's bound")
    _confirm_cofactor(curve)
    _require(h % q != 0, "the order divides the cofactor, so clearing the cofactor would erase every key")


@cache
def require_prime(n: int, name: str) -> None:
    _require(bool(fmpz(n).is_prime()), f"{name} is not prime")


def hasse_interval(p: int) -> tuple[int, int]:
    """The least and the most points that a curve over this field can have."""
    return p + 1 - isqrt(4 * p), p + 1 + isqrt(4 * p)


def twist_size(curve: Curve) -> int:
    return 2 * (curve.p + 1) - curve.cofactor * curve.order


@cache
def quick_factors(n: int) -> dict[int, int]:
    """Factors and their exponents, as far as they are quick to find: a factor may be composite."""
    return {int(factor): int(exponent) for factor, exponent in fmpz(n).factor_smooth(QUICK_FACTOR_BITS, 0)}


def _require(condition: bool, failure: str) -> None:
    if not condition:
        raise EccgenError(failure)


def _is_singular(equation: Equation) -> bool:
    if isinstance(equation, Montgomery) and equation.b == 0:
        return True  # It has no Weierstrass form to ask.
    wire = equation.weierstrass
    return (4 * wire.a**3 + 27 * wire.b**2) % wire.p == 0


def _has_generator_order(curve: Curve) -> bool:
    if isinstance(curve.equation, TwistedEdwards) and curve.generator[0] == 0:
        return False  # Order 1 or 2, where the map to Weierstrass form is undefined.
    return multiply(curve.wire, curve.order, curve.wire_generator) is None


def _confirm_cofactor(curve: Curve) -> None:
    """Shows that the curve has hq points, given that q divides their number and hq is in Hasse's interval.

    The order of a point divides the size of its group, and the sizes of a curve and its twist add up to
    2p + 2. So each point of either that its group's claimed size annihilates shows that claim and truth
    agree modulo that point's order. They are equal once the modulus is longer than the interval.
    """
    wire, size, modulus = curve.wire, curve.cofactor * curve.order, curve.order
    p = wire.p
    least, most = hasse_interval(p)
    wrong = "the cofactor is wrong: the curve does not have cofactor times order points"

    def settled() -> bool:
        return size - modulus < least and size + modulus > most

    if settled():
        return
    if p < COUNTING_LIMIT:
        trace = -sum(int(fmpz(x**3 + wire.a * x + wire.b).jacobi(p)) for x in range(p))
        _require(size == p + 1 - trace, wrong)
        return

    rng = random.Random(p)
    groups = [(wire, size, curve.cofactor), (_build_twist(wire), twist_size(curve), twist_size(curve))]
    for group, group_size, unfactored in groups:
        primes = [factor for factor in quick_factors(unfactored) if fmpz(factor).is_prime()]
        for _ in range(SAMPLED_POINTS):
            point = _draw_point(group, rng)
            _require(multiply(group, group_size, point) is None, wrong)
            modulus = lcm(modulus, *(_find_order_factor(group, group_size, point, prime) for prime in primes))
            if settled():
                return
    raise EccgenError(
        "the cofactor cannot be confirmed: Hasse's bound leaves several possible for so small an order, "
        "and the group sizes have too few known factors to settle it"
    )


def _find_order_factor(curve: Weierstrass, size: int, point: Affine, prime: int) -> int:
    """The largest power of `prime` that divides the order of a point which `size` annihilates."""
    while size % prime == 0:
        size //= prime
    multiple, power = multiply(curve, size, point), 1
    while multiple is not None:
        multiple, power = multiply(curve, prime, multiple), power * prime
    return power


def _draw_point(curve: Weierstrass, rng: random.Random) -> Affine:
    while True:
        if point := lift_x(curve, rng.randrange(curve.p)):
            return point


def _build_twist(curve: Weierstrass) -> Weierstrass:
    p = curve.p
    non_square = next(n for n in count(2) if square_root(n, p) is None)
    return Weierstrass(p, curve.a * non_square**2 % p, curve.b * non_square**3 % p)
