"""Parameters that several commands take."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
from click.shell_completion import CompletionItem

from eccgen.cli.path_conflicts import OUTPUT_FILE, check_output_files
from eccgen.curves.database import shipped
from eccgen.schemes import list_scheme_names
from eccgen.schemes.scheme import Availability

Decorator = Callable[[Callable[..., None]], Callable[..., None]]

INPUT_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)

takes_allow_weak = click.option("--allow-weak", is_flag=True, help="Accept a curve that is valid but weak.")
takes_schemes = click.option(
    "--scheme",
    "schemes",
    multiple=True,
    type=click.Choice(list_scheme_names(Availability.OPTIONAL), case_sensitive=False),
    help="Add a scheme to those that the curve has.",
)


def complete_curve(context: click.Context, parameter: click.Parameter, typed: str) -> list[CompletionItem]:
    """What was typed keeps its letter case, since shells drop or shorten what does not start with it."""
    labels = (label for c in shipped() for label in (c.name, *(c.aliases + c.oids if typed else ())))
    endings = {label[len(typed) :] for label in labels if label.lower().startswith(typed.lower())}
    words = [CompletionItem(typed + ending) for ending in sorted(endings) if " " not in ending]
    return [CompletionItem(typed, type="file"), *words]  # In bash, a file would erase the words before it.


def _parse_directory(context: click.Context, parameter: click.Parameter, text: str) -> Path:
    if not text:
        raise click.BadParameter("it is empty. The current folder is `.`")
    return Path(text)


takes_output_directory = click.option(
    "-o",
    "--output",
    required=True,
    metavar="DIR",
    type=click.Path(file_okay=False),
    callback=_parse_directory,
    help="The folder to write. It loses what eccgen wrote there before, and keeps your own files.",
)


def _check_parent_directory(
    context: click.Context, parameter: click.Parameter, path: Path | None
) -> Path | None:
    """A mistyped path should not cost a whole run."""
    if path and not path.parent.is_dir():
        raise click.BadParameter(f"there is no folder {path.parent}")
    return path


def takes_output_file(option: str, meaning: str) -> Decorator:
    """Add an option that names a file to write. No other parameter may name the same file."""

    def add_option(command: Callable[..., None]) -> Callable[..., None]:
        @functools.wraps(command)
        def run_checked(*arguments: Any, **values: Any) -> None:
            check_output_files()
            command(*arguments, **values)

        return click.option(option, type=OUTPUT_FILE, callback=_check_parent_directory, help=meaning)(
            run_checked
        )

    return add_option
