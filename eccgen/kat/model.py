"""What a test vector is: an operation of the C API, its arguments, and its output or failure."""

from dataclasses import dataclass

from eccgen.api.outcome import Argument, Outcome
from eccgen.curves.model import Curve
from eccgen.schemes import OPERATIONS


@dataclass(frozen=True)
class Case:
    operation: str
    comment: str
    arguments: tuple[Argument, ...]
    expected: Outcome

    def __str__(self) -> str:
        return f"{self.operation}: {self.comment}"

    @property
    def named_arguments(self) -> dict[str, Argument]:
        names = (parameter.name for parameter in OPERATIONS[self.operation].vector_inputs)
        return dict(zip(names, self.arguments, strict=True))


@dataclass(frozen=True)
class VectorSet:
    curve: Curve
    oracle: str
    seed: int
    cases: tuple[Case, ...]
