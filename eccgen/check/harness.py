"""Links a curve's object file, as the library has it, into a program that calls it with secrets."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

from eccgen import EccgenError
from eccgen.check import instrumentation
from eccgen.check.build import C23_FLAG, run
from eccgen.check.native_process import PROTOCOL_INCLUDE_FLAG
from eccgen.check.secret_calls import (
    NOISE_BYTES,
    generate_secrets,
    list_batch_calls,
    list_secret_calls,
    list_structures,
)
from eccgen.curves.model import Curve
from eccgen.plan.stack_use import HOST_BYTES
from eccgen.targets.core import get_source_path
from eccgen.targets.rendering import Renderer

CANARY = "canary"  # The first call. It leaks on purpose.
MAX_PLACES = 8


@dataclass(frozen=True)
class Leak:
    call: str
    reason: str
    place: str


@dataclass(frozen=True)
class Observation:
    backend: str  # The one that ran.
    leaks: tuple[Leak, ...]

    def require_clean(self, *backends: str) -> None:
        if self.backend not in backends:
            raise EccgenError(f"{self.backend} ran in the place of {backends[0]}")
        calls: dict[str, dict[str, None]] = {}
        for leak in self.leaks:
            calls.setdefault(f"{leak.reason}: {leak.place}", {})[leak.call] = None
        lines = [f"{what}, reached from {', '.join(names)}" for what, names in calls.items()]
        if len(lines) > MAX_PLACES:
            lines[MAX_PLACES:] = [f"and {len(lines) - MAX_PLACES} more places"]
        if lines:
            raise EccgenError("\n".join(lines))


def observed(method: str, output: str, leaks: Iterable[Leak]) -> Observation:
    """What a run of the harness showed of the library, if the method proved to be working."""
    found = tuple(dict.fromkeys(leaks))
    real = tuple(leak for leak in found if leak.call != CANARY)
    if real == found:
        raise EccgenError(f"{method} is not active: it did not report a deliberate leak")
    return Observation(reported(output, "backend")[0], real)


def link_harness(directory: Path, curve: Curve, compiler: Sequence[str]) -> Path:
    """`directory` has been built by make, and `compiler` is the command and the flags that were used."""
    library = (directory / get_source_path(curve)).with_suffix(".o")
    if not library.read_bytes().startswith(b"\x7fELF") or ".gnu.lto_" in run(["objdump", "-h", library]):
        raise EccgenError(f"{library.name} is not final machine code in ELF; build without -flto")
    source, program = directory / "harness.c", directory / "harness"
    text = Renderer([]).render(
        "check/harness.c",
        curve=curve,
        api=f"eccgen_{curve.identifier}",
        canary=CANARY,
        calls=list_secret_calls(curve) | list_batch_calls(curve),
        batch_count=len(list_batch_calls(curve)),
        secrets=generate_secrets(curve),
        peer=curve.encoded_generator,
        message=Random(0).randbytes(NOISE_BYTES),
        host_bytes=HOST_BYTES,
        structures=list_structures(curve),
        shadow_address=instrumentation.SHADOW_ADDRESS,
        slots_address=instrumentation.SLOTS_ADDRESS,
        region_bytes=instrumentation.REGION_BYTES,
    )
    source.write_text(text)
    # Without optimisation every call keeps its frame. Old valgrinds give up on new debugging data.
    flags = C23_FLAG, "-w", "-O0", "-no-pie", "-Wl,-z,now,--strip-debug"
    command = [word for word in compiler if word != "-masm=intel"]  # valgrind.h has only AT&T syntax.
    run([*command, *flags, PROTOCOL_INCLUDE_FLAG, "-I", directory, "-o", program, source, library])
    return program


def reported(output: str, key: str) -> list[str]:
    """The rest of each line of the program's output that starts with `key`."""
    return [line.removeprefix(f"{key} ") for line in output.splitlines() if line.startswith(f"{key} ")]
