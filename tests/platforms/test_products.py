"""On a CPU without a widening multiply, the core calls no helper of the compiler, and gives right results."""

import re
import shutil

import built
import pytest
from constant_time.test_real_output import FAMILIES, assert_clean
from platforms.bare_metal import compile_object
from platforms.support import HERE, assert_all_pass, generated

from eccgen import EccgenError
from eccgen.check.build import make, run
from eccgen.curves.database import lookup
from eccgen.targets.core import get_source_path

CURVE_NAMES = ("P-256", *FAMILIES)
# The host interface, the C library's two functions under their Arm names too, and linker-defined addresses.
ALLOWED_SYMBOL = re.compile(r"eccgen_host_\w+|(__aeabi_)?mem(cpy|set|clr)[48]?|\.TOC\.|__gnu_local_gp")
NARROW_PRODUCTS = ("-DECCGEN_PRODUCT_BITS=32", "-DECCGEN_PRODUCT_BITS=0")


def compile_curve(directory, compiler_name, curve_name, *flags):
    source = generated(*CURVE_NAMES) / get_source_path(lookup(curve_name))
    return compile_object(compiler_name, source, directory / "curve.o", *built.STRICT, *flags)


def list_helpers(object_path):
    symbols = run(["nm", "--undefined-only", "--just-symbols", object_path]).split()
    assert "eccgen_host_declassify" in symbols
    return {symbol for symbol in symbols if not ALLOWED_SYMBOL.fullmatch(symbol)}


@pytest.mark.parametrize("level", ["-O0", "-O1", "-O2", "-O3", "-Os", "-Oz"])
@pytest.mark.parametrize("compiler_name", ["gcc cortex-m0", "clang cortex-m0"])
def test_no_helper_at_any_level(compiler_name, level, tmp_path):
    assert list_helpers(compile_curve(tmp_path, compiler_name, "P-256", level)) == set()


@pytest.mark.parametrize("curve_name", FAMILIES)
@pytest.mark.parametrize("compiler_name", ["gcc cortex-m0", "clang cortex-m0"])
def test_no_helper_for_any_family(compiler_name, curve_name, tmp_path):
    assert list_helpers(compile_curve(tmp_path, compiler_name, curve_name, "-Os")) == set()


@pytest.mark.parametrize(
    "compiler_name",
    [
        *(f"gcc {cpu}" for cpu in ("cortex-m23", "armv5te", "cortex-m4")),
        *(f"clang {cpu}" for cpu in ("cortex-m23", "rv32i", "rv32im", "rv64i", "rv64im", "mips32", "mips64")),
        *(f"clang {cpu}" for cpu in ("powerpc", "powerpc64", "loongarch64", "sparc64")),
    ],
)
def test_no_helper_on_other_cpus(compiler_name, tmp_path):
    assert list_helpers(compile_curve(tmp_path, compiler_name, "Curve25519", "-O2")) == set()


@pytest.mark.parametrize("compiler_name", ["gcc cortex-m4", "clang rv32im", "clang sparc64"])
def test_no_helper_with_forced_64_bit_words(compiler_name, tmp_path):
    object_path = compile_curve(tmp_path, compiler_name, "Curve25519", "-O2", "-DECCGEN_WORD_BITS=64")
    assert list_helpers(object_path) == set()


def test_a_helper_is_found(tmp_path):
    object_path = compile_curve(tmp_path, "gcc cortex-m0", "P-256", "-O1", "-DECCGEN_PRODUCT_BITS=64")
    assert list_helpers(object_path) == {"__aeabi_lmul"}


@pytest.mark.parametrize("compiler_name", ["gcc cortex-m3", "clang cortex-m3"])
def test_cortex_m3_avoids_its_variable_time_multiplies(compiler_name, tmp_path):
    object_path = compile_curve(tmp_path, compiler_name, "Curve25519", "-O2")
    listing = run(["arm-linux-gnueabihf-objdump", "--disassemble", object_path])
    assert "\tmul" in listing and not re.search(r"\t[us]m(ull|lal)", listing)


def test_xtensa_does_not_branch_on_a_carry(tmp_path):
    source = generated(*CURVE_NAMES) / get_source_path(lookup("P-256"))
    listing = compile_object("clang xtensa", source, tmp_path / "curve.s", "-O2", "-S").read_text()
    bodies = dict(re.findall(r"(?ms)^(\w+):(.*?)^\.Lfunc_end", listing))
    branch = re.compile(r"(?m)^\tb\w+\t")
    assert branch.search(bodies["fe_decode_vartime"])
    assert [name for name in ("add64", "fe_mul", "fe_sqr", "sc_mul") if branch.search(bodies[name])] == []


@pytest.mark.parametrize(
    ("compiler_name", "flag", "message"),
    [
        (
            "gcc cortex-m0",
            "-DECCGEN_WORD_BITS=64",
            "ECCGEN_WORD_BITS=64 needs a CPU with a widening multiply",
        ),
        ("clang rv64i", "-DECCGEN_WORD_BITS=64", "ECCGEN_WORD_BITS=64 needs a CPU with a widening multiply"),
        ("gcc cortex-m0", "-DECCGEN_PRODUCT_BITS=16", "ECCGEN_PRODUCT_BITS must be"),
        ("clang msp430", "-O2", "needs a 32-bit or 64-bit CPU"),
    ],
)
def test_a_build_that_would_leak_is_an_error(compiler_name, flag, message, tmp_path):
    with pytest.raises(EccgenError, match=message):
        compile_curve(tmp_path, compiler_name, "P-256", flag, "-Wfatal-errors")


@pytest.mark.parametrize("flag", NARROW_PRODUCTS)
def test_products_equal_the_compilers(flag, tmp_path):
    include = "-I", generated("P-192")
    run(["cc", "-O1", "-fsanitize=undefined", flag, *include, HERE / "product.c", "-o", tmp_path / "product"])
    assert run([tmp_path / "product"]) == ""


@pytest.mark.parametrize("flag", NARROW_PRODUCTS)
def test_vectors_pass_and_nothing_leaks(flag, tmp_path):
    directory = shutil.copytree(generated("P-192", "Curve25519"), tmp_path / "library")
    assert_all_pass(make(directory, "check", cflags=(*built.STRICT, "-O2", flag)))
    assert_clean(tmp_path, lookup("P-192"), "portable32", "gcc", flag)
