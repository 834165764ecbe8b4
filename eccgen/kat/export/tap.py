"""Sharness tests, which put each case to a harness program. See docs/test-vectors.md for the protocol."""

import shlex
from collections.abc import Sequence

from eccgen.kat.export import der, harness
from eccgen.kat.export.common import Export, is_sm2_curve, render
from eccgen.kat.model import Case, VectorSet


def export(sets: Sequence[VectorSet]) -> Export:
    curves = [vectors.curve for vectors in sets]
    algorithms = {curve.identifier: der.ec_algorithm(curve).hex() for curve in curves}
    sm2 = {curve.identifier: f"{curve.order - 1:x}" for curve in filter(is_sm2_curve, curves)}
    files = {
        "kat.sh": render("kat.sh"),
        "kat.c": harness.source(curves),
        "openssl-harness.pl": render("openssl-harness.pl", algorithms=algorithms, sm2=sm2),
    }
    for vectors in sets:
        commands = map(_format_command, vectors.cases)
        files[f"{vectors.curve.identifier}.t"] = render("tap.t", vectors=vectors, commands=commands)
    return Export(files)


def _format_command(case: Case) -> str:
    description = str(case).replace("\\", "\\\\").replace("#", r"\#")  # In TAP a bare # starts a directive.
    return shlex.join(["known_answer", description, *harness.words(case)])
