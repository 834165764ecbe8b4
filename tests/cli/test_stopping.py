"""Signals, dying workers and output that cannot be written."""

import multiprocessing
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection

import pytest
from cli.support import PROGRAM

from eccgen import EccgenError
from eccgen.support.process_pool import count_cores, map_in_workers

# Each worker holds a temporary directory and a subprocess, as those of `eccgen test` do.
BUSY = """
import subprocess, tempfile
from eccgen import cli
from eccgen.support import process_pool

def work(item):
    with tempfile.TemporaryDirectory():
        subprocess.run(["sh", "-c", "sleep 0.1; echo started; exec sleep 60"])

cli.main.callback = lambda: list(process_pool.map_parallel(work, "abc"))
cli.main(["list"])
"""


@pytest.fixture
def busy(tmp_path):
    with subprocess.Popen(
        [sys.executable, "-c", BUSY],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env=os.environ | {"TMPDIR": str(tmp_path)},
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        for _ in range(min(3, count_cores())):
            assert process.stdout.readline()
        yield process
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)


@pytest.mark.parametrize(
    ("send", "number"), [(os.killpg, signal.SIGINT), (os.kill, signal.SIGTERM), (os.kill, signal.SIGKILL)]
)
def test_a_signal_leaves_no_process_no_folder_and_no_traceback(send, number, busy, tmp_path):
    send(busy.pid, number)
    assert busy.communicate(timeout=30) == (b"", b"")  # The pipes end with the last process that has them.
    assert busy.returncode == -number
    assert not list(tmp_path.iterdir())


def act(item):
    if item == "dies":
        os.kill(os.getpid(), signal.SIGKILL)
    if item == "slow":
        time.sleep(0.1)
    return item, os.getpid(), 1 / len(item)


BARRIERS = []  # Workers inherit a barrier, which cannot be pickled.


def act_after_barrier(first_items, item):
    if item in first_items:
        BARRIERS[0].wait(timeout=60)
    return act(item)


def test_results_come_in_order_from_every_core():
    items = ["slow", *"abcdefg"]
    first_items = items[: count_cores()]
    BARRIERS[:] = [multiprocessing.Barrier(len(first_items))]
    results, workers, _ = zip(*map_in_workers(partial(act_after_barrier, first_items), items), strict=True)
    assert list(results) == items
    assert len(set(workers)) == min(len(items), count_cores())


def test_workers_get_the_current_environment(monkeypatch):
    for value in ("first", "second"):
        monkeypatch.setenv("ECCGEN_TEST_VALUE", value)
        assert list(map_in_workers(os.getenv, ["ECCGEN_TEST_VALUE"])) == [value]


def test_a_killed_worker_is_an_error_that_names_its_item():
    with pytest.raises(EccgenError, match="worked on dies crashed or was killed"):
        list(map_in_workers(act, ["slow", "dies", "a"]))


def die_while_sending(item):
    def send_half(connection, data):
        os.write(connection.fileno(), data[: len(data) // 2])
        os.kill(os.getpid(), signal.SIGKILL)

    if item == "dies":
        Connection._send = send_half


def test_a_worker_that_is_killed_while_it_sends_a_result_is_an_error():
    with pytest.raises(EccgenError, match="a worker process crashed or was killed"):
        list(map_in_workers(die_while_sending, ["dies", "a", "b"]))
    assert not multiprocessing.active_children()


def test_an_error_terminates_the_other_workers():
    with pytest.raises(ValueError, match="non-negative"):
        list(map_in_workers(time.sleep, [-1, 3600, 3600, 3600]))
    assert not multiprocessing.active_children()


FAILING_CONSUMER = """
import time
from eccgen import EccgenError, cli
from eccgen.support.process_pool import map_parallel

def fail_after_first_result():
    results = map_parallel(time.sleep, [0, 3600, 3600])
    next(results)
    raise EccgenError("failed")

cli.main.callback = fail_after_first_result
cli.main(["list"])
"""


def test_a_failed_command_does_not_wait_for_the_remaining_results():
    done = subprocess.run([sys.executable, "-c", FAILING_CONSUMER], capture_output=True, timeout=30)
    assert (done.returncode, done.stderr) == (1, b"Error: failed\n")


def test_a_bug_in_a_worker_keeps_its_traceback():
    with pytest.raises(ZeroDivisionError, match="in act"):
        list(map_in_workers(act, [""]))


def run(argument, output):
    environment = os.environ | {"PYTHONUNBUFFERED": ""}
    done = subprocess.run([PROGRAM, argument], stdout=output, stderr=subprocess.PIPE, env=environment)
    os.close(output)
    return done.returncode, done.stderr


@pytest.mark.parametrize("argument", ["list", "--help"])
def test_a_full_disk_is_one_line(argument):
    assert run(argument, os.open("/dev/full", os.O_WRONLY)) == (1, b"Error: No space left on device\n")


def test_a_closed_pipe_is_quiet():
    reader, writer = os.pipe()
    os.close(reader)
    assert run("list", writer) == (1, b"")
