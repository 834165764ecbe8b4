"""Runs test vectors against a generated library."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from eccgen import EccgenError
from eccgen.api.outcome import Argument, Outcome, format_value
from eccgen.check.library import BrokenContract, open_library
from eccgen.check.native_process import ProcessCrashError
from eccgen.curves.model import Curve
from eccgen.kat.model import Case


class Library(Protocol):
    def run(self, name: str, *arguments: Argument) -> Outcome: ...


@dataclass(frozen=True)
class Mismatch:
    case: Case
    actual: Outcome | BrokenContract

    def __str__(self) -> str:
        rows = {name: format_value(value) for name, value in self.case.named_arguments.items()}
        rows |= {"expected": _describe(self.case.expected), "actual": _describe(self.actual)}
        return "\n".join([str(self.case), *(f"  {name:8} {text}" for name, text in rows.items())])


def failures(cases: Iterable[Case], library: Library) -> list[Mismatch]:
    return [Mismatch(case, actual) for case in cases if (actual := _run(case, library)) != case.expected]


def require_vectors(call_server: Path, curve: Curve, backend: str, cases: Sequence[Case]) -> None:
    """Raise unless the library that `call_server` links uses `backend` and passes every case."""
    with open_library(call_server, curve) as library:
        if library.backend != backend:
            raise EccgenError(f"{library.backend} ran in the place of {backend}")
        if mismatches := failures(cases, library):
            raise EccgenError(f"{len(mismatches)} of {len(cases)} cases failed. The first: {mismatches[0]}")


def _run(case: Case, library: Library) -> Outcome | BrokenContract:
    try:
        return library.run(case.operation, *case.arguments)
    except BrokenContract as error:
        return error
    except ProcessCrashError as crash:
        raise EccgenError(crash.describe("the library", f"in the case {case}")) from crash


def _describe(outcome: Outcome | BrokenContract) -> str:
    return f"success {outcome.hex()}" if isinstance(outcome, bytes) else str(outcome)
