"""The pages of the manual, and what each of their blocks is for. docs/contributing.md has the rules."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGES = {path.name: path for path in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))}


class Use(Enum):
    COMMANDS = auto()
    FILE = auto()
    DIFF = auto()
    OUTPUT = auto()
    PROTOTYPES = auto()
    LEFT_OUT = auto()


@dataclass(frozen=True)
class Block:
    place: str
    use: Use | None
    text: str
    note: str  # The name of the file, or the reason for leaving it out.

    @property
    def commands(self):
        return self.text.replace("\\\n", "").splitlines()


def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text())


def spans(page, kind):
    return [span for token in tokens(page) for span in token.children or () if span.type == kind]


def _use(language, text, lead_in):
    if reason := re.fullmatch(r"<!-- Not run: (.+) -->\s*", lead_in):
        return Use.LEFT_OUT, reason[1]
    if name := re.search(r"\bas\s`(\S+)`:$", lead_in):
        return Use.FILE, name[1]
    if lead_in.endswith("prints:"):
        return Use.OUTPUT, ""
    if language == "c" and text.startswith("int eccgen_C_"):
        return Use.PROTOTYPES, ""
    return {"sh": Use.COMMANDS, "diff": Use.DIFF}.get(language), ""


def blocks(page):
    found, lead_in = [], ""
    for token in tokens(page):
        if token.type in ("fence", "code_block"):
            use, note = _use(token.info, token.content, lead_in)
            found.append(Block(f"{page.name}:{token.map[0] + 1}", use, token.content, note))
        lead_in = token.content or lead_in
    return found


def documented_example(name, directory):
    """The C program that a page shows, as a file."""
    (program,) = (
        block for block in blocks(PAGES[name]) if block.use is Use.FILE and block.note.endswith(".c")
    )
    (directory / program.note).write_text(program.text)
    return directory / program.note
