"""What differs between compilers and CPUs, as far as this machine can show it."""

import shlex
import shutil

import built
import pytest
from constant_time.test_real_output import assert_clean
from platforms.support import HERE, assert_all_pass, generated
from stack.checks import assert_passes, brief
from stack.test_wiping import residues

from eccgen.check.build import make, run
from eccgen.curves.database import lookup

PLAIN_C = ("-DECCGEN_NO_INT128",)
AS_MSVC = ("-fms-extensions", "-Wno-language-extension-token", "-D_MSC_VER=1930", "-D_M_X64")
INTRINSICS = (*PLAIN_C, *AS_MSVC, f"-I{HERE / 'msvc'}")

without_int128 = pytest.mark.parametrize(
    ("cc", "flags"),
    [("gcc", PLAIN_C), ("clang", PLAIN_C), ("clang", INTRINSICS)],
    ids=["gcc", "clang", "intrinsics"],
)


@pytest.fixture
def out(tmp_path):
    return shutil.copytree(generated("P-192"), tmp_path / "out")


def first_wrong_operation(out, cc, flags):
    sanitized = "-O1", "-fsanitize=undefined"
    run([built.compiler(cc), *sanitized, *flags, "-I", out, HERE / "wide.c", "-o", out / "wide"])
    return run([out / "wide"]).strip()


@without_int128
def test_a_pair_of_words_acts_as_int128_does(cc, flags, out):
    assert first_wrong_operation(out, cc, flags) == "none"


def test_a_lost_carry_is_found(out):
    header = out / "eccgen_wide.h"
    header.write_text(header.read_text().replace("((x) & (y)) | ", ""))
    assert first_wrong_operation(out, "gcc", PLAIN_C) == "sum2"


@without_int128
def test_without_int128_answers_are_right_and_nothing_leaks(cc, flags, tmp_path):
    curve, cflags = lookup("P-192"), shlex.join(flags)
    how = {"cc": cc, "cflags": (cflags,)}
    assert_passes(brief(curve), built.library(curve, "portable64", **how))
    assert_clean(tmp_path, curve, "portable64", cc, cflags)
    assert residues(curve, built.build(curve, "portable64", **how)) == {}


def test_unsigned_char_and_unaligned_buffers(out):
    """`make check` passes buffers at odd addresses. x86-64 would not mind, but the sanitizer does."""
    flags = (*built.STRICT, "-O1", "-funsigned-char", "-fsanitize=alignment", "-DECCGEN_PORTABLE")
    assert_all_pass(make(out, "check", cflags=flags))
