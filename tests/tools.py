"""Programs that tests run and that a machine may lack."""

import shutil

import pytest


def require(*names):
    """The path of the first of these programs. Skips the test, or the module, if any is missing."""
    if missing := [name for name in names if not shutil.which(name)]:
        pytest.skip(f"needs {', '.join(missing)}", allow_module_level=True)
    return shutil.which(names[0])
