"""The runner's loops, on sides whose work is known."""

import pytest

from eccgen.bench.build import compile_adapter, compile_runner
from eccgen.bench.runner import Runner
from eccgen.bench.workload import ROTATION
from eccgen.check.native_process import ProcessCrashError, start_process
from eccgen.curves.database import find

DEPTH = 20_000

# keygen logs the slot of each call, and derive returns the log.
SOURCE = f"""
#include "side.h"

static bytes slot_log;

static int keygen(size_t slot, bytes *out)
{{
    volatile uint8_t frame[{DEPTH}];

    frame[0] = slot;
    *extend(&slot_log, 1) = frame[0];
    return 1;
}}

static int derive(size_t slot, bytes *out)
{{
    return append(out, slot_log.data, slot_log.len);
}}

const bench_side *side_open(bench_curve *curve)
{{
    static const bench_side side = {{NULL, {{keygen, derive}}}};

    return is_named(curve, "secp256r1", SCHEME_ECDSA) && curve->cofactor.data[31] == 1 ? &side : NULL;
}}
"""


@pytest.fixture
def adapter(tmp_path):
    (tmp_path / "known.c").write_text(SOURCE)
    return compile_adapter(["cc"], tmp_path / "known.c", tmp_path / "known.so", [])


@pytest.fixture
def process(tmp_path):
    with start_process(compile_runner(["cc"], tmp_path)) as process:
        yield process


@pytest.fixture
def runner(process):
    return Runner(process, find("P-256"))


@pytest.mark.parametrize(("name", "expected"), [("P-256", ("keygen", "derive")), ("P-384", ())])
def test_a_peer_has_only_its_own_curves_and_operations(process, adapter, name, expected):
    assert Runner(process, find(name)).open_side("known", adapter).operations == expected


def test_timed_calls_take_every_input_in_turn(runner, adapter):
    side = runner.open_side("known", adapter)
    runner.time_rounds("keygen", {side: ROTATION // 2}, rounds=4)
    assert list(runner.run_operation(side, "derive", 0)) == [*range(ROTATION)] * 2


def test_each_round_runs_one_batch_of_each_side(runner, adapter):
    first, second = (runner.open_side(name, adapter) for name in ("first", "second"))  # They share the log.
    samples = runner.time_rounds("keygen", {first: 1, second: 3}, rounds=2)
    assert list(runner.run_operation(first, "derive", 0)) == [0, 0, 1, 2, 1, 3, 4, 5]
    assert len(samples[first]) == len(samples[second]) == 2


def test_stack_depth_is_measured(runner, adapter):
    assert DEPTH <= runner.measure_stack(runner.open_side("known", adapter), "keygen") < DEPTH + 512


def test_the_error_of_the_dynamic_loader_is_kept(runner, tmp_path):
    with pytest.raises(ProcessCrashError, match=r"missing\.so: cannot open shared object file"):
        runner.open_side("missing", tmp_path / "missing.so")
