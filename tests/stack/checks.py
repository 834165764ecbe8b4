"""What the tests of the generated stack share."""

import os
import pickle
import subprocess
import sys
from functools import cache
from pathlib import Path

import built

from eccgen.check.vectors import failures
from eccgen.kat.cases import generate_vectors


@cache
def thorough(curve):
    def compute(out):
        (out / "cases").write_bytes(pickle.dumps(generate_vectors(curve).cases))

    return pickle.loads((built.once(("vectors", curve), compute) / "cases").read_bytes())


@cache
def brief(curve):
    return generate_vectors(curve, thorough=False).cases


def assert_passes(cases, library):
    assert cases
    wrong = failures(cases, library)
    assert not wrong, "\n".join([f"{len(wrong)} of {len(cases)} cases fail", *map(str, wrong[:3])])


def shell(script, directory, **environment):
    """Runs commands that must all succeed, with eccgen on the path, and returns their output."""
    environment["PATH"] = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    return subprocess.check_output(
        ["sh", "-ec", script], cwd=directory, env=os.environ | environment, text=True
    )
