"""Terminates a process on a signal with no traceback, after its temporary files have been removed."""

import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager

TERMINATION_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def _raise_with_default_action(number: int) -> None:
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)


def _list_unignored_signals() -> list[signal.Signals]:
    return [number for number in TERMINATION_SIGNALS if signal.getsignal(number) != signal.SIG_IGN]


@contextmanager
def unwound_by_signals() -> Iterator[None]:
    """The first signal unwinds the block. It then terminates the process, so a shell's loop stops too."""
    owner_pid = os.getpid()
    received: list[int] = []

    def handle_signal(number: int, frame: object) -> None:
        if os.getpid() != owner_pid:  # A forked child must not remove its parent's files.
            _raise_with_default_action(number)
        elif not received:
            received.append(number)
            raise SystemExit(128 + number)

    previous_handlers = {number: signal.signal(number, handle_signal) for number in _list_unignored_signals()}
    try:
        yield
    finally:
        if received:
            _raise_with_default_action(received[0])
        for number, handler in previous_handlers.items():
            signal.signal(number, handler)


@contextmanager
def defer_signals() -> Iterator[None]:
    """Block the termination signals in this thread, and in the threads and processes that it starts."""
    previous_mask = signal.pthread_sigmask(signal.SIG_BLOCK, TERMINATION_SIGNALS)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, previous_mask)


def reset_signals() -> None:
    """In a child process, drop the inherited handlers and mask. SIGTERM terminates it even if ignored."""
    for number in {signal.SIGTERM, *_list_unignored_signals()}:
        signal.signal(number, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, TERMINATION_SIGNALS)
