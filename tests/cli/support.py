"""Runs the command, inside the test's process or as a program."""

import re
import shlex
import sys
from pathlib import Path

from click.testing import CliRunner

from eccgen.cli import main
from eccgen.curves.database import find

PROGRAM = str(Path(sys.executable).with_name("eccgen"))


def eccgen(*arguments, **how):
    return CliRunner().invoke(main, [*map(str, arguments)], prog_name="eccgen", catch_exceptions=False, **how)


def contents(root):
    return {str(path.relative_to(root)): path.read_bytes() for path in root.rglob("*") if path.is_file()}


def command_named(name):
    return main.resolve_command(main.make_context("eccgen", [name]), [name])[1]


def parse_examples(lines):
    """Parses each eccgen command in these lines, and counts them. What they name is made in this folder."""
    examples = re.findall(r"(?:^|\s)eccgen ([a-z]+)([^|&>#\n]*)", "\n".join(lines))
    for name, arguments in examples:
        words = shlex.split(arguments)
        for file in re.findall(r"[\w-]+\.(?:json|pem|op3|rsp|txt|h)\b", arguments):
            Path(file).touch()
        if name == "patch":
            Path(words[0]).mkdir(exist_ok=True)
        values = command_named(name).make_context(name, words).params
        for curve in (*values.get("names", ()), values.get("curve")):
            assert not curve or find(curve) or Path(curve).exists()
    return len(examples)
