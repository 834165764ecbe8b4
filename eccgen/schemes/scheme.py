"""What the module of a scheme declares."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto

from eccgen.api.operation import Operation
from eccgen.reference.edge_values import CaseInput, EdgeValues
from eccgen.reference.model import ReferenceModel


class Availability(Enum):
    STANDARD = auto()  # Every curve has it, unless the target's profile omits it.
    OPTIONAL = auto()  # Any curve may list it, in its file or with --scheme.
    SHIPPED_CURVES = auto()  # Only for the parameters of the shipped curves that list it.
    BY_PROFILE = auto()  # Only a target's profile may list it.


@dataclass(frozen=True)
class Scheme[Model: ReferenceModel]:
    """Its C is templates/schemes/NAME.h.mako."""

    name: str
    availability: Availability
    operations: tuple[Operation, ...]
    # Has a method for each operation with vectors. It returns the output or raises an OperationError.
    reference: type[Model]
    generate_cases: Callable[[EdgeValues[Model]], Iterable[CaseInput]]
    # The headers that its own builds on: those of other schemes, or of templates/curve.
    includes: tuple[str, ...] = ()
    # What `eccgen bench` times as keygen, derive, sign or verify: the single and the batch operation.
    benchmark: Mapping[str, tuple[str, str]] = field(default_factory=dict)
