"""`eccgen generate`, as a user runs it."""

import re
from dataclasses import replace

import built
import pytest
from cli.support import contents, eccgen
from stack.checks import shell
from toy import toy_curve

from eccgen.check.build import make
from eccgen.curves import native
from eccgen.curves.model import Weierstrass

TOY = toy_curve(Weierstrass)
HOSTILE = [
    "*/ #error /* ??/",
    "x\n$(shell touch owned) `touch owned`; touch owned \\",
    "${1/0} <%text> % if '\"",
    "-rf ../../\N{SNOWMAN}",
    "int",
]


def generate(*arguments):
    return eccgen("generate", *arguments)


def assert_the_banner_regenerates(directory):
    before = contents(directory)
    command = re.search(r"run: (.*) \*/", (directory / "eccgen.h").read_text())[1]
    shell(f"{command} --check", directory, PYTHONHASHSEED="7")
    assert contents(directory) == before


@pytest.fixture
def toy_file(tmp_path):
    path = tmp_path / "toy.json"
    path.write_text(native.dumps([TOY]))
    return path


def test_two_runs_give_the_same_bytes(tmp_path):
    for seed, curves in (("1", "P-192 Ed25519"), ("2", "1.2.840.10045.3.1.1 EDWARDS25519")):
        shell(f"eccgen generate {curves} --table-size 4 -o {seed}", tmp_path, PYTHONHASHSEED=seed)
    assert contents(tmp_path / "1") == contents(tmp_path / "2")
    assert str(tmp_path).encode() not in b"".join(contents(tmp_path).values())


def test_the_banner_holds_every_option(tmp_path):
    result = generate("P-192", "--name", "My Curve", "--table-size", 4, "--scheme", "gost", "-o", tmp_path)
    assert "[1/1] My Curve" in result.stderr
    assert "eccgen_my_curve_gost_sign(" in (tmp_path / "eccgen.h").read_text()
    assert_the_banner_regenerates(tmp_path)


def test_check_names_each_difference_and_writes_nothing(toy_file, tmp_path):
    out = tmp_path / "out"
    arguments = toy_file, "--allow-weak", "-o", out
    assert generate(*arguments, "--check").exit_code == 1
    assert not out.exists()
    assert generate(*arguments).exit_code == generate(*arguments, "--check").exit_code == 0
    (out / "Makefile").write_text("mine")
    (out / "check/vectors.txt").unlink()
    before, result = contents(out), generate(*arguments, "--check")
    assert result.exit_code == 1
    assert result.stderr.split()[-4:] == ["changed:", "Makefile", "missing:", "check/vectors.txt"]
    assert contents(out) == before


@pytest.mark.parametrize("file", ["it's $(touch owned) é\n*\\.json", "./-o", "./P-256"])
def test_a_name_and_a_path_stay_text(file, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / file).write_text(native.dumps([TOY]))
    options = "--allow-weak", "--no-cpu-backends", "--name", "".join(HOSTILE)[:64]
    assert generate(file, *options, "-o", ".").exit_code == 0
    assert_the_banner_regenerates(tmp_path)
    assert not list(tmp_path.rglob("owned"))


def test_a_name_in_a_file_stays_text(tmp_path):
    path = tmp_path / "curves.json"
    path.write_text(native.dumps(replace(TOY, name=name) for name in HOSTILE))
    assert generate(path, "--allow-weak", "-o", tmp_path).exit_code == 0
    assert "vectors pass" in make(tmp_path, "check", cflags=(*built.STRICT, "-O0", "-DECCGEN_PORTABLE"))
    assert not list(tmp_path.rglob("owned"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["secp384r2"], "secp384r1"),
        (["P-192", "brainpool256r1"], "brainpoolP256r1"),
        ([], "name a curve"),
        (["toy.json"], "--allow-weak"),
        (["absent.pem"], "absent.pem"),
        (["P-192", "P-224", "--name", "two"], "--name takes one curve"),
        (["P-192", "--name", "*"], "a letter or a digit"),
        (["P-192", "--name", "x" * 65], "at most 64"),
        (["P-192", "--name", "a\N{RIGHT-TO-LEFT OVERRIDE}b"], "unprintable"),
        (["P-192", "--name", "crypto_box"], "--target nacl"),
        (["P-192", "--licence", "/dev/zero"], "limit of 64 KB"),
        (["P-192", "--field", "fiat", "--fiat-file", "/dev/zero"], "limit of 16 MB"),
        (["P-192", "--code-point", "65536"], "1..0xFFFF"),
        (["P-192", "--table-size", "0"], "--table-size"),
        (["P-192", "P-521", "--table-size", "1"], "the smallest ifma table of secp521r1"),
        (["toy.json", "--allow-weak"], "Makefile"),
    ],
)
def test_a_failure_names_its_cause_and_leaves_the_folder(arguments, message, toy_file, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "Makefile").write_text("mine")
    before, result = contents(tmp_path), generate(*arguments, "-o", ".")
    assert result.exit_code != 0
    assert message in result.stderr
    assert contents(tmp_path) == before
