"""Key pairs, public key validation, point compression and cofactor ECDH."""

from collections.abc import Iterator

from eccgen.api.operation import Operation
from eccgen.api.outcome import ACCEPTED
from eccgen.api.parameter import (
    COMPRESSED_POINT,
    FIELD,
    INPUT_POINT,
    PEER,
    POINT,
    PRIVATE_KEY,
    PUBLIC_KEY,
    SCALAR,
    Parameter,
    Usage,
    make_public,
)
from eccgen.reference.agreement_cases import generate_exchanges
from eccgen.reference.edge_values import CaseInput, EdgeValues
from eccgen.reference.model import ReferenceModel
from eccgen.schemes.scheme import Availability, Scheme

_OUTPUT_KEY = make_public("pub", POINT, Usage.OUT)

OPERATIONS = (
    Operation(
        "keypair",
        (_OUTPUT_KEY, Parameter("priv", SCALAR, Usage.OUT_PRIV)),
        draws_secrets=True,
        confirmed_by="public_key",
        batch_finish="public_key",
    ),
    Operation("public_key", (_OUTPUT_KEY, PRIVATE_KEY), batch_finish="public_key"),
    Operation("compress", (make_public("out", COMPRESSED_POINT, Usage.OUT), INPUT_POINT)),
    Operation("decompress", (make_public("out", POINT, Usage.OUT), INPUT_POINT)),
    Operation(
        "check_public_key",
        (PUBLIC_KEY,),
        "Succeeds for a point of the curve that has order q.",
        has_variable_base=True,
    ),
    Operation(
        "ecdh",
        (Parameter("x", FIELD, Usage.OUT), PRIVATE_KEY, PEER),
        "x of [h priv]peer, where h is the cofactor. Fails if that point is at infinity.",
        has_variable_base=True,
        batch_finish="ecdh",
    ),
)


class KeysReference(ReferenceModel):
    def public_key(self, priv: bytes) -> bytes:
        return self.encode.point(self.multiply_base(self.decode_private_key(priv)))

    def check_public_key(self, pub: bytes) -> bytes:
        self.decode_public_key(pub)
        return ACCEPTED

    def compress(self, point: bytes) -> bytes:
        return self.encode.compressed(self.decode_point(point))

    def decompress(self, point: bytes) -> bytes:
        return self.encode.point(self.decode_point(point))

    def ecdh(self, priv: bytes, peer: bytes) -> bytes:
        x, _ = self.compute_shared_point(self.decode_private_key(priv), peer)
        return self.encode.element(x)


def generate_cases(edges: EdgeValues[ReferenceModel]) -> Iterator[CaseInput]:
    for name, d in edges.scalars.items():
        yield "public_key", f"the key is {name}", edges.encode.scalar(d)
    for operation in ("check_public_key", "compress", "decompress"):
        for name, data in edges.encodings.items():
            yield operation, name, data
    for comment, priv, peer in generate_exchanges(edges, 1):
        yield "ecdh", comment, priv, peer
    for name, d in edges.scalars.items():
        yield "ecdh", f"the key is {name}", edges.encode.scalar(d), edges.encode.point(edges.public)


SCHEME = Scheme("keys", Availability.STANDARD, OPERATIONS, KeysReference, generate_cases, includes=("group",))
