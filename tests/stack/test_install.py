"""Installed outside the checkout, eccgen has all that it needs."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from eccgen.check.build import make, run

CHECKOUT = Path(__file__).resolve().parents[2]


@pytest.fixture
def copy(tmp_path):
    """The working tree, without what git ignores."""
    if not (CHECKOUT / ".git").exists():
        pytest.skip("needs a git checkout")
    listing = run(["git", "-C", CHECKOUT, "ls-files", "-z", "--cached", "--others", "--exclude-standard"])
    for name in listing.split("\0")[:-1]:
        if (CHECKOUT / name).exists():
            (tmp_path / "copy" / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(CHECKOUT / name, tmp_path / "copy" / name, follow_symlinks=False)
    return tmp_path / "copy"


def wheel(copy):
    """Built from the source distribution, as for a release."""
    run([sys.executable, "-m", "build", "--outdir", copy.parent / "dist", copy])
    return next(copy.parent.glob("dist/*.whl"))


def git_url(copy):
    author = "-c", "user.name=Test", "-c", "user.email=test@example.org"
    for command in (["init"], ["add", "."], [*author, "commit", "--message", "All"]):
        run(["git", "-C", copy, *command])
    return f"git+{copy.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_generate_make_and_run(source, copy, tmp_path):
    run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv"])
    run([sys.executable, "-m", "pip", "--python", tmp_path / "venv/bin/python", "install", source(copy)])
    shutil.rmtree(copy)
    subprocess.run([tmp_path / "venv/bin/eccgen", "generate", "P-192", "-o", "out"], cwd=tmp_path, check=True)
    assert "vectors pass" in make(tmp_path / "out", "all", "check", cflags=("-O0", "-DECCGEN_PORTABLE"))
    assert all((tmp_path / "out" / name).exists() for name in ("eccgen.h", "libeccgen.a", "libeccgen.so"))
