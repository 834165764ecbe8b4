"""Refuses a command whose output would destroy one of its inputs or another of its outputs."""

import os
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path

import click

from eccgen import EccgenError
from eccgen.curves.database import find
from eccgen.support.output_directory import MANIFEST, find_standard_stream

OUTPUT_FILE = click.Path(dir_okay=False, writable=True, path_type=Path)

type NamedPath = tuple[str, Path]  # The parameter's name as an error shows it, and its value.


def check_output_files(source_tree_paths: Iterable[Path] = ()) -> None:
    """Raise if an output file is also an input file, another output file or one of `source_tree_paths`."""
    claimed = [*_list_input_files(), *(("the source tree's", path) for path in source_tree_paths)]
    for label, path in _list_output_files():
        if path.exists() and not path.is_file():  # Writing to a pipe or a device replaces nothing.
            continue
        if path.resolve().name == MANIFEST:
            raise click.UsageError(f"{label} {path} has the name of eccgen's manifest")
        for other_label, other_path in claimed:
            if _is_same_file(path, other_path):
                raise click.UsageError(f"{label} {path} would overwrite {other_label} {other_path}")
        if not find_standard_stream(path):  # Several outputs may follow each other on a stream.
            claimed.append((label, path))


def refuse_replaced_inputs(directory: Path, names: Iterable[str]) -> None:
    """Raise if an input file is one of `names`, the files in `directory` that will be replaced or removed."""
    inputs = [*_list_input_files()]
    for name in names:
        for label, path in inputs:
            if _is_same_file(directory / name, path):
                raise EccgenError(
                    f"writing to {directory} would replace or remove {label} {path}. "
                    "Use a copy of it outside that directory."
                )


def _is_same_file(first: Path, second: Path) -> bool:
    """Symbolic links are followed, also to a file that does not exist yet. Hard links count as the same."""
    if first.exists() and second.exists():
        return first.samefile(second)
    return os.path.realpath(first) == os.path.realpath(second)


def _list_output_files() -> Iterator[NamedPath]:
    context = click.get_current_context()
    for parameter in context.command.params:
        if parameter.type is OUTPUT_FILE and (path := context.params[str(parameter.name)]):
            yield parameter.opts[0], path


def _list_input_files() -> Iterator[NamedPath]:
    context = click.get_current_context()
    for parameter in context.command.params:
        if parameter.type is OUTPUT_FILE:
            continue
        label = parameter.opts[0] if isinstance(parameter, click.Option) else "the input file"
        for path in _extract_paths(parameter.name, context.params.get(str(parameter.name))):
            if path.is_file():
                yield label, path


def _extract_paths(parameter_name: str | None, value: object) -> list[Path]:
    """CURVE and --fiat-generator stay strings, since they may name a shipped curve or a program on PATH."""
    match parameter_name, value:
        case _, Path():
            return [value]
        case _, tuple() | dict():
            items = value.values() if isinstance(value, dict) else value
            return [path for item in items for path in _extract_paths(parameter_name, item)]
        case "names", str() if not find(value):
            return [Path(value)]
        case "fiat_generator", str():
            return [Path(shutil.which(value) or value)]
        case _:
            return []
