"""Curves that are not shipped, and tables of other sizes."""

import re
from functools import cache
from itertools import count

import built
import pytest
from flint import fmpz
from stack.checks import assert_passes, brief, thorough
from tools import require

from eccgen.check.build import run
from eccgen.curves.affine import lift_x, multiply
from eccgen.curves.database import lookup, with_parameters_of
from eccgen.curves.model import Curve, Weierstrass
from eccgen.curves.validation import validate
from eccgen.plan.backends import Options
from eccgen.plan.curve_plan import build_plan
from eccgen.plan.model import model_of
from eccgen.resolve import resolve

LISTING = run([require("openssl"), "ecparam", "-list_curves"])
OPENSSL_CURVES = re.findall(r"^  (\S+?) *:.*prime field", LISTING, re.MULTILINE)


@pytest.mark.parametrize("name", OPENSSL_CURVES)
def test_every_prime_curve_of_openssl_from_its_explicit_pem(name, tmp_path):
    path = tmp_path / "explicit.pem"
    run(["openssl", "ecparam", "-name", name, "-param_enc", "explicit", "-out", path])
    (curve,) = resolve(str(path), allow_weak=True)
    if twin := with_parameters_of(curve):  # Its code is the shipped curve's, which other tests run.
        assert (curve.wire, curve.wire_generator) == (twin.wire, twin.wire_generator)
        return
    for backend in built.BACKENDS:
        assert_passes(thorough(curve), built.library(curve, backend, cflags=("-O1",)))


@cache
def supersingular(a, b, cofactor, order_from):
    """y^2 = x^3 + a x for p = 3 mod 4, or x^3 + b for p = 2 mod 3. Either has p + 1 points."""
    q = next(q for q in count(order_from) if all(fmpz(n).is_probable_prime() for n in (q, cofactor * q - 1)))
    p = cofactor * q - 1
    equation = Weierstrass(p, a % p, b)
    generator = next(filter(None, (multiply(equation, cofactor, lift_x(equation, x)) for x in count(2))))
    return Curve("supersingular", equation, generator, q, cofactor)


@pytest.mark.parametrize("backend", built.BACKENDS)
@pytest.mark.parametrize(
    ("a", "b", "cofactor", "order_from"),
    [
        pytest.param(0, 1, 6 * 5**40, 3**60, id="q half as long as p"),
        pytest.param(1, 0, 4 * 7**70, 2**32, id="q of one word, on an Edwards model"),
        pytest.param(-1, 0, 20, 3**130, id="three points of order 2"),
    ],
)
def test_odd_shapes(a, b, cofactor, order_from, backend):
    curve = supersingular(a, b, cofactor, order_from)
    validate(curve)
    assert_passes(thorough(curve), built.library(curve, backend, cflags=("-O1",)))


def test_one_of_those_has_no_cheap_a():
    model = model_of(supersingular(-1, 0, 20, 3**130))
    assert model.has_exceptions
    assert "general" in model.formula("add").name


@pytest.mark.parametrize("backend", [name for name in built.BACKENDS if name != "adx"])  # Too long for it.
def test_the_longest_prime(backend):
    curve = supersingular(1, 0, 4, 3**644 * 3 // 2 + 543676)  # The offset saves the search.
    assert curve.p.bit_length() == 1024
    assert_passes(brief(curve), built.library(curve, backend, cflags=("-O1",)))


@pytest.mark.parametrize("backend", built.BACKENDS)
@pytest.mark.parametrize(
    ("name", "kilobytes"), [("P-256", 1), ("P-256", 7), ("Wei25519", 2), ("P-192", 1000)]
)
def test_table_sizes(name, kilobytes, backend):
    curve, options = lookup(name), Options(table_bytes=kilobytes << 10)
    for planned in build_plan(curve, options).backends:
        assert planned.comb.size <= options.table_bytes
        assert (planned.comb.shape.passes > 1) == (kilobytes < 1000)
    assert_passes(thorough(curve), built.library(curve, backend, cflags=("-O1",), options=options))
