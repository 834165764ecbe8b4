"""Reads a user's file, and rejects one that exceeds its size limit without reading the rest."""

import json
import os
import select
from pathlib import Path

from eccgen import EccgenError

PIPE_TIMEOUT_SECONDS = 2
_UNITS = {"KB": 1 << 10, "MB": 1 << 20}


def read_at_most(path: Path, size: int, unit: str) -> bytes:
    """Return the content of `path`, up to `size` times `unit`. The caller adds the path to an error."""
    limit = size * _UNITS[unit]
    try:
        # A plain open of a named pipe would block until there is a writer.
        with open(path, "rb", opener=lambda name, flags: os.open(name, flags | os.O_NONBLOCK)) as file:
            select.select([file], [], [], PIPE_TIMEOUT_SECONDS)
            os.set_blocking(file.fileno(), True)
            content = file.read(limit + 1)
    except OSError as error:
        raise EccgenError(f"cannot read the file: {error.strerror}") from error
    if not content and path.is_fifo():
        raise EccgenError("nothing was written to this pipe")
    if len(content) > limit:
        raise EccgenError(f"the file is larger than the limit of {size} {unit}")
    return content


def read_text(path: Path, size: int, unit: str) -> str:
    """Decode `path`, with \\n for any line end. An invalid byte becomes U+FFFD, valid only in a comment."""
    content = read_at_most(path, size, unit)
    text = content.decode(json.detect_encoding(content), errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")
