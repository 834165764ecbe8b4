"""Formulas in Jacobian coordinates: (X, Y, Z) is (X/Z^2, Y/Z^3), and infinity is (t^2, t^3, 0)."""

from eccgen.proof import check_congruent
from eccgen.proof.law import X1, X2, Y1, Y2, Z1, Z2, PointMap, Weierstrass


def prove_doubling_chain(
    curve: Weierstrass, y_scale: int, to_jacobian: PointMap, double: PointMap, from_jacobian: PointMap
) -> None:
    """Prove that the three maps compose to a doubling of every finite point, and `double` keeps infinity.

    A result is never (0, 0, 0): where y is 0 on a smooth curve, 3x^2 + a is not. The chain's coordinates are
    (X, `y_scale` Y, Z).
    """
    x, y, z, k = X1, Y1, Z1, y_scale
    slope = 3 * x * x + curve.a * z**4
    x3 = slope * slope - 8 * x * y * y
    y3 = slope * (4 * x * y * y - x3) - 8 * y**4
    steps = (
        ("conversion to Jacobian coordinates", to_jacobian(x, y, z), (x * z, k * y * z * z, z)),
        ("Jacobian doubling", double(x, k * y, z), (x3, k * y3, 2 * y * z)),
        ("conversion from Jacobian coordinates", from_jacobian(x, k * y, z), (k * x * z, k * y, k * z**3)),
    )
    for subject, actual, expected in steps:
        check_congruent(actual, expected, curve.p, subject)
    point = curve.make_point(x, y, z)
    result, reference = from_jacobian(*double(*to_jacobian(*point))), curve.add(point, point)
    for i, name in enumerate("xy"):
        curve.check_fraction((result[i], result[2]), (reference[i], reference[2]), f"{name} of the double")


def prove_incomplete_addition(curve: Weierstrass, add: PointMap, is_mixed: bool = False) -> None:
    """Prove that `add` gives the sum, with Z != 0, of finite points with different x.

    If `is_mixed`, the second point is affine.
    """
    (x, _), (y, _) = curve.compute_affine_sum()
    second = (X2, Y2) if is_mixed else (X2 * Z2**2, Y2 * Z2**3, Z2)
    scale = (Z1 if is_mixed else Z1 * Z2) ** 3
    actual = add((X1 * Z1**2, Y1 * Z1**3, Z1), second)
    check_congruent(actual, (x * scale**2, y * scale**3, (X2 - X1) * scale), curve.p, "incomplete addition")
