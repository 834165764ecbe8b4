"""The command line. Each command is a thin module of its own, imported only when it runs."""

import importlib
import io
import os
import sys
from typing import Any

import click

from eccgen import EccgenError
from eccgen.support.signals import unwound_by_signals

COMMANDS = {
    "list": "List the curves that eccgen ships.",
    "show": "Show a curve's parameters and its security.",
    "generate": "Write a curve's C library, OpenSSL module or drop-in files.",
    "patch": "Print a diff for a tree of OpenSSL, NSS or gost-engine.",
    "prove": "Run the proofs, and write nothing.",
    "formula": "Check an op3 formula against a curve's group law.",
    "test": "Test results and constant time under your compiler.",
    "kat": "Write known-answer tests for any implementation.",
    "bench": "Time the generated code against other libraries.",
    "doctor": "Check the tools, the CPU and OpenSSL's setup.",
    "scoreboard": "Turn a saved benchmark into tables and charts.",
}


def _describe_error(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return "out of memory" if isinstance(error, MemoryError) else str(error)


def _drop_unwritable_output() -> None:
    """Python would try it again as it exits, and report a second failure."""
    try:
        print(end="", flush=True)
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


class Commands(click.Group):
    """Holds a stand-in for each command, which is enough to list it, complete it or suggest it."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*COMMANDS]

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, stand_in, rest = super().resolve_command(ctx, args)
        return name, stand_in and importlib.import_module(f"eccgen.cli.{name}").command, rest

    def main(self, *args: Any, **kwargs: Any) -> Any:
        try:
            return super().main(*args, **kwargs)
        except (EccgenError, OSError, MemoryError) as error:
            click.ClickException(_describe_error(error)).show()
            sys.exit(1)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        """As a program, which owns its process."""
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")  # A file's name need not be text.
        with unwound_by_signals():
            try:
                return self.main(*args, **kwargs)
            finally:
                _drop_unwritable_output()


@click.group(
    cls=Commands,
    commands=[click.Command(name, short_help=summary) for name, summary in COMMANDS.items()],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    epilog="""\b
To complete commands, options and curves with Tab, add its line to your shell's start-up file:
  bash  eval "$(_ECCGEN_COMPLETE=bash_source eccgen)"
  zsh   eval "$(_ECCGEN_COMPLETE=zsh_source eccgen)"
  fish  _ECCGEN_COMPLETE=fish_source eccgen | source""",
)
@click.version_option(package_name="eccgen")
def main() -> None:
    """Turn an elliptic curve's parameters into fast, constant-time C.

    \b
    Examples:
      eccgen list
      eccgen generate secp384r1 -o out && make -C out
      eccgen generate --help
    """
