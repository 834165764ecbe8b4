"""Each target on seeded inputs, and against a planted fault. `make fuzz-c` searches for longer."""

import shutil

import built
import pytest
from fuzz_c.targets import CORE_TARGETS, HERE, INSTRUMENTED, add_libraries, add_library, add_provider, fuzz
from modules import hosts

from eccgen.check.build import C23_FLAG, run
from eccgen.curves.database import lookup

P256 = lookup("P-256")
SEEDS = {"decoders": 1500, "verifiers": 700, "batches": 120, "provider": 400}
OPERATION_COUNTS = {"decoders": 8, "verifiers": 4, "batches": 8, "provider": 5}


def on_seeds(target, folder):
    return fuzz(target, folder, SEEDS[target], "-runs=0")


@pytest.mark.parametrize("target", SEEDS)
def test_it_agrees_with_openssl_on_both_verdicts(target, tmp_path):
    if target in CORE_TARGETS:
        # The libraries that other tests build anyway, and two with sanitizers.
        add_libraries(tmp_path)
        add_libraries(tmp_path, [P256, lookup("Ed25519")], ["portable64"], cc="clang", cflags=INSTRUMENTED)
    else:
        add_provider(tmp_path)
    outcome = on_seeds(target, tmp_path)
    assert not outcome.has_failed, outcome.report
    assert len(outcome.by_operation()) == OPERATION_COUNTS[target]
    assert all(map(all, outcome.by_operation().values())), outcome.by_operation()


@pytest.mark.parametrize(
    ("target", "operation"),
    [("decoders", "check_public_key"), ("verifiers", "ecdsa_verify"), ("batches", "ecdh")],
)
def test_it_finds_a_fault_in_the_core(target, operation, tmp_path):
    real = built.build(P256, "portable64", cc="clang", cflags=INSTRUMENTED)
    flags = (
        C23_FLAG,
        "-shared",
        "-fPIC",
        f"-I{real}",
        f"-DORDER={','.join(map(str, P256.order.to_bytes(32)))}",
    )
    inputs = HERE / "faults.c", "-Wl,--no-as-needed", real / "libeccgen.so"
    run([built.compiler("clang"), *flags, *inputs, "-o", tmp_path / "libeccgen.so"])
    add_library(tmp_path, P256, "portable64", tmp_path)
    assert f"FAILED in {operation} of prime256v1" in on_seeds(target, tmp_path).log


def test_it_finds_a_fault_in_the_provider(tmp_path):
    takes_ber = "i2d_ECDSA_SIG(signature, &again) == (int)sig_len && memcmp(again, sig, sig_len) == 0", "1"
    shutil.copy(
        hosts.build("provider", hosts.SYSTEM, cflags=("-O0",), edit=takes_ber) / "openssl.cnf", tmp_path
    )
    assert "FAILED in verify" in on_seeds("provider", tmp_path).log
