"""Exchanges fields with a C program that includes templates/check/protocol.h.

Native code is never loaded into Python's process: there it would bind to the libcrypto that Python links, and
its crash would end eccgen.
"""

import signal
import struct
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from eccgen import DATA, EccgenError
from eccgen.check.build import MAX_QUOTED_CHARACTERS

PROTOCOL_INCLUDE_FLAG = f"-I{DATA / 'templates/check'}"
_NUMBER = struct.Struct("=q")


class ProcessCrashError(EccgenError):
    """The program ended before its reply was complete."""

    def __init__(self, cause: str, diagnostics: str) -> None:
        super().__init__(cause, diagnostics)
        self.cause, self.diagnostics = cause, diagnostics

    def describe(self, subject: str, context: str) -> str:
        return f"{subject} crashed ({self.cause}) {context}\n{self.diagnostics}".rstrip()


@dataclass(frozen=True)
class NativeProcess:
    _process: subprocess.Popen[bytes]
    _requests: IO[bytes]
    _replies: IO[bytes]
    _diagnostics: IO[bytes]

    def send(self, *fields: int | bytes) -> None:
        with suppress(BrokenPipeError):  # The next read reports why the program ended.
            for field in fields:
                self._requests.write(
                    _NUMBER.pack(field) if isinstance(field, int) else _NUMBER.pack(len(field)) + field
                )
            self._requests.flush()

    def read_number(self) -> int:
        return int(_NUMBER.unpack(self._read_exactly(_NUMBER.size))[0])

    def read_bytes(self) -> bytes:
        return self._read_exactly(self.read_number())

    def _read_exactly(self, length: int) -> bytes:
        data = self._replies.read(length)
        if len(data) == length:
            return data
        status = self._process.wait()
        cause = (signal.strsignal(-status) if status < 0 else None) or f"exit status {status}"
        self._diagnostics.seek(0)
        raise ProcessCrashError(cause, self._diagnostics.read(MAX_QUOTED_CHARACTERS).decode(errors="replace"))


@contextmanager
def start_process(program: Path) -> Iterator[NativeProcess]:
    """Run `program` until the block ends."""
    with TemporaryFile() as diagnostics:
        process = subprocess.Popen(
            [program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=diagnostics
        )
        assert process.stdin and process.stdout
        try:
            yield NativeProcess(process, process.stdin, process.stdout, diagnostics)
        finally:
            process.kill()
            process.communicate()
