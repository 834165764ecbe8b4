"""Adds the four-lane back end of tests/backends/example to a copy of eccgen. Only the registry is edited."""

import re
from dataclasses import replace
from pathlib import Path

import built
import pytest
from checkout import copy_source, replace_text, run_in
from cli.support import PROGRAM
from tools import require
from toy import toy_curve

from eccgen.curves import native
from eccgen.curves.model import Weierstrass

EXAMPLE = Path(__file__).with_name("example") / "quad"
TEST_COMMAND = "test", "toy.json", "--allow-weak", "--backend", "quad", "--cflags", "-O1"


@pytest.fixture
def checkout(tmp_path):
    require("valgrind")
    built.require_cpu("adx")  # It serves the other kernels, and implies AVX2.
    copy_source(tmp_path)
    EXAMPLE.copy(tmp_path / "eccgen/backends/quad")
    registry = tmp_path / "eccgen/backends/__init__.py"
    replace_text(registry, "from eccgen.backends import ", "from eccgen.backends import quad, ")
    replace_text(registry, "CPU_BACKENDS = (ifma.BACKEND, ", "CPU_BACKENDS = (ifma.BACKEND, quad.BACKEND, ")
    curve = replace(toy_curve(Weierstrass, bits=13), name="toy")
    (tmp_path / "toy.json").write_text(native.dumps([curve]))
    return tmp_path


def test_it_passes_every_check(checkout):
    checks = re.findall(r"quad +(\w+) +ok", run_in(checkout, PROGRAM, *TEST_COMMAND))
    assert checks == ["build", "vectors", "routines", "valgrind", "trace", "residue", "stack"]


def test_it_serves_the_fixed_base(checkout):
    replace_text(checkout / "eccgen/backends/quad/kernels.h.mako", "pt_add(r, r, &term)", "*r = term")
    assert re.search(r"vectors +FAILED", run_in(checkout, PROGRAM, *TEST_COMMAND, expected_status=1))
