"""Literals, long lines and comments in C."""

import re
import textwrap
from collections.abc import Sequence

WIDTH = 110
INDENT = "    "


def literal(value: int) -> str:
    # In C, -0x80000000 negates an unsigned int, and so is positive. A decimal literal is always signed.
    return str(value) if abs(value) < 256 or -(1 << 32) < value <= -(1 << 31) else hex(value)


def word_literal(value: int) -> str:
    return literal(value) if value >= 0 else f"(word){literal(value)}"


def vector_literal(values: Sequence[int], prefix: str) -> str:
    if len(set(values)) == 1:
        return f"{prefix.upper()}ALL({literal(values[0])})"
    return "{" + ", ".join(map(literal, values)) + "}"


def string_line(text: str) -> str:
    return f'"{text}\\n"'


def wrap(text: str, first: str = INDENT, rest: str = INDENT * 2) -> str:
    if len(first) + len(text) <= WIDTH:
        return first + text.replace("\n", " ")
    # Break at the newlines and between the terms of a sum, or else between the items of a list.
    glued = text.replace(" ", "\0").replace("\0+\0", " +\0").replace("\0-\0", " -\0")
    if not re.search("[ \n]", glued):
        glued = glued.replace(",\0", ", ")
    wrapper = textwrap.TextWrapper(WIDTH, first, rest, break_long_words=False, break_on_hyphens=False)
    return wrapper.fill(glued).replace("\0", " ")


def comment(*paragraphs: str) -> str:
    parts = "\n".join(paragraphs).splitlines()
    lines = [line for part in parts for line in textwrap.wrap(part, WIDTH - 6)]
    return "/* " + "\n * ".join(lines) + " */"
