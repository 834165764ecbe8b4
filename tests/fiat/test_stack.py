"""Whole stacks on the crate's arithmetic, against the oracle and OpenSSL."""

import re
from dataclasses import replace

import built
import pytest
from fiat.support import CRATE, WORD_SIZES, needs_cargo
from schemes import test_peers as peers
from stack import test_vectors as stack
from stack.checks import assert_passes, thorough

from eccgen import EccgenError
from eccgen.check.build import run
from eccgen.check.routines import check_routines
from eccgen.curves.database import lookup
from eccgen.plan.curve_plan import build_plan
from eccgen.targets.core import get_source_path

pytestmark = needs_cargo
WEIERSTRASS = ("P-224", "P-256", "P-384", "P-521", "secp256k1", "SM2")
XDH, EDDSA = ("Curve25519", "Curve448"), ("Ed25519", "Ed448")


def each(*names):
    return pytest.mark.parametrize("curve", [*map(lookup, names)], ids=str)


@each(*WEIERSTRASS, *XDH, *EDDSA)
def test_thorough_vectors(curve, backend):
    assert_passes(thorough(curve), built.library(curve, backend))
    assert (built.build(curve, backend) / "curves" / curve.identifier / "fiat_fe_32.h").exists()


@each(*WEIERSTRASS)
def test_agrees_with_openssl(curve, backend):
    stack.test_agrees_with_openssl(curve, backend)


def test_sm2_agrees_with_openssl(backend):
    peers.test_sm2(backend)


@each(*XDH)
def test_xdh_agrees_with_openssl(curve, backend):
    peers.test_xdh(curve, backend)


@each(*EDDSA)
def test_eddsa_agrees_with_openssl(curve, backend):
    peers.test_eddsa(curve, backend)


@each("P-224", "P-256", "P-384", "P-521", "secp256k1", "SM2", "Ed25519", "Ed448")
@pytest.mark.parametrize("word_size", WORD_SIZES)
def test_each_routine_keeps_its_contract_at_its_bounds(curve, word_size):
    """Under clang as C89, where a warning fails: the stacks above are built by gcc."""
    flags = (*built.STRICT, "-std=c89", "-O0")
    folder = built.source(curve, CRATE)
    assert check_routines(build_plan(curve, CRATE), folder, word_size, built.compiler("clang"), flags) > 30


def test_beside_the_cpu_specific_back_ends():
    curve, options = lookup("P-256"), replace(CRATE, cpu_backends=True)
    assert_passes(thorough(curve), built.library(curve, "ifma", options=options))


def test_without_them_there_is_no_assembly_but_the_barrier():
    curve = lookup("P-224")
    folder = built.source(curve, CRATE)
    source = run(["gcc", "-E", "-P", "-I", folder, folder / get_source_path(curve)])
    assert set(re.findall(r'^ *__asm__\(("[^"]*")', source, re.MULTILINE)) == {'""'}


def test_a_cpu_without_a_widening_multiply_is_refused():
    curve = lookup("P-224")
    source = built.source(curve, CRATE) / get_source_path(curve)
    with pytest.raises(EccgenError, match="--field fiat needs ECCGEN_PRODUCT_BITS"):
        run(["gcc", "-fsyntax-only", "-DECCGEN_PRODUCT_BITS=32", source])
