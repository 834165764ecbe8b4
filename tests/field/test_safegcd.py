"""What the proofs assume of safegcd: the step bound, and the sizes of the numbers on the way."""

from random import Random

import pytest

from eccgen.backends.portable import PORTABLE32, PORTABLE64
from eccgen.field.interface import Numbers
from eccgen.field.native import native_field
from eccgen.field.reduction import unsigned_digits
from eccgen.field.safegcd import divsteps_needed, safegcd
from eccgen.ir.interpreter import as_signed, run


def divstep(twice_delta, f, g):
    if twice_delta > 0 and g % 2:
        return 2 - twice_delta, g, (g - f) // 2
    return 2 + twice_delta, f, (g + g % 2 * f) // 2


def steps_taken(f, g):
    state, steps = (1, f, g), 0
    while state[2]:
        state, steps = divstep(*state), steps + 1
    return steps


@pytest.mark.parametrize("bits", range(1, 11))
def test_the_bound_suffices_for_every_pair_and_is_close(bits):
    worst = max(steps_taken(f, g) for f in range(1, 2**bits + 1, 2) for g in range(f + 1))
    assert 0 <= divsteps_needed(bits) - worst <= 3


def matrix(twice_delta, f, g, steps):
    """2^steps (f', g') = (u f + v g, q f + r g)."""
    u, v, q, r = 1, 0, 0, 1
    for _ in range(steps):
        if twice_delta > 0 and g % 2:
            u, v, q, r = 2 * q, 2 * r, q - u, r - v
        else:
            u, v, q, r = 2 * u, 2 * v, q + g % 2 * u, r + g % 2 * v
        twice_delta, f, g = divstep(twice_delta, f, g)
    return twice_delta, (u, v, q, r)


@pytest.mark.parametrize("machine", [PORTABLE64, PORTABLE32], ids=lambda machine: machine.name)
@pytest.mark.parametrize(
    "p", [251, 2**61 - 1, 2**127 - 1, 2**255 - 19, 2**224 - 2**96 + 1, 2**521 - 1], ids=int.bit_length
)
def test_the_rounds_invert_and_keep_to_their_sizes(p, machine):
    numbers, rng = Numbers(machine, p.bit_length() + 8), Random(p)
    gcd = safegcd(native_field("fe", p, numbers), numbers)

    def update(routine, pair, t):
        inputs = [[[limb] for limb in unsigned_digits(x, gcd.radix, gcd.limbs)] for x in pair]
        outputs = run(routine, [*inputs, *([[entry]] for entry in t)])
        return [
            sum(as_signed(limb, machine.word_bits) << gcd.radix * i for i, (limb,) in enumerate(x))
            for x in outputs
        ]

    for a in (0, 1, 2, p - 1, p // 2, 2 ** (p.bit_length() - 1), *(rng.randrange(1, p) for _ in range(6))):
        twice_delta, fg, de = 1, [p, a], [0, 1]
        for _ in range(gcd.rounds):
            twice_delta, t = matrix(twice_delta, *fg, gcd.radix)
            with_remainders, before = update(gcd.update_fg, fg, t), max(map(abs, de))
            fg, de = [x >> gcd.radix for x in with_remainders], update(gcd.update_de, de, t)
            assert with_remainders == [x << gcd.radix for x in fg]
            assert max(map(abs, fg)) <= p
            assert max(map(abs, de)) <= before + p
        assert fg[1] == 0
        assert de[0] * fg[0] % p == (pow(a, -1, p) if a else 0)
