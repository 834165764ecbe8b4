"""Whole tiny groups, through the real templates."""

import ctypes
from functools import cache
from itertools import accumulate, product
from pathlib import Path

import built
import pytest
from stack.checks import assert_passes, thorough
from toy import points, toy_curve

from eccgen.api.outcome import ACCEPTED, Failure
from eccgen.check.build import BACKEND_FLAGS, run
from eccgen.curves.model import Montgomery, TwistedEdwards, Weierstrass
from eccgen.plan.model import model_of
from eccgen.reference.encoding import Encoder
from eccgen.schemes.oracle import build_oracle
from eccgen.targets.core import get_source_path

TOYS = {
    "a=0": (Weierstrass, 1, {"a": 0, "p_mod_8": 7}),
    "a=0, h=3": (Weierstrass, 3, {"a": 0}),
    "a=0, h=4": (Weierstrass, 4, {"a": 0, "bits": 8}),
    "a=-3, p=1 mod 8": (Weierstrass, 1, {"a": -3, "p_mod_8": 1}),
    "a=-3, h=2": (Weierstrass, 2, {"a": -3, "p_mod_8": 3}),
    "p=3 mod 8, x(G)=0": (Weierstrass, 1, {"p_mod_8": 3, "zero_x": True}),
    "p=5 mod 8, h=2": (Weierstrass, 2, {"p_mod_8": 5}),
    "p of 4 bits": (Weierstrass, 1, {"bits": 4}),
    "p of 9 bits, h=8": (Weierstrass, 8, {"bits": 9, "p_mod_8": 1}),
    "h=4": (Weierstrass, 4, {}),
    "large h": (Weierstrass, "large", {"bits": 8}),
    "Edwards e=1, h=4": (TwistedEdwards, 4, {"e": 1, "complete": True}),
    "Edwards e=-1, h=4": (TwistedEdwards, 4, {"e": -1, "complete": True}),
    "Edwards e=-1, h=8, x(G)=0": (TwistedEdwards, 8, {"e": -1, "complete": True, "zero_x": True}),
    "incomplete Edwards, h=4": (TwistedEdwards, 4, {"complete": False}),
    "incomplete Edwards, h=8": (TwistedEdwards, 8, {"e": 1, "complete": False}),
    "Montgomery, h=4": (Montgomery, 4, {}),
    "Montgomery, h=8": (Montgomery, 8, {}),
}


def toy(name):
    model, cofactor, properties = TOYS[name]
    return toy_curve(model, cofactor, **({"bits": 7} | properties))


@pytest.fixture(params=TOYS)
def curve(request):
    return toy(request.param)


@pytest.fixture(params=built.BACKENDS)
def library(curve, request):
    return built.library(curve, request.param, cflags=("-O1",))


@cache
def multiples(curve):
    """For each point, infinity included: [k]point for k from 0 to beyond the size of the group."""
    add, count = build_oracle(curve).group.add, curve.order * curve.cofactor + 2
    return {point: list(accumulate([None, *[point] * count], add)) for point in (None, *points(curve))}


def test_the_toys_reach_every_kind_of_model():
    models = [model_of(toy(name)) for name in TOYS]
    formulas = {(model.name, model.formula("add").name, model.has_exceptions) for model in models}
    assert len({kind for kind in formulas if kind[0] == "weierstrass"}) == 6
    assert len({kind for kind in formulas if kind[0] == "edwards"}) >= 2
    assert {toy(name).p % 8 for name in TOYS} == {1, 3, 5, 7}


def test_every_multiple_of_every_point(curve, library):
    encode = Encoder(curve).point
    for point, row in multiples(curve).items():
        data = encode(point)
        assert [library.mul(k.to_bytes(2), data) for k in range(len(row))] == [*map(encode, row)], point


def test_every_scalar_on_the_base(curve, library):
    encode, row = Encoder(curve), multiples(curve)[curve.wire_generator]
    for k in range(256**curve.scalar_bytes):
        expected = encode.point(row[k % curve.order])
        assert library.mul_base(encode.scalar(k)) == expected
        assert library.public_key(encode.scalar(k)) == (expected if 0 < k < curve.order else Failure.BAD_KEY)


def test_every_sum_of_a_point_and_a_multiple_of_the_base(curve, library):
    encode, table, add = Encoder(curve), multiples(curve), build_oracle(curve).group.add
    for (point, row), k_base in product(table.items(), range(curve.order + 1)):
        for k in (1, (7 * k_base + 2) % len(row)):
            total = library.mul_two_vartime(encode.scalar(k_base), k.to_bytes(2), encode.point(point))
            assert total == encode.point(add(table[curve.wire_generator][k_base], row[k]))


def test_every_key_with_every_peer(curve, library):
    encode, table, h = Encoder(curve), multiples(curve), curve.cofactor
    for point in points(curve):
        peer, row = encode.point(point), table[point]
        assert library.check_public_key(peer) == (Failure.BAD_POINT if row[curve.order] else ACCEPTED)
        for d in range(1, curve.order):
            expected = encode.element(row[h * d][0]) if row[h] else Failure.BAD_POINT
            assert library.ecdh(encode.scalar(d), peer) == expected


def test_every_x_decompresses_or_is_refused(curve, library):
    encode = Encoder(curve)
    valid = {encode.compressed(point): encode.point(point) for point in points(curve)}
    for x, parity in product(range(min(256**curve.field_bytes, 2 * curve.p + 256)), (0, 1)):
        data = encode.compressed((x, parity))
        assert library.decompress(data) == valid.get(data, Failure.BAD_POINT)


def test_every_nonce_and_every_signature(curve, library):
    oracle, scalar, q = build_oracle(curve), Encoder(curve).scalar, curve.order
    priv, digest = scalar(q - 2), b"\x5a"
    pub = oracle.public_key(priv)
    for nonce in map(scalar, range(q + 1)):
        expected = oracle.compute_expected("ecdsa_sign_with_nonce", priv, digest, nonce)
        assert library.ecdsa_sign_with_nonce(priv, digest, nonce) == expected
    for rs, verdict in verdicts(curve, pub, digest).items():
        assert library.ecdsa_verify(rs, pub, digest) == verdict


@cache
def verdicts(curve, pub, digest):
    oracle, scalar = build_oracle(curve), Encoder(curve).scalar
    signatures = (scalar(r, s) for r, s in product(range(curve.order + 1), repeat=2))
    return {rs: oracle.compute_expected("ecdsa_verify", rs, pub, digest) for rs in signatures}


def test_random_keys_and_nonces_work_although_zero_is_often_drawn(curve, library):
    oracle = build_oracle(curve)
    for _ in range(200):
        pub, priv = library.keypair()
        assert oracle.public_key(priv) == pub
        rs = library.ecdsa_sign(priv, b"\x5a")
        if rs == Failure.BAD_ARGUMENT:
            nonces = map(Encoder(curve).scalar, range(curve.order))
            assert {oracle.compute_expected("ecdsa_sign_with_nonce", priv, b"\x5a", k) for k in nonces} == {
                rs
            }
        else:
            assert oracle.ecdsa_verify(rs, pub, b"\x5a") == ACCEPTED


def test_thorough_vectors(curve, library):
    assert_passes(thorough(curve), library)


@pytest.mark.parametrize("backend", ["portable64", "portable32"])
@pytest.mark.parametrize("bits", [4, 8, 12, 13, 15])
def test_every_element_is_inverted(bits, backend, tmp_path):
    """The sizes lie on both sides of where one round of divsteps stops being enough."""
    curve = toy_curve(Weierstrass, bits=bits)
    source, path = built.source(curve), tmp_path / "inverses.so"
    flags = ["-O1", "-shared", "-fPIC", f'-DCURVE_SOURCE="{get_source_path(curve)}"', *BACKEND_FLAGS[backend]]
    files = [Path(__file__).with_name("inverses.c"), source / "eccgen_libcrypto.c"]
    run(["cc", *flags, "-I", source, *files, "-lcrypto", "-o", path])
    for name, modulus, size in (("fe", curve.p, curve.field_bytes), ("sc", curve.order, curve.scalar_bytes)):
        invert, out = ctypes.CDLL(str(path))[f"invert_{name}"], ctypes.create_string_buffer(size)
        for a in range(modulus):
            invert(out, a.to_bytes(size))
            assert int.from_bytes(out.raw) == pow(a, modulus - 2, modulus)
