"""A `ProcessPoolExecutor` whose workers never outlive their parent, and which reports a killed worker."""

import multiprocessing
import os
import signal
import sys
import traceback
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, wait
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from contextlib import ExitStack
from ctypes import Array, c_bool
from multiprocessing.process import BaseProcess
from threading import Thread

from eccgen import EccgenError
from eccgen.support.signals import defer_signals, reset_signals, unwound_by_signals

TERMINATION_TIMEOUT_SECONDS = 5
POLL_INTERVAL_SECONDS = 1

# Not Python's default, forkserver: its workers get the environment of the first call, and its socket
# directory stays in TMPDIR when a signal ends the parent. Forking is unsafe on macOS.
_CONTEXT = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")

_running_flags: Array[c_bool]  # Set in each worker. In shared memory, with one flag for each item.


def count_cores() -> int:
    """Return the number of cores that this process may use."""
    return os.process_cpu_count() or 1


def map_parallel[Item, Result](function: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
    """Apply `function` to each of `items`, and yield the results in order. One item runs in this process."""
    return map_in_workers(function, items) if len(items) > 1 else map(function, items)


def map_in_workers[Item, Result](
    function: Callable[[Item], Result], items: Sequence[Item]
) -> Iterator[Result]:
    """Apply `function` to each of `items` in worker processes, and yield the results in order."""
    running_flags = _CONTEXT.RawArray(c_bool, len(items))
    other_children = set(multiprocessing.active_children())
    pool = ProcessPoolExecutor(min(len(items), count_cores()), _CONTEXT, _initialize_worker, (running_flags,))
    try:
        with pool, ExitStack() as cleanup:
            with defer_signals():  # The pool's threads inherit the mask, so signals wake the main thread.
                futures = [pool.submit(_run_task, function, index, item) for index, item in enumerate(items)]
                workers = set(multiprocessing.active_children()) - other_children
                cleanup.callback(_terminate_workers, workers)
                # While this end is open, the pool blocks forever on a result that a dead worker left partial.
                pool._result_queue._writer.close()  # type: ignore[attr-defined]
            for future in futures:
                yield _wait_for_result(future, workers)
            cleanup.pop_all()
    except BrokenProcessPool:
        names = ", ".join(str(item) for item, flag in zip(items, running_flags, strict=True) if flag)
        process = f"the process that worked on {names}" if names else "a worker process"
        raise EccgenError(f"{process} crashed or was killed, perhaps for lack of memory") from None


def _wait_for_result[Result](future: Future[Result], workers: set[BaseProcess]) -> Result:
    while not wait([future], POLL_INTERVAL_SECONDS).done:
        if not all(worker.is_alive() for worker in workers):
            raise BrokenProcessPool
    if error := future.exception():
        raise error from None  # Its note has the worker's traceback.
    return future.result()


def _terminate_workers(workers: set[BaseProcess]) -> None:
    """Unlike the pool's own method, wait until the workers have removed their temporary files."""
    for worker in workers:
        worker.terminate()
    for worker in workers:
        worker.join(TERMINATION_TIMEOUT_SECONDS)
        worker.kill()  # Python does not run a signal handler during a call into a C library.


def _initialize_worker(running_flags: Array[c_bool]) -> None:
    global _running_flags
    _running_flags = running_flags
    Thread(target=_terminate_with_parent, daemon=True).start()
    reset_signals()


def _terminate_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
    os.kill(os.getpid(), signal.SIGTERM)


def _run_task[Item, Result](function: Callable[[Item], Result], index: int, item: Item) -> Result:
    """The flag of `index` stays set only if the process dies without unwinding."""
    with unwound_by_signals():
        try:
            _running_flags[index] = True
            return function(item)
        except Exception as error:
            if not isinstance(error, EccgenError):
                error.add_note(traceback.format_exc())
            raise
        finally:
            _running_flags[index] = False
