"""All that `eccgen test` does with one curve."""

import platform
import shlex
import shutil
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property, partial
from itertools import dropwhile
from pathlib import Path
from tempfile import TemporaryDirectory

from eccgen import EccgenError
from eccgen.backends import BACKENDS, CPU_BACKENDS
from eccgen.backends.backend import Kernel
from eccgen.check.build import BACKEND_FLAGS, cpu_lacks, make
from eccgen.check.disassembly import is_x86_64
from eccgen.check.harness import link_harness
from eccgen.check.library import link_call_server
from eccgen.check.memcheck import memcheck
from eccgen.check.operands import breach, cases
from eccgen.check.residue import find_residue
from eccgen.check.routines import CASES, check_routines
from eccgen.check.secret_calls import generate_secrets, list_batch_calls, list_secret_calls
from eccgen.check.stack_depth import check_stack_depths
from eccgen.check.trace_comparison import compare_traces
from eccgen.check.vectors import require_vectors
from eccgen.curves.model import Curve
from eccgen.ir import interpreter
from eccgen.ir.listing import with_dependencies
from eccgen.ir.program import Routine
from eccgen.kat.cases import generate_vectors
from eccgen.kat.model import Case
from eccgen.plan.backends import BackendPlan, Options
from eccgen.plan.curve_plan import Plan, build_plan
from eccgen.plan.stack_use import estimate_stack_use
from eccgen.support import output_directory
from eccgen.targets.generate import generate
from eccgen.targets.profile import WHOLE
from eccgen.targets.rendering import Renderer


class Verdict(StrEnum):
    PASSED = "ok"
    SKIPPED = "skipped"
    FAILED = "FAILED"


class Skip(Exception):
    """A check that cannot run here, with the reason."""


@dataclass(frozen=True)
class Result:
    build: str
    check: str
    verdict: Verdict
    detail: str


@dataclass(frozen=True)
class Setup:
    options: Options
    cc: Sequence[str]
    cflags: Sequence[str]
    backends: Sequence[str] = ()  # If any are named, each of them must run.


def require_tools(setup: Setup) -> None:
    for tool in (setup.cc[0], "make", "valgrind", "objdump"):
        if not shutil.which(tool):
            raise EccgenError(f"{tool} is not installed, or not on PATH")


@dataclass(frozen=True)
class Build:
    """One way to compile the sources, and the checks on it. Each check returns what it covered, or raises."""

    name: str
    backend: str  # The one that is checked.
    flags: Sequence[str]
    setup: Setup
    plan: Plan
    directory: Path
    cases: Sequence[Case]

    @property
    def reported_backend(self) -> str:
        """What the library must name: the first from `backend` on that multiplies a variable base."""
        planned = {backend.machine.name for backend in self.plan.backends}
        names = (name for name in dropwhile(self.backend.__ne__, BACKENDS) if name in planned)
        return next(
            name
            for name in names
            if Kernel.MUL in BACKENDS[name].kernels and (name == self.backend or not cpu_lacks(name))
        )

    @cached_property
    def harness(self) -> Path:
        return link_harness(self.directory, self.plan.curve, [*self.setup.cc, *self.flags])

    def build(self) -> str:
        make(self.directory, cc=shlex.join(self.setup.cc), cflags=[shlex.join(self.flags)])
        return shlex.join([*self.setup.cc, *self.flags])

    def vectors(self) -> str:
        call_server = link_call_server(self.directory, self.plan.curve, [*self.setup.cc, *self.flags])
        require_vectors(call_server, self.plan.curve, self.reported_backend, self.cases)
        return f"{len(self.cases)} cases"

    def routines(self) -> str:
        cc, *words = self.setup.cc
        count = check_routines(self.plan, self.directory, self.backend, cc, [*words, *self.setup.cflags])
        return f"{count} routines on boundary operands"

    def valgrind(self) -> str:
        curve, subject = self.plan.curve, self
        flags = BACKENDS[self.reported_backend].build_rule.valgrind_flags
        if flags:
            copy = shutil.copytree(self.directory, self.directory.with_name(f"{self.name}-for-valgrind"))
            subject = replace(self, flags=[*self.flags, *flags], directory=copy)
            subject.build()
        seen, is_hidden = memcheck(subject.harness, curve), flags is None
        seen.require_clean(seen.backend if is_hidden else self.reported_backend)
        remark = f"; it cannot run {self.backend}, so this was the {seen.backend} code" * is_hidden
        return f"{len(list_secret_calls(curve))} calls with poisoned secrets{remark}"

    def trace(self) -> str:
        if not is_x86_64(self.harness):
            raise Skip("it reads only x86-64 code, so nothing looked for divisions")
        curve = self.plan.curve
        compare_traces(self.harness, curve).require_clean(self.reported_backend)
        batches = f" and {len(list_batch_calls(curve))} batches" * BACKENDS[self.backend].has_batches
        return (
            f"{len(list_secret_calls(curve))} calls{batches} with {len(generate_secrets(curve))} secrets each"
        )

    def residue(self) -> str:
        find_residue(self.harness).require_clean(self.reported_backend)
        return (
            f"{len(list_secret_calls(self.plan.curve))} calls leave no secret on the stack or in a register"
        )

    def stack(self) -> str:
        if not is_x86_64(self.harness):
            raise Skip("it reads only x86-64 code")
        count = check_stack_depths(self.harness, WHOLE.api(self.plan.curve), estimate_stack_use(self.plan))
        return f"{count} call chains, of each back end in this build, end within the wipe"


def _attempt(build: str, name: str, check: Callable[[], str]) -> Result:
    try:
        return Result(build, name, Verdict.PASSED, check())
    except Skip as reason:
        return Result(build, name, Verdict.SKIPPED, str(reason))
    except EccgenError as error:
        return Result(build, name, Verdict.FAILED, str(error))


def _results(build: Build) -> Iterator[Result]:
    yield (built := _attempt(build.name, "build", build.build))
    if built.verdict is Verdict.PASSED:
        for check in (build.vectors, build.routines, build.valgrind, build.trace, build.residue, build.stack):
            yield _attempt(build.name, check.__name__, check)


def _interpret(backend: BackendPlan) -> str:
    routines = [item for item in with_dependencies(backend.routines.values()) if isinstance(item, Routine)]
    for routine in routines:
        for case in cases(routine, backend.machine, CASES):
            if fault := breach(routine, backend.machine, case, interpreter.run(routine, case.inputs)):
                raise EccgenError(f"{routine.name}: {fault}, for the limbs {case.inputs}")
    return f"{len(routines)} routines, in the IR's interpreter only"


def _builds(planned: Plan, setup: Setup, backends: Sequence[str]) -> list[tuple[str, str, Sequence[str]]]:
    """Each with the back end that must run. Unless back ends are named, the first is the default build."""
    builds: list[tuple[str, str, Sequence[str]]] = [(name, name, BACKEND_FLAGS[name]) for name in backends]
    if setup.backends:
        return builds
    if backends and BACKENDS[backends[0]] in CPU_BACKENDS:
        return [(backends[0], backends[0], ()), *builds[1:]]
    if planned.cpu_backends and platform.machine() == "x86_64":  # Its inversion still has inline assembly.
        return [("default", planned.portable[0].machine.name, ()), *builds]
    return builds


def check_curve(curve: Curve, setup: Setup) -> Iterator[Result]:
    """Each result as soon as it is there."""
    planned = build_plan(curve, setup.options)
    available = {backend.machine.name: backend for backend in planned.backends}
    names = [name for name in BACKEND_FLAGS if name in (setup.backends or available)]
    for name in [name for name in names if name not in available or cpu_lacks(name)]:
        reason = f"this CPU lacks {cpu_lacks(name)}" if name in available else "it is left out"
        if setup.backends:
            raise EccgenError(f"{name} cannot run: {reason}")
        names.remove(name)
        yield _attempt(name, "routines", partial(_interpret, available[name]))
        yield Result(name, "binary", Verdict.SKIPPED, reason)
    thorough = generate_vectors(curve).cases
    with TemporaryDirectory(prefix="eccgen-") as scratch:
        directory = Path(scratch, "stack")
        output_directory.write(directory, generate([curve], setup.options, Renderer([])))
        for name, backend, flags in _builds(planned, setup, names):
            yield from _results(
                Build(name, backend, [*setup.cflags, *flags], setup, planned, directory, thorough)
            )
