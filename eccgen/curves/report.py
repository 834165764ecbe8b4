"""A valid curve, described for people."""

from flint import fmpz

from eccgen.curves import database, native, security
from eccgen.curves.model import Curve, Montgomery, TwistedEdwards, Weierstrass
from eccgen.curves.validation import quick_factors, twist_size

EQUATIONS = {
    Weierstrass: "short Weierstrass, y^2 = x^3 + a x + b",
    TwistedEdwards: "twisted Edwards, e x^2 + y^2 = 1 + d x^2 y^2",
    Montgomery: "Montgomery, b y^2 = x^3 + a x^2 + x",
}


def describe(curve: Curve) -> str:
    lines = [curve.name]
    for section in (
        _describe_identity(curve),
        _describe_parameters(curve),
        _describe_weierstrass_form(curve),
        _describe_security(curve),
    ):
        if rows := [f"  {label:<18}{value}" for label, value in section.items() if value]:
            lines += [*rows, ""]
    return "\n".join(lines).rstrip()


def _describe_identity(curve: Curve) -> dict[str, str]:
    twin = database.with_parameters_of(curve)
    return {
        "aliases": ", ".join(curve.aliases),
        "OIDs": ", ".join(curve.oids),
        "standard": curve.standard,
        "same curve as": twin.name if twin and twin != curve else "",
        "schemes": ", ".join(("ecdh", "ecdsa", *curve.schemes)),
        "model": EQUATIONS[type(curve.equation)],
        "sizes": f"p has {curve.p.bit_length()} bits, the order {curve.order.bit_length()}",
    }


def _describe_parameters(curve: Curve) -> dict[str, str]:
    return {key: str(native.literal(value)) for key, value in native.parameters(curve).items()}


def _describe_weierstrass_form(curve: Curve) -> dict[str, str]:
    if curve.wire == curve.equation:
        return {}
    numbers = zip(("a", "b", "gx", "gy"), (curve.wire.a, curve.wire.b, *curve.wire_generator), strict=True)
    return {f"Weierstrass {key}": str(native.literal(value)) for key, value in numbers}


def _describe_security(curve: Curve) -> dict[str, str]:
    degree = security.embedding_degree(curve)
    weaknesses = security.weaknesses(curve)
    return {
        "anomalous": "yes" if security.is_anomalous(curve) else "no",
        "embedding degree": f"{degree:,}, a field of {(curve.p**degree).bit_length():,} bits"
        if degree
        else f"above {security.MAX_EMBEDDING_DEGREE:,}",
        "twist order": _describe_twist_order(curve),
        "twist security": _describe_twist_security(curve),
        "weak": f"yes, needs --allow-weak: {'; '.join(weaknesses)}" if weaknesses else "no",
    }


def _describe_twist_order(curve: Curve) -> str:
    def shown(factor: int) -> str:
        kind = "prime" if fmpz(factor).is_probable_prime() else "composite"
        return str(factor) if factor < 2**40 else f"(a {kind} of {factor.bit_length()} bits)"

    factors = sorted(quick_factors(twist_size(curve)).items())
    return " * ".join(shown(factor) + (f"^{power}" if power > 1 else "") for factor, power in factors)


def _describe_twist_security(curve: Curve) -> str:
    """What Pollard's rho costs in the twist's largest subgroup of prime order."""
    largest = max(quick_factors(twist_size(curve)))
    bits = largest.bit_length() // 2
    return f"about {bits} bits" if fmpz(largest).is_probable_prime() else f"unknown, under {bits} bits"
