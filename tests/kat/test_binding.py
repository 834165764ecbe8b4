"""The binding notices a library that breaks the C API's contract."""

import subprocess

import pytest
from ctypes_binding import Library
from toy import toy_curve

from eccgen import EccgenError
from eccgen.api.outcome import Failure
from eccgen.check.vectors import failures
from eccgen.curves.model import Weierstrass
from eccgen.kat.model import Case

CURVE = toy_curve(Weierstrass, bits=7)

# The key says how many zeros to write, and its high half what to return.
SOURCE = f"""
#include <string.h>
int eccgen_{CURVE.identifier}_public_key(unsigned char *pub, const unsigned char *priv)
{{
    memset(pub, 0, priv[0] % 16);
    return priv[0] / 16;
}}
"""


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    path = tmp_path_factory.mktemp("library") / "libeccgen.so"
    subprocess.run(["cc", "-shared", "-fPIC", "-xc", "-", "-o", path], input=SOURCE, text=True, check=True)
    return Library(path, CURVE)


def test_outputs_and_failures_come_back(library):
    assert library.public_key(b"\x03") == bytes(3)
    assert library.public_key(b"\x13") == Failure.BAD_KEY


@pytest.mark.parametrize(
    ("priv", "expected", "report"),
    [
        (b"\x02", bytes(3), "success 0000a5"),
        (b"\x04", bytes(3), "wrote past the end"),
        (b"\x12", Failure.BAD_KEY, "left the output 0000a5"),
        (b"\x23", Failure.BAD_KEY, "actual   bad_point"),
        (b"\x93", Failure.BAD_KEY, "unknown status 9"),
    ],
)
def test_a_broken_call_is_reported(library, priv, expected, report):
    right = Case("public_key", "right", (b"\x03",), bytes(3))
    (mismatch,) = failures([right, Case("public_key", "broken", (priv,), expected)], library)
    assert report in str(mismatch)


def test_misuse_never_reaches_c(library):
    with pytest.raises(EccgenError, match="0 bytes were given where C reads 1"):
        library.public_key(b"")
    with pytest.raises(EccgenError, match="has no function"):
        library.keypair()
