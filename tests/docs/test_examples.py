"""Each page works as it is written, from top to bottom, in an empty folder."""

import os
import re
import shlex
import shutil
import signal
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest
from checkout import copy_source
from cli.support import PROGRAM, parse_examples
from docs.manual import PAGES, ROOT, Use, blocks
from tools import require

# The quickest build. Other tests cover the other back ends and levels.
CFLAGS = "-O0 -DECCGEN_PORTABLE"
TOOLS = {
    "first-steps.md": ("valgrind", "objdump"),
    "openssl-modules.md": ("openssl",),
    "curves.md": ("openssl",),
    "architecture.md": ("patch", "nm"),
    "test-vectors.md": ("openssl", "prove"),
    "platforms.md": ("pkg-config", "cmake"),
}
FILES = {"nacl.md": "/usr/include/sodium.h", "test-vectors.md": "/usr/share/sharness/sharness.sh"}
IN_A_CHECKOUT = ("architecture.md",)
BACKEND_EXAMPLE = "tests/backends/example"
LEFT_OUT = [block for page in PAGES.values() for block in blocks(page) if block.use is Use.LEFT_OUT]


def shell_lines(block):
    """`sh -e` passes over a failure before &&, but not over that of an `eval`."""
    text, name = shlex.quote(block.text), shlex.quote(block.note)
    match block.use:
        case Use.COMMANDS:
            commands = (f"eval {shlex.quote(command)}" for command in block.commands)
            return ["{", *commands, "} > ../printed", "cat ../printed >&2"]
        case Use.FILE:
            return [f"mkdir -p $(dirname {name})", f"printf %s {text} > {name}"]
        case Use.DIFF:
            return [f"printf %s {text} | patch -p1 --fuzz=0"]
        case Use.OUTPUT:
            return [f"printf %s {text} | diff - ../printed"]
    return []


def refuse_untested(found):
    running = [block for block in found if block.use not in (Use.LEFT_OUT, Use.OUTPUT)]
    for block in running:
        assert block.use, f"{block.place} is neither run nor marked <!-- Not run: the reason. -->"
        is_named = any(Path(block.note).stem in other.text for other in running if other is not block)
        assert is_named or block.use is not Use.FILE, f"{block.place} is saved, and never used"


def follow(page, scratch):
    found = blocks(page)
    refuse_untested(found)
    folder, tools = scratch / "page", scratch / "bin"
    folder.mkdir()
    tools.mkdir()
    (tools / "cc").write_text(
        f'#!/bin/sh\nexec {require("cc", "make")} -Wall -Wextra -Wshadow -Werror "$@"\n'
    )
    (tools / "cc").chmod(0o755)
    path = os.pathsep.join([str(tools), str(Path(PROGRAM).parent), os.environ["PATH"]])
    environment = os.environ | {"PATH": path, "CFLAGS": CFLAGS, "HOME": str(scratch)}
    if page.name in IN_A_CHECKOUT:
        copy_source(folder)
        shutil.copytree(ROOT / BACKEND_EXAMPLE, folder / BACKEND_EXAMPLE)
        environment["PYTHONPATH"] = str(folder)
    script = [line for block in found for line in (f"echo {block.place} >> ../places", *shell_lines(block))]
    with subprocess.Popen(
        [require("bash"), "-e", "-o", "pipefail", "-c", "\n".join(script)],
        cwd=folder,
        env=environment,
        stdin=subprocess.DEVNULL,
        start_new_session=True,
    ) as shell:
        try:
            status = shell.wait(timeout=600)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(shell.pid, signal.SIGKILL)  # A page that fails may leave its server running.
    assert status == 0, f"{(scratch / 'places').read_text().split()[-1]} fails"


@pytest.mark.parametrize("name", [name for name, page in PAGES.items() if blocks(page)])
def test_page(name, tmp_path):
    require("cc", *TOOLS.get(name, ()))
    if name in FILES and not Path(FILES[name]).exists():
        pytest.skip(f"needs {FILES[name]}")
    follow(PAGES[name], tmp_path)


@pytest.mark.parametrize("block", LEFT_OUT, ids=lambda block: f"{block.place}, {block.note}")
def test_a_block_that_is_not_run_names_real_commands(block, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    parse_examples(block.commands)
    goals = " ".join(
        re.findall(r"^(?:make|\./bootstrap)((?: [a-z][a-z-]+)+)", block.text, re.MULTILINE)
    ).split()
    rules = re.findall(r"^([a-z -]+):", (ROOT / "Makefile").read_text(), re.MULTILINE)
    assert set(goals) <= set(" ".join(rules).split())


SOUND = """\
Save this as `word.txt`:

```text
yes
```

```sh
true && export FILE=word.txt
true | true
```

```sh
cat $FILE
```

It prints:

```text
yes
```
"""


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("true &&", "false &&", "page.md:7 fails"),
        ("true |", "false |", "page.md:7 fails"),
        ("cat $FILE", "echo no", "page.md:18 fails"),
        ("It prints:", "Like so:", "page.md:18 is neither run nor marked"),
        ("```sh\ncat $FILE\n```", "\n    cat $FILE\n", "page.md:13 is neither run nor marked"),
        ("FILE=word.txt", "FILE=", "page.md:3 is saved, and never used"),
    ],
)
def test_a_planted_fault_is_found(old, new, complaint, tmp_path):
    (tmp_path / "page.md").write_text(SOUND.replace(old, new))
    with pytest.raises(AssertionError, match=complaint):
        follow(tmp_path / "page.md", tmp_path)


def test_the_page_that_gets_the_faults_is_sound(tmp_path):
    (tmp_path / "page.md").write_text(SOUND)
    follow(tmp_path / "page.md", tmp_path)
