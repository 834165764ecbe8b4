"""Builds the implementations: the generated library of each curve, and the adapters."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import mkdtemp

from eccgen import DATA
from eccgen.bench.workload import select_scheme
from eccgen.check.build import C23_FLAG, make, run
from eccgen.check.library import link_call_server
from eccgen.check.native_process import PROTOCOL_INCLUDE_FLAG
from eccgen.curves.model import Curve
from eccgen.plan.backends import Options
from eccgen.schemes import SCHEMES
from eccgen.support import output_directory
from eccgen.targets.generate import generate
from eccgen.targets.rendering import Renderer

SOURCES = DATA / "templates/bench"
COMMON_FLAGS = (C23_FLAG, "-O2", f"-I{SOURCES}")


@dataclass(frozen=True)
class CurveBuild:
    curve: Curve
    library: Path
    adapter: Path
    call_server: Path

    def __str__(self) -> str:
        return str(self.curve)

    def measure_sizes(self) -> tuple[int, int]:
        """Return the bytes of code, and of tables and other constants."""
        rows = (line.split() for line in run(["size", "-A", self.library]).splitlines())
        sections = {row[0]: row[1] for row in rows if row}
        return int(sections[".text"]), int(sections[".rodata"])


def compile_adapter(cc: Sequence[str], source: Path, output: Path, flags: Sequence[str | Path]) -> Path:
    """A static peer's symbols stay inside its adapter, so that those of two peers cannot collide."""
    shared = ["-shared", "-fPIC", "-Wl,--no-undefined,--exclude-libs,ALL"]
    run([*cc, *COMMON_FLAGS, *shared, "-o", output, source, *flags])
    return output


def compile_program(cc: Sequence[str], source_name: str, output: Path, *flags: str) -> Path:
    """Compile the file `source_name` of templates/bench, with the timing loops."""
    run([*cc, *COMMON_FLAGS, "-o", output, SOURCES / source_name, SOURCES / "harness.c", *flags])
    return output


def compile_runner(cc: Sequence[str], directory: Path) -> Path:
    return compile_program(cc, "runner.c", directory / "runner", PROTOCOL_INCLUDE_FLAG, "-ldl")


def build_curve(
    temporary_directory: Path, options: Options, cc: Sequence[str], cflags: Sequence[str], curve: Curve
) -> CurveBuild:
    directory, renderer, scheme = (
        Path(mkdtemp(dir=temporary_directory)),
        Renderer(["bench"]),
        select_scheme(curve),
    )
    adapter = renderer.render(
        "bench/eccgen.c",
        curve=curve,
        scheme=scheme,
        operations=SCHEMES[scheme].benchmark,
    )
    output_directory.write(directory, generate([curve], options, renderer) | {"side.c": adapter})
    make(directory, "libeccgen.so", cc=shlex.join(cc), cflags=[shlex.join(cflags)])
    library = directory / "libeccgen.so"
    return CurveBuild(
        curve,
        library,
        compile_adapter(cc, directory / "side.c", directory / "side.so", [library, "-lcrypto"]),
        link_call_server(directory, curve, [*cc, *cflags]),
    )
