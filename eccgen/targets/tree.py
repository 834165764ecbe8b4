"""A host's source tree, with edits that are kept in memory until they are printed or applied."""

import re
from collections.abc import Iterator, Mapping
from difflib import unified_diff
from pathlib import Path

from eccgen import EccgenError
from eccgen.targets import folder


class Tree:
    def __init__(self, root: Path) -> None:
        if folder.was_cut_short(root):
            raise EccgenError(
                f"eccgen was killed while it changed {root}, so the tree may be patched in part. "
                f"Restore it, and remove {root / folder.SCRATCH}."
            )
        self.root = root
        self._edits: dict[str, str | None] = {}  # None removes a file.

    def has(self, name: str) -> bool:
        return self._current(name) is not None

    def read(self, name: str) -> str:
        if (text := self._current(name)) is None:
            raise self.unknown(f"the file {name}")
        return text

    def write(self, name: str, text: str | None) -> None:
        self._edits[name] = text

    def unknown(self, place: str) -> EccgenError:
        return EccgenError(f"{self.root} is of a version that eccgen does not know: cannot find {place}")

    def find(self, name: str, pattern: str, place: str) -> re.Match[str]:
        """The first match. ^ and $ match at each line, and a dot matches a line break."""
        if not (found := re.search(pattern, self.read(name), re.MULTILINE | re.DOTALL)):
            raise self.unknown(f"{place} in {name}")
        return found

    def splice(self, name: str, found: re.Match[str], text: str) -> None:
        """Puts `text` in the place of the match's first group."""
        self.write(name, found.string[: found.start(1)] + text + found.string[found.end(1) :])

    def replace(self, name: str, pattern: str, place: str, text: str) -> None:
        self.splice(name, self.find(name, pattern, place), text)

    def insert(self, name: str, pattern: str, place: str, text: str) -> None:
        """Like `replace`, for an empty group, unless the file has the text already."""
        if text not in self.read(name):
            self.replace(name, pattern, place, text)

    def put_generated(self, files: Mapping[str, str]) -> None:
        """With their manifest, so that `eccgen generate` can check and renew them in place."""
        for name in folder.recorded(self.root) - files.keys():
            self.write(name, None)
        self._edits |= {**files, folder.MANIFEST: folder.manifest(files)}

    @property
    def changes(self) -> dict[str, str | None]:
        return {name: text for name, text in sorted(self._edits.items()) if text != self._on_disk(name)}

    def diff(self, way: str = "") -> str:
        """For `patch -p1` or `git apply`, in the folder from which `way` leads to the root."""
        return "".join(
            line
            for name, text in self.changes.items()
            for line in _diff(way + name, self._on_disk(name), text)
        )

    def apply(self) -> int:
        """Returns the number of files that changed."""
        folder.edit(self.root, changes := self.changes)
        return len(changes)

    def _current(self, name: str) -> str | None:
        return self._edits[name] if name in self._edits else self._on_disk(name)

    def _on_disk(self, name: str) -> str | None:
        path = self.root / name
        if path.resolve() != self.root.resolve() / name:
            raise EccgenError(f"{path} is reached through a symbolic link, which a patch must not follow")
        try:
            return path.read_bytes().decode() if path.exists() else None
        except UnicodeDecodeError as error:
            raise EccgenError(f"{path} is not UTF-8: {error}") from error


def _diff(name: str, old: str | None, new: str | None) -> Iterator[str]:
    before, after = (re.findall(r".*\n|.+", text or "") for text in (old, new))
    source = "/dev/null" if old is None else f"a/{name}"
    target = "/dev/null" if new is None else f"b/{name}"
    for line in unified_diff(before, after, source, target):
        yield line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n"
