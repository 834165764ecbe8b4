"""Maps between models of a curve: that they are isomorphisms, and at which points they fail."""

from typing import Any

from flint import fmpz_mod_poly_ctx

from eccgen.proof import check_congruent, make_error
from eccgen.proof.law import RING, X1, X2, Y1, Y2, Z1, Z2, Edwards, Group, PointMap, Weierstrass


def prove_isomorphism(curve: Weierstrass, model: Group, to_model: PointMap, from_model: PointMap) -> None:
    """Prove that the maps are birational and keep the neutral element, and so keep the group law."""
    image = to_model(X1, Y1)
    x, y, z = image[:3]
    if isinstance(model, Edwards):
        residues = [(model.e * x * x + y * y - z * z) * z * z - model.d * x * x * y * y, image[3] * z - x * y]
    else:
        assert isinstance(model, Weierstrass)
        residues = [y * y * z - x**3 - model.a * x * z * z - model.b * z**3]
    for residue in map(curve.normalize, residues):
        if residue:
            raise make_error("equation of the model at the image of a point", 0, residue)
    round_trip = from_model(*(coordinate * Z1 for coordinate in image))
    curve.check_fraction((round_trip[0], round_trip[2]), (X1, 1), "x after both maps")
    curve.check_fraction((round_trip[1], round_trip[2]), (Y1, 1), "y after both maps")
    curve.check_multiple(from_model(*model.identity), curve.identity, "image of the neutral element")


def _check_nonzero(curve: Weierstrass, function: Any, allows_order_2: bool, subject: str) -> None:
    """Check that a polynomial in (x1, y1) is 0 at no finite point, or only at y = 0 if `allows_order_2`."""
    ring, p = fmpz_mod_poly_ctx(curve.p), curve.p
    x, even, odd = ring.gen(), ring.zero(), ring.zero()
    y_squared = x**3 + curve.a * x + curve.b
    for monomial, weight in (RING.constant(0) + function).terms():
        x_power, y_power = (int(monomial[RING.names().index(name)]) for name in ("x1", "y1"))
        term = x**x_power * y_squared ** (y_power // 2) * int(weight)
        even, odd = (even, odd + term) if y_power % 2 else (even + term, odd)
    # The norm is 0 at x if and only if the function is 0 at (x, y) or at (x, -y).
    norm = even * even - odd * odd * y_squared
    if not norm:
        raise make_error(subject, "nonzero at every point", "0 at every point")
    for root, _ in norm.roots():
        legendre_symbol = pow(int(y_squared(root)), (p - 1) // 2, p)
        if legendre_symbol == 1 or (legendre_symbol == 0 and not allows_order_2):
            raise make_error(subject, "nonzero at every point", f"0 at x = {int(root):#x}")


def prove_maps_are_total(curve: Weierstrass, model: Group, to_model: PointMap, from_model: PointMap) -> None:
    """Given an isomorphism, prove that both maps return a point for every finite point of `curve`.

    The exception is the one point of order 2 of an Edwards model, which the templates handle separately.
    """
    point = (X1, Y1, X2, Y2)[: len(model.identity)]
    first, second = from_model(*(c * Z1 for c in point)), from_model(*(c * Z2 for c in point))
    degree = int(first[2].degrees()[RING.names().index("z1")])
    if degree < 0:
        raise make_error("Z of the map from the model", "a nonzero polynomial", 0)
    actual, expected = [x * Z2**degree for x in first], [x * Z1**degree for x in second]
    check_congruent(actual, expected, curve.p, "the map from the model is not homogeneous")
    image, is_edwards = to_model(X1, Y1), isinstance(model, Edwards)
    _check_nonzero(curve, image[2], is_edwards, "Z of the map to the model")
    _check_nonzero(curve, from_model(*image)[2], is_edwards, "Z of the map from the model")
