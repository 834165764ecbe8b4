"""Obligations of the model: it is the curve's group, with the right constants and maps to and from it."""

from eccgen.curves.model import Montgomery, TwistedEdwards
from eccgen.obligations.group import GroupObligationSet
from eccgen.proof import check_equal, law, make_error
from eccgen.proof.law import X1, Y1, Z1, Point
from eccgen.proof.maps import prove_isomorphism, prove_maps_are_total
from eccgen.proof.specification import get_specification


def _check_lowest_terms(fraction: Point, expected_degree: int) -> None:
    degree = max(int(polynomial.total_degree()) for polynomial in fraction)
    check_equal(degree, expected_degree, "the fraction is not in lowest terms: degree")


def check_group(obligations: GroupObligationSet) -> None:
    """Check the base point's order, and the properties of the model that templates read."""
    curve, group, model = obligations.curve, obligations.group, obligations.plan.model
    for each in {group, obligations.weierstrass}:
        each.prove_reference()
    law.check_generator_order(obligations.weierstrass, curve.wire_generator, curve.order)
    expected = type(group).__name__.lower(), obligations.coordinates, group.identity
    check_equal((model.name, model.coordinates, model.identity), expected, "model")
    is_complete = group.is_complete(curve.order * curve.cofactor)
    check_equal(model.has_exceptions, not is_complete, "model: has_exceptions")
    point = group.make_point(X1, Y1)
    x, y, z = group.add(point, obligations.negate(point))[:3]
    group.check_fraction((x, y), (0, 1), "model: X/Y of P + -P")
    group.check_fraction((z, y), (group.identity[2], 1), "model: Z/Y of P + -P")
    if isinstance(group, law.Edwards):
        if not is_complete:
            raise make_error("model: Edwards (e, d)", "a square and a nonsquare", (group.e, group.d))
        if ("X" in model.negated) != ("T" in model.negated):
            raise make_error("model: negated coordinates", "both X and T, or neither", model.negated)


def check_constants(obligations: GroupObligationSet) -> None:
    p, q, weierstrass = obligations.p, obligations.curve.order, obligations.weierstrass
    values = {"fe_zero": 0, "fe_one": 1, "fe_order": q, "sc_zero": 0, "sc_one": 1}
    values["sc_chunk_weight"] = 1 << (q.bit_length() - 1)
    for backend in (obligations.backend, *obligations.plan.cpu_backends):
        values[f"sc_{backend.machine.prefix}comb_offset"] = (
            ((1 << backend.comb.shape.bits) - 1) * (q + 1) // 2
        )
    for name, value in values.items():
        obligations.check_constant(name, p if name.startswith("fe") else q, value)
    if isinstance(obligations.group, law.Edwards):
        residue = weierstrass.evaluate_equation(obligations.get_element("fe_order2_x", p), 0) % p
        check_equal(residue, 0, "curve equation at (fe_order2_x, 0)")
    if obligations.plan.model.halving_offset is not None:
        s, t = obligations.get_element("fe_halving_offset", p), obligations.get_element("fe_order2_x", p)
        check_equal(s * s % p, (3 * t * t + weierstrass.a) % p, "fe_halving_offset^2")
        check_equal(
            pow(2 * s - 3 * t, p // 2, p), 1, "Legendre symbol of 2 fe_halving_offset - 3 fe_order2_x"
        )
        check_equal(obligations.curve.cofactor, 4, "fe_halving_offset: cofactor")


def check_endomorphism(obligations: GroupObligationSet) -> None:
    """Check that (beta x, y) is [lambda](x, y) for the base point, and so for its whole subgroup."""
    group, p, q = obligations.group, obligations.p, obligations.curve.order
    x, y, z = obligations.compute_generator()
    beta, eigenvalue = obligations.get_element("fe_beta", p), obligations.get_element("sc_lambda", q)
    check_equal(group, law.Weierstrass(p, 0, obligations.weierstrass.b), "fe_beta: model")
    check_equal(pow(beta, 3, p), 1, "fe_beta^3")
    group.check_multiple(group.multiply(eigenvalue, (x, y, z)), (beta * x, y, z), "[sc_lambda]G")
    # The other constants only make the two halves of a scalar short. Any values give the right product.
    for name in obligations.backend.constants:
        if "_split_" in name:
            obligations.get_element(name, p if name.startswith("fe") else q)


def check_maps(obligations: GroupObligationSet) -> None:
    """Check the maps between the Weierstrass form and the model."""
    p, weierstrass, group = obligations.p, obligations.weierstrass, obligations.group
    obligations.check_function("fe_y_squared", p, lambda x: -weierstrass.evaluate_equation(x, 0), "fe", "fe")
    if obligations.plan.model.is_wire:
        check_equal(group, weierstrass, "model without maps")
        return
    pt = "pt", obligations.coordinates
    to_model = obligations.get_map("pt_map_from_wire", p, pt, "fe", "fe")
    from_model = obligations.get_map("pt_map_to_wire", p, ("pt", "XYZ"), pt)
    with obligations.record("pt_map_from_wire and pt_map_to_wire", "laws"):
        prove_isomorphism(weierstrass, group, to_model, from_model)
        prove_maps_are_total(weierstrass, group, to_model, from_model)
    # The negated map is an isomorphism too, but points pass between back ends, so all must use the same one.
    actual = to_model(*obligations.curve.wire_generator)
    group.check_multiple(actual, obligations.compute_generator(), "pt_map_from_wire: image of the base point")


def check_encodings(obligations: GroupObligationSet) -> None:
    """Check the routines with which XDH and EdDSA convert between the model and their own curve."""
    p, group, routines = obligations.p, obligations.group, obligations.backend.routines
    equation = obligations.curve.equation
    if "pt_map_to_montgomery" in routines and isinstance(equation, Montgomery):
        compute_u = obligations.get_map("pt_map_to_montgomery", p, *["fe"] * 4, output_count=2)
        _, y, z, _ = get_specification(routines["pt_map_from_wire"])(X1, Y1)
        with obligations.record("pt_map_to_montgomery", "laws"):
            numerator, denominator = compute_u(y * Z1, z * Z1)
            expected = 3 * equation.b * X1 - equation.a, 3
            obligations.weierstrass.check_fraction((numerator, denominator), expected, "it does not give u")
            _check_lowest_terms(compute_u(Y1, Z1), 1)
    if "fe_x_squared" in routines and isinstance(equation, TwistedEdwards):
        compute_x_squared = obligations.get_map("fe_x_squared", p, *["fe"] * 3, output_count=2)
        with obligations.record("fe_x_squared", "laws"):
            check_equal(group, law.Edwards(equation.p, equation.e, equation.d), "model")
            generator = group.make_point(*obligations.curve.generator)
            group.check_multiple(obligations.compute_generator(), generator, "base point in the model")
            numerator, denominator = compute_x_squared(Y1)
            group.check_fraction((numerator, denominator), (X1 * X1, 1), "it does not give x^2")
            _check_lowest_terms((numerator, denominator), 2)
