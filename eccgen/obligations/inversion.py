"""Obligations of inversion by safegcd. The step bound and the properties of a divstep matrix are assumed."""

from dataclasses import replace

from eccgen.field.interface import Field
from eccgen.field.safegcd import Safegcd
from eccgen.ir.interval import Interval
from eccgen.ir.program import Format, Routine
from eccgen.obligations.fields import bound_digits, check_number_input, check_number_output
from eccgen.obligations.obligation_set import ObligationSet
from eccgen.proof import check_congruent, check_equal, make_error
from eccgen.proof.formats import check_format, sum_constant_limbs
from eccgen.proof.growth import check_growth
from eccgen.proof.law import RING
from eccgen.proof.routines import Checker
from eccgen.proof.specification import get_specification

DIVSTEPS_PER_ROUND = {64: 60, 32: 30}  # As in eccgen_divsteps.h, by word size.


def _bound_magnitude(format: Format) -> int:
    return sum(limb[0].magnitude << (format.radix * i) for i, limb in enumerate(format.box))


def _check_update(obligations: ObligationSet, name: str, state: Format, modulus: int | None) -> Routine:
    """Check that the routine `name` computes (x, y) = t (x, y) / 2^radix modulo `modulus`.

    If `modulus` is None the division is over the integers, with the remainder in an extra limb.
    """
    routine, radix, limb_count = obligations.get_routine(name, modulus), state.radix, len(state.box)
    limb_expressions = () if modulus else tuple(f"v[{i}]" for i in (limb_count, *range(limb_count)))
    x, y, t = (port.name for port in routine.inputs[:3])
    actual = [(p.name, p.member, p.owner_type, p.places) for p in (*routine.outputs, *routine.inputs)]
    expected = [(each, "", "", expressions) for expressions in (limb_expressions, ()) for each in (x, y)]
    check_equal(actual, expected + [(t, "", "gcd_matrix", (n,)) for n in "uvqr"], f"{name}: prototype")

    entry = Format("word", radix, 1, ((Interval(-1 << radix, 1 << radix),),))
    for format, port in zip([state] * 2 + [entry] * 4, routine.inputs, strict=True):
        check_format(format, port.format, f"{name} does not take every {port.name}")
    divisor = pow(2, -radix, routine.modulus)
    for port in routine.outputs:
        # With all other limbs in this range, the magnitude of the number bounds the top one.
        lower = [(Interval.unsigned(radix),)] * (len(limb_expressions or state.box) - 1)
        carried = replace(state, box=(*lower, port.format.box[-1]), scale=1 if modulus else divisor)
        check_format(port.format, carried, f"{name}: result {port.name}")
        largest = _bound_magnitude(port.format) + (_bound_magnitude(state) << (radix + 1))
        if not modulus and largest >= routine.modulus:
            raise make_error(f"{name} is not exact", f"a modulus above {largest:#x}", routine.modulus)
    f, g, u, v, q, r = variables = RING.gens()
    results = [(u * f + v * g) * divisor, (q * f + r * g) * divisor]
    check_congruent(
        get_specification(routine)(*variables), results, routine.modulus, f"{name}: specification"
    )
    return routine


def check_safegcd_growth(update_de: Routine, radix: int) -> None:
    """Prove that a round increases max(|d|, |e|) by at most the modulus.

    Each matrix row has |u| + |v| <= 2^radix, so |u d + v e| / 2^radix <= max(|d|, |e|). Initially d is 0 and
    e is below the modulus. By induction, both are at most (i + 1) * modulus in magnitude after i rounds.
    """
    d, e, u, v, q, r = range(6)
    check_growth(update_de, d, [(u, d), (v, e)], radix, update_de.modulus)
    check_growth(update_de, e, [(q, d), (r, e)], radix, update_de.modulus)


def check_inversion(obligations: ObligationSet, gcd: Safegcd, field: Field, modulus: int, bits: int) -> None:
    """Check the routines and constants that `invert` of field.h uses."""
    machine, name = obligations.backend.machine, f"{field.stored.type_name}_gcd"
    radix = DIVSTEPS_PER_ROUND[machine.word_bits]
    required_steps = -(-(9437 * modulus.bit_length() + 1) // 4096)
    if gcd.rounds * radix < required_steps:
        raise make_error(f"{name}: divstep count", f"at least {required_steps}", gcd.rounds * radix)
    largest = (gcd.rounds + 1) * modulus
    state = Format(name, radix, 1, bound_digits(Interval(-largest, largest), radix, gcd.limbs))
    if not state.box[-1][0] <= (word := Interval.signed(machine.word_bits)):
        raise make_error(f"{name}: top limb", f"within {word}", state.box[-1][0])
    update_fg = _check_update(obligations, f"{name}_update_fg", state, None)
    check_safegcd_growth(_check_update(obligations, f"{name}_update_de", state, modulus), radix)

    load = obligations.check_function(f"{name}_load", modulus, lambda a: a, name, "num")
    (loaded,), (plain,) = load.outputs, load.inputs
    check_number_input(load, machine, bits)
    check_format(loaded.format, update_fg.inputs[1].format, f"{load.name}: result")
    # The step bound requires g <= f, so congruence is not enough. Modulo a larger number, it is equality.
    large_modulus = 2 * (_bound_magnitude(loaded.format) + _bound_magnitude(plain.format)) + 1
    Checker().prove(replace(load, modulus=large_modulus, spec=lambda a: [a]))

    divisor = pow(2, -radix, modulus)
    store = obligations.check_function(f"{name}_store", modulus, lambda a: a * divisor, "num", name)
    check_format(state, store.inputs[0].format, f"{store.name} does not take every {name}")
    check_number_output(store, machine, bits)
    start = pow(divisor * field.stored.scale, -1, modulus)
    for suffix, expected in (("modulus", modulus), ("start", start)):
        constant = obligations.get_constant(f"{name}_{suffix}", name)
        check_equal(sum_constant_limbs(replace(constant, format=state)), expected, constant.name)
