"""Builds generated code the way a user does: with make."""

import subprocess
from collections.abc import Sequence
from pathlib import Path

from eccgen import EccgenError
from eccgen.backends import BACKENDS, CPU_BACKENDS
from eccgen.backends.backend import Backend


def _get_selecting_flags(backend: Backend) -> tuple[str, ...]:
    if backend in CPU_BACKENDS:
        return tuple(f"-D{faster.disabling_macro}" for faster in CPU_BACKENDS[: CPU_BACKENDS.index(backend)])
    return ("-DECCGEN_PORTABLE", *["-DECCGEN_WORD_BITS=32"] * (backend.machine.word_bits == 32))


# The flags that make a library use each back end, if the CPU can run it.
BACKEND_FLAGS = {name: _get_selecting_flags(backend) for name, backend in BACKENDS.items()}
# For test and benchmark programs. Compilers before gcc 14 and clang 18 know C23 only by this name.
C23_FLAG = "-std=gnu2x"
MAX_QUOTED_CHARACTERS = 4000


def cpu_lacks(backend: str) -> str:
    """The features that the back end misses here. By the kernel's word: the library's own is under test."""
    present = Path("/proc/cpuinfo").read_text().split()
    return ", ".join(
        feature for feature in BACKENDS[backend].build_rule.cpu_features if feature not in present
    )


def run(command: Sequence[str | Path]) -> str:
    """Runs a tool and returns all that it printed. Its failure is an error that quotes it."""
    done = subprocess.run(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace"
    )
    if done.returncode != 0:
        output = done.stdout[-MAX_QUOTED_CHARACTERS:]
        raise EccgenError(f"{Path(command[0]).name} failed with status {done.returncode}:\n{output}")
    return done.stdout


def make(directory: Path, *goals: str, cc: str = "cc", cflags: Sequence[str] = ("-O2",)) -> str:
    """Returns the diagnostics."""
    variables = (text.replace("$", "$$") for text in (f"CC={cc}", f"CFLAGS={' '.join(cflags)}"))
    return run(["make", "--silent", "--no-print-directory", "-C", directory, *variables, *goals])
