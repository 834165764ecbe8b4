"""Input past each of the readers' limits, given to the real command with 1 GB of memory."""

import json
import os
import subprocess
import sys

import pytest
from fuzz import seeds

from eccgen.curves import native

CURVE = native.to_entry(seeds.P192)
PEM = "-----BEGIN EC PARAMETERS-----\nBggqhkjOPQMBBw==\n-----END EC PARAMETERS-----\n"
CASE = {"operation": "compress", "point": "00", "failure": "bad_point"}
VECTORS = {"eccgen_vectors": 1, "curve": CURVE, "oracle": "textbook", "seed": 0, "cases": [CASE]}
NESTED = '{"a":' * 900 + "1" + "}" * 900
COMMANDS = {
    "curve": "show {}",
    "op3": "formula {} P-256",
    "cavp": "kat P-192 --short --cavp {} -o out",
    "vectors": "kat P-192 --vectors {} -o out",
}


def eccgen(kind, file, folder, **options):
    capped = 'ulimit -v 1048576 && exec "$0" -c "from eccgen.cli import main; main()" "$@"'
    command = ["sh", "-c", capped, sys.executable, *COMMANDS[kind].format(file).split()]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=120, **options)


def assert_refused(result, cause):
    (message,) = result.stderr.splitlines()
    assert result.returncode == 1
    assert cause in message
    assert len(message) < 400


@pytest.mark.parametrize(
    ("kind", "limit"), [("curve", "4 MB"), ("op3", "64 KB"), ("cavp", "32 MB"), ("vectors", "32 MB")]
)
def test_a_file_without_end(tmp_path, kind, limit):
    assert_refused(eccgen(kind, "/dev/zero", tmp_path), f"limit of {limit}")


def test_a_pipe_is_read_unless_nothing_writes_to_it(tmp_path):
    assert eccgen("curve", "/dev/stdin", tmp_path, input=PEM).stdout.startswith("secp256r1")
    os.mkfifo(tmp_path / "pipe")
    assert_refused(eccgen("curve", "pipe", tmp_path), "nothing was written")


PAST_LIMITS = [
    ("curve", {"curves": [CURVE] * 101}, "101 curves, and the limit is 100"),
    ("curve", PEM * 101, "101 curves, and the limit is 100"),
    ("curve", CURVE | {"name": "n" * 100_000, "p": 0}, "above 3"),
    ("curve", CURVE | {"standard": "n" * 100_001}, "the limit is 100,000"),
    ("curve", CURVE | {"b": hex(2**4096)}, "4,097 bits, and the limit is 4,096"),
    ("curve", CURVE | {"oids": ["1.2." + "9" * 5000]}, "not an OID"),
    ("curve", f'{{"curves": {NESTED}, "curves": {NESTED}}}', "given twice"),
    ("op3", "t = X1\n" + "t = t^2\n" * 399, "the degree passes the limit"),
    ("op3", f"t = (Y1*Y1*Y2*Y2)^8\nX3 = 1/({'t^8*' * 40}X2)", "too large to check"),
    ("op3", "t = (Y1*Y2)^8\nu = (Z1+Z2+1)^8\nX3 = 1/(t^4*u^4*X2)", "line 3: the polynomials grow too large"),
    ("op3", "assume a = 0\n" * 21, "20 assumptions"),
    ("cavp", "\n" * 250_001, "limit of 250,000 lines"),
    ("cavp", "[P-192,SHA-1]\nMsg = " + "00" * 2046, "limit of 4,096 characters"),
    ("cavp", f"[{'x' * 4000}]", "unknown curve"),
    ("vectors", "[" + "{}," * 500_000 + "{}]", "limit of 1,000,000"),
    ("vectors", VECTORS | {"seed": "0x" + "f" * 5000}, "the limit is 4,096"),
    ("vectors", VECTORS | {"cases": [CASE | {"point": "00" * 16_385}]}, "the limit is 16,384"),
]


@pytest.mark.parametrize(("kind", "content", "cause"), PAST_LIMITS, ids=[row[2] for row in PAST_LIMITS])
def test_past_a_limit(tmp_path, kind, content, cause):
    (tmp_path / "file").write_text(content if isinstance(content, str) else json.dumps(content))
    assert_refused(eccgen(kind, "file", tmp_path), cause)
    assert not (tmp_path / "out").exists()
