"""GOST R 34.10-2012 signatures (RFC 7091) and VKO key agreement (RFC 7836, section 4.3)."""

from collections.abc import Iterator
from functools import cached_property

from eccgen.api.operation import NONCE_WARNING, Operation
from eccgen.api.outcome import Failure
from eccgen.api.parameter import (
    BYTES,
    DIGEST,
    INPUT_SIGNATURE,
    NONCE,
    OUTPUT_SIGNATURE,
    PEER,
    POINT,
    PRIVATE_KEY,
    PUBLIC_KEY,
    Parameter,
    Usage,
    make_public,
)
from eccgen.reference.agreement_cases import generate_exchanges
from eccgen.reference.edge_values import CaseInput, EdgeValues
from eccgen.reference.encoding import decode_big_endian, decode_little_endian, encode_padded
from eccgen.reference.equations import Equations
from eccgen.reference.model import ReferenceModel, require
from eccgen.reference.signature_cases import draw_digests, generate_signature_cases, list_edge_digests
from eccgen.schemes.scheme import Availability, Scheme

UKM_ONE = (1).to_bytes(8, "little")
_SIGNING = OUTPUT_SIGNATURE, PRIVATE_KEY, DIGEST

OPERATIONS = (
    Operation(
        "gost_sign",
        _SIGNING,
        "GOST R 34.10-2012. A signature is r and then s. A digest is read little-endian, as Streebog gives "
        "it, and may have any length. The nonce is hedged.",
        draws_secrets=True,
        confirmed_by="gost_verify",
        batch_finish="gost_sign",
    ),
    Operation("gost_sign_with_nonce", (*_SIGNING, NONCE), NONCE_WARNING, batch_finish="gost_sign"),
    Operation(
        "gost_verify", (INPUT_SIGNATURE, PUBLIC_KEY, DIGEST), has_variable_base=True, batch_finish="verify"
    ),
    Operation(
        "gost_vko",
        (Parameter("shared", POINT, Usage.OUT), PRIVATE_KEY, PEER, make_public("ukm", BYTES, Usage.MSG)),
        "The point [h (ukm priv mod q)]peer, for the caller to hash. ukm is little-endian; 0 counts as 1, "
        "and any other multiple of q is refused.",
        has_variable_base=True,
        batch_finish="gost_vko",
        check_variants={"": {"ukm": 8}},
    ),
)


class GOSTEquations(Equations):
    name = "gost"

    def decode_digest(self, digest: bytes) -> int:
        return decode_little_endian(digest) % self.q or 1

    def compute_s(self, d: int, k: int, r: int, e: int) -> int:
        return (r * d + k * e) % self.q

    def compute_multipliers(self, r: int, s: int, e: int) -> tuple[int, int]:
        return self.divide(s, e), self.divide(-r, e)

    def solve(self, x: int, u1: int, u2: int) -> tuple[int, int, int]:
        e = self.divide(-x, u2)
        return x % self.q, u1 * e % self.q, e

    def encode_digest(self, e: int) -> bytes:
        return e.to_bytes(32 * ((self.q.bit_length() + 255) // 256), "little")

    def solve_key(self, k: int, r: int, e: int) -> int:
        return self.divide(-k * e, r)


class GOSTReference(ReferenceModel):
    @cached_property
    def gost(self) -> GOSTEquations:
        return GOSTEquations(self.q)

    def gost_sign_with_nonce(self, priv: bytes, digest: bytes, nonce: bytes) -> bytes:
        return self.sign(self.gost, priv, digest, decode_big_endian(nonce))

    def gost_verify(self, rs: bytes, pub: bytes, digest: bytes) -> bytes:
        return self.verify(self.gost, rs, pub, digest)

    def gost_vko(self, priv: bytes, peer: bytes, ukm: bytes) -> bytes:
        k = self.decode_private_key(priv) * (decode_little_endian(ukm) or 1) % self.q
        require(k, Failure.BAD_ARGUMENT)
        return self.encode.point(self.compute_shared_point(k, peer))


def generate_cases(edges: EdgeValues[GOSTReference]) -> Iterator[CaseInput]:
    yield from _generate_vko_cases(edges)
    digests = list_edge_digests(edges, edges.oracle.gost, 32 if edges.curve.field_bytes <= 32 else 64)
    if edges.thorough:
        digests |= draw_digests(edges, 0, 1, 32, 64, 2 * edges.curve.scalar_bytes + 70)
    yield from generate_signature_cases(edges, edges.oracle.gost, digests)


def _generate_vko_cases(edges: EdgeValues[GOSTReference]) -> Iterator[CaseInput]:
    ukm = edges.random.randbytes(8)
    while decode_little_endian(ukm) % edges.q == 0:
        ukm = edges.random.randbytes(8)
    for comment, priv, peer in generate_exchanges(edges, decode_little_endian(ukm)):
        yield "gost_vko", comment, priv, peer, ukm

    priv, peer = edges.encode.scalar(edges.secret), edges.encode.point(edges.public)
    for name, value in {
        "0": 0,
        "1": 1,
        "q - 1": edges.q - 1,
        "q": edges.q,
        "q + 1": edges.q + 1,
        "2q": 2 * edges.q,
    }.items():
        yield "gost_vko", f"ukm is {name}", priv, peer, encode_padded(8, value)[::-1]
    for name, d in edges.scalars.items():
        yield "gost_vko", f"the key is {name} and ukm is 1", edges.encode.scalar(d), peer, UKM_ONE
    if edges.thorough:
        for length in (0, 1, 16, 32, 64, 130):
            yield "gost_vko", f"ukm is {length} random bytes", priv, peer, edges.random.randbytes(length)


SCHEME = Scheme(
    "gost",
    Availability.OPTIONAL,
    OPERATIONS,
    GOSTReference,
    generate_cases,
    includes=("ecdsa", "little"),
    benchmark={
        "keygen": ("keypair", "public_key"),
        "derive": ("gost_vko", "gost_vko"),
        "sign": ("gost_sign", "gost_sign_with_nonce"),
        "verify": ("gost_verify", "gost_verify"),
    },
)
