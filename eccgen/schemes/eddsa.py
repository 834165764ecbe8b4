"""Ed25519 and Ed448 (RFC 8032), with the verdicts of OpenSSL 3.0 where the RFC leaves a choice."""

import hashlib
from collections.abc import Iterator
from functools import cached_property
from itertools import count

from eccgen.api.operation import Operation
from eccgen.api.outcome import ACCEPTED, Failure
from eccgen.api.parameter import (
    BYTES,
    EDDSA_FORM,
    FIELD,
    MESSAGE,
    FixedBytes,
    Parameter,
    Structure,
    Usage,
    make_public,
)
from eccgen.curves.model import Affine, TwistedEdwards
from eccgen.reference.clamping import clamp
from eccgen.reference.edge_values import CaseInput, EdgeValues
from eccgen.reference.edwards import EdwardsGroup, get_encoded_length
from eccgen.reference.encoding import decode_little_endian
from eccgen.reference.model import ReferenceModel, require, require_finite
from eccgen.schemes.scheme import Availability, Scheme

ENCODED = FixedBytes("EDDSA_BYTES", lambda curve: get_encoded_length(curve.p))  # A seed or a point.
_SIGNATURE = FixedBytes("2 * EDDSA_BYTES", lambda curve: 2 * ENCODED.get_length(curve))
_SEED, _OUTPUT_KEY = Parameter("seed", ENCODED, Usage.PRIV), make_public("pub", ENCODED, Usage.OUT)
_SIGNING_KEY = Structure(
    "eddsa_key",
    {"scalar": FIELD, "prefix": ENCODED, "pub": ENCODED},
    constructor="eddsa_expand",
    source=_SEED,
    comment="A signing key is secret: wipe it after use. Only eddsa_expand may write to it, since signing "
    "with a public key that is not the scalar's own would reveal the scalar.",
)
_FRAMED = MESSAGE, make_public("form", EDDSA_FORM, Usage.FORM), make_public("context", BYTES, Usage.CONTEXT)

OPERATIONS = (
    Operation(
        "eddsa_keypair",
        (_OUTPUT_KEY, Parameter("seed", ENCODED, Usage.OUT_PRIV)),
        "Signatures by RFC 8032.",
        draws_secrets=True,
        confirmed_by="eddsa_public_key",
        batch_finish="eddsa_public_key",
    ),
    Operation("eddsa_public_key", (_OUTPUT_KEY, _SEED), batch_finish="eddsa_public_key"),
    Operation("eddsa_expand", (Parameter("key", _SIGNING_KEY, Usage.OUT), _SEED)),
    Operation(
        "eddsa_sign",
        (make_public("sig", _SIGNATURE, Usage.OUT), Parameter("key", _SIGNING_KEY, Usage.PRIV), *_FRAMED),
        "msg is the whole message in every form. A context has at most 255 bytes. In Ed25519 the pure form "
        "takes none, and the ctx form needs one. In Ed448 those two forms are the same.",
        batch_finish="eddsa_sign",
        check_variants={
            "": {"msg": 256, "form": "pure", "context": 0},
            "_ctx": {"msg": 256, "form": "ctx", "context": 3},
            "_ph": {"msg": 256, "form": "ph", "context": 3},
        },
    ),
    Operation(
        "eddsa_verify",
        (make_public("sig", _SIGNATURE, Usage.SIG), make_public("pub", ENCODED, Usage.PUB), *_FRAMED),
        "The verdict is that of OpenSSL 3.0, which accepts keys of small or mixed order.",
        has_variable_base=True,
        batch_finish="eddsa_verify",
    ),
)


class EdDSAReference(ReferenceModel):
    @cached_property
    def edwards(self) -> EdwardsGroup:
        assert isinstance(self.curve.equation, TwistedEdwards)
        return EdwardsGroup(self.curve.equation, self.group_type)

    @property
    def is_ed448(self) -> bool:
        return self.edwards.size == 57

    def eddsa_public_key(self, seed: bytes) -> bytes:
        secret, _ = self.expand_seed(seed)
        return self.edwards.encode(self.multiply_edwards_base(secret))

    def eddsa_sign(self, seed: bytes, msg: bytes, form: str, context: bytes) -> bytes:
        domain, msg = self.frame_message(msg, form, context)
        secret, prefix = self.expand_seed(seed)
        nonce = self.hash_to_scalar(domain + prefix + msg)
        commitment = self.edwards.encode(self.multiply_edwards_base(nonce))
        challenge = self.hash_to_scalar(domain + commitment + self.eddsa_public_key(seed) + msg)
        return commitment + ((nonce + challenge * secret) % self.q).to_bytes(self.edwards.size, "little")

    def eddsa_verify(self, sig: bytes, pub: bytes, msg: bytes, form: str, context: bytes) -> bytes:
        domain, msg = self.frame_message(msg, form, context)
        edwards = self.edwards
        key = self.decode_edwards_point(pub, Failure.BAD_POINT)
        commitment, s = sig[: edwards.size], decode_little_endian(sig[edwards.size :])
        require(s < self.q, Failure.BAD_SIGNATURE)
        challenge = self.hash_to_scalar(domain + commitment + pub + msg)
        expected = edwards.add(
            self.multiply_edwards_base(s), edwards.multiply(challenge, edwards.negate(key))
        )
        if self.is_ed448:
            claimed = self.decode_edwards_point(commitment, Failure.BAD_SIGNATURE)
            require(edwards.multiply(4, claimed) == edwards.multiply(4, expected), Failure.BAD_SIGNATURE)
        else:
            require(edwards.encode(expected) == commitment, Failure.BAD_SIGNATURE)
        return ACCEPTED

    def multiply_edwards_base(self, k: int) -> Affine:
        return self.edwards.multiply(k, self.curve.generator)

    def decode_edwards_point(self, data: bytes, failure: Failure) -> Affine:
        point = require_finite(self.edwards.decode(data), failure)
        if self.is_ed448:
            require(self.edwards.encode(point) == data and point[0] != 0, failure)
        return point

    def expand_seed(self, seed: bytes) -> tuple[int, bytes]:
        """The secret scalar and the prefix of the nonce."""
        expanded = self._hash(seed)
        return clamp(self.curve, expanded[: self.edwards.size]), expanded[self.edwards.size :]

    def frame_message(self, msg: bytes, form: str, context: bytes) -> tuple[bytes, bytes]:
        """Return the domain prefix, and the message or its prehash."""
        require(len(context) < 256, Failure.BAD_ARGUMENT)
        if not self.is_ed448 and form != "ph":
            require(bool(context) == (form == "ctx"), Failure.BAD_ARGUMENT)
            if form == "pure":
                return b"", msg
        label = b"SigEd448" if self.is_ed448 else b"SigEd25519 no Ed25519 collisions"
        domain = label + bytes([form == "ph", len(context)]) + context
        return domain, self._hash(msg)[:64] if form == "ph" else msg

    def hash_to_scalar(self, data: bytes) -> int:
        return decode_little_endian(self._hash(data)) % self.q

    def _hash(self, data: bytes) -> bytes:
        return hashlib.shake_256(data).digest(114) if self.is_ed448 else hashlib.sha512(data).digest()


SignatureCase = tuple[str, bytes, bytes, bytes]  # A comment, a signature, a public key and a message.


def generate_cases(edges: EdgeValues[EdDSAReference]) -> Iterator[CaseInput]:
    size = edges.oracle.edwards.size
    seed, msg = edges.random.randbytes(size), edges.random.randbytes(33)
    pub = edges.oracle.eddsa_public_key(seed)
    for name, data in {"random": seed, "all zeros": bytes(size), "all ones": b"\xff" * size}.items():
        yield "eddsa_public_key", f"the seed is {name}", data

    shapes = [
        (form, 33, length)
        for form in EDDSA_FORM.words
        for length in ((0, 1, 255, 256) if edges.thorough else (0, 1))
    ]
    if edges.thorough:  # Around the ends of a block of SHA-512 and of SHAKE256.
        shapes += [("pure", length, 0) for length in (0, 1, 11, 12, 47, 48, 63, 64, 69, 79, 80, 96, 1000)]
        shapes += [("ph", length, 0) for length in (0, 1000)]
    for form, msg_length, context_length in shapes:
        comment = f"the {form} form, a message of {msg_length} bytes and a context of {context_length}"
        framed = edges.random.randbytes(msg_length), form, edges.random.randbytes(context_length)
        yield "eddsa_sign", comment, seed, *framed
        sig = edges.oracle.compute_expected("eddsa_sign", seed, *framed)
        if isinstance(sig, Failure):
            sig = edges.oracle.eddsa_sign(seed, msg, "pure", b"")
        yield "eddsa_verify", comment, sig, pub, *framed

    sig = edges.oracle.eddsa_sign(seed, msg, "ctx", b"one")
    yield "eddsa_verify", "the context is changed", sig, pub, msg, "ctx", b"two"
    yield "eddsa_verify", "the form is changed", sig, pub, msg, "ph", b"one"
    for case in _generate_altered(edges, edges.oracle.eddsa_sign(seed, msg, "pure", b""), pub, msg):
        yield "eddsa_verify", *case, "pure", b""
    if edges.thorough:
        for case in _generate_unusual_points(edges):
            yield "eddsa_verify", *case, "pure", b""


def _generate_altered(
    edges: EdgeValues[EdDSAReference], sig: bytes, pub: bytes, msg: bytes
) -> Iterator[SignatureCase]:
    edwards = edges.oracle.edwards
    commitment, s = sig[: edwards.size], decode_little_endian(sig[edwards.size :])
    yield "the message is changed", sig, pub, msg + b"\0"
    values = {"changed": (s + 1) % edges.q, "not reduced": s + edges.q}
    if edges.thorough:
        values |= {"0": 0, "q": edges.q, "all ones": 256**edwards.size - 1}
        values["right but for its top bit"] = s | 256**edwards.size // 2
    for name, value in values.items():
        yield f"S is {name}", commitment + value.to_bytes(edwards.size, "little"), pub, msg
    off_curve = edwards.encode((0, next(v for v in count(2) if not edwards.find_points(v))))
    yield "A is off the curve", sig, off_curve, msg
    yield "R is off the curve", off_curve + sig[edwards.size :], pub, msg


def _generate_unusual_points(edges: EdgeValues[EdDSAReference]) -> Iterator[SignatureCase]:
    """Signatures that satisfy the equation with the cofactor, with A or R of unusual order or encoding."""
    edwards, a, r = edges.oracle.edwards, edges.draw_scalar(), edges.draw_scalar()
    key, commitment = edges.oracle.multiply_edwards_base(a), edges.oracle.multiply_edwards_base(r)
    usual_key, usual_commitment = edwards.encode(key), edwards.encode(commitment)
    for i, point in enumerate(_list_small_order(edges)):
        name = f"small-order point {i}" if i else "the neutral point"
        for variant, data in _list_encodings(edges, point).items():
            yield from _sign_with_points(edges, f"A is {name}{variant}", (0, data), (r, usual_commitment))
            yield from _sign_with_points(edges, f"R is {name}{variant}", (a, usual_key), (0, data))
        yield from _sign_with_points(edges, f"A and R are {name}", *[(0, edwards.encode(point))] * 2)
        if i:
            mixed_key = a, edwards.encode(edwards.add(key, point))
            mixed_commitment = r, edwards.encode(edwards.add(commitment, point))
            yield from _sign_with_points(edges, f"A has {name} added", mixed_key, (r, usual_commitment))
            yield from _sign_with_points(edges, f"R has {name} added", (a, usual_key), mixed_commitment)
            yield from _sign_with_points(edges, f"A and R have {name} added", mixed_key, mixed_commitment)
    for name, k in {"B": 1, "-B": edges.q - 1}.items():
        both = k, edwards.encode(edges.oracle.multiply_edwards_base(k))
        yield from _sign_with_points(edges, f"A and R are {name}", both, both)
    for variant, data in _list_encodings(edges, key).items():
        yield from _sign_with_points(edges, f"A is of order q{variant}", (a, data), (r, usual_commitment))
        yield from _sign_with_points(edges, f"R is of order q{variant}", (a, usual_key), (a, data))


def _list_small_order(edges: EdgeValues[EdDSAReference]) -> list[Affine]:
    """The multiples of a point of order h."""
    edwards = edges.oracle.edwards
    candidates = (edwards.multiply(edges.q, point) for v in count(2) for point in edwards.find_points(v))
    generator = next(point for point in candidates if edwards.multiply(edges.h // 2, point) != (0, 1))
    return [edwards.multiply(k, generator) for k in range(edges.h)]


def _list_encodings(edges: EdgeValues[EdDSAReference], point: Affine) -> dict[str, bytes]:
    edwards, (u, v) = edges.oracle.edwards, point
    encodings = {"": (u, v), ", with p added to y": (u, v + edges.p)}
    if u == 0:
        encodings |= {", with x = -0": (1, v), ", with x = -0 and p added to y": (1, v + edges.p)}
    encodings[", with an unused bit set"] = (u, v | 2 ** edges.p.bit_length())
    limit = 256**edwards.size // 2
    return {name: edwards.encode(variants) for name, variants in encodings.items() if variants[1] < limit}


def _sign_with_points(
    edges: EdgeValues[EdDSAReference], comment: str, key: tuple[int, bytes], nonce: tuple[int, bytes]
) -> Iterator[SignatureCase]:
    """Each point is given as the logarithm of its part of order q, and its encoding.

    Whether the small-order parts cancel depends on the challenge k modulo h, so two residues are tried.
    """
    (a, pub), (r, commitment) = key, nonce
    domain, _ = edges.oracle.frame_message(b"", "pure", b"")
    for name, residue in {"0": 0, "-1": edges.h - 1}.items():
        messages = (edges.random.randbytes(8) for _ in count())
        challenges = ((edges.oracle.hash_to_scalar(domain + commitment + pub + msg), msg) for msg in messages)
        k, msg = next((k, msg) for k, msg in challenges if k % edges.h == residue)
        s = ((r + k * a) % edges.q).to_bytes(len(pub), "little")
        yield f"{comment}; k is {name} modulo h", commitment + s, pub, msg


SCHEME = Scheme(
    "eddsa",
    Availability.SHIPPED_CURVES,
    OPERATIONS,
    EdDSAReference,
    generate_cases,
    includes=("little", "seed"),
    benchmark={
        "keygen": ("eddsa_keypair", "eddsa_public_key"),
        "sign": ("eddsa_sign", "eddsa_sign"),
        "verify": ("eddsa_verify", "eddsa_verify"),
    },
)
