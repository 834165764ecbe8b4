"""The generated sources and Makefile, as a compiler and a user of make see them."""

import re
import shutil
from pathlib import Path

import built
import pytest
from ctypes_binding import Library
from platforms.support import generated
from stack.checks import assert_passes, brief, shell
from tools import require
from toy import toy_curve

from eccgen import EccgenError
from eccgen.check.build import BACKEND_FLAGS, make, run
from eccgen.curves.database import lookup
from eccgen.curves.model import Weierstrass
from eccgen.kat.cases import generate_vectors
from eccgen.kat.export import FORMATS
from eccgen.support import output_directory
from eccgen.targets.core import get_source_path

GOST_256_A = "id-tc26-gost-3410-2012-256-paramSetA"
QUICK = (*built.STRICT, "-O0", "-DECCGEN_PORTABLE")


@pytest.fixture
def out(tmp_path):
    """A copy of what the command writes for two curves."""
    return shutil.copytree(generated("P-192", "Ed25519"), tmp_path / "a folder")


def symbols(*arguments):
    return {line.split()[-1] for line in run(["nm", *arguments]).splitlines()}


@pytest.mark.parametrize("cc", ["gcc", "clang"])
@pytest.mark.parametrize(
    ("name", "level", "backend"),
    [
        (name, level, backend)
        for name, level in [("P-256", "-O0"), ("P-256", "-O3"), ("P-256", "-Os"), ("Ed25519", "-O2")]
        for backend in built.backends_at(level)
    ],
)
def test_no_warning_and_right_answers_at_each_level(name, level, cc, backend):
    curve, how = lookup(name), {"cc": cc, "cflags": (level,)}
    built.build(curve, backend, **how)
    assert_passes(brief(curve), built.library(curve, backend, **how))


@pytest.mark.parametrize("cc", ["gcc", "clang"])
def test_an_unoptimized_build_has_no_vector_code(cc):
    curve = lookup("P-256")
    library = built.build(curve, "ifma", cc=cc, cflags=("-O0",)) / "libeccgen.so"
    assert Library(library, curve).backend() != "ifma"


@pytest.mark.parametrize("cc", ["gcc", "clang"])
def test_the_vector_back_end_can_be_left_out(cc):
    curve, how = toy_curve(Weierstrass), {"cc": cc, "cflags": ("-O1", *BACKEND_FLAGS["adx"])}
    assert_passes(brief(curve), built.library(curve, "adx", **how))
    assert "ifma" not in " ".join(symbols(built.build(curve, "adx", **how) / "libeccgen.so"))


@pytest.mark.parametrize("cc", ["gcc", "clang"])
@pytest.mark.parametrize("backend", ["portable64", "portable32"])
@pytest.mark.parametrize("name", ["SM2", GOST_256_A, "Curve25519", "Ed448"])
def test_the_portable_back_ends_are_c89(name, backend, cc):
    source = built.source(curve := lookup(name))
    flags = [*built.STRICT, "-std=c89", "-fsyntax-only", *BACKEND_FLAGS[backend], "-I", source]
    assert (
        run([built.compiler(cc), *flags, source / get_source_path(curve), source / "eccgen_libcrypto.c"])
        == ""
    )


@pytest.mark.parametrize("backend", built.BACKENDS)
@pytest.mark.parametrize("name", ["P-521", "SM2", GOST_256_A, "Curve25519", "Ed448"])
def test_the_core_needs_only_memcpy_and_memset(name, backend):
    curve = lookup(name)
    needed = symbols(
        "--undefined-only", (built.build(curve, backend) / get_source_path(curve)).with_suffix(".o")
    )
    of_the_toolchain = {"_GLOBAL_OFFSET_TABLE_", "__cpu_model", "__cpu_features2", "__stack_chk_fail"}
    assert {name for name in needed - of_the_toolchain if not name.startswith("eccgen_host_")} <= {
        "memcpy",
        "memset",
    }


def test_the_library_exports_what_the_header_declares():
    directory = built.build(lookup("Ed25519"), "ifma")
    declared = set(re.findall(r"ECCGEN_API .*?(eccgen_\w+)\(", (directory / "eccgen.h").read_text()))
    assert symbols("--dynamic", "--defined-only", directory / "libeccgen.so") == declared


def test_make_check_passes_and_can_fail(out):
    assert re.fullmatch(r"(\d+) of \1 vectors pass\n", make(out, "check", cflags=QUICK))
    path = out / "check/vectors.txt"
    path.write_text(path.read_text().replace(" bad_key ", " bad_point ", 1))
    with pytest.raises(EccgenError, match="expected bad_point"):
        make(out, "check", cflags=QUICK)


def test_cc_and_cflags_are_honoured_and_a_change_rebuilds(out):
    clang, library = built.compiler("clang"), out / "libeccgen.so"
    for cc, backend in (("gcc", "portable32"), ("gcc", "portable64"), (clang, "portable64")):
        printed = run(["make", "-C", out, f"CC={cc}", f"CFLAGS=-O0 {' '.join(BACKEND_FLAGS[backend])}"])
        assert f"{cc} -O2 " in printed
        loaded = shutil.copy(library, out / f"{cc}-{backend}.so")
        assert Library(loaded, lookup("P-192")).backend() == backend
    assert b"clang version" in library.read_bytes()
    assert ".o" not in run(["make", "-C", out, f"CC={cc}", "CFLAGS=-O0 -DECCGEN_PORTABLE"])

    make(out, "clean")
    assert not [path for path in out.rglob("*") if path.suffix in (".o", ".a") or path == library]


def test_the_tap_export_passes_against_the_library(tmp_path):
    require("prove")
    if not Path("/usr/share/sharness/sharness.sh").exists():
        pytest.skip("needs Debian's sharness")
    curve = lookup("Ed25519")
    known, out = generate_vectors(curve, thorough=False), built.build(curve, "ifma")
    output_directory.write(tmp_path, FORMATS["tap"]([known]).files)
    run(["cc", "-I", out, tmp_path / "kat.c", out / "libeccgen.a", "-lcrypto", "-o", tmp_path / "kat"])
    printed = shell("prove --verbose --exec sh *.t", tmp_path, HARNESS="./kat")
    assert f"Tests={len(known.cases) + 1}," in printed
    assert "# skip" not in printed.lower()
