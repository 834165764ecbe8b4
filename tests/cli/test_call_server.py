"""The process in which `eccgen test` and `eccgen bench` call a library."""

import shutil

import built
import pytest
from toy import toy_curve

from eccgen import EccgenError
from eccgen.check.library import link_call_server
from eccgen.check.vectors import require_vectors
from eccgen.curves.model import Weierstrass
from eccgen.kat.cases import generate_vectors

CURVE = toy_curve(Weierstrass, bits=13)

# Wraps the call server's calls of one function.
WRAPPER = f"""
#include "eccgen.h"
#define eccgen_{CURVE.identifier}_public_key(pub, priv) \\
    ({{ int result = eccgen_{CURVE.identifier}_public_key(pub, priv); FAULT; result; }})
"""


def check_with_fault(tmp_path, fault):
    directory = shutil.copytree(built.build(CURVE, "portable64"), tmp_path / "with a space")
    (directory / "wrapper.h").write_text(WRAPPER)
    compiler = ["cc", "-include", directory / "wrapper.h", f"-DFAULT={fault}"]
    cases = generate_vectors(CURVE, thorough=False).cases
    require_vectors(link_call_server(directory, CURVE, compiler), CURVE, "portable64", cases)


def test_a_library_may_write_to_stdout(tmp_path):
    check_with_fault(tmp_path, 'puts("a diagnostic"), fflush(stdout)')


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (f"output[{1 + 2 * CURVE.field_bytes}] = 0", "public_key wrote past the end of its output"),
        ("output[0] |= !!result", "public_key failed with bad_key and left the output 01"),
        ("result = 9", "public_key returned the unknown status 9"),
        ('fputs("no memory", stderr); exit(3)', r"\(exit status 3\) in the case public_key: .*\nno memory"),
    ],
)
def test_a_planted_fault_is_reported(tmp_path, fault, message):
    with pytest.raises(EccgenError, match=message):
        check_with_fault(tmp_path, fault)
