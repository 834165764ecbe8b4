"""Reads what a provider or an ENGINE writes to the file that ECCGEN_TRACE names."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

FORWARDED = "openssl"
KINDS = {"provider", "engine"}

Operation = tuple[str, str]
"""A curve, as OpenSSL spells it, and one of keygen, derive, sign and verify."""


@dataclass(frozen=True)
class Trace:
    kinds: set[str]  # "provider" and "engine", as far as they were loaded.
    plan: dict[Operation, str]  # The code that is meant to serve each operation.
    calls: Counter[Operation]  # Those that the module's own code did serve.
    failures: set[Operation]  # Those that gave a wrong answer in a self-test.


def take(path: Path) -> Trace:
    """Empties the file, so that the next trace starts here."""
    rows = [line.split() for line in path.read_text().splitlines()] if path.exists() else []
    path.write_text("")
    return Trace(
        {event for event, *_ in rows} & KINDS,
        {(curve, operation): code for event, curve, operation, code in rows if event in KINDS},
        Counter((curve, operation) for event, curve, operation, _ in rows if event == "call"),
        {(curve, operation) for event, curve, operation, _ in rows if event == "failure"},
    )
