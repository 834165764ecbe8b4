"""The model of a curve on which arithmetic is cheapest."""

from itertools import count

from flint import fmpz_mod_poly_ctx

from eccgen.curves.affine import square_root
from eccgen.curves.model import TwistedEdwards, Weierstrass


def _find_fourth_root(value: int, p: int) -> int | None:
    root = square_root(value, p)
    return None if root is None else square_root(root, p) or square_root(p - root, p)


def with_small_a(curve: Weierstrass) -> tuple[Weierstrass, int]:
    """The isomorphic curve (a u^4, b u^6) with a = 0 or -3, or else with the smallest |a|; and u."""
    p, a, b = curve.p, curve.a, curve.b
    if a in (0, p - 3):
        return curve, 1
    candidates = (small for size in count(1) for small in (-3, size, -size))
    roots = (1 if small % p == a else _find_fourth_root(small * pow(a, -1, p) % p, p) for small in candidates)
    u = next(root for root in roots if root)
    return Weierstrass(p, a * u**4 % p, b * u**6 % p), u


def is_complete(curve: TwistedEdwards) -> bool:
    """Whether the Edwards addition law has no exceptions: e is a square, and d is not."""
    return square_root(curve.e, curve.p) is not None and square_root(curve.d, curve.p) is None


def complete_edwards(curve: Weierstrass) -> TwistedEdwards | None:
    """The complete Edwards form. It exists if there is one point of order 2, and one of order 4."""
    p = curve.p
    roots = fmpz_mod_poly_ctx(p)([curve.b, curve.a, 0, 1]).roots()
    if len(roots) != 1:
        return None
    t = int(roots[0][0])
    s = square_root((3 * t * t + curve.a) % p, p)
    if s is None:
        return None
    candidates = (
        TwistedEdwards(p, (3 * t + 2 * sign * s) % p, (3 * t - 2 * sign * s) % p) for sign in (1, -1)
    )
    return next(filter(is_complete, candidates))


def with_unit_e(curve: TwistedEdwards) -> tuple[TwistedEdwards, int]:
    """The isomorphic curve with e = -1 if there is one, or else e = 1; and c, which takes u to c u."""
    p = curve.p
    e = p - 1 if p % 4 == 1 else 1
    c = 1 if curve.e == e else square_root(curve.e * e % p, p)
    assert c is not None
    return TwistedEdwards(p, e, curve.d * pow(c, -2, p) % p), c
