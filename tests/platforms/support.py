"""What the tests of other platforms share."""

import re
from pathlib import Path

import built

from eccgen.cli import main

HERE = Path(__file__).parent


def generated(*arguments):
    """What `eccgen generate` writes. All tests share it, so leave it as it is."""
    command = ["generate", *arguments, "-o"]
    return built.once(command, lambda out: main([*command, str(out)], standalone_mode=False))


def assert_all_pass(printed):
    assert re.fullmatch(r"(\d+) of \1 vectors pass\n", printed), printed
