"""What the manual names exists: pages, headings, files, options and C functions."""

import re
from dataclasses import replace

import pytest
from cli.support import command_named
from docs.manual import PAGES, ROOT, Use, blocks, spans, tokens

from eccgen.curves.database import lookup
from eccgen.plan.backends import Options
from eccgen.targets.core import shared_files
from eccgen.targets.rendering import Renderer

# A path may start in the checkout, the package, the tests or a generated library.
STARTS = ROOT, ROOT / "eccgen", ROOT / "tests", ROOT / "generated/c"
FOLDERS = {path.name for start in STARTS for path in start.glob("*/")} - {"build", "dist", "out", ".venv"}


def anchors(page):
    parsed = tokens(page)
    titles = (parsed[i + 1].content for i, token in enumerate(parsed) if token.type == "heading_open")
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def links(page):
    found = [span.attrs["href"] for span in spans(page, "link_open")]
    return [
        link for link in found + [span.attrs["src"] for span in spans(page, "image")] if "://" not in link
    ]


def dead_links(page):
    for link in links(page):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            yield link


def missing_paths(page):
    """A word in capitals stands for any."""
    saved = {block.note for block in blocks(page) if block.use is Use.FILE}
    for path in {span.content.partition("::")[0] for span in spans(page, "code_inline")} - saved:
        if re.fullmatch(r"[\w.*-]+/[\w./*-]*", path) and path.partition("/")[0] in FOLDERS:
            pattern = re.sub(r"[A-Z]{4,}", "*", path)
            if not any(any(start.glob(pattern)) for start in STARTS):
                yield path


def unknown_options(page):
    for span in spans(page, "code_inline"):
        if name := re.match(r"eccgen ([a-z]+)", span.content):
            known = {option for parameter in command_named(name[1]).params for option in parameter.opts}
            yield from set(re.findall(r" (--?[a-z][a-z-]*)", span.content)) - known - {"--help"}


def faults(page):
    return [*dead_links(page), *missing_paths(page), *unknown_options(page)]


@pytest.mark.parametrize("name", PAGES)
def test_links_paths_and_options(name):
    assert faults(PAGES[name]) == []


def test_planted_faults_are_found(tmp_path):
    sound = "# A `b`, c\n[](#a-b-c) [](page.md) `plan/curve_plan.py` `op3/MODEL/` `eccgen kat --short`\n"
    (tmp_path / "page.md").write_text(sound + "[](#b) ![](gone.svg) `plan/gone.py` `eccgen kat --all`")
    assert faults(tmp_path / "page.md") == ["#b", "gone.svg", "plan/gone.py", "--all"]


def test_the_readme_links_every_page():
    assert {link.removeprefix("docs/") for link in links(PAGES["README.md"])} >= PAGES.keys() - {"README.md"}


def test_ci_runs_the_test_command_of_the_readme():
    commands = [command for block in blocks(PAGES["README.md"]) for command in block.commands]
    assert "./bootstrap test" in set(commands) & set((ROOT / ".ci/run").read_text().splitlines())


def prototypes(text):
    """By name, without comments and line breaks."""
    text = " ".join(re.sub(r"(?s)/\*.*?\*/", "", text).split()).replace("( ", "(")
    return {
        found[1]: found[0] for found in re.finditer(r"(?:int |const char \*)(eccgen_C_\w+)\(.*?\);", text)
    }


def with_sizes(prototype, curve):
    sizes = {"F": curve.field_bytes, "S": curve.scalar_bytes, "B": curve.p.bit_length() // 8 + 1}
    return re.sub(r"\[(.*?)\]", lambda size: f"[{eval(size[1], {}, sizes)}]", prototype)


def test_the_prototypes_are_those_of_the_header():
    shown = [block.text for page in PAGES.values() for block in blocks(page) if block.use is Use.PROTOTYPES]
    documented, declared = prototypes("".join(shown)), set()
    # No real curve: it is there to tell F from S.
    uneven = replace(lookup("P-384"), order=lookup("P-256").order, schemes=("gost", "sm2"))
    for curve in uneven, *map(lookup, ("X25519", "X448", "Ed25519", "Ed448")):
        header = shared_files([curve], Options(), Renderer([]))["eccgen.h"].replace(
            f"_{curve.identifier}_", "_C_"
        )
        for name, prototype in prototypes(re.sub(r"_C_\w+_batch\(", "_C_OPERATION_batch(", header)).items():
            assert with_sizes(documented[name], curve) == prototype
            declared.add(name)
    assert declared == documented.keys()
