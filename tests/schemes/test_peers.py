"""Agreement with OpenSSL and gost-engine on seeded random inputs."""

import random
import subprocess
from functools import cache

import pytest
from asn1crypto.algos import DSASignature
from built import BACKENDS, library
from schemes.peers import SM2, GostEngine, RawKeys, engine_bytes
from tools import require

from eccgen.api.outcome import ACCEPTED, Failure
from eccgen.curves.database import lookup, shipped
from eccgen.kat.export import der
from eccgen.reference.edge_values import EdgeValues
from eccgen.reference.encoding import Encoder
from eccgen.schemes import eddsa
from eccgen.schemes.oracle import build_oracle

ROUNDS = 50
ENGINE_ROUNDS = 2  # Each starts six processes.


def having(scheme):
    return pytest.mark.parametrize("curve", [c for c in shipped() if scheme in c.schemes], ids=str)


def random_key(rng, curve):
    return Encoder(curve).scalar(rng.randrange(1, curve.order - 1))


def flipped(rng, data):
    return (int.from_bytes(data) ^ 1 << rng.randrange(8 * len(data))).to_bytes(len(data))


@having("xdh")
@pytest.mark.parametrize("backend", BACKENDS)
def test_xdh(curve, backend):
    ours, theirs, rng, size = library(curve, backend), RawKeys(curve), random.Random(1), curve.field_bytes
    edges = [u.to_bytes(size, "little") for u in (0, 1, 2, *range(curve.p - 2, curve.p + 3), 256**size - 1)]
    for peer in edges + [rng.randbytes(size) for _ in range(ROUNDS)]:
        priv = rng.randbytes(size)
        assert ours.xdh_public_key(priv) == theirs.public_key(priv)
        assert ours.xdh(priv, peer) == (theirs.xdh(priv, peer) or Failure.BAD_POINT)


@having("eddsa")
@pytest.mark.parametrize("backend", BACKENDS)
def test_eddsa(curve, backend):
    ours, theirs, rng = library(curve, backend), RawKeys(curve), random.Random(2)
    for _ in range(ROUNDS):
        seed, msg = rng.randbytes(eddsa.ENCODED.get_length(curve)), rng.randbytes(rng.randrange(1, 300))
        pub, sig = theirs.public_key(seed), theirs.sign(seed, msg)
        assert ours.eddsa_public_key(seed) == pub
        assert ours.eddsa_sign(seed, msg, "pure", b"") == sig
        assert ours.eddsa_verify(sig, pub, msg, "pure", b"") == ACCEPTED
        assert theirs.verify(sig, pub, msg)
        for claim in (flipped(rng, sig), pub, msg), (sig, flipped(rng, pub), msg):
            assert (ours.eddsa_verify(*claim, "pure", b"") == ACCEPTED) == theirs.verify(*claim)


@cache
def unusual_claims(curve):
    """A and R of small and mixed order, in every encoding."""
    cases = eddsa.generate_cases(EdgeValues(build_oracle(curve), 3, True))
    return [q[2:5] for q in cases if q[0] == "eddsa_verify" and q[5:] == ("pure", b"")]


@having("eddsa")
@pytest.mark.parametrize("backend", BACKENDS)
def test_eddsa_verdicts_on_unusual_points(curve, backend):
    ours, theirs, claims = library(curve, backend), RawKeys(curve), unusual_claims(curve)
    verdicts = [theirs.verify(*claim) for claim in claims]
    assert [ours.eddsa_verify(*claim, "pure", b"") == ACCEPTED for claim in claims] == verdicts
    assert min(verdicts.count(True), verdicts.count(False)) > 20


@pytest.mark.parametrize("backend", BACKENDS)
def test_sm2(backend):
    curve = lookup("SM2")
    ours, theirs, rng = library(curve, backend), SM2(curve), random.Random(4)
    for _ in range(ROUNDS):
        priv, identity, msg = random_key(rng, curve), *(rng.randbytes(rng.randrange(1, 99)) for _ in range(2))
        pub = ours.public_key(priv)
        digest = ours.sm2_digest(pub, identity, msg)
        rs = ours.sm2_sign(priv, digest)
        assert theirs.verify(der.signature(rs), pub, identity, msg)
        assert not theirs.verify(der.signature(rs), pub, flipped(rng, identity), msg)
        rs = Encoder(curve).scalar(*DSASignature.load(theirs.sign(priv, identity, msg)).native.values())
        assert ours.sm2_verify(rs, pub, digest) == ACCEPTED
        assert ours.sm2_verify(flipped(rng, rs), pub, digest) == Failure.BAD_SIGNATURE


@having("gost")
@pytest.mark.parametrize("backend", BACKENDS)
def test_gost(curve, backend, tmp_path):
    if subprocess.run([require("openssl"), "engine", "gost"], capture_output=True).returncode:
        pytest.skip("needs Debian's libengine-gost-openssl")
    ours, theirs, rng = library(curve, backend), GostEngine(curve, tmp_path), random.Random(backend)
    for _ in range(ENGINE_ROUNDS):
        priv, other = random_key(rng, curve), random_key(rng, curve)
        digest, ukm = rng.randbytes(curve.field_bytes), rng.randbytes(8)
        pub, rs = ours.public_key(priv), ours.gost_sign(priv, digest)
        assert theirs.public_key(priv).endswith(engine_bytes(pub))
        assert theirs.verify(rs, pub, digest)
        assert not theirs.verify(rs, pub, flipped(rng, digest))
        rs = theirs.sign(priv, digest)
        assert ours.gost_verify(rs, pub, digest) == ACCEPTED
        assert ours.gost_verify(flipped(rng, rs), pub, digest) == Failure.BAD_SIGNATURE
        point = engine_bytes(ours.gost_vko(priv, ours.public_key(other), ukm))
        assert theirs.digest("md_gost12_256", point) == theirs.vko(other, pub, ukm)
