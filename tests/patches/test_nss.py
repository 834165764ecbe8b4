import os
import re
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest
from patches import trees

from eccgen import EccgenError
from eccgen.api.outcome import Failure
from eccgen.bench.build import compile_runner
from eccgen.bench.runner import Runner
from eccgen.bench.workload import Input
from eccgen.check.build import make, run
from eccgen.check.native_process import start_process
from eccgen.curves.database import lookup
from eccgen.kat.cases import generate_vectors
from eccgen.schemes.oracle import build_oracle

pytestmark = trees.needs_long_builds
EMPTY = Input(b"", b"", b"", b"", b"")


@pytest.mark.parametrize("program", ["fbectest", "pk11ectest"])
def test_nss_passes_its_own_tests(program):
    environment = os.environ | {"LD_LIBRARY_PATH": str(trees.nss() / "lib")}
    command = [trees.nss() / "bin" / program, "-n", "-d"]
    report = subprocess.run(command, env=environment, capture_output=True, text=True, check=True).stdout
    assert "not okay" not in report.lower() and report.lower().count("okay") >= 4


def run_make_check(dist):
    directory = trees.nss().parents[1] / "nss/lib/freebl/ecl/eccgen/check"
    return make(directory, "check", f"DIST={dist}", cflags=("-Wall", "-Wextra", "-Werror"))


def test_make_check_passes():
    assert re.fullmatch(r"(\d+) of \1 checks pass\n", run_make_check(trees.nss()))


def test_make_check_finds_a_fault_in_the_built_library(tmp_path):
    dist = shutil.copytree(trees.nss().parent, tmp_path / "dist") / "Release"
    trees.corrupt_base_tables(dist / "lib/libfreeblpriv3.so")
    with pytest.raises(EccgenError, match=r"(?s)FAILED P-384 public_key.*FAILED P-521 ecdsa_sign_with_nonce"):
        run_make_check(dist)


@pytest.fixture(scope="module", params=[lookup(name) for name in trees.NSS_CURVES], ids=str)
def curve(request):
    return request.param


@pytest.fixture(scope="module")
def freebl(curve, tmp_path_factory):
    """Runs an operation on the given members of an Input. A failure is None."""
    directory = tmp_path_factory.mktemp("freebl")
    adapter = trees.freebl_peer(trees.nss()).build(["cc"], directory / "side.so")
    with start_process(compile_runner(["cc"], directory)) as process:
        runner = Runner(process, curve)
        side = runner.open_side("NSS", adapter)

        def perform(operation, **members):
            runner.set_input(0, replace(EMPTY, **members))
            assert runner.load_inputs(side)
            return runner.run_operation(side, operation, 0)

        yield perform


def test_known_answers(curve, freebl):
    """NSS refuses compressed points and empty digests."""
    cases = [case for case in generate_vectors(curve).cases if case.operation in ("ecdh", "ecdsa_verify")]
    assert len(cases) > 50
    for case in cases:
        if case.operation == "ecdh":
            priv, point = case.arguments
            if case.expected == Failure.BAD_KEY:
                continue  # An ECGroup's callers reduce the key.
            found, is_taken = freebl("derive", priv=priv, peer=point), True
        else:
            rs, point, digest = case.arguments
            found, is_taken = freebl("verify", signature=rs, pub=point, message=digest), bool(digest)
        is_good = is_taken and point[:1] == b"\x04" and not isinstance(case.expected, Failure)
        assert found == (case.expected if is_good else None), case


def test_keys_may_be_short_or_have_a_leading_zero(curve, freebl):
    oracle, full, digest = build_oracle(curve), (0x1234).to_bytes(curve.scalar_bytes), bytes(48)
    pub = oracle.compute_expected("public_key", full)
    for priv in full, full[-2:], b"\0" + full:
        assert freebl("derive", priv=priv, peer=pub) == oracle.compute_expected("ecdh", full, pub)
        assert (
            oracle.compute_expected("ecdsa_verify", freebl("sign", priv=priv, message=digest), pub, digest)
            == b""
        )


def test_a_signature_may_be_short(freebl, curve):
    """The key and the digest are solved for, so that both halves start with a zero byte."""
    oracle, size, q = build_oracle(curve), curve.scalar_bytes, curve.order
    multiples = (
        (k, oracle.compute_expected("public_key", k.to_bytes(size))[1 : 1 + size]) for k in range(1, 5000)
    )
    k, r = next((k, x) for k, x in multiples if x[0] == 0)
    priv = (7 * k - 1) * pow(int.from_bytes(r), -1, q) % q
    pub, short = oracle.compute_expected("public_key", priv.to_bytes(size)), r[1:] + (7).to_bytes(size - 1)
    assert freebl("verify", signature=short, pub=pub, message=b"\1") == b""
    assert freebl("verify", signature=short, pub=pub, message=b"\2") is None


def test_the_rigging_does_not_branch_on_secrets(tmp_path):
    source, program = Path(__file__).with_name("tainted_nss.c"), tmp_path / "tainted"
    flags = "-O2 -DCT_VERIF -DECCGEN_PORTABLE -ffunction-sections -Wl,--gc-sections"
    run(["cc", *flags.split(), *trees.nss_includes(), source, "-o", program])
    memcheck = ["valgrind", "--quiet", "--error-exitcode=9", program]
    run(memcheck)
    assert subprocess.run([*memcheck, "leak"], capture_output=True).returncode == 9
