"""Vectors in the formats of other test suites."""

from collections.abc import Callable, Sequence

from eccgen.kat import json_format
from eccgen.kat.export import evp_test, gost_engine, tap
from eccgen.kat.export.common import Export
from eccgen.kat.model import VectorSet


def _export_json(sets: Sequence[VectorSet]) -> Export:
    return Export({f"{vectors.curve.identifier}.json": json_format.dumps(vectors) for vectors in sets})


FORMATS: dict[str, Callable[[Sequence[VectorSet]], Export]] = {
    "json": _export_json,
    "tap": tap.export,
    "evp_test": evp_test.export,
    "gost-engine": gost_engine.export,
}
