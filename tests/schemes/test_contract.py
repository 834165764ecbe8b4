"""What the C API promises beyond the answers: overlap, randomness, refusals and one header for all."""

import ctypes
import random
from dataclasses import replace
from itertools import product

import pytest
from built import BACKENDS, STRICT, build, library
from ctypes_binding import Library
from toy import toy_curve

from eccgen import EccgenError
from eccgen.api.outcome import ACCEPTED, Failure
from eccgen.check.build import run
from eccgen.check.vectors import failures
from eccgen.curves.database import lookup
from eccgen.curves.model import TwistedEdwards, Weierstrass
from eccgen.formulas import library as formulas
from eccgen.formulas.op3 import parse
from eccgen.kat.cases import generate_vectors
from eccgen.obligations import prove
from eccgen.plan.backends import Options
from eccgen.plan.curve_plan import build_plan
from eccgen.reference.encoding import Encoder
from eccgen.schemes.eddsa import ENCODED
from eccgen.schemes.oracle import build_oracle
from eccgen.targets.core import shared_files
from eccgen.targets.rendering import Renderer

GOST, SM2 = lookup("id-tc26-gost-3410-2012-256-paramSetA"), lookup("SM2")
XDH, EDDSA = [lookup("Curve25519"), lookup("Curve448")], [lookup("Ed25519"), lookup("Ed448")]
BAD_KEY, BAD_ARGUMENT = 1, 4


def on(*curves):
    return pytest.mark.parametrize("curve", curves, ids=str)


def scheme_cases(curve, **how):
    cases = [
        case for case in generate_vectors(curve, **how).cases if case.operation.startswith(curve.schemes)
    ]
    assert cases
    return cases


def function(curve, name):
    return ctypes.CDLL(build(curve, "portable64") / "libeccgen.so")[f"eccgen_{curve.identifier}_{name}"]


class Overlapping(Library):
    """Repeats each call with its output on, just before and just after each input."""

    def _call(self, name, outputs, inputs):
        expected = super()._call(name, outputs, inputs)
        buffers = [i for i, value in enumerate(inputs) if isinstance(value, bytes | ctypes.Array)]
        for i, start in product(buffers if outputs else (), range(3)):
            size = outputs[0]
            memory = ctypes.create_string_buffer(b"\xa5" + bytes(inputs[i]) + b"\xa5" * (size + 1))
            moved = [*inputs[:i], ctypes.byref(memory, 1), *inputs[i + 1 :]]
            status = self._function(name)(ctypes.byref(memory, start), *moved)
            actual = status == 0, memory[start : start + size]
            assert actual == ((False, bytes(size)) if isinstance(expected, Failure) else (True, expected))
        return expected


@on(GOST, SM2, *XDH, *EDDSA)
def test_an_output_may_overlap_any_input(curve):
    ours = library(curve, "portable64", Overlapping)
    assert not failures(scheme_cases(curve, thorough=False), ours)


@on(*EDDSA)
def test_a_key_may_be_expanded_over_its_seed(curve):
    seed = random.Random(1).randbytes(ENCODED.get_length(curve))
    apart, over = ctypes.create_string_buffer(256), ctypes.create_string_buffer(seed, 256)
    assert function(curve, "eddsa_expand")(apart, seed) == function(curve, "eddsa_expand")(over, over) == 0
    assert apart.raw == over.raw


@on(*EDDSA)
@pytest.mark.parametrize(("form", "status"), [(0, BAD_KEY), (3, BAD_ARGUMENT), (-1, BAD_ARGUMENT)])
def test_eddsa_refuses_a_wiped_key_and_an_unknown_form(curve, form, status):
    size, empty = 2 * ENCODED.get_length(curve), (None, ctypes.c_size_t(0))
    sig = ctypes.create_string_buffer(b"\xa5" * size, size)
    assert function(curve, "eddsa_sign")(sig, bytes(256), *empty, form, *empty) == status
    assert sig.raw == bytes(size)


@on(GOST, SM2)
@pytest.mark.parametrize("backend", BACKENDS)
def test_hedged_signatures_differ_and_verify(curve, backend):
    ours, (scheme,), digest = library(curve, backend), curve.schemes, bytes(range(32))
    sign, (pub, priv) = getattr(ours, f"{scheme}_sign"), ours.keypair()
    signatures = {sign(priv, digest) for _ in range(5)}
    assert len(signatures) == 5
    assert {
        build_oracle(curve).compute_expected(f"{scheme}_verify", rs, pub, digest) for rs in signatures
    } == {ACCEPTED}
    for bad in (0, curve.order, *[curve.order - 1] * (scheme == "sm2")):
        assert sign(Encoder(curve).scalar(bad), digest) == Failure.BAD_KEY


@on(*XDH, *EDDSA)
@pytest.mark.parametrize("backend", BACKENDS)
def test_key_pairs_differ_and_match(curve, backend):
    (scheme,) = curve.schemes
    pairs = {getattr(library(curve, backend), f"{scheme}_keypair")() for _ in range(3)}
    assert len(pairs) == 3
    for pub, priv in pairs:
        assert build_oracle(curve).compute_expected(f"{scheme}_public_key", priv) == pub


@pytest.mark.parametrize("length", [127, 128, 129, 256, 1000])
def test_gost_reads_numbers_of_any_length(length):
    ours, oracle, rng = library(GOST, "portable64"), build_oracle(GOST), random.Random(length)
    priv, nonce = (Encoder(GOST).scalar(rng.randrange(1, GOST.order)) for _ in range(2))
    peer, number = oracle.public_key(nonce), rng.randbytes(length)
    assert ours.gost_sign_with_nonce(priv, number, nonce) == oracle.gost_sign_with_nonce(priv, number, nonce)
    assert ours.gost_vko(priv, peer, number) == oracle.gost_vko(priv, peer, number)


@pytest.mark.parametrize(
    ("model", "cofactor", "backend"),
    [(Weierstrass, 2, "portable32"), (Weierstrass, "large", "portable64"), (TwistedEdwards, 8, "ifma")],
)
def test_gost_and_sm2_work_on_any_curve(model, cofactor, backend):
    curve = replace(toy_curve(model, cofactor), schemes=("gost", "sm2"))
    assert not failures(scheme_cases(curve), library(curve, backend))


def test_one_header_serves_all_schemes(tmp_path):
    header = tmp_path / "eccgen.h"
    header.write_text(shared_files([GOST, SM2, *XDH, *EDDSA], Options(), Renderer([]))[header.name])
    assert run(["cc", *STRICT, "-std=c89", "-fsyntax-only", header]) == ""


@pytest.mark.parametrize(
    ("curve", "path", "wrong", "message"),
    [
        (XDH[0], "edwards/to-montgomery", "X3 = Z1-Y1\nZ3 = Z1+Y1", "does not give u"),
        (EDDSA[0], "edwards/x-squared", "u = 1-y^2\nv = e+d*y^2", r"does not give x\^2"),
    ],
    ids=["xdh", "eddsa"],
)
def test_a_wrong_map_fails_the_proof(curve, path, wrong, message, monkeypatch):
    load = formulas.load
    monkeypatch.setattr(formulas, "load", lambda name: parse(wrong, name) if name == path else load(name))
    with pytest.raises(EccgenError, match=message):
        prove(build_plan(curve, Options(cpu_backends=False)))
