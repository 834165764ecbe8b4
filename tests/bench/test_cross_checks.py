"""A side that computes something else must stop the run. Faults are planted in OpenSSL's adapter."""

import re

import pytest

from eccgen import EccgenError
from eccgen.bench.build import build_curve, compile_adapter, compile_runner
from eccgen.bench.measure import measure_curve
from eccgen.check.build import BACKEND_FLAGS
from eccgen.curves.database import find
from eccgen.plan.backends import Options

# The real adapter, with one operation wrapped. A fault in one slot alone must be found.
WRAPPER = """
#define side_open real_open
#include "openssl.c"
#undef side_open

static const bench_side *real;

static int wrapped(size_t slot, bytes *out)
{
    int ok = real->run[OPERATION](slot, out);

    FAULT;
    return ok;
}

const bench_side *side_open(bench_curve *wanted)
{
    static bench_side side;

    side = *(real = real_open(wanted));
    side.run[OPERATION] = wrapped;
    return &side;
}
"""
FLIP = "if (out && slot == 63) out->data[out->len - 1] ^= 1"


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    flags = ["-O1", *BACKEND_FLAGS["portable64"]]
    return build_curve(tmp_path_factory.mktemp("bench"), Options(), ["cc"], flags, find("P-192"))


def measure_with(built, directory, operation, fault):
    (directory / "planted.c").write_text(WRAPPER)
    flags = [f"-DOPERATION={operation.upper()}", f"-DFAULT={fault}", "-lcrypto"]
    adapter = compile_adapter(["cc"], directory / "planted.c", directory / "planted.so", flags)
    return measure_curve(compile_runner(["cc"], directory), built, {"planted": adapter}, rounds=1)


def test_the_wrapper_alone_passes(built, tmp_path):
    assert measure_with(built, tmp_path, "derive", "").implementations == ["eccgen", "planted"]


def test_a_peer_may_write_to_stdout(built, tmp_path):
    fault = 'if (out) puts("a diagnostic"), fflush(stdout)'
    assert measure_with(built, tmp_path, "derive", fault).implementations == ["eccgen", "planted"]


def test_a_peer_does_not_share_a_process_with_python(built, tmp_path):
    fault = "extern void Py_Initialize(void) __attribute__((weak)); ok &= !Py_Initialize"
    assert measure_with(built, tmp_path, "derive", fault).implementations == ["eccgen", "planted"]


@pytest.mark.parametrize(
    ("operation", "fault", "message"),
    [
        ("keygen", FLIP, "planted and the generated library disagree on keygen"),
        ("derive", FLIP, "planted and the generated library disagree on derive"),
        ("sign", FLIP, "planted and the generated library disagree on sign"),
        ("verify", "ok &= slot != 63", "planted and the generated library disagree on verify"),
        ("verify", "ok = 1", "planted accepts the signature of another message"),
        ("sign", "ok &= out != NULL", "planted failed in a timed sign"),
        ("derive", "_Exit(1)", "the benchmark process crashed (exit status 1) on secp192r1"),
        ("derive", 'fputs("no memory", stderr); abort()', "crashed (Aborted) on secp192r1\nno memory"),
    ],
)
def test_a_planted_fault_stops_the_run(built, tmp_path, operation, fault, message):
    with pytest.raises(EccgenError, match=re.escape(message)):
        measure_with(built, tmp_path, operation, fault)


def test_a_wrong_batch_stops_the_run(built, tmp_path):
    """A single signature draws its own nonce, where a batch is given one."""
    (tmp_path / "planted.c").write_text(WRAPPER.replace("side.run[", "side.batch["))
    flags = ["-DOPERATION=SIGN", "-DFAULT=", "-lcrypto"]
    adapter = compile_adapter(["cc"], tmp_path / "planted.c", tmp_path / "planted.so", flags)
    with pytest.raises(EccgenError, match="planted and the generated library disagree on batch sign"):
        measure_curve(compile_runner(["cc"], tmp_path), built, {"planted": adapter}, rounds=1)
