"""`make lint` keeps the names of back ends inside their packages."""

import subprocess
import sys

import pytest
from docs.manual import ROOT


@pytest.mark.parametrize(
    ("path", "status"),
    [("eccgen/plan/comb.py", 1), ("templates/curve/wipe.h.mako", 1), ("eccgen/backends/a.py", 0)],
)
def test_a_name_outside_the_back_ends_is_found(path, status, tmp_path):
    for directory in ("eccgen/plan", "eccgen/backends", "templates/curve"):
        (tmp_path / directory).mkdir(parents=True)
    (tmp_path / path).write_text("#if HAVE_ADX\n")
    script = (ROOT / "scripts").copy(tmp_path / "scripts") / "check-backend-names"
    done = subprocess.run(["sh", script, sys.executable], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (status, f"{path}:1:#if HAVE_ADX\n" * status)
