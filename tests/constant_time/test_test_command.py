import os
import shutil
from dataclasses import replace

import pytest
from click.testing import CliRunner
from tools import require
from toy import toy_curve

from eccgen.check import suite
from eccgen.cli import main
from eccgen.curves import native
from eccgen.curves.model import Weierstrass

CHECKS = ("build", "vectors", "routines", "valgrind", "trace", "residue", "stack")
QUICK = "--backend", "portable64", "--cflags", "-O1"


@pytest.fixture(autouse=True)
def needs_valgrind():
    require("valgrind")


@pytest.fixture
def toy(tmp_path):
    """The arguments for a curve that builds quickly."""
    (tmp_path / "toy.json").write_text(native.dumps([replace(toy_curve(Weierstrass, bits=13), name="toy")]))
    return str(tmp_path / "toy.json"), "--allow-weak"


def run(*arguments, **env):
    """The result, and the verdict and detail of each build and check."""
    result = CliRunner().invoke(main, ["test", *arguments], env={"CC": None, "CFLAGS": None, **env})
    rows = (line.split(maxsplit=3) for line in result.stdout.splitlines() if line.startswith(("secp", "toy")))
    return result, {(build, check): text for _, build, check, text in rows}


def edit_output(monkeypatch, name, old, new):
    generate = suite.generate

    def edited(*arguments):
        files, path = generate(*arguments), f"curves/toy/{name}"
        assert old in files[path]
        return files | {path: files[path].replace(old, new)}

    monkeypatch.setattr(suite, "generate", edited)


def test_p256_passes_every_check():
    result, rows = run("P-256")
    assert result.exit_code == 0, result.output
    for build in (name for name in suite.BACKEND_FLAGS if not suite.cpu_lacks(name)):
        assert all(rows[build, check].startswith("ok") for check in CHECKS)


def test_a_cpu_without_ifma_is_reported(toy, monkeypatch):
    monkeypatch.setattr(suite, "cpu_lacks", lambda backend: "avx512ifma")
    monkeypatch.setattr(suite, "BACKEND_FLAGS", {"ifma": ()})
    result, rows = run(*toy, CFLAGS="-O1 -DECCGEN_PORTABLE")  # So the library finds no IFMA either.
    assert result.exit_code == 0, result.output
    assert rows["ifma", "routines"].endswith("in the IR's interpreter only")
    assert rows["ifma", "binary"] == "skipped: this CPU lacks avx512ifma"
    assert rows["default", "build"] == "ok: cc -O1 -DECCGEN_PORTABLE"
    result, _ = run(*toy, "--backend", "ifma")
    assert result.exit_code == 1 and "this CPU lacks avx512ifma" in result.stderr


@pytest.mark.parametrize(
    ("lacking", "options", "first"),
    [
        ((), (), ("ifma", "ok: cc -O2")),
        (("ifma",), (), ("adx", "ok: cc -O2")),
        (("ifma",), ("--backend", "adx"), ("adx", "ok: cc -O2 -DECCGEN_NO_IFMA")),
        ((), ("--no-cpu-backends",), ("portable64", "ok: cc -O2 -DECCGEN_PORTABLE")),
    ],
)
def test_the_first_build_is_the_one_that_users_get(lacking, options, first, toy, monkeypatch):
    monkeypatch.setattr(suite, "cpu_lacks", lambda backend: "a feature" * (backend in lacking))
    monkeypatch.setattr(suite, "make", lambda *_, **__: "")
    monkeypatch.setattr(suite, "_results", lambda build: [suite._attempt(build.name, "build", build.build)])
    _, rows = run(*toy, *options)
    assert next((build, text) for (build, check), text in rows.items() if check == "build") == first


def test_another_back_end_is_a_failure(toy):
    result, rows = run(*toy, "--backend", "portable64", "--cflags", "-O1 -DECCGEN_WORD_BITS=32")
    assert result.exit_code == 1
    for check in ("vectors", "valgrind", "trace"):
        assert rows["portable64", check] == "FAILED: portable32 ran in the place of portable64"


def test_a_crash_is_reported_with_its_case(toy, monkeypatch):
    edit_output(monkeypatch, "ecdsa.h", "sc_invert(&claim->divisor, &claim->divisor);", "__builtin_trap();")
    result, rows = run(*toy, *QUICK)
    assert result.exit_code == 1
    assert "the library crashed (Illegal instruction) in the case" in rows["portable64", "vectors"]
    assert "ecdsa_verify" in rows["portable64", "vectors"]
    assert rows["portable64", "trace"].startswith("ok")


def test_a_wrong_result_and_a_leak_are_reported(toy, monkeypatch):
    edit_output(monkeypatch, "ecdsa.h", "sc_add(&s, &s, e);", "if (inverse->v[0] & 1) sc_add(&s, &s, e);")
    result, rows = run(*toy, *QUICK)
    assert result.exit_code == 1 and "3 failed" in result.stderr
    assert "cases failed" in rows["portable64", "vectors"]
    for check in ("valgrind", "trace"):
        assert rows["portable64", check].startswith("FAILED: a branch depends on a secret")


def test_a_short_wipe_is_reported(toy, monkeypatch):
    edit_output(monkeypatch, "wipe.h", "IF_IFMA(wipe_vector_variable_base,", "if (0) IF_IFMA(0,")
    result, rows = run(*toy, *QUICK)
    assert result.exit_code == 1 and "1 failed" in result.stderr
    assert rows["portable64", "residue"].startswith("FAILED: a secret stays on the stack")


def test_valgrind_must_be_installed(toy, tmp_path):
    for tool in ("cc", "make"):
        (tmp_path / tool).symlink_to(shutil.which(tool))
    result, _ = run(*toy, *QUICK, PATH=str(tmp_path))
    assert result.exit_code == 1 and "valgrind is not installed" in result.stderr


def test_valgrind_must_be_active(toy, tmp_path):
    idle = tmp_path / "valgrind"
    idle.write_text('#!/bin/sh\nwhile [ "${1#--}" != "$1" ]; do shift; done\nexec "$@"\n')
    idle.chmod(0o755)
    result, rows = run(*toy, *QUICK, PATH=f"{tmp_path}:{os.environ['PATH']}")
    assert result.exit_code == 1
    assert rows["portable64", "valgrind"].startswith("FAILED: valgrind is not active")


def test_an_incomplete_valgrind_report_is_a_failure(toy, tmp_path):
    mock = tmp_path / "valgrind"
    mock.write_text('#!/bin/sh\nfor a; do case $a in --xml-file=*) echo "<output>" > "${a#*=}"; esac; done\n')
    mock.chmod(0o755)
    _, rows = run(*toy, *QUICK, PATH=f"{tmp_path}:{os.environ['PATH']}")
    assert rows["portable64", "valgrind"].startswith("FAILED: valgrind's report is incomplete")


def test_link_time_optimisation_is_refused(toy):
    result, rows = run(*toy, "--backend", "portable64", "--cflags", "-O1 -flto")
    assert result.exit_code == 1 and "without -flto" in rows["portable64", "trace"]


def test_a_dollar_in_a_flag_is_not_makes(toy):
    result, _ = run(*toy, *QUICK, "--cflags", "-f$(error,x)")
    assert "-f$(error,x)" in result.stdout


def test_a_failed_build_quotes_the_compiler(toy):
    result, rows = run(*toy, *QUICK, "--cflags", "-fno-such-flag")
    assert result.exit_code == 1 and "-fno-such-flag" in result.stdout
    assert list(rows) == [("portable64", "build")]


@pytest.mark.parametrize(
    ("option", "value", "message"),
    [("--cc", "", "empty"), ("--cc", "no-such-cc", "not installed"), ("--cflags", "'", "quotation")],
)
def test_bad_options(option, value, message):
    result, _ = run("P-192", option, value)
    assert result.exit_code != 0 and message in result.stderr
