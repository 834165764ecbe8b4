"""Writes generated files to a directory that may contain the user's files too.

A manifest in `sha256sum` format records what eccgen wrote. A file is eccgen's to replace or remove
only while it is a regular file, reached through no symbolic link, whose hash is on record.

A failure changes nothing, and a signal is deferred until all is written. Only SIGKILL or a machine crash
can leave files missing. None is then truncated, old and new are not mixed, and the next run completes them.
"""

import fcntl
import os
import re
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from hashlib import sha256
from pathlib import Path

from eccgen import EccgenError
from eccgen.support.signals import defer_signals

MANIFEST = ".eccgen-manifest"
SCRATCH = ".eccgen-scratch"

Manifest = set[tuple[str, str]]
"""Pairs of a name and a hash. A name has several hashes while a run is under way."""


def write(
    directory: Path, files: Mapping[str, str], check_update: Callable[[], None] = lambda: None
) -> list[str]:
    """Make `files` the generated content of `directory`, and return the names of the files that this removed.

    `check_update` runs under the lock, before any change, and raises to refuse the update.
    """
    with _report_write_errors(directory), _undo_on_failure() as undo:
        _make_directories(directory, undo)
        with locked(directory):
            check_update()
            return _update_files(directory, files)


def edit(directory: Path, changes: Mapping[str, str | None]) -> None:
    """Replace these files, or remove those of None, whoever wrote them. The caller holds the lock."""
    with _report_write_errors(directory):
        _apply_changes(directory, list(changes.items()))


def write_file(path: Path, text: str) -> None:
    """Replace one file of the user's choice, wholly or not at all."""
    with _report_write_errors(path):
        if path.exists() and not path.is_file():  # A pipe or a device.
            path.write_bytes(text.encode())
            return
        if descriptor := find_standard_stream(path):
            with os.fdopen(descriptor, "wb", closefd=False) as stream:
                stream.write(text.encode())
            return
        path = Path(os.path.realpath(path))
        temporary_path = path.with_name(f"{SCRATCH}-{os.getpid()}")
        with defer_signals(), _undo_on_failure() as undo:
            undo.callback(temporary_path.unlink, missing_ok=True)
            _write_temporary_file(temporary_path, text, path)
            temporary_path.replace(path)


def find_standard_stream(path: Path) -> int | None:
    """Return 1 or 2 if that descriptor is open on `path`. Replacing the file would lose other output."""
    for descriptor in (1, 2):
        with suppress(OSError):
            if os.path.samestat(path.stat(), os.fstat(descriptor)):
                return descriptor
    return None


def was_cut_short(directory: Path) -> bool:
    """Whether a run was killed after it had begun to replace files. The caller holds the lock."""
    return any((directory / SCRATCH).glob("*.old"))


def recorded(directory: Path) -> set[str]:
    """The names of the files that eccgen wrote."""
    return {name for name, _ in _read_manifest(directory)}


def find_unowned_files(directory: Path, files: Mapping[str, str]) -> list[str]:
    """Return the names in `files` or the manifest whose content on disk matches neither of the two."""
    known = _read_manifest(directory) | _build_manifest(files)
    return sorted(name for name, _ in _hash_existing_files(directory, (name for name, _ in known)) - known)


def find_replaced_files(directory: Path, files: Mapping[str, str]) -> list[str]:
    """Return the names of the existing files that `write` would replace or remove."""
    present = _hash_existing_files(directory, recorded(directory) | files.keys())
    return sorted(name for name, _ in present - _build_manifest(files))


def manifest(files: Mapping[str, str]) -> str:
    return _format_manifest(_build_manifest(files))


def differences(directory: Path, files: Mapping[str, str]) -> list[str]:
    """A line for each file that is changed, missing or stale."""
    with locked(directory) if directory.is_dir() else nullcontext():
        obsolete = recorded(directory) - files.keys()
        states = {name: "stale" for name in obsolete if _hash_file(directory, name)}
        for name, digest in _build_manifest(files):
            if (found := _hash_file(directory, name)) != digest:
                states[name] = "changed" if found else "missing"
    return [f"{verdict}: {name}" for name, verdict in sorted(states.items())]


def _update_files(directory: Path, files: Mapping[str, str]) -> list[str]:
    previous, expected = _read_manifest(directory), _build_manifest(files)
    known = previous | expected
    present = _hash_existing_files(directory, (name for name, _ in known))
    if unowned := sorted(name for name, _ in present - known):
        raise EccgenError(
            f"{directory} holds files that eccgen did not write, or that were edited since: "
            f"{', '.join(unowned)}. Move them away, or choose another directory."
        )

    # Every old file is removed before a new one is added: a mixture might compile, and give wrong results.
    changes: list[tuple[str, str | None]] = [(name, None) for name, _ in sorted(present - expected)]
    changes += [(name, files[name]) for name, _ in sorted(expected - present)]
    if previous != expected:
        # The manifest first lists both versions, so that it covers whatever a killed run leaves.
        changes = [(MANIFEST, _format_manifest(known)), *changes, (MANIFEST, _format_manifest(expected))]
    _apply_changes(directory, changes)
    for name in {name for name, _ in previous} - files.keys():
        for parent in Path(name).parents[:-1]:
            _remove_if_empty(directory / parent)
    return sorted({name for name, _ in present} - files.keys())


def _apply_changes(directory: Path, changes: list[tuple[str, str | None]]) -> None:
    """Write every file under a temporary name, then rename each. The rollback works on a full disk."""
    scratch = directory / SCRATCH
    with suppress(FileNotFoundError):
        shutil.rmtree(scratch)
    if not changes:
        return
    with defer_signals(), ExitStack() as cleanup:
        scratch.mkdir()
        cleanup.callback(shutil.rmtree, scratch, ignore_errors=True)
        for step, (name, content) in enumerate(changes):
            if content is not None:
                _write_temporary_file(scratch / f"{step}.new", content, directory / name)
        with _undo_on_failure() as undo:
            for step, (name, content) in enumerate(changes):
                path, backup = directory / name, scratch / f"{step}.old"
                if path.exists():
                    if content is None:
                        path.replace(backup)
                    else:
                        shutil.copy2(path, backup)
                    undo.callback(backup.replace, path)
                elif content is not None:
                    _make_directories(path.parent, undo)
                    undo.callback(path.unlink, missing_ok=True)
                if content is not None:
                    (scratch / f"{step}.new").replace(path)


def _write_temporary_file(temporary_path: Path, content: str, replaced: Path) -> None:
    """Sync `content` before the rename, or a crash could leave an empty file under the new name."""
    with temporary_path.open("wb") as file:
        if replaced.exists():
            shutil.copymode(replaced, temporary_path)
        file.write(content.encode())
        file.flush()
        os.fsync(file.fileno())


def _hash_existing_files(directory: Path, names: Iterable[str]) -> Manifest:
    return {(name, digest) for name in names if (digest := _hash_file(directory, name))}


def _hash_file(directory: Path, name: str) -> str | None:
    """Return None if `name` does not exist. A link or another irregular file matches no hash."""
    path = directory
    for part in name.split("/"):
        path /= part
        if not os.path.lexists(path):
            return None
        if path.is_symlink() or not (path.is_file() if path == directory / name else path.is_dir()):
            return "not a regular file"
    return sha256(path.read_bytes()).hexdigest()


def _build_manifest(files: Mapping[str, str]) -> Manifest:
    if outside := [name for name in files if not _is_valid_name(name)]:
        raise EccgenError(f"{outside[0]!r} cannot be the name of a generated file")
    return {(name, sha256(content.encode()).hexdigest()) for name, content in files.items()}


def _format_manifest(manifest: Manifest) -> str:
    return "".join(f"{digest}  {name}\n" for name, digest in sorted(manifest))


def _read_manifest(directory: Path) -> Manifest:
    path = directory / MANIFEST
    if not os.path.lexists(path):
        return set()
    damaged = EccgenError(f"{path} is damaged. Restore it, or remove it together with the generated files.")
    if path.is_symlink() or not path.is_file():
        raise damaged
    manifest = set()
    for line in path.read_text(encoding="utf-8", errors="replace").splitlines():
        entry = re.fullmatch(r"([0-9a-f]{64})  (.+)", line)
        if not entry or not _is_valid_name(entry[2]):
            raise damaged
        manifest.add((entry[2], entry[1]))
    return manifest


def _is_valid_name(name: str) -> bool:
    return name.isprintable() and {"", ".", "..", MANIFEST, SCRATCH}.isdisjoint(name.split("/"))


def _make_directories(path: Path, undo: ExitStack) -> None:
    for ancestor in reversed([path, *path.parents]):
        if not ancestor.is_dir():
            undo.callback(_remove_if_empty, ancestor)
            ancestor.mkdir(exist_ok=True)


def _remove_if_empty(directory: Path) -> None:
    with suppress(OSError):
        directory.rmdir()


@contextmanager
def _report_write_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise EccgenError(f"cannot write to {path}: {error.strerror or error}") from error


@contextmanager
def _undo_on_failure() -> Iterator[ExitStack]:
    with ExitStack() as undo:
        yield undo
        undo.pop_all()


@contextmanager
def locked(directory: Path) -> Iterator[None]:
    """The lock is on the directory itself, so it leaves no file and ends with its process."""
    descriptor = os.open(directory, os.O_RDONLY | os.O_DIRECTORY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)
