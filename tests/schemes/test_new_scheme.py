"""Adds the scheme of tests/schemes/example to a copy of eccgen. Only the registry is edited."""

import json
import re
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from checkout import copy_source, replace_text, run_in
from cli.support import PROGRAM
from tools import require
from toy import toy_curve

from eccgen.check.secret_calls import list_secret_calls
from eccgen.curves import native
from eccgen.curves.model import Weierstrass

EXAMPLE = Path(__file__).with_name("example")
TEMPLATE = "templates/schemes/tweak.h.mako"
CURVE = replace(toy_curve(Weierstrass, bits=13), name="toy")
CURVE_ARGUMENTS = "toy.json", "--allow-weak", "--scheme", "tweak"
TEST_COMMAND = "test", *CURVE_ARGUMENTS, "--no-cpu-backends", "--backend", "portable64"


@pytest.fixture
def checkout(tmp_path):
    copy_source(tmp_path)
    shutil.copy(EXAMPLE / "tweak.py", tmp_path / "eccgen/schemes")
    shutil.copy(EXAMPLE / "tweak.h.mako", tmp_path / TEMPLATE)
    registry = tmp_path / "eccgen/schemes/__init__.py"
    replace_text(registry, "from eccgen.schemes import ", "from eccgen.schemes import tweak, ")
    replace_text(registry, "    eddsa.SCHEME,\n", "    eddsa.SCHEME,\n    tweak.SCHEME,\n")
    (tmp_path / "toy.json").write_text(native.dumps([CURVE]))
    return tmp_path


def test_it_gets_a_prototype_and_make_check_runs_its_vectors(checkout):
    require("make", "cc")
    (checkout / "listed.json").write_text(native.dumps([replace(CURVE, schemes=("tweak",))]))
    run_in(checkout, PROGRAM, "generate", "listed.json", "--allow-weak", "--no-cpu-backends", "-o", "out")
    assert (
        "/* priv + offset modulo q. Fails if that is 0. */\n"
        "ECCGEN_API int eccgen_toy_tweak_key(uint8_t out[2], const uint8_t priv[2], const uint8_t offset[2]);"
    ) in (checkout / "out/eccgen.h").read_text()
    lines = (checkout / "out/check/vectors.txt").read_text().splitlines()
    assert any(" tweak_key " in line for line in lines)
    assert f"{len(lines)} of {len(lines)} vectors pass" in run_in(checkout, "make", "-C", "out", "check")


def test_its_vectors_are_written_and_read_back(checkout):
    run_in(checkout, PROGRAM, "kat", *CURVE_ARGUMENTS, "--short", "-o", "first")
    run_in(
        checkout, PROGRAM, "kat", "toy.json", "--allow-weak", "--vectors", "first/toy.json", "-o", "second"
    )
    first, second = (json.loads((checkout / name / "toy.json").read_text()) for name in ("first", "second"))
    assert first == second
    cases = [case for case in first["cases"] if case["operation"] == "tweak_key"]
    assert {case.get("failure") for case in cases} == {None, "bad_key", "bad_argument"}
    assert all({"priv", "offset"} <= case.keys() for case in cases)


def test_it_passes_every_check(checkout):
    require("valgrind")
    output = run_in(checkout, PROGRAM, *TEST_COMMAND)
    assert f"ok: {len(list_secret_calls(CURVE)) + 1} calls with poisoned secrets" in output


@pytest.mark.parametrize(
    ("old", "new", "expected_pattern"),
    [
        ("sc_add(", "sc_sub(", r"vectors +FAILED: .* The first: tweak_key"),
        (
            "sc_to_bytes(",
            "if (priv[1] & 1) *(volatile uint8_t *)out = 0;\nsc_to_bytes(",
            r"valgrind +FAILED: .* reached from tweak_key",
        ),
    ],
    ids=["wrong result", "secret branch"],
)
def test_a_fault_in_its_template_is_found(checkout, old, new, expected_pattern):
    require("valgrind")
    replace_text(checkout / TEMPLATE, old, new)
    assert re.search(expected_pattern, run_in(checkout, PROGRAM, *TEST_COMMAND, expected_status=1))
