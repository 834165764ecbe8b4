"""The versioned JSON form of a curve's vectors. See docs/test-vectors.md."""

import json
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path

from eccgen import EccgenError
from eccgen.api.operation import Operation
from eccgen.api.outcome import Argument, Failure, Outcome, format_value
from eccgen.api.parameter import Enumeration, FixedBytes, Parameter
from eccgen.curves import native
from eccgen.curves.model import Curve
from eccgen.curves.record import Record, number, one_of, parse_json, record, text, ungrouped, within
from eccgen.kat.model import Case, VectorSet
from eccgen.schemes import check_scheme_names, get_vector_operations
from eccgen.support.input_limits import read_text

VERSION = 1
MAX_FILE_MEGABYTES = 32
MAX_VALUE_BYTES = 16_384  # A harness gets each value as an argument, and systems limit those.


def dumps(vectors: VectorSet) -> str:
    curve = native.to_entry(vectors.curve)
    document = {"eccgen_vectors": VERSION, "curve": curve, "oracle": vectors.oracle, "seed": vectors.seed}
    return json.dumps(document | {"cases": [_format_case(case) for case in vectors.cases]}, indent=1) + "\n"


def read(path: Path) -> VectorSet:
    """The curve is taken as the file gives it, without validation."""
    with within(str(path)):
        document = record(parse_json(read_text(path, MAX_FILE_MEGABYTES, "MB")))
        if document.read("eccgen_vectors", number) != VERSION:
            raise EccgenError(f'"eccgen_vectors" is not {VERSION}, the only version that this eccgen reads')
        curve = document.read("curve", lambda v: native.read(record(v), record(v).read("name", text)))
        check_scheme_names(curve)
        operations, cases = get_vector_operations(curve), []
        for position, entry in enumerate(document.read_list("cases", record), 1):
            with within(f"case {position}"):
                cases.append(_read_case(entry, operations, curve))
        if not cases:
            raise EccgenError("the file holds no cases")
        return VectorSet(curve, document.read("oracle", text), document.read("seed", number), tuple(cases))


def _format_case(case: Case) -> dict[str, str]:
    arguments = {name: format_value(value) for name, value in case.named_arguments.items()}
    verdict = "failure" if isinstance(case.expected, Failure) else "output"
    return {
        "operation": case.operation,
        "comment": case.comment,
        **arguments,
        verdict: format_value(case.expected),
    }


def _read_case(entry: Record, operations: Mapping[str, Operation], curve: Curve) -> Case:
    name = entry.read("operation", _build_word_parser(*operations))
    operation = operations[name]
    arguments = tuple(_read_argument(entry, parameter, curve) for parameter in operation.vector_inputs)
    if "failure" not in entry:
        expected: Outcome = _read_bytes(entry, "output", operation.get_output_length(curve))
    elif "output" in entry:
        raise EccgenError('it has both "output" and "failure"')
    else:
        expected = Failure(entry.read("failure", _build_word_parser(*Failure)))
    return Case(name, entry.read("comment", text, ""), arguments, expected)


@cache
def _build_word_parser(*words: str) -> Callable[[object], str]:
    return one_of({word: word for word in words})


def _read_argument(entry: Record, parameter: Parameter, curve: Curve) -> Argument:
    if isinstance(parameter.type, Enumeration):
        return entry.read(parameter.name, _build_word_parser(*parameter.type.words))
    length = parameter.get_length(curve) if isinstance(parameter.type, FixedBytes) else None
    return _read_bytes(entry, parameter.name, length)


def _read_bytes(entry: Record, key: str, expected_length: int | None) -> bytes:
    # To a Record a blank value is an absent one, but here it is the empty string.
    data = entry.read(key, _parse_hexadecimal, b"" if entry.has_blank(key) else None)
    if len(data) > MAX_VALUE_BYTES:
        raise EccgenError(f'"{key}" has {len(data):,} bytes, and the limit is {MAX_VALUE_BYTES:,}')
    if expected_length not in (None, len(data)):
        raise EccgenError(f'"{key}" has {len(data)} bytes, and must have {expected_length}')
    return data


def _parse_hexadecimal(value: object) -> bytes:
    try:
        return bytes.fromhex(ungrouped(text(value)).removeprefix("0x"))
    except ValueError as error:
        raise EccgenError(f"{value!r:.80} is not whole bytes in hexadecimal") from error
