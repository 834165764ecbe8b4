"""Reads the curves in a file, whichever format it has. Whether they are valid is a later question."""

import json
import os
from pathlib import Path

from eccgen import EccgenError
from eccgen.curves import native, sec1, stdcurves
from eccgen.curves.limits import MAX_FILE_MEGABYTES, few_enough
from eccgen.curves.model import Curve
from eccgen.curves.record import Record, parse_json, text, within
from eccgen.support.input_limits import read_at_most

DER_TAGS = (b"\x30", b"\x06", b"\x05")  # Explicit, named and implicit parameters.


def read(path: Path) -> tuple[Curve, ...]:
    curves: dict[str, Curve] = {}
    stem = text(os.fsencode(path.stem).decode(errors="replace"))
    for curve in _parse(read_at_most(path, MAX_FILE_MEGABYTES, "MB"), stem):
        if curves.setdefault(curve.identifier, curve) != curve:
            raise EccgenError(f"two different curves would both be called {curve.identifier}")
    if not curves:
        raise EccgenError("the file holds no curves")
    return tuple(curves.values())


def _parse(content: bytes, stem: str) -> list[Curve]:
    if content.startswith(DER_TAGS):
        return [sec1.read_der(content, stem)]
    try:
        document = content.decode(json.detect_encoding(content))
    except UnicodeDecodeError as error:
        raise EccgenError(f"the file is neither DER nor Unicode text; save it as UTF-8 ({error})") from error
    if "-----BEGIN " in document and not document.lstrip().startswith("{"):
        return sec1.read_pem(document, stem)
    top = parse_json(document)
    if not isinstance(top, Record):
        raise EccgenError('the JSON must be an object: one curve, or several under "curves"')
    return [_read_json_entry(top, entry, stem) for entry in few_enough(native.entries(top))]


def _read_json_entry(document: Record, entry: Record, stem: str) -> Curve:
    name = entry.read("name", text, stem)
    with within(name):
        if "field" in entry and "p" not in entry:
            return stdcurves.read(entry, name)
        native.check_format(document)
        return native.read(entry, name)
