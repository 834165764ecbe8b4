"""Reads a user's op3 file, together with the description file that the EFD keeps beside it."""

import re
from pathlib import Path

from eccgen import EccgenError
from eccgen.curves.record import within
from eccgen.formulas.op3 import Formula, Line, from_lines, numbered
from eccgen.support.input_limits import read_text

MAX_FILE_KILOBYTES = 64


def _lines(path: Path) -> list[Line]:
    with within(str(path)):
        return list(numbered(read_text(path, MAX_FILE_KILOBYTES, "KB"), str(path)))


def read(path: Path) -> Formula:
    lines = _lines(path)
    if path.suffix.lower() == ".op3":
        siblings = filter(Path.is_file, (path.with_suffix(""), path.with_suffix(".txt")))
        lines = (_lines(sibling) if (sibling := next(siblings, None)) else []) + lines
    # The name goes into comments in C.
    formula = from_lines(lines, re.sub(r"[^\w.+-]", "_", path.name, flags=re.ASCII))
    if not formula.statements:
        raise EccgenError(f"{path}: the file holds no statements")
    return formula
