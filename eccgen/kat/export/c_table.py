"""Vectors as rows of a C array, for the check programs that include templates/kat/byte_string.h.mako."""

import json
from itertools import batched

from eccgen.api.outcome import Argument, Failure
from eccgen.kat.model import Case

_BYTES_PER_LINE = 24


def format_row(case: Case, *arguments: Argument) -> str:
    """Return the initializer `{comment, is_valid, expected, arguments...}`. A failure expects no bytes."""
    is_valid = not isinstance(case.expected, Failure)
    fields = map(_format_bytes, (case.expected if is_valid else b"", *arguments))
    return "    {" + ",\n     ".join([f"{json.dumps(case.comment)}, {is_valid:d}", *fields]) + "},"


def _format_bytes(value: Argument) -> str:
    assert isinstance(value, bytes)
    chunks = batched(value, _BYTES_PER_LINE, strict=False)
    lines = ("".join(f"\\x{byte:02x}" for byte in chunk) for chunk in chunks)
    return 'BYTES("' + '"\n           "'.join(lines) + '")'
