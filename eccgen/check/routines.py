"""Tests the compiled C of each routine against the interpreter, and each result against its contract.

The proofs are about word programs. This is what ties them to the printer's text and the compiler's code.
"""

import struct
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from eccgen import EccgenError
from eccgen.check import build
from eccgen.check.operands import Case, breach, cases
from eccgen.codegen.definitions import parameters, printed
from eccgen.ir import interpreter
from eccgen.ir.interpreter import Element
from eccgen.ir.listing import with_dependencies
from eccgen.ir.program import Foreign, Machine, Routine
from eccgen.plan.curve_plan import Plan
from eccgen.targets.core import get_source_path
from eccgen.targets.rendering import Renderer

CASES = 16


@dataclass(frozen=True)
class _Subject:
    routine: Routine
    types: dict[str, str]  # Of each parameter.
    overlaps: list[tuple[str, str] | None]  # Each way to call it: an output and the input that it replaces.
    cases: list[Case]


def _subject(routine: Routine, machine: Machine) -> _Subject:
    declared = parameters(routine)
    outputs = set(declared) - {port.name for port in routine.inputs}
    overlaps = [(r, a) for r in sorted(outputs) for a in declared if declared[a] == f"const {declared[r]}"]
    types = {name: type_name.removeprefix("const ") for name, type_name in declared.items()}
    return _Subject(routine, types, [None, *overlaps], list(cases(routine, machine, CASES)))


def _compiled_results(
    plan: Plan, machine: Machine, subjects: Sequence[_Subject], command: Sequence[str | Path]
) -> Iterator[int]:
    """Every register that is stored, in the order of the calls."""
    word = "=Q" if machine.word_bits == 64 else "=I"
    operands = (
        struct.pack(word, value % (1 << machine.word_bits))
        for subject in subjects
        for case in subject.cases
        for _ in subject.overlaps
        for element in case.inputs
        for limb in element
        for value in limb
    )
    source = Renderer([]).render("check/routines.c", plan=plan, machine=machine, subjects=subjects)
    with TemporaryDirectory(prefix="eccgen-") as scratch:
        folder = Path(scratch)
        (folder / "routines.c").write_text(source)
        (folder / "operands").write_bytes(b"".join(operands))
        build.run([*command, "-o", folder / "routines", folder / "routines.c"])
        build.run([folder / "routines", folder / "operands", folder / "results"])
        return (value for (value,) in struct.iter_unpack(word, (folder / "results").read_bytes()))


def _judge(subject: _Subject, machine: Machine, results: Iterator[int]) -> None:
    routine = subject.routine
    uses = (item for item in with_dependencies([routine]) if isinstance(item, Routine))
    is_ours = not any(isinstance(item.body, Foreign) for item in uses)
    for case in subject.cases:
        interpreted = interpreter.run(routine, case.inputs) if is_ours else None
        for overlap in subject.overlaps:
            outputs: list[Element] = [
                [[next(results) for _ in range(machine.lane_count)] for _ in port.format.box]
                for port in routine.outputs
            ]
            differs = interpreted is not None and outputs != interpreted
            if (
                fault := "the C and the interpreter differ"
                if differs
                else breach(routine, machine, case, outputs)
            ):
                how = " with {} = {}".format(*overlap) if overlap else ""
                raise EccgenError(f"{machine.name} {routine.name}{how}: {fault}, for the limbs {case.inputs}")


def check_routines(
    plan: Plan, directory: Path, backend_name: str, cc: str = "cc", cflags: Sequence[str] = ("-O2",)
) -> int:
    """Checks one back end of the sources in `directory`, and returns how many routines it has.

    The CPU must be able to run it. A routine that is or calls `Foreign` C is held to its contract only.
    """
    backend = next((each for each in plan.backends if each.machine.name == backend_name), None)
    if backend is None:
        raise EccgenError(f"{plan.curve} has no back end called {backend_name}")
    machine, listed = backend.machine, printed(backend.routines.values())
    subjects = [_subject(item, machine) for item in listed if isinstance(item, Routine)]
    includes = "-I", directory, "-I", (directory / get_source_path(plan.curve)).parent
    command: list[str | Path] = [cc, *cflags, *build.BACKEND_FLAGS[backend_name], *includes]
    results = _compiled_results(plan, machine, subjects, command)
    for subject in subjects:
        _judge(subject, machine, results)
    return len(subjects)
