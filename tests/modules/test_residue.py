"""A call through EVP leaves no secret on the stack or in a register, and fits an ASYNC job's stack."""

from typing import NamedTuple

import pytest
from modules.hosts import SYSTEM, Host, build, program

from eccgen.check.build import C23_FLAG, cpu_lacks
from eccgen.check.native_process import PROTOCOL_INCLUDE_FLAG
from eccgen.curves.database import lookup
from eccgen.plan.backends import Options
from eccgen.plan.curve_plan import build_plan
from eccgen.plan.stack_use import estimate_stack_use
from eccgen.targets.profile import MODULE

KEY_TYPES = {
    "P-256": ("EC", "P-256"),
    "P-521": ("EC", "P-521"),
    "X25519": ("X25519",),
    "Ed25519": ("ED25519",),
}
# OpenSSL's own code handles the ENGINE's keys in every other call.
ENGINE_CALLS = {"derive_secret", "sign_message"}
MAX_STACK_BYTES = 24 * 1024


class Call(NamedTuple):
    name: str
    key_pieces: int
    shared_pieces: int
    stack_bytes: int


def run_calls(host, name):
    flags = C23_FLAG, PROTOCOL_INCLUDE_FLAG, f"-I{build('provider', SYSTEM)}", "-Wno-unused", "-Wl,-z,now"
    lines = host.run(program("residue", SYSTEM, cflags=flags), *KEY_TYPES[name]).stdout.splitlines()
    return [Call(call, *map(int, numbers)) for call, *numbers in map(str.split, lines)]


def find_leaking_calls(calls):
    return {call.name for call in calls if call.key_pieces or call.shared_pieces}


@pytest.mark.parametrize(("name", "call_count"), [("P-256", 9), ("P-521", 9), ("X25519", 7), ("Ed25519", 8)])
def test_the_provider_leaves_no_secret(name, call_count, tmp_path):
    host = Host.of("provider", SYSTEM, tmp_path)
    calls = run_calls(host, name)
    assert (len(calls), find_leaking_calls(calls)) == (call_count, set())
    assert len(host.calls()) >= 2


@pytest.mark.parametrize(("name", "call_count"), [("P-256", 2), ("P-521", 2), ("X25519", 1)])
def test_the_engine_leaves_no_private_key(name, call_count, tmp_path):
    """OpenSSL itself copies an ECDH secret after the ENGINE has returned."""
    host = Host.of("engine", SYSTEM, tmp_path)
    assert [call.key_pieces for call in run_calls(host, name) if call.name in ENGINE_CALLS] == [
        0
    ] * call_count
    assert "derive" in {operation for _, operation in host.calls()}


def test_a_rigging_that_wipes_no_register_is_found(tmp_path):
    module = build("provider", SYSTEM, edit=("eccgen_wipe_registers();", ""))
    assert "derive_secret" in find_leaking_calls(
        run_calls(Host(SYSTEM, tmp_path, module / "openssl.cnf"), "X25519")
    )


@pytest.mark.parametrize("kind", ["provider", "engine"])
def test_p521_takes_less_than_24_kb_on_any_cpu(kind, tmp_path):
    """The wipe is the deepest part of a call, so another back end adds the difference of the wipes."""
    stack_use = estimate_stack_use(
        build_plan(lookup("P-521"), Options(batches=False)), MODULE.max_stack_bytes
    )
    here = stack_use.get_depths(is_vector=not cpu_lacks("ifma"))
    deepest = max(call.stack_bytes for call in run_calls(Host.of(kind, SYSTEM, tmp_path), "P-521"))
    assert deepest - max(here.values()) + max(stack_use.vector.values()) < MAX_STACK_BYTES
