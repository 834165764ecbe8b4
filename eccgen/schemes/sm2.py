"""SM2 signatures (GB/T 32918.2)."""

import hashlib
from collections.abc import Iterator
from functools import cached_property

from eccgen.api.operation import NONCE_WARNING, Operation
from eccgen.api.outcome import Failure
from eccgen.api.parameter import (
    BYTES,
    INPUT_SIGNATURE,
    MESSAGE,
    NONCE,
    OUTPUT_SIGNATURE,
    PRIVATE_KEY,
    PUBLIC_KEY,
    FixedBytes,
    Usage,
    make_public,
)
from eccgen.reference.edge_values import CaseInput, EdgeValues
from eccgen.reference.encoding import decode_big_endian
from eccgen.reference.equations import Equations
from eccgen.reference.model import ReferenceModel, require
from eccgen.reference.signature_cases import generate_signature_cases, list_edge_digests
from eccgen.schemes.scheme import Availability, Scheme

_SM3 = FixedBytes("SM3_BYTES", lambda curve: 32)
_DIGEST = make_public("digest", _SM3, Usage.MSG)
_SIGNING = OUTPUT_SIGNATURE, PRIVATE_KEY, _DIGEST

OPERATIONS = (
    Operation(
        "sm2_digest",
        (
            make_public("digest", _SM3, Usage.OUT),
            PUBLIC_KEY,
            make_public("id", BYTES, Usage.CONTEXT),
            MESSAGE,
        ),
        "SM3(Z_A || msg), which the SM2 functions below sign and verify. There is no default ID; id_len is "
        "below 8192.",
    ),
    Operation(
        "sm2_sign",
        _SIGNING,
        "The private key is in 1..q-2. The nonce is hedged.",
        draws_secrets=True,
        confirmed_by="sm2_verify",
        batch_finish="sm2_sign",
    ),
    Operation("sm2_sign_with_nonce", (*_SIGNING, NONCE), NONCE_WARNING, batch_finish="sm2_sign"),
    Operation(
        "sm2_verify",
        (INPUT_SIGNATURE, PUBLIC_KEY, _DIGEST),
        has_variable_base=True,
        batch_finish="plain_verify",
    ),
)


class SM2Equations(Equations):
    name = "sm2"
    r_depends_on_digest = True

    def decode_digest(self, digest: bytes) -> int:
        return decode_big_endian(digest) % self.q

    def compute_r(self, x: int, e: int) -> int:
        return (e + x) % self.q

    def compute_s(self, d: int, k: int, r: int, e: int) -> int:
        return self.divide(k - r * d, 1 + d)

    def compute_multipliers(self, r: int, s: int, e: int) -> tuple[int, int]:
        return s, (r + s) % self.q

    def is_valid_key(self, d: int) -> bool:
        return 0 < d < self.q - 1

    def is_valid_signature(self, r: int, s: int) -> bool:
        # For a signer, r + s = q is the standard's r + k = q, since (1 + d)(r + s) = r + k.
        return super().is_valid_signature(r, s) and r + s != self.q

    def solve(self, x: int, u1: int, u2: int) -> tuple[int, int, int]:
        r = (u2 - u1) % self.q
        return r, u1, (r - x) % self.q

    def encode_digest(self, e: int) -> bytes | None:
        return e.to_bytes(32, "big") if e < 2**256 else None

    def solve_key(self, k: int, r: int, e: int) -> int:
        return self.divide(k, r)


class SM2Reference(ReferenceModel):
    @cached_property
    def sm2(self) -> SM2Equations:
        return SM2Equations(self.q)

    def sm2_digest(self, pub: bytes, identity: bytes, msg: bytes) -> bytes:
        require(len(identity) < 8192, Failure.BAD_ARGUMENT)
        elements = (self.curve.wire.a, self.curve.wire.b, *self.generator, *self.decode_point(pub))
        z = (8 * len(identity)).to_bytes(2, "big") + identity + b"".join(map(self.encode.element, elements))
        return hashlib.new("sm3", hashlib.new("sm3", z).digest() + msg).digest()

    def sm2_sign_with_nonce(self, priv: bytes, digest: bytes, nonce: bytes) -> bytes:
        return self.sign(self.sm2, priv, digest, decode_big_endian(nonce))

    def sm2_verify(self, rs: bytes, pub: bytes, digest: bytes) -> bytes:
        return self.verify(self.sm2, rs, pub, digest)


def generate_cases(edges: EdgeValues[SM2Reference]) -> Iterator[CaseInput]:
    public, default_id = edges.encode.point(edges.public), b"1234567812345678"
    msg = edges.random.randbytes(40)
    yield "sm2_digest", "the customary ID", public, default_id, msg
    yield "sm2_digest", "a compressed key", edges.encode.compressed(edges.public), default_id, msg
    yield "sm2_digest", "an empty ID and message", public, b"", b""
    if edges.thorough:
        for length in (31, 32, 8191, 8192):
            yield "sm2_digest", f"an ID of {length} bytes", public, edges.random.randbytes(length), msg
        for name, data in edges.malformed.items():
            yield "sm2_digest", f"the key is {name}", data, default_id, msg
    yield from generate_signature_cases(
        edges, edges.oracle.sm2, list_edge_digests(edges, edges.oracle.sm2, 32)
    )


SCHEME = Scheme(
    "sm2",
    Availability.OPTIONAL,
    OPERATIONS,
    SM2Reference,
    generate_cases,
    includes=("keys", "ecdsa"),
    benchmark={
        "keygen": ("keypair", "public_key"),
        "derive": ("ecdh", "ecdh"),
        "sign": ("sm2_sign", "sm2_sign_with_nonce"),
        "verify": ("sm2_verify", "sm2_verify"),
    },
)
