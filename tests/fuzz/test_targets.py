"""A short seeded run of each fuzz target, without atheris. `make fuzz-readers` runs them for longer."""

import random
from collections import Counter
from dataclasses import replace
from functools import cache

import pytest
from fuzz import targets
from fuzz.targets import TARGETS, mutated

from eccgen import resolve
from eccgen.formulas.classification import Rating, judge
from eccgen.kat import cavp, json_format

RUNS = 700


@cache
def seeds(name):
    return TARGETS[name].seeds()


def run(name, path):
    """How many mutants were accepted, and how many refused. After a failure, the path holds its input."""
    rng = random.Random(name)
    return Counter(TARGETS[name].accepts(mutated(rng.choice(seeds(name)), rng), path) for _ in range(RUNS))


@pytest.mark.parametrize("name", TARGETS)
def test_a_mutant_is_refused_or_holds_up(name, tmp_path):
    outcomes = run(name, tmp_path / "input")
    assert min(outcomes[True], outcomes[False]) > RUNS / 20


def lenient_judge(*arguments):
    verdict = judge(*arguments)
    return replace(verdict, rating=Rating.COMPLETE) if "does not agree" in verdict.reason else verdict


@pytest.mark.parametrize(
    ("name", "module", "function", "fault", "symptom"),
    [
        ("op3", targets, "judge", lenient_judge, AssertionError),
        ("curves", resolve, "validate", lambda curve: None, AssertionError),
        ("cavp", cavp.Encoder, "fits_scalar", lambda *_: True, OverflowError),
        ("vectors", json_format, "text", str, AssertionError),
    ],
)
def test_a_planted_fault_is_found(monkeypatch, tmp_path, name, module, function, fault, symptom):
    monkeypatch.setattr(module, function, fault)
    with pytest.raises(symptom):
        run(name, tmp_path / "input")
