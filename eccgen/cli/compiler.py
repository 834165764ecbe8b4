"""The options that choose a C compiler and its flags. Each reaches the command as a list of words."""

import shlex
from collections.abc import Callable

import click

from eccgen.cli.parameters import Decorator


def _split_words(context: click.Context, parameter: click.Parameter, text: str) -> list[str]:
    try:
        words = shlex.split(text)
    except ValueError as error:
        raise click.BadParameter(str(error)) from error
    if parameter.name == "cc" and not words:
        raise click.BadParameter("it is empty")
    return words


def _build_option(name: str, default: str, meaning: str) -> Decorator:
    text = f"{meaning}.  [default: ${name.upper()}, or {default}]"
    return click.option(f"--{name}", envvar=name.upper(), default=default, callback=_split_words, help=text)


def takes_compiler(command: Callable[..., None]) -> Callable[..., None]:
    return _build_option("cc", "cc", "The compiler")(_build_option("cflags", "-O2", "Its flags")(command))
