"""Runs routines the way the hardware does: on registers that wrap, whatever the contract says."""

from collections.abc import Sequence

from eccgen.ir.bounds import spread
from eccgen.ir.program import (
    FACTOR_BITS,
    ZERO_LANE,
    CallProgram,
    Constant,
    Instruction,
    Op,
    Port,
    Routine,
    WordProgram,
)

Register = Sequence[int]  # One integer for each lane, or one for all.
Element = Sequence[Register]


def as_signed(register: int, bits: int) -> int:
    return register - (register >> (bits - 1) << bits)


def _compute(instruction: Instruction, args: Sequence[int], arg_bits: int) -> int:
    x, y, z = (*args, 0, 0)[:3]
    factor = (1 << FACTOR_BITS) - 1
    match instruction.op:
        case Op.ADD:
            return x + y
        case Op.SUB:
            return x - y
        case Op.MUL:
            return x * y
        case Op.SHL:
            return x << instruction.k
        case Op.LOW:
            return x % (1 << instruction.k)
        case Op.SHR:
            return x >> instruction.k
        case Op.SAR:
            return as_signed(x, arg_bits) >> instruction.k
        case Op.MASK:
            return x & y
        case Op.WIDEN:
            return as_signed(x, arg_bits)
        case Op.MULW:
            return as_signed(x, arg_bits) * as_signed(y, arg_bits)
        case Op.MADLO:
            return x + (y * z & factor)
        case Op.MADHI:
            return x + ((y & factor) * (z & factor) >> FACTOR_BITS)
        case Op.MULLO | Op.MULHI:
            return x * y >> arg_bits * (instruction.op is Op.MULHI)
        case Op.ADC | Op.CARRY:
            return x + y + z >> arg_bits * (instruction.op is Op.CARRY)
        case Op.SBB:
            return x - y - z
        case Op.BORROW:
            return int(x < y + z)
        case Op.SELECT:
            return y if x else z
        case _:
            return x  # NARROW and TRIM only pass the register on.


def _run_words(program: WordProgram, inputs: Sequence[Element]) -> list[Element]:
    word_bits, lanes = program.machine.word_bits, program.machine.lane_count
    limbs = [limb for element in inputs for limb in element]
    registers: list[Register] = []
    for instruction in program.instructions:
        args = [registers[arg] for arg in instruction.args]
        if instruction.op is Op.LOAD:
            values = spread(limbs[instruction.k], lanes)
        elif instruction.op is Op.CONST:
            values = spread(instruction.lanes, lanes)
        elif instruction.op is Op.PERMUTE:
            pool = [value for arg in args for value in arg]
            values = [0 if source == ZERO_LANE else pool[source] for source in instruction.lanes]
        else:
            arg_bits = word_bits << program.instructions[instruction.args[0]].wide
            values = [_compute(instruction, lane, arg_bits) for lane in zip(*args, strict=True)]
        registers.append([value % (1 << (word_bits << instruction.wide)) for value in values])
    return [[registers[index] for index in result] for result in program.results]


def run(routine: Routine, inputs: Sequence[Element]) -> list[Element]:
    """The registers that the routine stores, given the limbs of each input."""
    if isinstance(routine.body, WordProgram):
        return _run_words(routine.body, inputs)
    if not isinstance(routine.body, CallProgram):
        raise TypeError(f"{routine.name} exists only as C")
    memory: dict[Port | int, Element] = dict(zip(routine.inputs, inputs, strict=True))
    for call in routine.body.calls:
        args = [source.limbs if isinstance(source, Constant) else memory[source] for source in call.sources]
        (memory[call.target],) = run(call.routine, args)
    return [memory[port] for port in routine.outputs]
