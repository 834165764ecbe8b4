"""Every shipped curve, on every back end, against the oracle, published vectors and OpenSSL."""

import hashlib
import json
import platform
import shutil
from functools import cache
from random import Random

import built
import openssl
import pytest
from public_data import shared
from stack.bindings import Placed
from stack.checks import assert_passes, brief, thorough

from eccgen.api.outcome import ACCEPTED, Failure
from eccgen.check.build import BACKEND_FLAGS, make
from eccgen.curves.database import lookup, shipped
from eccgen.kat import cavp
from eccgen.kat.export import harness
from eccgen.reference.encoding import Encoder

GOST_256_A = "id-tc26-gost-3410-2012-256-paramSetA"
EACH_SCHEME = ("P-256", "P-521", "SM2", GOST_256_A, "Curve25519", "Ed25519", "Ed448")
CAVP_FILES = ("KeyPair.rsp", "PKV.rsp", "SigGen.txt", "SigVer.rsp", "KAS_ECC_CDH_PrimitiveTest.txt")


@pytest.fixture(params=built.BACKENDS)
def backend(request):
    return request.param


@cache
def published(name):
    return json.loads(shared(f"vectors/{name}.json").read_text())["vectors"]


def encoded_point(curve, vector, name):
    return Encoder(curve).point((int(vector[f"{name}x"], 16), int(vector[f"{name}y"], 16)))


@pytest.mark.parametrize("curve", shipped(), ids=str)
def test_thorough_vectors(curve, backend):
    assert_passes(thorough(curve), built.library(curve, backend))


@pytest.mark.parametrize("name", CAVP_FILES)
def test_cavp(name, backend):
    cases = cavp.read(shared(f"vectors/cavp/{name}")).cases
    assert len(cases) == 5
    for curve, own in cases.items():
        assert_passes(own, built.library(curve, backend))


def test_rfc6979(backend):
    assert len(published("rfc6979_ecdsa")) == 50
    for vector in published("rfc6979_ecdsa"):
        curve, hash_name = lookup(vector["curve"]), vector["hash"].replace("-", "").lower()
        library, scalar = built.library(curve, backend), Encoder(curve).scalar
        priv, nonce, r, s = (scalar(int(vector[key], 16)) for key in "dkrs")
        pub, digest = encoded_point(curve, vector, "q"), hashlib.new(hash_name, bytes.fromhex(vector["msg"]))
        assert library.public_key(priv) == pub
        assert library.ecdsa_sign_rfc6979(priv, digest.digest(), hash_name) == r + s
        assert library.ecdsa_sign_with_nonce(priv, digest.digest(), nonce) == r + s
        assert library.ecdsa_verify(r + s, pub, digest.digest()) == ACCEPTED


def test_rfc_ecdh(backend):
    assert len(published("rfc_ecdh")) == 7
    for vector in published("rfc_ecdh"):
        curve = lookup(vector["curve"])
        library, secret = built.library(curve, backend), encoded_point(curve, vector, "z")
        for own, other in ("ab", "ba"):
            priv = Encoder(curve).scalar(int(vector[f"d{own}"], 16))
            peer = encoded_point(curve, vector, f"q{other}")
            assert library.public_key(priv) == encoded_point(curve, vector, f"q{own}")
            assert library.ecdh(priv, peer) == secret[1 : 1 + curve.field_bytes]
            assert library.mul(priv, peer) == secret


@pytest.mark.parametrize("curve", [*filter(openssl.knows, shipped())], ids=str)
def test_agrees_with_openssl(curve, backend):
    ours, theirs, rng = built.library(curve, backend), openssl.Group(curve), Random(backend)
    for _ in range(20):
        priv, other, nonce = (Encoder(curve).scalar(rng.randrange(1, curve.order)) for _ in range(3))
        digest = bytes(rng.randrange(3)) + rng.randbytes(rng.randrange(1, 100))
        pub, peer = theirs.public_key(priv), theirs.public_key(other)
        assert ours.public_key(priv) == pub
        assert ours.mul_two_vartime(priv, nonce, peer) == theirs.mul_two(priv, nonce, peer)
        for encoding in (peer, ours.compress(peer)):
            assert ours.ecdh(priv, encoding) == theirs.ecdh(priv, encoding)
        for rs in (
            theirs.ecdsa_sign(priv, digest),
            ours.ecdsa_sign(priv, digest),
            ours.ecdsa_sign_rfc6979(priv, digest, "sha256"),
            ours.ecdsa_sign_with_nonce(priv, digest, nonce),
        ):
            assert theirs.ecdsa_verify(rs, pub, digest)
            assert ours.ecdsa_verify(rs, pub, digest) == ACCEPTED
            assert ours.ecdsa_verify(rs, peer, digest) == Failure.BAD_SIGNATURE
        pub, priv = ours.keypair()
        assert theirs.public_key(priv) == pub


@pytest.mark.parametrize("curve", shipped(), ids=str)
def test_the_vectors_hold_the_cases_that_have_broken_other_libraries(curve):
    outcomes = {str(case): case.expected for case in thorough(curve)}
    succeeding = [
        "ecdsa_verify: the digest is all zeros",
        "ecdsa_verify: u1 is 0",
        "ecdsa_verify: the two products are equal",
        *(f"ecdsa_verify: Q is {q} and u1 is u2" for q in ("G", "2G")),
        "ecdsa_verify: Q is -G",
        "ecdsa_verify: the digest is 64 bytes, the first two zero",
        "ecdsa_verify: the digest is S + 8 bytes, the first zero",
        *(f"mul_two_vartime: the scalars are {pair}" for pair in ("0 and 1", "1 and 0", "0 and 0")),
        *(f"{op}: k is {k}" for op in ("mul", "mul_base") for k in ("0", "q - 128", "q + 128", "all ones")),
        "mul: a random multiple of a point with x near 52-bit limbs alternately full and empty",
        "ecdsa_sign_rfc6979: the digest is q + 1",
        "ecdsa_sign_rfc6979: the nonce starts with eight zero bits",
    ]
    if curve.p > curve.order:
        succeeding.append("ecdsa_verify: x(R) is just above q")
    if pow(curve.wire.b, curve.p // 2, curve.p) == 1:
        succeeding.append("mul: a random multiple of the point with x = 0 and even y")
    failing = [
        "ecdsa_verify: the two products cancel",
        "ecdsa_verify: r matches x(R) only by wrapping past p",
    ]
    assert [name for name in succeeding if not isinstance(outcomes.get(name), bytes)] == []
    assert [name for name in failing if outcomes.get(name) != Failure.BAD_SIGNATURE] == []


@pytest.mark.parametrize("name", EACH_SCHEME)
def test_buffers_need_no_alignment_and_no_room_behind_them(name, backend):
    curve = lookup(name)
    library = built.library(curve, backend, Placed)
    assert_passes(thorough(curve), library)
    for library.gap in (1, 3):
        assert_passes(brief(curve), library)


@pytest.mark.parametrize("name", EACH_SCHEME)
def test_an_output_may_overlap_any_input(name, backend):
    curve = lookup(name)
    library, cases = built.library(curve, backend, Placed), brief(curve)
    library.gap = 512
    for library.overlap in ((argument, shift) for argument in range(1, 7) for shift in (-5, 0, 5)):
        assert_passes(cases, library)


@pytest.mark.parametrize(
    ("name", "cc"), [("P-224", "gcc"), (GOST_256_A, "clang"), ("Ed25519", "clang"), ("Curve25519", "gcc")]
)
@pytest.mark.parametrize("backend", ["ifma", "portable64", "portable32"])
def test_under_sanitizers(name, cc, backend, tmp_path):
    """The first is the default build. It runs as this CPU allows, and then as if that had no AVX-512."""
    curve = lookup(name)
    shutil.copytree(built.source(curve), tmp_path, dirs_exist_ok=True)
    (tmp_path / "check").mkdir()
    (tmp_path / "check/kat.c").write_text(harness.source([curve]))
    (tmp_path / "check/vectors.txt").write_text(harness.lines(curve, thorough(curve)))
    flags = ("-O1", "-fsanitize=address,undefined", "-fno-sanitize-recover=all", *BACKEND_FLAGS[backend])
    count = len(thorough(curve))
    is_x86_64 = platform.machine() == "x86_64"
    for extra in ["", *[built.WITHOUT_IFMA] * (backend == "ifma" and is_x86_64)]:
        printed = make(tmp_path, "check", f"LDLIBS={extra}", cc=built.compiler(cc), cflags=flags)
        assert printed == f"{count} of {count} vectors pass\n"
        (tmp_path / "check/kat").unlink()
