"""The checker on small programs: what it must reject, its messages, and its size."""

import re
from dataclasses import replace
from pathlib import Path

import pytest

import eccgen.proof
from eccgen.backends.ifma import IFMA
from eccgen.backends.portable import PORTABLE32
from eccgen.ir.interval import Interval
from eccgen.ir.program import (
    Call,
    CallProgram,
    Constant,
    Foreign,
    Format,
    Instruction,
    Op,
    Port,
    Routine,
    WordProgram,
)
from eccgen.proof import ProofError, law
from eccgen.proof.formats import evaluate_constant
from eccgen.proof.routines import Checker
from eccgen.proof.specification import get_specification

SOURCES = sorted(Path(eccgen.proof.__file__).parent.glob("*.py"))
P = 251
A, B = Instruction(Op.LOAD, k=0), Instruction(Op.LOAD, k=1)
SAME_LANES = ((1,),) * 8


def test_the_checker_is_small():
    assert sum(len(source.read_text().splitlines()) for source in SOURCES) < 1400


def make_format(lo=0, hi=255, limbs=1, **options):
    return Format("fe", 8, 1, ((Interval(lo, hi),),) * limbs, **options)


def make_routine(
    code,
    spec=lambda a: [a],
    input_format=None,
    output_format=None,
    machine=PORTABLE32,
    results=None,
    **options,
):
    input_format = input_format or make_format()
    body = WordProgram(machine, tuple(code), (results or (len(code) - 1,),))
    return Routine(
        "f",
        "",
        P,
        (Port("r", output_format or input_format),),
        (Port("a", input_format),),
        spec,
        body,
        **options,
    )


def make_constant(*values):
    return Instruction(Op.CONST, lanes=values)


def build_conditional_subtraction(bound):
    """a - bound, and the modulus back if that is negative."""
    code = [A, make_constant(bound), Instruction(Op.SUB, (0, 1)), Instruction(Op.SAR, (2,), 31)]
    code += [Instruction(Op.MASK, (3, 1)), Instruction(Op.ADD, (2, 4))]
    return make_routine(
        code, input_format=make_format(0, 2 * P - 1), output_format=make_format(0, 511, canonical=True)
    )


def build_permutation(lanes):
    return make_routine(
        [A, Instruction(Op.PERMUTE, (0,), lanes=lanes)],
        input_format=make_format(layout=SAME_LANES),
        machine=IFMA,
    )


def build_split_and_join(input_format):
    code = [A, Instruction(Op.SHR, (0,), 4), Instruction(Op.SHL, (1,), 4), Instruction(Op.LOW, (0,), 4)]
    return make_routine([*code, Instruction(Op.ADD, (2, 3))], input_format=input_format)


def build_limb_merge(lazy):
    """(a0, a1) to (a0 + 256 a1, 0)."""
    code = [A, B, Instruction(Op.SHL, (1,), 8), Instruction(Op.ADD, (0, 2)), make_constant(0)]
    return make_routine(
        code,
        input_format=make_format(limbs=2),
        output_format=make_format(0, 65535, 2),
        results=(3, 4),
        lazy=lazy,
    )


@pytest.mark.parametrize(
    "valid",
    [
        build_conditional_subtraction(P),
        build_permutation((7, 6, 5, 4, 3, 2, 1, 0)),
        build_split_and_join(make_format(0, 2**32 - 1)),
        build_limb_merge(False),
    ],
)
def test_a_valid_routine_is_proved(valid):
    checker = Checker()
    checker.prove(valid)
    assert valid in checker.proved


INVALID_ROUTINES = {
    "fully reduced: expected within [0x0, 0xfa], got [0x0, 0x1f5]": build_conditional_subtraction(2 * P),
    "word 1 (SHR): argument: expected within [0x0, 0xffffffff], got [0x0, 0x100000000]": build_split_and_join(
        make_format(0, 2**32)
    ),
    "input limbs that lazy output limb 0 reads: expected {0}, got {0, 1}": build_limb_merge(True),
    "source lanes: expected 8 indices below 8, got (0, 1, 2, 3, 4, 5, 6, -2)": build_permutation(
        (0, 1, 2, 3, 4, 5, 6, -2)
    ),
    "word 1 (MUL): arguments: expected 2 earlier words, got (0)": make_routine(
        [A, Instruction(Op.MUL, (0,))]
    ),
    "word 0 (LOAD): k: expected 0 to 0, got -1": make_routine([Instruction(Op.LOAD, k=-1)]),
    "within [-0x80000000, 0xffffffff], got (0xfb00000000)": make_routine(
        [A, make_constant(P << 32), Instruction(Op.ADD, (0, 1))], output_format=make_format(0, 2**41)
    ),
    "result word 1: expected an exact single word, got a double word": make_routine(
        [A, Instruction(Op.WIDEN, (0,), wide=True)]
    ),
    "word 2 (SHL): arguments: expected exact words, got trimmed words {1}": make_routine(
        [A, Instruction(Op.TRIM, (0,)), Instruction(Op.SHL, (1,))], machine=IFMA
    ),
    "limb counts of the results: expected (1), got (2)": make_routine([A], results=(0, 0)),
    "bounds of a: expected nonempty intervals, got (([0x1, 0x0]))": make_routine(
        [A], input_format=make_format(1, 0)
    ),
    "word 1: expected the same operation in every lane": make_routine(
        [A, Instruction(Op.PERMUTE, (0,), lanes=(0,) * 8)], machine=IFMA
    ),
    "expected a distinct one for each limb, got ((r, '', v[0]), (r, '', v[0]))": replace(
        build_limb_merge(False), outputs=(Port("r", make_format(0, 65535, 2), places=("v[0]", "v[0]")),)
    ),
    "expected a polynomial in the inputs, got 0.5": make_routine([A], spec=lambda a: [0.5]),
    "value of r, lane 0: expected x0 + 1, got x0 (difference: -1)": make_routine([A], spec=lambda a: [a + 1]),
}


@pytest.mark.parametrize("message", INVALID_ROUTINES)
def test_an_invalid_routine_is_rejected(message):
    with pytest.raises(ProofError, match=f"^f: .*{re.escape(message)}"):
        Checker().prove(INVALID_ROUTINES[message])


def build_external_copy(input_format, output_format):
    return replace(
        make_routine([A], input_format=input_format, output_format=output_format),
        body=Foreign("*r = *a;", "someone"),
    )


def test_an_external_routine_is_not_counted_as_proved_and_its_operands_are_checked():
    reduced, loose = make_format(canonical=True), make_format()
    copy = build_external_copy(reduced, reduced)

    def make_caller(input_format):
        r, a = Port("r", reduced), Port("a", input_format)
        return Routine("g", "", P, (r,), (a,), lambda a: [a], CallProgram((Call(copy, r, (a,)),)))

    checker, valid = Checker(), make_caller(reduced)
    checker.prove(valid)
    assert checker.proved == {valid}
    with pytest.raises(ProofError, match="out of bounds"):
        checker.prove(make_caller(loose))


def test_a_caller_is_proved_with_the_specification_that_its_callee_was_proved_for():
    offsets = iter([0])
    copy = make_routine([A], spec=lambda a: [a + next(offsets, 1)])
    r, a = Port("r", make_format()), Port("a", make_format())
    increment = Routine("g", "", P, (r,), (a,), lambda a: [a + 1], CallProgram((Call(copy, r, (a,)),)))
    with pytest.raises(ProofError, match=r"g: value of r: expected x0 \+ 1, got x0 "):
        Checker().prove(increment)


def test_a_spec_cannot_change_the_polynomial_that_it_returned():
    returned = []
    copy = make_routine([A], spec=lambda a: returned.append(a) or returned)
    Checker().prove(copy)
    returned[0].iadd(1)
    assert get_specification(copy)(5) == [5]


def test_no_input_is_read_once_an_output_is_written():
    copy, (r, s, a) = make_routine([A]), (Port(name, make_format()) for name in "rsa")
    calls = CallProgram((Call(copy, r, (a,)), Call(copy, s, (a,))))
    with pytest.raises(ProofError, match="may be overwritten"):
        Checker().prove(Routine("g", "", P, (r, s), (a,), lambda a: [a, a], calls))


@pytest.mark.parametrize(
    ("format", "limb", "message"),
    [
        (make_format(), (256,), "out of bounds"),
        (make_format(canonical=True), (P,), "not fully reduced"),
    ],
)
def test_a_constant_must_satisfy_its_format(format, limb, message):
    with pytest.raises(ProofError, match=message):
        evaluate_constant(Constant("c", "", format, (limb,)), P)


def test_no_point_is_a_multiple_of_an_all_zero_reference():
    group = law.Weierstrass(P, 1, 1)
    point = group.make_point(law.X1, law.Y1)
    group.check_multiple([2 * coordinate for coordinate in point], point, "a multiple")
    with pytest.raises(ProofError, match="a nonzero multiple"):
        group.check_multiple(point, [0 * coordinate for coordinate in point], "a degenerate law")
