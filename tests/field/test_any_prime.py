"""The synthesizer serves every prime: its routines prove on every back end, and the interpreter agrees."""

from itertools import count
from random import Random

import pytest
from flint import fmpz

from eccgen.backends.ifma import IFMA
from eccgen.backends.portable import PORTABLE32, PORTABLE64
from eccgen.check.operands import breach, cases
from eccgen.curves.model import Weierstrass
from eccgen.field.interface import Numbers
from eccgen.field.native import native_field
from eccgen.field.safegcd import safegcd
from eccgen.formulas import library
from eccgen.formulas.packed.group import packed_group
from eccgen.formulas.packed.ladder import packed_ladder
from eccgen.ir.interpreter import run
from eccgen.obligations.inversion import check_safegcd_growth
from eccgen.plan.model import Model
from eccgen.plan.routines import GroupRoutines
from eccgen.proof.routines import Checker

SHAPES = {
    "weierstrass": ("XYZ", (0, 1, 0), "Y"),
    "edwards": ("XYZT", (0, 1, 1, 0), "XT"),
}


def prime_from(start, step=1):
    return next(n for n in count(start, step) if fmpz(n).is_probable_prime())


def random_prime(seed):
    rng = Random(seed)
    bits = {0: 112, 1: 640}.get(seed) or rng.randint(112, 640)
    return prime_from(rng.getrandbits(bits - 1) | 1 << (bits - 1))


SPECIAL = {
    "2^127-1": 2**127 - 1,
    "2^130-5": 2**130 - 5,
    "2^192-2^64-1": 2**192 - 2**64 - 1,
    "2^224-2^96+1": 2**224 - 2**96 + 1,
    "2^251+17*2^192+1": 2**251 + 17 * 2**192 + 1,
    "2^251-9": 2**251 - 9,
    "2^255+95": 2**255 + 95,
    "5*2^248-1": 5 * 2**248 - 1,
    "2^414-17": 2**414 - 17,
    "2^216*3^137-1": 2**216 * 3**137 - 1,
    "2^607-1": 2**607 - 1,
}
# The largest and the smallest prime of sizes at which a limb of 26, 30, 52, 60 or 64 bits fills up.
AT_BOUNDARIES = {
    name: prime_from(start, step)
    for bits in (120, 128, 154, 155, 156, 180, 206, 208, 240, 258, 260)
    for name, start, step in ((f"below 2^{bits}", 2**bits, -1), (f"above 2^{bits}", 2**bits, 1))
}
TINY = {
    str(p): p
    for p in (5, 7, 11, 251, 257, 65537, 2**31 - 1, 2**32 - 5, 2**52 - 47, 2**61 - 1, 2**64 - 59, 2**89 - 1)
}
PRIMES = {f"random {seed}": random_prime(seed) for seed in range(50)} | SPECIAL | AT_BOUNDARIES | TINY


def some_model(p, rng):
    """The formulas' bounds depend on the sizes of the coefficients, and on nothing else about the curve."""
    large = rng.randrange(1, p)
    name, constants = rng.choice(
        [
            ("weierstrass", {"a": a, "b": b})
            for a, b in ((p - 3, large), (0, 7 % p or 1), (rng.randrange(p), large))
        ]
        + [("edwards", {"e": e, "d": d}) for e, d in ((p - 1, large), (1, -39081 % p or 2))]
    )
    return Model(name, Weierstrass(p, 0, 1), *SHAPES[name], constants, {})


def routines(p, machine, model):
    numbers = Numbers(machine, 8 * (-(-p.bit_length() // 8) + 1))
    field = native_field("fe", p, numbers)
    yield from (field.load, field.store, field.mul, field.sqr, field.carry)
    yield from GroupRoutines(None, model, field, {}).points()
    if machine.lane_count == 1:
        yield from safegcd(field, numbers).routines
        return
    lanes = model.formula("lanes-dbl"), model.formula("lanes-add")
    yield from packed_group(field, *lanes, model.constants, *SHAPES[model.name]).routines
    if model.name == "edwards":
        constants = {"a": model.constants["d"]}
        yield from packed_ladder(
            field, library.choose("montgomery", "ladder", constants, p), constants
        ).routines


@pytest.mark.parametrize("name", PRIMES)
def test_every_back_end_proves(name):
    p = PRIMES[name]
    assert fmpz(p).is_probable_prime()
    model = some_model(p, Random(name))
    for machine in (PORTABLE64, PORTABLE32, IFMA):
        checker = Checker()
        for routine in routines(p, machine, model):
            checker.prove(routine)
            if routine.name.endswith("_update_de"):
                check_safegcd_growth(routine, routine.inputs[0].format.radix)
            if routine.name.endswith(("_mul", "_store")):
                for case in cases(routine, machine, 4):
                    assert not breach(routine, machine, case, run(routine, case.inputs)), routine.name
