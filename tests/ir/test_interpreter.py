"""Each operation against its definition in `Op`, worked out on exact integers."""

from itertools import product

import pytest

from eccgen.backends.ifma import IFMA
from eccgen.backends.portable import PORTABLE32, PORTABLE64
from eccgen.ir.interpreter import run
from eccgen.ir.program import ZERO_LANE, Instruction, Op, Routine, WordProgram


def result(machine, inputs, *code):
    loads = [Instruction(Op.LOAD, k=k) for k in range(len(inputs))]
    program = WordProgram(machine, (*loads, *code), ((len(loads) + len(code) - 1,),))
    ((lanes,),) = run(Routine("f", "", 3, (), (), list, program), [inputs])
    return lanes


def edges(lo, hi):
    return sorted({lo, lo + 1, hi // 3, hi - 1, hi, 0, 1, max(lo, -1)})


@pytest.mark.parametrize("machine", [PORTABLE32, PORTABLE64], ids=lambda machine: machine.name)
def test_a_register_holds_the_exact_result_modulo_its_width(machine):
    size = 2**machine.word_bits
    signed, unsigned = edges(-size // 2, size // 2 - 1), edges(0, size - 1)
    anything = [*signed, *unsigned, 3 * size + 5]
    definitions = [
        (Op.ADD, 0, [anything] * 2, lambda x, y: x + y),
        (Op.SUB, 0, [anything] * 2, lambda x, y: x - y),
        (Op.MUL, 0, [anything] * 2, lambda x, y: x * y),
        (Op.SHL, 7, [anything], lambda x: x * 128),
        (Op.LOW, 7, [anything], lambda x: x % 128),
        (Op.SHR, 7, [unsigned], lambda x: x // 128),
        (Op.SAR, 7, [signed], lambda x: x // 128),
        (Op.MASK, 0, [(-1, 0), anything], lambda x, y: y if x else 0),
    ]
    for op, k, domains, meaning in definitions:
        for args in product(*domains):
            got = result(machine, [[arg] for arg in args], Instruction(op, tuple(range(len(args))), k))
            assert got == [meaning(*args) % size], (op, args)

    for x, y in product(signed, repeat=2):
        wide = [Instruction(Op.MULW, (0, 1), wide=True), Instruction(Op.WIDEN, (0,), wide=True)]
        wide += [Instruction(Op.SUB, (2, 3), wide=True), Instruction(Op.SAR, (4,), 40, wide=True)]
        assert result(machine, [[x], [y]], *wide, Instruction(Op.NARROW, (5,))) == [
            ((x * y - x) >> 40) % size
        ]


def test_outside_its_range_an_operation_does_what_the_hardware_does():
    assert result(PORTABLE32, [[-1]], Instruction(Op.SHR, (0,), 4)) == [2**28 - 1]
    assert result(PORTABLE32, [[2**31]], Instruction(Op.SAR, (0,), 31)) == [2**32 - 1]


def test_ifma_multiplies_the_low_52_bits_of_its_factors():
    factors = edges(0, 2**52 - 1)
    for y, z in product(factors, repeat=2):
        inputs, trim = [[2**64 - 1], [y + (5 << 52)], [z]], Instruction(Op.TRIM, (1,))
        low, high = (result(IFMA, inputs, trim, Instruction(op, (0, 3, 2))) for op in (Op.MADLO, Op.MADHI))
        assert (low, high) == ([(y * z % 2**52 - 1) % 2**64] * 8, [((y * z >> 52) - 1) % 2**64] * 8)


def test_a_permutation_counts_lanes_through_both_arguments():
    lanes = (15, 8, 7, 0, ZERO_LANE, 3, 3, 9)
    got = result(IFMA, [range(10, 18), range(20, 28)], Instruction(Op.PERMUTE, (0, 1), lanes=lanes))
    assert got == [27, 20, 17, 10, 0, 13, 13, 21]
