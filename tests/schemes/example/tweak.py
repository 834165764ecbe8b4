"""An example scheme: adds a public number to a private key, as hierarchical key derivation does."""

from collections.abc import Iterator

from eccgen.api.operation import Operation
from eccgen.api.outcome import Failure
from eccgen.api.parameter import PRIVATE_KEY, SCALAR, Parameter, Usage, make_public
from eccgen.reference.edge_values import CaseInput, EdgeValues
from eccgen.reference.encoding import decode_big_endian
from eccgen.reference.model import ReferenceModel, require
from eccgen.schemes.scheme import Availability, Scheme

OPERATIONS = (
    Operation(
        "tweak_key",
        (Parameter("out", SCALAR, Usage.OUT), PRIVATE_KEY, make_public("offset", SCALAR, Usage.MSG)),
        "priv + offset modulo q. Fails if that is 0.",
    ),
)


class TweakReference(ReferenceModel):
    def tweak_key(self, priv: bytes, offset: bytes) -> bytes:
        key = (self.decode_private_key(priv) + decode_big_endian(offset)) % self.q
        require(key, Failure.BAD_ARGUMENT)
        return self.encode.scalar(key)


def generate_cases(edges: EdgeValues[TweakReference]) -> Iterator[CaseInput]:
    scalar = edges.encode.scalar
    for name, value in edges.scalars.items():
        yield "tweak_key", f"the key is {name}", scalar(value), scalar(1)
        yield "tweak_key", f"the offset is {name}", scalar(edges.secret), scalar(value)


SCHEME = Scheme("tweak", Availability.OPTIONAL, OPERATIONS, TweakReference, generate_cases)
