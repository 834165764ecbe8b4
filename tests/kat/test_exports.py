"""Each export, run by the suite that it is for."""

import os
import re
import shutil
import subprocess
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest
from debian_source import built_evp_test

from eccgen.api.outcome import Failure
from eccgen.curves.database import lookup, shipped
from eccgen.kat.cases import generate_vectors
from eccgen.kat.export import FORMATS
from eccgen.support import output_directory

GOST_256_A = "id-tc26-gost-3410-2012-256-paramSetA"
HOSTILE = "it's $(touch owned) `touch owned` @{[ `touch owned` ]} \\' */ ${x} \\nok 2 \\c %s # SKIP \\"


@cache
def thorough(name):
    return generate_vectors(lookup(name))


def short(name):
    return generate_vectors(lookup(name), thorough=False)


def only(of, keep):
    return replace(of, cases=tuple(filter(keep, of.cases)))


def without_long_sweeps(name):
    """For runners that start a process for each case. To an export, scalars near 0 and q are all alike."""
    return only(thorough(name), lambda case: not re.match(r"(the key|k) is (q . )?\d\d", case.comment))


def spoiled(of, operation):
    """One case with a wrong answer and a comment, a name and an oracle that must stay text."""
    case = next(c for c in of.cases if c.operation == operation and not isinstance(c.expected, Failure))
    wrong = case.expected[:-1] + bytes([case.expected[-1] ^ 1])
    cases = (replace(case, expected=wrong, comment=HOSTILE),)
    return replace(of, curve=replace(of.curve, name=HOSTILE), oracle=HOSTILE, cases=cases)


def exported(format_name, of, directory):
    export = FORMATS[format_name]([of])
    output_directory.write(directory, export.files)
    return len(of.cases) - export.omitted[of.curve].total()


def run(directory, *command, **environment):
    environment = os.environ | environment
    return subprocess.run(
        command, cwd=directory, env=environment, capture_output=True, text=True, check=False
    )


@pytest.fixture
def prove_tap(tmp_path):
    if not (shutil.which("prove") and Path("/usr/share/sharness/sharness.sh").exists()):
        pytest.skip("needs Debian's sharness and perl")

    def prove(of, **environment):
        exported("tap", of, tmp_path / "with space")
        test = f"with space/{of.curve.identifier}.t"
        return run(tmp_path, "prove", "--verbose", "--exec", "sh", test, **environment)

    return prove


@pytest.mark.parametrize(
    ("name", "prefix", "answered"),
    [("P-256", "", 250), ("SM2", "sm2", 100), ("Curve448", "xdh", 50), ("Ed25519", "eddsa", 130)],
)
def test_tap_passes_against_openssl(prove_tap, name, prefix, answered):
    result = prove_tap(only(without_long_sweeps(name), lambda case: case.operation.startswith(prefix)))
    assert result.returncode == 0, result.stdout
    assert len(re.findall(r"^ok \d+ - ", result.stdout, re.MULTILINE)) > answered


def test_tap_passes_against_openssl_with_a_cofactor(prove_tap):
    assert prove_tap(short("Wei25519")).returncode == 0


def test_tap_fails_on_a_wrong_answer(prove_tap, tmp_path):
    result = prove_tap(spoiled(short("P-256"), "ecdh"))
    assert result.returncode != 0
    assert "not ok 1 - ecdh: it's $(touch owned)" in result.stdout
    assert "Failed 1/2 subtests" in result.stdout
    assert not re.search("^ok 2 (?!- the harness)", result.stdout, re.MULTILINE)
    assert not list(tmp_path.rglob("owned"))


@pytest.mark.parametrize(
    ("script", "passes"),
    [
        ("echo bad_key; exit 1", True),
        ("exit 1", True),
        ("echo bad_point; exit 1", False),
        ("echo bad_key", False),
        ("exit 2", False),
        ("exit 77", False),
    ],
)
def test_harness_protocol(prove_tap, tmp_path, script, passes):
    (tmp_path / "harness").write_text(f"#!/bin/sh\n{script}\n")
    (tmp_path / "harness").chmod(0o755)
    refusals = only(short("P-256"), lambda case: case.expected == Failure.BAD_KEY)
    assert (prove_tap(refusals, HARNESS="./harness").returncode == 0) == passes


@pytest.fixture(scope="module")
def evp_test():
    return built_evp_test()


@pytest.mark.parametrize(
    "name",
    ["P-224", "P-256", "P-521", "FRP256v1", "SM2", "Curve25519", "Curve448", "Ed25519", "Ed448", GOST_256_A],
)
def test_evp_test_passes_without_skips(evp_test, tmp_path, name):
    count = exported("evp_test", thorough(name), tmp_path)
    result = run(tmp_path, evp_test, *tmp_path.glob("*.txt"))
    assert result.returncode == 0, result.stderr
    assert f"Completed {count} tests with 0 errors and 0 skipped" in result.stdout + result.stderr
    assert count > 300


def test_evp_test_fails_on_a_wrong_answer(evp_test, tmp_path):
    exported("evp_test", spoiled(short("P-256"), "ecdh"), tmp_path)
    result = run(tmp_path, evp_test, *tmp_path.glob("*.txt"))
    assert "Completed 1 tests with 1 errors" in result.stdout + result.stderr


@pytest.fixture
def prove_gost(tmp_path):
    if run(tmp_path, "sh", "-c", "openssl engine gost && perl -MTest2::V0 -e 1").returncode:
        pytest.skip("needs Debian's libengine-gost-openssl and libtest2-suite-perl")

    def prove(of):
        assert exported("gost-engine", of, tmp_path) > 0
        return run(tmp_path, "prove", *tmp_path.glob("*.t"), "::", "engine")

    return prove


@pytest.mark.parametrize("curve", [c for c in shipped() if "gost" in c.schemes], ids=str)
def test_gost_engine_passes(prove_gost, curve):
    result = prove_gost(without_long_sweeps(GOST_256_A) if curve.name == GOST_256_A else short(curve.name))
    assert "Result: PASS" in result.stdout, result.stderr


def test_gost_engine_fails_on_a_wrong_answer(prove_gost, tmp_path):
    result = prove_gost(spoiled(short(GOST_256_A), "gost_vko"))
    assert "Failed 1/1 subtests" in result.stdout
    assert HOSTILE in result.stderr
    assert not list(tmp_path.rglob("owned"))
