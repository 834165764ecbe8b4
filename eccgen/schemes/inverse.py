"""The inverse modulo q, for a host that has signature schemes of its own."""

from collections.abc import Iterator

from eccgen.api.operation import Operation
from eccgen.api.parameter import SCALAR, Parameter, Usage
from eccgen.reference.edge_values import CaseInput, EdgeValues
from eccgen.reference.encoding import decode_big_endian
from eccgen.reference.model import ReferenceModel
from eccgen.schemes.scheme import Availability, Scheme

OPERATIONS = (
    Operation(
        "invert_scalar",
        (Parameter("out", SCALAR, Usage.OUT), Parameter("k", SCALAR, Usage.PRIV)),
        "1/k modulo q, or 0 for a multiple of q.",
    ),
)


class InverseReference(ReferenceModel):
    def invert_scalar(self, k: bytes) -> bytes:
        residue = decode_big_endian(k) % self.q
        return self.encode.scalar(residue and pow(residue, -1, self.q))


def generate_cases(edges: EdgeValues[ReferenceModel]) -> Iterator[CaseInput]:
    for name, k in edges.scalars.items():
        yield "invert_scalar", f"k is {name}", edges.encode.scalar(k)


SCHEME = Scheme("inverse", Availability.BY_PROFILE, OPERATIONS, InverseReference, generate_cases)
