"""Reads the text that is to head each generated file."""

import json
import re
from pathlib import Path

from eccgen import EccgenError
from eccgen.curves.record import within
from eccgen.support.input_limits import read_at_most

MAX_KILOBYTES = 64


def read(path: Path) -> str:
    """A header that was copied from a file of C loses its comment marks."""
    with within(str(path)):
        content = read_at_most(path, MAX_KILOBYTES, "KB")
        try:
            text = "\n".join(content.decode(json.detect_encoding(content)).splitlines())
        except UnicodeDecodeError as error:
            raise EccgenError(f"the file is not Unicode text; save it as UTF-8 ({error})") from error
        if not text.strip():
            raise EccgenError("the file is empty")
    if comment := re.fullmatch(r"/\*(.*)\*/", text.strip(), re.DOTALL):
        return re.sub(r"(?m)^ ?\* ?", "", comment[1]).strip()
    return text
