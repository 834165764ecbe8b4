"""docs/failure-modes.md stays true as tests are renamed."""

import re
from pathlib import Path

TESTS = Path(__file__).parents[1]


def exists(path, name):
    return (TESTS / path).exists() and f"\ndef {name}(" in (TESTS / path).read_text()


def test_each_test_that_it_names_exists():
    named = re.findall(r"`([^`]+)::([^`]+)`", (TESTS.parent / "docs/failure-modes.md").read_text())
    assert named
    assert [test for test in named if not exists(*test)] == []
