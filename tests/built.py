"""Generated and compiled libraries, each made once in a test run."""

import fcntl
import hashlib
import os
import platform
import re
import shutil
from pathlib import Path

import pytest
from ctypes_binding import Library
from ifma_model import substitution
from tools import require

from eccgen.check.build import BACKEND_FLAGS, cpu_lacks, make, run
from eccgen.plan.backends import Options
from eccgen.support import output_directory
from eccgen.targets.core import get_source_path
from eccgen.targets.generate import generate
from eccgen.targets.rendering import Renderer

BACKENDS = tuple(BACKEND_FLAGS)
STRICT = ("-std=c99", "-pedantic", "-Wall", "-Wextra", "-Wshadow", "-Werror")
DEFAULTS = Options()
WITHOUT_IFMA = Path(__file__).with_name("without_ifma.c")
HOST = "eccgen_libcrypto.o"


def once(key, create):
    """The folder that `create(folder)` fills. All workers share it, so leave it as it is."""
    text = re.sub(r"(<function \w+) at 0x\w+", r"\1", repr(key))  # An address differs between workers.
    name = hashlib.sha256(text.encode()).hexdigest()[:16]
    directory = Path(os.environ["ECCGEN_TEST_BUILDS"], name)
    with directory.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not directory.with_suffix(".done").exists():
            shutil.rmtree(directory, ignore_errors=True)
            directory.mkdir()
            create(directory)
            directory.with_suffix(".done").touch()
    return directory


def compiler(name):
    """ "gcc" or "clang", as a command."""
    command = "clang-22" if name == "clang" and shutil.which("clang-22") else name
    require(command)
    return command


def backends_at(level):
    """Unoptimized builds leave out the vector code."""
    return [name for name in BACKENDS if (level, name) != ("-O0", "ifma")]


def source(curve, options=DEFAULTS):
    return once(
        (curve, options), lambda out: output_directory.write(out, generate([curve], options, Renderer([])))
    )


def make_libraries(directory, cc, flags):
    """The host takes as long to compile as a small curve, and is the same for all, so they share it."""

    def compile_host(out):
        make(directory, HOST, cc=cc, cflags=flags)
        shutil.copy(directory / HOST, out)

    text = (directory / HOST).with_suffix(".c").read_text()
    shutil.copy(once((text, cc, flags), compile_host) / HOST, directory)
    make(directory, f"--old-file={HOST}", cc=cc, cflags=flags)


def build(curve, backend, *, cc="gcc", cflags=("-O2",), options=DEFAULTS):
    """A folder with the sources and both libraries. A warning fails the build."""
    command, flags = compiler(cc), (*STRICT, *BACKEND_FLAGS[backend], *cflags)

    def compile_it(directory):
        shutil.copytree(source(curve, options), directory, dirs_exist_ok=True)
        make_libraries(directory, command, flags)

    def hide_ifma(directory):
        """The default build has the ADX code too, and that is the copy which users run."""
        default = _build(curve, "ifma", cc=cc, cflags=cflags, options=options)
        shutil.copytree(default, directory, ignore=shutil.ignore_patterns("libeccgen.*"), dirs_exist_ok=True)
        code = Path(get_source_path(curve)).with_suffix(".o")
        run(["gcc", "-r", "-fPIC", WITHOUT_IFMA, default / code, "-o", directory / code])
        make(directory, f"--old-file={HOST}", f"--old-file={code}", cc=command, cflags=cflags)

    # Where the IFMA code cannot run, it would only triple the time to compile.
    shares_default_build = backend == "adx" and not cpu_lacks("ifma")
    return once((curve, options, cc, flags), hide_ifma if shares_default_build else compile_it)


_build = build  # Stays itself where a test puts another in the place of `build`.


def make_code(directory, curve, backend, cc="gcc"):
    """Only the curve's object file, for sources in which a test has planted something."""
    code = str(Path(get_source_path(curve)).with_suffix(".o"))
    make(directory, code, cc=compiler(cc), cflags=("-O2", *BACKEND_FLAGS[backend]))


def require_cpu(backend):
    if missing := cpu_lacks(backend):
        pytest.skip(f"this CPU lacks {missing}")


def needs_model(backend):
    return backend == "ifma" and platform.machine() == "x86_64" and bool(cpu_lacks(backend))


def source_with_ifma_model(curve, options=DEFAULTS):
    def create(directory):
        shutil.copytree(source(curve, options), directory, dirs_exist_ok=True)
        substitution.substitute_model(directory)

    return once(("IFMA model", curve, options), create)


def build_runnable(curve, backend, **how):
    """Where the CPU lacks IFMA, one build with the model stands for all compilers and flags."""
    options = how.get("options", DEFAULTS)

    def compile_model(directory):
        shutil.copytree(source_with_ifma_model(curve, options), directory, dirs_exist_ok=True)
        make_libraries(directory, compiler("gcc"), (*STRICT, *substitution.FLAGS))

    if needs_model(backend):
        return once(("built IFMA model", curve, options), compile_model)
    require_cpu(backend)
    return build(curve, backend, **how)


def library(curve, backend, binding=Library, **how):
    path = build_runnable(curve, backend, **how) / "libeccgen.so"
    assert Library(path, curve).backend() == backend
    return binding(path, curve)
