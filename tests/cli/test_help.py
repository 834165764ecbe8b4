"""Help texts and shell completion."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from cli.support import PROGRAM, command_named, eccgen, parse_examples
from tools import require

from eccgen.cli import COMMANDS


@pytest.mark.parametrize("name", COMMANDS)
def test_each_example_parses_and_each_option_is_explained(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    options = (parameter for parameter in command_named(name).params if parameter.param_type_name == "option")
    assert all(option.help for option in options)
    examples = eccgen(name, "--help").stdout.split("Examples:")[1].split("Options:")[0]
    assert parse_examples(examples.splitlines()) > 1


def test_a_mistyped_command_gets_the_nearest():
    assert "'generate'" in eccgen("genrate").stderr


def completions(line):
    words = line.split(" ")
    protocol = {"_ECCGEN_COMPLETE": "bash_complete", "COMP_WORDS": line, "COMP_CWORD": str(len(words) - 1)}
    return eccgen(env=protocol).stdout.split()


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("eccgen s", "plain,show plain,scoreboard"),
        ("eccgen generate --ta", "plain,--table-size plain,--target"),
        ("eccgen generate --target n", "plain,nacl plain,nss"),
        ("eccgen generate -o x", "dir,x"),
        ("eccgen generate --licence x", "file,x"),
        ("eccgen kat P-256 --scheme g", "plain,gost"),
        (
            "eccgen show 1.3.132.0.3",
            "file,1.3.132.0.3 plain,1.3.132.0.33 plain,1.3.132.0.34 plain,1.3.132.0.35",
        ),
        *(
            (f"eccgen {start} p-38", "file,p-38 plain,p-384")
            for start in ("show", "generate P-256", "patch .", "prove", "formula f", "kat", "scoreboard f")
        ),
    ],
)
def test_completion(line, expected):
    assert completions(line) == expected.split()


def test_listing_the_commands_imports_none():
    program = (
        "import sys; from eccgen.cli import main; main(['-h'], standalone_mode=False); print(*sys.modules)"
    )
    assert "eccgen.cli.list" not in subprocess.check_output([sys.executable, "-c", program], text=True)


def test_the_documented_line_makes_tab_work_in_bash(tmp_path):
    """Given a pipe, an interactive bash still reads through readline."""
    (setup,) = re.findall(r"bash  (.*)", eccgen("--help").stdout)
    (tmp_path / "my-curve.json").touch()
    typed = "eccgen sho\tSECP38\t", "eccgen show my-c\t"
    done = subprocess.run(
        [require("bash"), "--norc", "-i"],
        input=f"{setup}\n" + "".join(f"{line}\N{START OF HEADING}echo \n" for line in typed),
        cwd=tmp_path,
        env={"PATH": f"{Path(PROGRAM).parent}:{os.defpath}", "HOME": str(tmp_path), "TERM": "vt100"},
        stdout=subprocess.PIPE,
        text=True,
        start_new_session=True,
    )
    assert done.stdout.splitlines() == ["eccgen show SECP384r1", "eccgen show my-curve.json"]
