"""Obligations below the group: field elements, plain numbers and square roots."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from eccgen.field.interface import Field, Numbers
from eccgen.field.roots import SquareRoot
from eccgen.ir.interval import Interval
from eccgen.ir.program import Box, Format, Machine, Routine
from eccgen.obligations.obligation_set import ObligationSet
from eccgen.plan.curve_plan import Plan
from eccgen.proof import check_equal, make_error
from eccgen.proof.formats import check_format


def bound_digits(span: Interval, radix: int, limb_count: int) -> Box:
    """Return the limb bounds of the numbers in `span`, if all limbs but the top one are in [0, 2^radix)."""
    lower = (span >> (radix * i) for i in range(limb_count - 1))
    digit = Interval.unsigned(radix)
    return (*((each if each <= digit else digit,) for each in lower), (span >> (radix * (limb_count - 1)),))


def _build_number_format(machine: Machine, bits: int, span: Interval) -> Format:
    """Return the format of a canonical `num` in `span`, as the templates read and write it."""
    box = bound_digits(span, machine.word_bits, -(-bits // machine.word_bits))
    return Format(machine.number_type, machine.word_bits, 1, box, canonical=True)


def check_number_input(routine: Routine, machine: Machine, bits: int) -> None:
    """Check that `routine` accepts every `num` below its modulus."""
    reduced = _build_number_format(machine, bits, Interval(0, routine.modulus - 1))
    check_format(reduced, routine.inputs[0].format, f"{routine.name} does not take every reduced number")


def check_number_output(routine: Routine, machine: Machine, bits: int) -> None:
    """Check that `routine` returns a canonical `num`."""
    span = Interval.unsigned(-(-bits // machine.word_bits) * machine.word_bits)
    check_format(
        routine.outputs[0].format, _build_number_format(machine, bits, span), f"{routine.name}: result"
    )


def check_numbers(obligations: ObligationSet, plan: Plan) -> None:
    """Check the integers that are printed as `num` constants."""
    curve, machine = plan.curve, obligations.backend.machine
    limits = [curve.p - j * curve.order for j in range(len(plan.x_limits))]
    check_equal(list(plan.x_limits), limits, "num_x_limits")
    if limits and not 0 < limits[-1] <= curve.order:
        raise make_error("num_x_limits: last limit", Interval(1, curve.order), limits[-1])
    for value in (curve.p, curve.order, curve.cofactor, *limits):
        with obligations.record(f"the number {value:#x}", "constants"):
            if value.bit_length() > plan.number_bits:
                raise make_error("bit length", f"at most {plan.number_bits}", value.bit_length())
            shifts = range(0, plan.number_bits, machine.word_bits)
            expected = tuple((value >> shift) % (1 << machine.word_bits) for shift in shifts)
            check_equal(Numbers(machine, plan.number_bits).digits(value), expected, "words")


def check_field(obligations: ObligationSet, field: Field, type_name: str, modulus: int, bits: int) -> None:
    """Check that each routine on the C type `type_name` computes the operation in its name."""
    machine, scale = obligations.backend.machine, field.stored.scale
    operations: dict[str, tuple[int, Callable[..., Any]]] = {
        "mul": (2, lambda a, b: a * b),
        "sqr": (1, lambda a: a * a),
        "product": (2, lambda a, b: a * b),
        "square": (1, lambda a: a * a),
        "add": (2, lambda a, b: a + b),
        "sub": (2, lambda a, b: a - b),
        "neg": (1, lambda a: -a),
        "enter": (1, lambda a: a * pow(scale, -1, modulus)),
    }
    for suffix, (arity, function) in operations.items():
        if (name := f"{type_name}_{suffix}") in obligations.backend.routines:
            obligations.check_function(name, modulus, function, *[type_name] * (1 + arity))
    num = machine.number_type
    load = obligations.check_function(f"{type_name}_load", modulus, lambda a: a * scale, type_name, num)
    store = obligations.check_function(f"{type_name}_store", modulus, lambda a: a, num, type_name)
    check_number_input(load, machine, bits)
    check_number_output(store, machine, bits)
    # Copies and selections move as many limbs as `stored` has.
    check_format(load.outputs[0].format, field.stored, f"{load.name}: result")


def check_type_bounds(obligations: ObligationSet, table_format: Format) -> None:
    """Check that each routine accepts every value of its parameters' C types, as templates assume.

    Numbers, the state of an inversion and the layout of a vector element have obligations of their own.
    """
    backend = obligations.backend
    exempt_types = backend.machine.number_type, "word", "fe_gcd", "sc_gcd"

    def select_shared(formats: list[Format]) -> set[Format]:
        kept = (f for f in formats if f.type_name not in exempt_types)
        return {replace(f, layout=()) if f.type_name == f"{backend.machine.prefix}fe" else f for f in kept}

    results = [port.format for routine in backend.routines.values() for port in routine.outputs]
    produced = select_shared([table_format, *results, *(each.format for each in backend.constants.values())])
    for format in produced:
        if format.type_name.startswith("pk"):
            check_equal(len(format.box), len(table_format.box), f"{format.type_name}: limb count")
    for routine in backend.routines.values():
        for accepted in select_shared([port.format for port in routine.inputs]):
            for format in produced:
                if format.type_name == accepted.type_name:
                    check_format(format, accepted, f"{routine.name} does not take every {format.type_name}")


def check_square_root(obligations: ObligationSet, root: SquareRoot, p: int) -> None:
    powers, exponent = {0: 1}, 0
    with obligations.record("the square root", "constants"):
        for index, step in enumerate(root.chain):
            if not 0 <= step.target <= root.chain[-1].target or step.squarings < 0:
                expected = f"a target of 0 to {root.chain[-1].target}, and squarings >= 0"
                raise make_error(f"step {index}", expected, step)
            if step.source not in powers or step.factor not in (None, *powers):
                raise make_error(f"step {index}", f"a source and a factor in {sorted(powers)}", step)
            if step.factor == step.target and step.squarings:
                raise make_error(f"step {index}", "a factor that its squarings do not overwrite", step)
            exponent = powers[step.source] << step.squarings
            exponent += 0 if step.factor is None else powers[step.factor]
            powers[step.target] = exponent
        check_equal((2 * exponent + 1) << root.two_adicity, p - 1, "(2 exponent + 1) 2^two_adicity")
        unity = obligations.get_element("fe_root_of_unity", p)
        check_equal(pow(unity, 1 << (root.two_adicity - 1), p), p - 1, "fe_root_of_unity^2^(two_adicity - 1)")
