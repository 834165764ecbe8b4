"""The MULX field serves every prime that it accepts, and its printer refuses what it cannot keep."""

from dataclasses import replace
from random import Random

import pytest
from field.test_any_prime import PRIMES, prime_from
from planned import backend_of, plan_of

from eccgen import EccgenError
from eccgen.backends.adx import ADX
from eccgen.check.operands import breach, cases
from eccgen.codegen.definitions import print_routine
from eccgen.field.interface import Numbers
from eccgen.field.saturated import MAX_LIMBS, saturated_field
from eccgen.ir.chains import Chain, ChainBuilder
from eccgen.ir.inline import inlined
from eccgen.ir.interpreter import run
from eccgen.ir.listing import with_dependencies
from eccgen.ir.program import Call, CallProgram
from eccgen.proof import ProofError
from eccgen.proof.routines import Checker


def patterned_prime(seed):
    """Words of all zeros, all ones and single bits are what the reductions treat apart."""
    rng = Random(seed)
    words = [rng.choice((0, 0, 1, 2**64 - 1, 2**64 - 1, 2**32, 2**63, rng.getrandbits(64))) for _ in range(6)]
    words = [*words[: rng.randint(1, 6)], rng.choice((1, 2**63, 2**64 - 1, 2**63 - 1, 2**62 - 1))]
    return prime_from(
        sum(word << 64 * i for i, word in enumerate(words)) | 1, -2 << 64 * (seed % 2 and len(words) > 2)
    )


NEAR_POWERS = {
    f"below 2^{bits} - 2^{gap}": prime_from(2**bits - 2**gap, -1)
    for bits in (192, 253, 254, 256)
    for gap in (0, 30, 31, 32, 33, 34)
}
SOME = {name: p for i, (name, p) in enumerate(PRIMES.items()) if i % 3 == 0 or "random" not in name}
ALL = SOME | NEAR_POWERS | {f"patterned {seed}": patterned_prime(seed) for seed in range(24)}


def field_of(p):
    return saturated_field("xfe", p, Numbers(ADX, 8 * (-(-p.bit_length() // 8) + 1)))


@pytest.mark.parametrize("name", ALL)
def test_every_routine_proves_and_prints(name):
    if not (f := field_of(ALL[name])):
        assert ALL[name] >> 64 * MAX_LIMBS
        return
    for routine in filter(
        None, (f.mul, f.sqr, f.dot, f.add, f.sub, f.neg, f.load, f.store, f.scale(3), f.scale(2**62))
    ):
        Checker().prove(routine)
        assert "ret" in print_routine(routine, "")
        for case in cases(routine, ADX, 6):
            assert not breach(routine, ADX, case, run(routine, case.inputs)), routine.name


def test_a_product_needs_its_reduced_inputs():
    mul = field_of(2**384 - 2**128 - 2**96 + 2**32 - 1).mul
    loose = tuple(replace(port, format=replace(port.format, canonical=False)) for port in mul.inputs)
    with pytest.raises(ProofError):
        Checker().prove(replace(mul, inputs=loose))


def test_a_second_wrap_cannot_be_left_out():
    add, b = field_of(2**255 - 19).add, ChainBuilder(ADX)
    chain = Chain(b)
    total = chain.run(*(b.load(port.format.box) for port in add.inputs))
    once = Chain(b).run(total, b.select(chain.carry, [b.const(38)], []))
    with pytest.raises(ProofError):
        Checker().prove(replace(add, body=b.finish(once)))


def test_a_lost_flag_is_refused():
    add, b = field_of(2**255 - 19).add, ChainBuilder(ADX)
    x, y = (b.load(port.format.box) for port in add.inputs)
    chain = Chain(b)
    total, difference = chain.run(x, y), Chain(b, subtracts=True).run(x, y)
    with pytest.raises(EccgenError, match="overwrites CF"):
        print_routine(replace(add, body=b.finish(b.select(chain.carry, total, difference))), "")


def test_an_inlined_formula_keeps_its_meaning():
    routine = backend_of(plan_of("P-256"), "adx").routines["xpt_add"]
    for case in cases(routine, ADX, 6):
        assert run(replace(routine, body=inlined(routine).program), case.inputs) == run(routine, case.inputs)


def test_a_routine_cannot_share_its_name_with_one_that_it_calls():
    inner = field_of(251).neg
    outer = replace(inner, body=CallProgram((Call(inner, inner.outputs[0], inner.inputs),)))
    with pytest.raises(ValueError, match="two things"):
        with_dependencies([outer])
