"""A copy of eccgen's source that a test may extend."""

import os
import shutil
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[1]


def copy_source(directory):
    for name in "eccgen", "op3", "templates":
        shutil.copytree(ROOT / name, directory / name, symlinks=True)
    shutil.copy(ROOT / "curves.json", directory)


def replace_text(path, old, new):
    text = path.read_text()
    assert text.count(old) == 1
    path.write_text(text.replace(old, new))


def run_in(checkout, *command, expected_status=0):
    """Runs `command` with the copy in `checkout` as its eccgen, and returns what it prints."""
    environment = os.environ | {"PYTHONPATH": str(checkout)}
    result = subprocess.run(command, cwd=checkout, env=environment, capture_output=True, text=True)
    assert result.returncode == expected_status, result.stdout + result.stderr
    return result.stdout
