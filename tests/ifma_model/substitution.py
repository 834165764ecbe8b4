"""Makes generated IFMA code run on any x86-64 CPU, through a model of its intrinsics."""

import re
from pathlib import Path

INTRINSICS = Path(__file__).with_name("intrinsics.h")
# The quickest build that has the IFMA code. Without AVX-512, there is no ABI for its vector arguments.
FLAGS = ("-Og", "-Wno-psabi", "-DECCGEN_NO_ADX")

_REPLACEMENTS = {
    r"#include <immintrin.h>": f'#include "{INTRINSICS}"',
    r"(#define VECTOR_TARGET) .*": r"\1",
    r"(#define VINLINE) INLINE": r"\1 OUTLINE",
    r'__asm__\("vpblendmq .*': "x = vblend(second, x, y);",
    r"(#define VPIN\(variable, value\)) .*": r"\1 variable = value",
    r"return __builtin_cpu_supports[^;]*": "return 1",
}


def substitute_model(directory):
    """Edits eccgen_ifma.h in `directory`. Everything else is compiled as it was generated."""
    header = directory / "eccgen_ifma.h"
    text = header.read_text()
    for pattern, replacement in _REPLACEMENTS.items():
        text, count = re.subn(pattern, replacement, text)
        assert count == 1, f"eccgen_ifma.h has {count} matches of {pattern}, expected 1"
    header.write_text(text)
