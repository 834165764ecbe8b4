"""The augmenter: its cases are what they say, on real curves and on awkward toy ones."""

from dataclasses import replace
from functools import cache

import pytest
from toy import points, toy_curve

from eccgen.api.outcome import ACCEPTED, Failure
from eccgen.curves import affine
from eccgen.curves.database import lookup
from eccgen.curves.model import Curve, Montgomery, TwistedEdwards, Weierstrass
from eccgen.kat import json_format
from eccgen.kat.cases import generate_vectors
from eccgen.kat.model import VectorSet
from eccgen.reference.encoding import Encoder, decode_big_endian
from eccgen.schemes import OPERATIONS
from eccgen.schemes.oracle import build_oracle

GOST_256_A = "id-tc26-gost-3410-2012-256-paramSetA"


@cache
def outcomes(name):
    return {(case.operation, case.comment): case.expected for case in generate_vectors(lookup(name)).cases}


@pytest.mark.parametrize(("name", "scheme"), [("P-256", "ecdsa"), (GOST_256_A, "gost"), ("SM2", "sm2")])
def test_crafted_signatures_get_the_verdict_they_were_built_for(name, scheme):
    expected = dict.fromkeys(
        [
            "a valid signature",
            "the digest is all zeros",
            "the two products are equal",
            "Q is G",
            "Q is -G",
            "x(R) is just above q",
            "x(R) is just below p",
            "s is 1",
        ],
        ACCEPTED,
    ) | dict.fromkeys(
        [
            "the two products cancel",
            "s is not reduced",
            "x(R) is just above q, and r is not reduced",
            "r matches x(R) only by wrapping past p",
        ],
        Failure.BAD_SIGNATURE,
    )
    assert {comment: outcomes(name)[f"{scheme}_verify", comment] for comment in expected} == expected
    assert outcomes(name)[f"{scheme}_sign_with_nonce", "s comes out as 0"] == Failure.BAD_ARGUMENT


def test_rare_values_are_reached():
    p256 = outcomes("P-256")
    assert p256["ecdh", "the shared point has x = 0"] == bytes(32)
    assert p256["ecdsa_verify", "u1 is 0"] == ACCEPTED
    assert p256["decompress", "a point with x = p + 0"] == Failure.BAD_POINT
    assert ("ecdsa_sign_rfc6979", "the nonce starts with eight zero bits") in p256
    assert ("ecdsa_sign_rfc6979", "the first nonce is out of range") in outcomes("brainpoolP192r1")
    assert outcomes("Curve25519")["xdh", "the shared u is small"] == b"\x09" + bytes(31)
    assert outcomes("Curve448")["xdh", "the key is 4q"] == Failure.BAD_POINT


def test_every_small_order_point_is_refused_as_a_peer():
    refusals = [
        outcome
        for (operation, comment), outcome in outcomes("Curve25519").items()
        if operation == "ecdh" and comment.startswith("the peer is small-order") and comment.endswith(")")
    ]
    assert refusals == [Failure.BAD_POINT] * 7


def test_every_operation_has_cases_in_the_short_selection_too():
    names = ("SM2", GOST_256_A, "Curve25519", "Ed25519")
    cases = [case for name in names for case in generate_vectors(lookup(name), thorough=False).cases]
    assert {case.operation for case in cases if not isinstance(case.expected, Failure)} == {
        name for name, operation in OPERATIONS.items() if operation.has_vectors
    } - {"invert_scalar"}


def test_the_seed_decides_the_cases():
    curve = toy_curve(Weierstrass)
    assert generate_vectors(curve, 1) == generate_vectors(curve, 1)
    assert generate_vectors(curve, 1).cases != generate_vectors(curve, 2).cases


def curves_of_tiny_order():
    """y^2 = x^3 + x + b over GF(67), on a subgroup of order 2, 3, 5 or 7, which may divide the cofactor."""
    for b in range(1, 9):
        equation = Weierstrass(67, 1, b)
        every = points(Curve("", equation, (0, 0), 0, 0))
        for q in (2, 3, 5, 7):
            if of_order_q := [point for point in every if affine.multiply(equation, q, point) is None]:
                yield Curve(f"order-{q}-b-{b}", equation, of_order_q[0], q, (len(every) + 1) // q)


TOYS = [
    *(toy_curve(Weierstrass, seed=seed, bits=7) for seed in range(4)),
    toy_curve(Weierstrass, zero_x=True),
    toy_curve(Weierstrass, 3),
    toy_curve(Weierstrass, "large", bits=11),
    toy_curve(TwistedEdwards, 8, complete=False),
    toy_curve(Montgomery, 4, bits=9),
    *curves_of_tiny_order(),
]


@pytest.mark.parametrize("curve", TOYS, ids=str)
def test_toy_curves(curve, tmp_path):
    curve = replace(curve, schemes=("gost", "sm2"))
    oracle, encode, cases = build_oracle(curve), Encoder(curve), generate_vectors(curve).cases
    # The reader checks every length.
    (path := tmp_path / "vectors.json").write_text(json_format.dumps(VectorSet(curve, "textbook", 0, cases)))
    assert json_format.read(path).cases == cases

    # The generator's own arithmetic is a second opinion.
    products = [
        c for c in cases if c.operation == "mul" and isinstance(c.expected, bytes) and any(c.expected)
    ]
    assert products
    for case in products:
        k, point = case.arguments
        assert case.expected == encode.point(
            affine.multiply(curve.wire, decode_big_endian(k), oracle.decode_point(point))
        )

    if curve.cofactor % curve.order and curve.cofactor <= 16:
        small = [p for p in points(curve) if affine.multiply(curve.wire, curve.cofactor, p) is None]
        assert {encode.point(p) for p in small} <= {c.arguments[1] for c in cases if c.operation == "ecdh"}
