"""JSON objects as people write them, read with messages that name the key at fault."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass

from eccgen import EccgenError

MAX_VALUES = 1_000_000  # Once parsed, each takes a hundred bytes.
MAX_STRING = 100_000
MAX_NUMBER_BITS = 4096


@contextmanager
def within(place: str) -> Iterator[None]:
    """Puts the place in front of the message of any failure."""
    try:
        yield
    except EccgenError as error:
        raise EccgenError(f"{place:.255}: {error}") from error


@dataclass(frozen=True, eq=False)  # Comparing two would recurse as deep as the file likes.
class Record:
    """A JSON object. Keys match in any letter case, and a null or blank value counts as absent."""

    pairs: list[tuple[str, object]]

    def __contains__(self, key: str) -> bool:
        return bool(self._get_values(key))

    def read[T](self, key: str, convert: Callable[[object], T], default: T | None = None) -> T:
        values = self._get_values(key)
        if not values:
            if default is None:
                raise EccgenError(f'"{key}" is missing')
            return default
        with within(key):
            first, *others = map(convert, values)
            if any(other != first for other in others):
                raise EccgenError("is given twice")
        return first

    def read_list[T](self, key: str, convert: Callable[[object], T]) -> tuple[T, ...]:
        """The items under an optional key. A lone item needs no brackets."""
        return self.read(key, lambda v: tuple(map(convert, v if isinstance(v, list) else [v])), ())

    def has_blank(self, key: str) -> bool:
        return any(_is_blank(value) and name.strip().lower() == key for name, value in self.pairs)

    def _get_values(self, key: str) -> list[object]:
        given = [(name, value) for name, value in self.pairs if value is not None and not _is_blank(value)]
        exact = [value for name, value in given if name == key]
        return exact or [value for name, value in given if name.strip().lower() == key]


def _is_blank(value: object) -> bool:
    return isinstance(value, str) and not value.strip()


def parse_json(document: str) -> object:
    if not document.strip():
        raise EccgenError("the file is empty")
    if sum(map(document.count, ",[{")) > MAX_VALUES:
        raise EccgenError(f"the JSON has more than the limit of {MAX_VALUES:,} commas and opening brackets")
    try:
        # Not strict, since a number that is pasted from a standard brings its line breaks along.
        return json.loads(document, object_pairs_hook=Record, strict=False)
    except json.JSONDecodeError as error:
        found = document[error.pos : error.pos + 20]
        raise EccgenError(
            f"not valid JSON at line {error.lineno}, before {found!r}: {error.msg} "
            "(JSON has no comments, trailing commas or bare 0x numbers)"
        ) from error
    except ValueError as error:
        raise EccgenError(f"a number is longer than the limit of {MAX_NUMBER_BITS:,} bits") from error
    except RecursionError as error:
        raise EccgenError("the JSON is nested too deeply") from error


def record(value: object) -> Record:
    if not isinstance(value, Record):
        raise EccgenError("must be a JSON object")
    return value


def text(value: object) -> str:
    """One printable line."""
    if not isinstance(value, str):
        raise EccgenError("must be a string")
    if len(value) > MAX_STRING:
        raise EccgenError(f"the string has {len(value):,} characters, and the limit is {MAX_STRING:,}")
    line = " ".join(value.split())
    if not line.isprintable():
        raise EccgenError(f"{line!a:.80} has an unprintable character")
    return line


def oid(value: object) -> str:
    dotted = text(value)
    arc = r"\.(0|[1-9][0-9]{0,38})"  # The longest in use hold a UUID.
    if not re.fullmatch(rf"([01]\.[1-3]?[0-9]|2{arc})({arc}){{0,30}}", dotted):
        raise EccgenError(f"{dotted!r:.80} is not an OID such as 1.3.132.0.34")
    return dotted


def spelling(word: str) -> str:
    """What is left of a word however it is typed."""
    return re.sub(r"[ _-]", "", word.lower())


def one_of[T](choices: Mapping[str, T]) -> Callable[[object], T]:
    by_spelling = {spelling(word): choice for word, choice in choices.items()}

    def convert(value: object) -> T:
        if (word := spelling(text(value))) not in by_spelling:
            raise EccgenError(f"{value!r:.80} is not one of {', '.join(choices)}")
        return by_spelling[word]

    return convert


def ungrouped(digits: str) -> str:
    """In lower case, and without the separators that standards and OpenSSL print."""
    return re.sub(r"[\s:_]", "", digits).lower()


def number(value: object) -> int:
    """A JSON integer or a hexadecimal string."""
    integer = _parse_integer(value)
    if (bits := integer.bit_length()) > MAX_NUMBER_BITS:
        raise EccgenError(f"the number has {bits:,} bits, and the limit is {MAX_NUMBER_BITS:,}")
    return integer


def _parse_integer(value: object) -> int:
    if type(value) is int:
        return value
    if isinstance(value, float):
        if value.is_integer() and abs(value) < 2**53:
            return int(value)
        raise EccgenError(f"{value} is not an exact integer; write every digit, or a string with 0x")
    if not isinstance(value, str):
        raise EccgenError('must be an integer, or a string such as "0x1f"')
    digits = ungrouped(text(value)).replace("\N{MINUS SIGN}", "-")
    if not re.fullmatch(r"[+-]?(0x)?[0-9a-f]+", digits):
        raise EccgenError(f"{value!r:.80} is not a number")
    if re.fullmatch(r"[+-]?0*[1-9][0-9]+", digits):
        raise EccgenError(
            f"{value!r:.80} could be hexadecimal or decimal; "
            "put 0x in front for hexadecimal, or drop the quotes for decimal"
        )
    return int(digits, 16)
