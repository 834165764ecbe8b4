"""ECDSA (SEC 1, section 4.1), with hedged nonces, those of RFC 6979, or the caller's."""

import hashlib
import hmac
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

from eccgen import EccgenError
from eccgen.api.operation import NONCE_WARNING, Operation
from eccgen.api.parameter import (
    DIGEST,
    HASH,
    INPUT_SIGNATURE,
    NONCE,
    OUTPUT_SIGNATURE,
    PRIVATE_KEY,
    PUBLIC_KEY,
    Usage,
    make_public,
)
from eccgen.reference.edge_values import MAX_ATTEMPTS, CaseInput, EdgeValues
from eccgen.reference.encoding import decode_big_endian
from eccgen.reference.equations import Equations
from eccgen.reference.model import OperationError, ReferenceModel
from eccgen.reference.signature_cases import draw_digests, generate_signature_cases, list_edge_digests
from eccgen.schemes.scheme import Availability, Scheme

_SIGNING = OUTPUT_SIGNATURE, PRIVATE_KEY, DIGEST

OPERATIONS = (
    Operation(
        "ecdsa_sign",
        _SIGNING,
        "A digest may have any length. The nonce is hedged: it is safe even if the random source is not.",
        draws_secrets=True,
        confirmed_by="ecdsa_verify",
        batch_finish="ecdsa_sign",
    ),
    Operation(
        "ecdsa_sign_rfc6979",
        (*_SIGNING, make_public("hash", HASH, Usage.FORM)),
        draws_secrets=True,
        check_variants={"": {"hash": "sha256"}},
    ),
    Operation("ecdsa_sign_with_nonce", (*_SIGNING, NONCE), NONCE_WARNING, batch_finish="ecdsa_sign"),
    Operation(
        "ecdsa_verify", (INPUT_SIGNATURE, PUBLIC_KEY, DIGEST), has_variable_base=True, batch_finish="verify"
    ),
)


class ECDSAEquations(Equations):
    name = "ecdsa"

    def get_leftmost_bits(self, data: bytes) -> int:
        return decode_big_endian(data) >> max(0, 8 * len(data) - self.q.bit_length())

    def decode_digest(self, digest: bytes) -> int:
        return self.get_leftmost_bits(digest) % self.q

    def compute_s(self, d: int, k: int, r: int, e: int) -> int:
        return self.divide(e + r * d, k)

    def compute_multipliers(self, r: int, s: int, e: int) -> tuple[int, int]:
        return self.divide(e, s), self.divide(r, s)

    def solve(self, x: int, u1: int, u2: int) -> tuple[int, int, int]:
        s = self.divide(x, u2)
        return x % self.q, s, u1 * s % self.q

    def encode_digest(self, e: int) -> bytes:
        bits = self.q.bit_length()
        return (e << -bits % 8).to_bytes((bits + 7) // 8, "big")

    def solve_key(self, k: int, r: int, e: int) -> int:
        return self.divide(-e, r)


class ECDSAReference(ReferenceModel):
    @cached_property
    def ecdsa(self) -> ECDSAEquations:
        return ECDSAEquations(self.q)

    def ecdsa_sign_with_nonce(self, priv: bytes, digest: bytes, nonce: bytes) -> bytes:
        return self.sign(self.ecdsa, priv, digest, decode_big_endian(nonce))

    def ecdsa_sign_rfc6979(self, priv: bytes, digest: bytes, hash_name: str) -> bytes:
        self.decode_private_key(priv)
        candidates = self.generate_rfc6979_candidates(priv, digest, hash_name)
        nonces, failed = (k for k in candidates if 0 < k < self.q), set[int]()
        while len(failed) < self.q - 1:
            with suppress(OperationError):
                return self.sign(self.ecdsa, priv, digest, k := next(nonces))
            failed.add(k)
        raise EccgenError(f"on {self.curve}, no nonce signs {digest.hex():.80} with the key {priv.hex()}")

    def ecdsa_verify(self, rs: bytes, pub: bytes, digest: bytes) -> bytes:
        return self.verify(self.ecdsa, rs, pub, digest)

    def generate_rfc6979_candidates(self, priv: bytes, digest: bytes, hash_name: str) -> Iterator[int]:
        """Every k that section 3.2 tries, in range or not."""
        size = hashlib.new(hash_name).digest_size
        key, value = b"\0" * size, b"\1" * size
        for separator in (b"\0", b"\1"):
            seed = separator + priv + self.encode.scalar(self.ecdsa.decode_digest(digest))
            key = hmac.digest(key, value + seed, hash_name)
            value = hmac.digest(key, value, hash_name)
        while True:
            stream = b""
            while len(stream) < self.curve.scalar_bytes:
                value = hmac.digest(key, value, hash_name)
                stream += value
            yield self.ecdsa.get_leftmost_bits(stream)
            key = hmac.digest(key, value + b"\0", hash_name)
            value = hmac.digest(key, value, hash_name)


def generate_cases(edges: EdgeValues[ECDSAReference]) -> Iterator[CaseInput]:
    equations, size = edges.oracle.ecdsa, edges.curve.scalar_bytes
    digests = list_edge_digests(edges, equations, 32)
    digests["64 bytes, the first two zero"] = bytes(2) + edges.random.randbytes(62)
    if edges.thorough:
        digests |= draw_digests(edges, 0, 1, 20, 28, 48, 64, size - 1, size, size + 1, 2 * size + 70)
        digests["S bytes of all ones"] = b"\xff" * size
        digests["S + 8 bytes, the first zero"] = b"\0" + edges.random.randbytes(size + 7)
        digests["S zero bytes, then more"] = bytes(size) + edges.random.randbytes(8)
    yield from generate_signature_cases(edges, equations, digests)
    yield from _generate_rfc6979_cases(edges, digests)


def _generate_rfc6979_cases(
    edges: EdgeValues[ECDSAReference], digests: dict[str, bytes]
) -> Iterator[CaseInput]:
    priv, digest = edges.encode.scalar(edges.secret), digests["random"]
    attempts = [(f"the digest is {name}", priv, data, "sha256") for name, data in digests.items()]
    attempts += [(f"the HMAC uses {name}", priv, digest, name) for name in HASH.words]
    if edges.thorough:
        for name, d in {"1": 1, "q - 1": edges.q - 1, **edges.bad_scalars}.items():
            attempts.append((f"the key is {name}", edges.encode.scalar(d), digest, "sha512"))
        attempts += [(name, priv, data, "sha256") for name, data in _find_rare_nonces(edges, priv).items()]
    for comment, priv, digest, hash_name in attempts:
        if not 0 < decode_big_endian(priv) < edges.q or _has_valid_nonce(edges, priv, digest):
            yield "ecdsa_sign_rfc6979", comment, priv, digest, hash_name


def _find_rare_nonces(edges: EdgeValues[ECDSAReference], priv: bytes) -> dict[str, bytes]:
    """Digests for which the first candidate for the nonce is unusual."""
    digests = {}
    for _ in range(2048):
        digest = edges.random.randbytes(32)
        k = next(edges.oracle.generate_rfc6979_candidates(priv, digest, "sha256"))
        if k >= edges.q:
            digests["the first nonce is out of range"] = digest
        elif k.bit_length() <= edges.q.bit_length() - 8:
            digests["the nonce starts with eight zero bits"] = digest
    return digests


def _has_valid_nonce(edges: EdgeValues[ECDSAReference], priv: bytes, digest: bytes) -> bool:
    """In a tiny group every nonce may fail, and RFC 6979 would not end."""
    nonces = (edges.encode.scalar(k) for k in range(1, min(edges.q, MAX_ATTEMPTS)))
    return any(
        isinstance(edges.oracle.compute_expected("ecdsa_sign_with_nonce", priv, digest, k), bytes)
        for k in nonces
    )


SCHEME = Scheme(
    "ecdsa",
    Availability.STANDARD,
    OPERATIONS,
    ECDSAReference,
    generate_cases,
    includes=("group", "endomorphism", "nonce"),
    benchmark={
        "keygen": ("keypair", "public_key"),
        "derive": ("ecdh", "ecdh"),
        "sign": ("ecdsa_sign", "ecdsa_sign_with_nonce"),
        "verify": ("ecdsa_verify", "ecdsa_verify"),
    },
)
