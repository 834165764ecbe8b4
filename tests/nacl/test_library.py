"""The command, what the libraries link and export, and constant time."""

import re
from pathlib import Path

import pytest
from built import STRICT, build
from click.testing import CliRunner
from docs.manual import documented_example
from tools import require

from eccgen import EccgenError
from eccgen.bench.build import SOURCES
from eccgen.check.build import C23_FLAG, run
from eccgen.check.native_process import PROTOCOL_INCLUDE_FLAG
from eccgen.cli import main
from eccgen.curves.database import find


def link(built, source, program, *flags):
    run(["gcc", "-I", built, "-o", program, source, built / "libeccgen_nacl.a", *flags, "-lsodium"])
    return program


@pytest.mark.parametrize("extra", [["P-256"], ["--all"], ["--name", "x"], ["--scheme", "sm2"]])
def test_it_takes_no_curve(tmp_path, extra):
    result = CliRunner().invoke(main, ["generate", "--target", "nacl", "-o", str(tmp_path / "out"), *extra])
    assert result.exit_code == 2 and "has its own curves" in result.output
    assert not (tmp_path / "out").exists()


def test_it_exports_its_header_and_needs_no_heap_or_libcrypto(built):
    def symbols(kind):
        return set(re.findall(r" \w (\w+)", run(["nm", "-D", f"--{kind}-only", built / "libeccgen_nacl.so"])))

    assert symbols("defined") == set(re.findall(r"int (eccgen_\w+)", (built / "eccgen_nacl.h").read_text()))
    assert "crypto_secretbox_easy" in symbols("undefined")
    assert not re.search(r"alloc|EVP|scalarmult|crypto_sign|crypto_box", " ".join(symbols("undefined")))


def test_the_usual_names_win_over_libsodiums(built, tmp_path):
    before = "-include", "sodium.h"
    program = link(built, documented_example("nacl.md", tmp_path), tmp_path / "example", *STRICT, *before)
    assert run([program]) == "Hello, Bob\n"
    assert " T eccgen_crypto_box_easy" in run(["nm", program])


def test_it_links_beside_the_c_target(built, tmp_path):
    whole = (
        "-Wl,--whole-archive",
        build(find("Ed25519"), "portable64") / "libeccgen.a",
        "-Wl,--no-whole-archive",
    )
    program = link(built, documented_example("nacl.md", tmp_path), tmp_path / "both", *whole, "-lcrypto")
    assert run([program]) == "Hello, Bob\n"


def test_no_secret_branch_or_address(built, tmp_path):
    valgrind = [require("valgrind"), "--quiet", "--error-exitcode=9"]
    wraps = "-Wl,--wrap=eccgen_nacl_host_declassify,--wrap=randombytes_buf"
    program = link(built, Path(__file__).with_name("poisoned.c"), tmp_path / "poisoned", wraps)
    assert run([*valgrind, program]) == ""
    with pytest.raises(EccgenError, match="depends on uninitialised"):
        run([*valgrind, program, "leak"])


def test_no_secret_stays_on_the_stack_or_in_a_register(built, tmp_path):
    flags = C23_FLAG, PROTOCOL_INCLUDE_FLAG, "-Wl,--wrap=randombytes_buf,-z,now"
    program = link(built, Path(__file__).with_name("residue.c"), tmp_path / "residue", *flags)
    assert run([program]).split() == ["hash_sha512"]


def test_benchmark_program_agrees_with_libsodium(built, tmp_path):
    lines = run([link(built, SOURCES / "nacl.c", tmp_path / "timer"), "1"]).splitlines()
    assert [line.split("\t")[1] for line in lines] == ["libsodium", "eccgen"] * 10
