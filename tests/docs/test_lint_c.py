"""`make lint-c` fails on a defect in a generated header."""

import shutil
import subprocess

import pytest
from docs.manual import ROOT
from tools import require


@pytest.mark.parametrize(
    ("statement", "check"),
    [
        ("return *p;", None),
        ("return p ? 0 : *p;", "clang-analyzer-core.NullDereference"),
        ("return *p == *p;", "misc-redundant-expression"),
    ],
)
def test_a_planted_defect_is_reported(tmp_path, statement, check):
    require("clang-tidy-22")
    sample = shutil.copytree(ROOT / "generated/c", tmp_path / "c", ignore=shutil.ignore_patterns("*.c"))
    (sample / "user.c").write_text('#include "eccgen.h"\nint main(void) { return planted(get_pointer()); }\n')
    with (sample / "eccgen.h").open("a") as header:
        header.write(f"int *get_pointer(void);\nstatic int planted(int *p) {{ {statement} }}\n")
    command = ["make", "-C", ROOT, "lint-c", f"SAMPLE={tmp_path}"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode == 0) == (check is None), result.stdout
    assert check is None or f"[{check}," in result.stdout
