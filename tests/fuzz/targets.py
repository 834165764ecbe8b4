"""What each reader must do with any file: raise an EccgenError, or return something that holds up."""

import re
from collections.abc import Callable
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from fuzz import seeds
from toy import points, toy_curve

from eccgen import EccgenError
from eccgen.curves import affine, native
from eccgen.curves.database import lookup
from eccgen.curves.model import Montgomery, TwistedEdwards, Weierstrass
from eccgen.curves.report import describe
from eccgen.formulas import files, op3
from eccgen.formulas.classification import Rating, judge
from eccgen.formulas.roles import ROLES, objection
from eccgen.formulas.signature import Operation
from eccgen.kat import cavp, collect, json_format
from eccgen.kat.export import FORMATS
from eccgen.kat.model import VectorSet
from eccgen.resolve import resolve

WORD = re.compile(rb"\w+|.", re.DOTALL)
AWKWARD_WORDS = [
    *b'0 1 2 3 -1 8 9 00 0x 1e999 NaN null true [] {} "" \\ \\ud800 \\u0000 \\n ( ) ^8 / # ,'.split(),
    *(b"", b" ", b"\n", b"\r", b"\0", b"\xff", b"\xef\xbb\xbf", "\N{ARABIC-INDIC DIGIT ONE}".encode()),
    *(b"9" * 60, b"9" * 5000, b"f" * 5000),
]


def _save(path, content):
    path.unlink(missing_ok=True)  # Overwriting makes some file systems wait for the disk.
    path.write_bytes(content)


@contextmanager
def no_refusal():
    try:
        yield
    except EccgenError as error:
        raise AssertionError(f"what was accepted is now refused: {error}") from error


@cache
def formula_curves():
    return (
        *(toy_curve(Weierstrass, a=a) for a in (None, 0, -3)),
        toy_curve(Weierstrass, 2),
        toy_curve(TwistedEdwards, 4, e=-1, complete=True),
        toy_curve(Montgomery, 4),
        lookup("P-256"),
    )


def check_op3(path):
    formula = files.read(path)
    lines = [
        *(f"assume {each.text}" for each in formula.assumptions),
        *(f"define {each.text}" for each in formula.definitions),
        *(each.text for each in formula.statements),
    ]
    assert not re.search(r"[^ -~]|/\*|\*/|\\", " ".join(lines)), "this would break out of a comment in C"
    with no_refusal():
        again = op3.parse("\n".join(lines), "again")
    assert [each.text for each in again.statements] == [each.text for each in formula.statements]

    # The length picks the curve, so that mutation reaches them all.
    curve = formula_curves()[path.stat().st_size % len(formula_curves())]
    verdict = judge(formula, curve, curve.equation)
    for role in ROLES:
        objection(role, verdict, curve, curve.equation)
    if verdict.rating is Rating.COMPLETE and verdict.equation == curve.wire:
        wire, point = curve.wire, curve.wire_generator
        with no_refusal():
            _check_sum(verdict, wire, point, point)
            if verdict.signature.operation is not Operation.DOUBLING:
                _check_sum(verdict, wire, point, affine.add(wire, point, point))


def _check_sum(verdict, wire, first, second):
    formula, system, constants = verdict.signature.formula, verdict.system, {"a": wire.a, "b": wire.b}
    inputs = {
        f"{name}{index}": value
        for index, point in enumerate((first, second), 1)
        for name, value in formula.extend(system.point(point), constants, wire.p).items()
    }
    result = formula.run(inputs, constants, wire.p)
    assert result["Z3"]
    for name, value in system.point(affine.add(wire, first, second), result["Z3"]).items():
        assert result[f"{name}3"] == value % wire.p


def check_curves(path):
    curves = resolve(str(path), allow_weak=True)
    _save(path, native.dumps(curves).encode())
    with no_refusal():
        assert resolve(str(path), allow_weak=True) == curves
        for curve in curves:
            assert describe(curve).replace("\n", "").isprintable()
            assert curve.wire.contains(curve.wire_generator)
            assert affine.multiply(curve.wire, curve.order, curve.wire_generator) is None
            assert curve.p > 2**12 or len(points(curve)) + 1 == curve.cofactor * curve.order


def check_cavp(path):
    collection = cavp.read(path)
    for curve in collection.cases:
        _check_exports(VectorSet(curve, "CAVP", 0, collect.published(curve, [collection])), path)


def check_vectors(path):
    vectors = json_format.read(path)
    curve = next((c for c in seeds.vector_curves() if c.equation == vectors.curve.equation), seeds.P192)
    _check_exports(collect.stored(curve, [vectors]), path)


def _check_exports(vectors, path):
    with no_refusal():
        _save(path, json_format.dumps(vectors).encode())
        assert json_format.read(path) == vectors
        for export in FORMATS.values():
            for text in export([vectors]).files.values():
                assert re.sub("[\t\n]", "", text).isprintable()


@dataclass(frozen=True)
class Target:
    seeds: Callable[[], list[bytes]]
    check: Callable[[Path], None]

    def accepts(self, content, path):
        _save(path, content)
        with suppress(EccgenError):
            self.check(path)
            return True
        return False


TARGETS = {
    "op3": Target(seeds.op3, check_op3),
    "cavp": Target(seeds.cavp, check_cavp),
    "curves": Target(seeds.curves, check_curves),
    "vectors": Target(seeds.vector_files, check_vectors),
}


def mutated(content, rng):
    """With one byte, word or line changed, so that most of the file still parses."""
    parts = rng.choice([WORD.findall(content), content.splitlines(keepends=True)]) or [b""]
    index = rng.randrange(len(parts))
    part = parts[index]
    at = rng.randrange(len(part) + 1)
    parts[index] = rng.choice(
        [
            b"",
            rng.choice(parts),
            rng.choice(parts) + part,
            rng.choice(AWKWARD_WORDS),
            part[:at] + rng.choice(AWKWARD_WORDS) + part[at:],
            part[:at] + rng.randbytes(1) + part[at + 1 :],
        ]
    )
    return b"".join(parts)
