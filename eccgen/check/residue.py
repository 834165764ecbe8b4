"""Runs the harness to find what each call leaves of its secrets, on the stack and in the registers."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from eccgen import EccgenError
from eccgen.check.build import run
from eccgen.check.harness import CANARY, Leak, Observation, observed, reported

ON_THE_STACK = "a secret stays on the stack"
IN_REGISTERS = "a secret stays in the registers"


def _read_leaks(output: str) -> Iterator[Leak]:
    for line in reported(output, "residue"):
        call, stack_depth, register_bytes, _ = line.split()
        if int(stack_depth):
            yield Leak(call, ON_THE_STACK, f"{stack_depth} bytes deep")
        if int(register_bytes):
            yield Leak(call, IN_REGISTERS, f"{register_bytes} bytes")


def find_residue(harness: Path, emulator: Sequence[str] = ()) -> Observation:
    output = run([*emulator, harness, "residue"])
    leaks = list(_read_leaks(output))
    if missed := {ON_THE_STACK, IN_REGISTERS} - {leak.reason for leak in leaks if leak.call == CANARY}:
        raise EccgenError(f"the search for residue is not active: it did not report that {min(missed)}")
    return observed("the search for residue", output, leaks)
