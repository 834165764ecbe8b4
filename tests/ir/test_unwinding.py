"""Debuggers and profilers can see through the assembly."""

import subprocess
from pathlib import Path

import pytest
from built import compiler, require_cpu, source

from eccgen.curves.database import lookup


@pytest.mark.parametrize("cc", ["gcc", "clang"])
@pytest.mark.parametrize(
    ("flags", "unwinds"),
    [([], True), (["-DUNDESCRIBED"], False), (["-fno-asynchronous-unwind-tables"], False)],
    ids=["described", "undescribed", "no tables"],
)
def test_a_backtrace_reaches_main(cc, flags, unwinds, tmp_path):
    require_cpu("adx")
    stack, program = source(lookup("P-256")), Path(__file__).with_name("unwinding.c")
    includes = "-I", stack, "-I", stack / "curves/secp256r1"
    subprocess.run(
        [compiler(cc), "-O2", *flags, *includes, program, "-o", tmp_path / "unwinding"], check=True
    )
    assert (subprocess.run(tmp_path / "unwinding").returncode == 0) == unwinds
