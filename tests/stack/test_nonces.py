"""Hedged nonces and fresh keys, under a host whose randomness is constant or whose calls fail."""

from itertools import product

import built
import pytest
from stack.bindings import Steered, with_test_host

from eccgen.api.outcome import ACCEPTED, Failure
from eccgen.check.library import ENUMERATORS
from eccgen.curves.database import lookup
from eccgen.reference.encoding import Encoder

DIGEST = bytes(range(1, 33))
SM2_BASE = Encoder(lookup("SM2")).point(lookup("SM2").generator)
NEUTRAL = (1).to_bytes(32, "little")  # As a key and a commitment, it satisfies EdDSA's equation with S = 0.


def steered(name):
    curve = lookup(name)
    return Steered(with_test_host(curve, built.build(curve, "portable64")), curve).steer()


def scalar(name, value):
    return Encoder(lookup(name)).scalar(value)


def ecdsa_nonce(name, d, digest, random_byte=1):
    """The nonce that the library used, as the holder of the key can recover it."""
    library, curve, priv = steered(name).steer(random_byte), lookup(name), scalar(name, d)
    rs = library.ecdsa_sign(priv, digest)
    assert library.ecdsa_verify(rs, library.public_key(priv), digest) == ACCEPTED
    r, s = divmod(int.from_bytes(rs), 256**curve.scalar_bytes)
    return (int.from_bytes(digest) + r * d) * pow(s, -1, curve.order) % curve.order


@pytest.mark.parametrize("name", ["P-256", "P-521"])
def test_a_nonce_depends_on_each_input_and_nothing_else(name):
    top = 2 ** (lookup(name).order.bit_length() - 1)
    digests = (DIGEST, b"\0" + DIGEST[1:], DIGEST[:-1] + b"\0")
    inputs = list(product((2, 3, top + 2), digests, (0, 1, 255)))
    nonces = [ecdsa_nonce(name, *each) for each in inputs]
    assert len(set(nonces)) == len(inputs)
    assert nonces == [ecdsa_nonce(name, *each) for each in inputs]


@pytest.mark.parametrize("name", ["P-256", "P-521"])
def test_every_bit_of_a_nonce_varies_under_constant_randomness(name):
    nonces = [ecdsa_nonce(name, 5, i.to_bytes(32), random_byte=0) for i in range(200)]
    for bit in range(lookup(name).order.bit_length()):
        assert 60 < sum(nonce >> bit & 1 for nonce in nonces) < 140


def test_curves_and_schemes_that_share_a_key_share_no_nonce():
    assert ecdsa_nonce("brainpoolP256r1", 5, DIGEST) != ecdsa_nonce("brainpoolP256t1", 5, DIGEST)  # Same q.
    name = "id-GostR3410-2001-CryptoPro-A-ParamSet"
    library, priv = steered(name), scalar(name, 5)
    assert library.ecdsa_sign(priv, DIGEST)[:32] != library.gost_sign(priv, DIGEST[::-1])[:32]


@pytest.mark.parametrize(
    ("name", "function", "arguments", "host_calls"),
    [
        ("P-256", "keypair", (), 1),
        ("P-256", "ecdsa_sign", (DIGEST, DIGEST), 2),
        ("P-521", "ecdsa_sign", (bytes(34) + DIGEST, DIGEST), 3),
        ("P-256", "ecdsa_sign_rfc6979", (DIGEST, DIGEST, "sha1"), 6),
        ("id-tc26-gost-3410-2012-256-paramSetA", "gost_sign", (DIGEST, DIGEST), 2),
        ("SM2", "sm2_sign", (DIGEST, DIGEST), 2),
        ("SM2", "sm2_digest", (SM2_BASE, b"id", b"msg"), 2),
        ("Curve25519", "xdh_keypair", (), 1),
        ("Ed25519", "eddsa_keypair", (), 2),
        ("Ed25519", "eddsa_public_key", (DIGEST,), 1),
        ("Ed25519", "eddsa_sign", (DIGEST, b"msg", "ph", b""), 4),
        ("Ed25519", "eddsa_verify", (NEUTRAL + bytes(32), NEUTRAL, b"msg", "ph", b""), 2),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_any_failure_of_the_host_fails_the_call(name, function, arguments, host_calls):
    """The binding checks that a failed call leaves zeros."""
    library = steered(name)
    assert not isinstance(getattr(library, function)(*arguments), Failure)
    assert library.variable("calls").value == host_calls
    for failing in range(1, host_calls + 1):
        assert getattr(library.steer(failing_call=failing), function)(*arguments) == Failure.HOST_FAILURE


def test_a_source_stuck_at_zero_gives_no_key():
    assert steered("P-256").steer(random_byte=0).keypair() == Failure.HOST_FAILURE


@pytest.mark.parametrize("number", [-1, 0, 7, 1 << 20])
def test_an_unknown_hash_is_refused(number, monkeypatch):
    monkeypatch.setitem(ENUMERATORS, "unknown", number)
    assert steered("P-256").ecdsa_sign_rfc6979(DIGEST, DIGEST, "unknown") == Failure.BAD_ARGUMENT
