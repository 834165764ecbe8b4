"""The examples of each standard, on every back end."""

import json

import pytest
from built import BACKENDS, library
from public_data import shared

from eccgen.api.outcome import ACCEPTED
from eccgen.curves.database import lookup
from eccgen.curves.model import Curve, Weierstrass
from eccgen.reference.encoding import Encoder

pytestmark = pytest.mark.parametrize("backend", BACKENDS)
unhex = bytes.fromhex


def each(name, keep=lambda vector: True):
    vectors = json.loads(shared(f"vectors/{name}.json").read_text())["vectors"]
    return pytest.mark.parametrize("v", list(filter(keep, vectors)), ids=lambda v: v["source"])


def scalars(curve, v, *names):
    return Encoder(curve).scalar(*(int(v[name], 16) for name in names))


def point(curve, v, name):
    return Encoder(curve).point((int(v[f"{name}x"], 16), int(v[f"{name}y"], 16)))


@each("gost_sign")
def test_gost_signing(v, backend):
    curve = lookup(v["curve"])
    ours, digest, rs = library(curve, backend), unhex(v["e"])[::-1], scalars(curve, v, "r", "s")
    assert ours.public_key(scalars(curve, v, "d")) == point(curve, v, "q")
    assert ours.gost_sign_with_nonce(scalars(curve, v, "d"), digest, scalars(curve, v, "k")) == rs
    assert ours.gost_verify(rs, point(curve, v, "q"), digest) == ACCEPTED


@each("gost_verify")
def test_gost_verification(v, backend):
    curve = lookup(v["curve"])
    verdict = library(curve, backend).gost_verify(
        scalars(curve, v, "r", "s"), point(curve, v, "q"), unhex(v["digest"])
    )
    assert (verdict == ACCEPTED) == v["valid"]


@each("gost_vko")
def test_vko(v, backend):
    curve = lookup(v["curve"])
    ours = library(curve, backend)
    for own, other in ("ab", "ba"):
        priv = scalars(curve, v, f"d{own}")
        assert ours.public_key(priv) == point(curve, v, f"q{own}")
        assert ours.gost_vko(priv, point(curve, v, f"q{other}"), unhex(v["ukm"])) == point(curve, v, "k")


def sm2_curve(v):
    if "params" not in v:
        return lookup(v["curve"])
    p, a, b, x, y, q, h = (int(v["params"][name], 16) for name in ("p", "a", "b", "gx", "gy", "q", "h"))
    return Curve("sm2-example", Weierstrass(p, a, b), (x, y), q, h, schemes=("sm2",))


@each("sm2_sign")
def test_sm2(v, backend):
    curve = sm2_curve(v)
    ours, pub, rs = library(curve, backend), point(curve, v, "q"), scalars(curve, v, "r", "s")
    assert ours.public_key(scalars(curve, v, "d")) == pub
    assert ours.sm2_digest(pub, unhex(v["id"]), unhex(v["msg"])) == unhex(v["e"])
    assert ours.sm2_sign_with_nonce(scalars(curve, v, "d"), unhex(v["e"]), scalars(curve, v, "k")) == rs
    assert ours.sm2_verify(rs, pub, unhex(v["e"])) == ACCEPTED


def xdh_library(v, backend):
    return library(lookup(v["function"].replace("X", "Curve")), backend)


@each("rfc7748_xdh", lambda v: v["kind"] == "single")
def test_xdh(v, backend):
    assert xdh_library(v, backend).xdh(unhex(v["scalar"]), unhex(v["u"])) == unhex(v["output"])


@each("rfc7748_xdh", lambda v: v["kind"] == "iterated" and v["iterations"] <= 1000)
def test_xdh_iterated(v, backend):
    ours, k, u = xdh_library(v, backend), unhex(v["start"]), unhex(v["start"])
    for _ in range(v["iterations"]):
        k, u = ours.xdh(k, u), k
    assert k == unhex(v["output"])


@each("rfc7748_xdh", lambda v: v["kind"] == "dh")
def test_xdh_exchange(v, backend):
    ours = xdh_library(v, backend)
    for own, other in ("ab", "ba"):
        assert ours.xdh_public_key(unhex(v[own])) == unhex(v[f"{own}_public"])
        assert ours.xdh(unhex(v[own]), unhex(v[f"{other}_public"])) == unhex(v["shared"])


def check_eddsa(ours, seed, pub, sig, *message):
    assert ours.eddsa_public_key(seed) == pub
    assert ours.eddsa_sign(seed, *message) == sig
    assert ours.eddsa_verify(sig, pub, *message) == ACCEPTED


@each("rfc8032_eddsa")
def test_eddsa(v, backend):
    name = v["algorithm"].removesuffix("ctx").removesuffix("ph")
    form = v["algorithm"].removeprefix(name) or "pure"
    fields = (unhex(v[field]) for field in ("secret", "public", "signature", "msg"))
    check_eddsa(library(lookup(name), backend), *fields, form, unhex(v["context"]))


def test_the_signatures_of_the_ed25519_authors(backend):
    ours = library(lookup("Ed25519"), backend)
    lines = shared("vectors/ed25519_sign.input").read_text().split()
    assert len(lines) == 256
    for line in lines:
        secret, pub, msg, signed, _ = map(unhex, line.split(":"))
        check_eddsa(ours, secret[:32], pub, signed[:64], msg, "pure", b"")
