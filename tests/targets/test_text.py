"""A user's text stays text, wherever it is printed."""

import os
import random
import re
import subprocess
from dataclasses import replace

import pytest
from toy import toy_curve

from eccgen import EccgenError
from eccgen.curves.model import Weierstrass
from eccgen.plan.backends import Options
from eccgen.targets import licence
from eccgen.targets.generate import generate
from eccgen.targets.rendering import Renderer

PIECES = [*"*/?\\\n\r\t\f'\"`#%-{} aé\x1b\x85\u2028\u202e", "??/", "$(id)", "${1/0}", "{{x}}", "{-", "-}"]
TOY = toy_curve(Weierstrass)


def texts(count, *more):
    choose = random.Random(count)
    return ["".join(choose.choices([*PIECES, *more], k=choose.randrange(9))) for _ in range(count)]


def test_the_banner_gives_a_shell_the_same_words():
    words = [word.rstrip("\n") for word in texts(200, "\udcff")]  # A shell drops a word's last line breaks.
    command = Renderer(words).command
    assert command.isascii() and command.isprintable()
    printed = subprocess.check_output(["sh", "-c", rf"""eccgen() {{ printf '%s\0' "$@"; }}; {command}"""])
    assert printed.split(b"\0")[:-1] == [*map(os.fsencode, words)]


def test_the_licence_and_the_banner_stay_comments():
    pairs = zip(texts(300, "\0"), texts(301), strict=False)
    renderers = [Renderer([word], text) for text, word in pairs]
    source = "".join(
        each.render("c/eccgen_libcrypto.c").partition("#include")[0] + "kept\n" for each in renderers
    )
    compiler = "cc", "-E", "-P", "-trigraphs", "-Wall", "-Werror", "-"
    assert subprocess.check_output(compiler, input=source, text=True).split() == ["kept"] * 300

    script = "".join(each.headed("kept += 1\n") for each in renderers)
    assert all(line.isprintable() for line in script.split("\n"))
    assert not re.search(r"\{-|-\}", script)
    makefile = script + "all: ; @echo $(words $(kept))"
    assert subprocess.check_output(["make", "-sf", "-"], input=makefile, text=True) == "300\n"


def test_a_long_line_is_folded():
    assert max(map(len, Renderer([], "x" * 20_000).headed("").splitlines())) < 250


@pytest.mark.parametrize(
    "content",
    [
        "© Ünal\r\n\r\n  May be used.\r\n".encode("utf-8-sig"),
        "© Ünal\r\r  May be used.".encode("utf-16"),
        "/*\n * © Ünal\n *\n *   May be used.\n */\n".encode(),
        "/* © Ünal\r\n *\r\n *   May be used. */".encode(),
    ],
)
def test_a_licence_as_people_save_it(content, tmp_path):
    (tmp_path / "file").write_bytes(content)
    assert licence.read(tmp_path / "file") == "© Ünal\n\n  May be used."


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (("a-b", "A_B"), "both be called a_b"),
        (("a", "a check"), "both have a function eccgen_a_check_public_key"),
        (("曲线",), "needs a letter"),
    ],
)
def test_names_that_would_meet_in_c(names, message):
    with pytest.raises(EccgenError, match=message):
        generate([replace(TOY, name=name) for name in names], Options(), Renderer([]))


@pytest.fixture(scope="module")
def files():
    curve = replace(TOY, name="<b>[a](b) `c` |$d$")
    return generate([curve], Options(cpu_backends=False, batches=False), Renderer([]))


def test_a_name_stays_text_in_markdown(files):
    assert "## &lt;b&gt;&#91;a&#93;(b) &#96;c&#96; &#124;&#36;d&#36;\n" in files["ASSURANCE.md"]


def test_without_batches_there_is_no_queue(files):
    assert "queue" not in "".join([*files, files["Makefile"]])
