"""Seeded faults in routines. Each mutator returns a mutant, or None if it does not apply to the routine."""

from dataclasses import replace

from eccgen.ir.interval import Interval
from eccgen.ir.program import ZERO_LANE, CallProgram, Constant, Instruction, Op, WordProgram

SIMILAR_OPERATIONS = [(Op.ADD, Op.SUB), (Op.SHR, Op.SAR), (Op.MADLO, Op.MADHI), (Op.SHL, Op.LOW)]
SIMILAR_OPERATIONS += [(Op.MULLO, Op.MULHI), (Op.ADC, Op.SBB), (Op.CARRY, Op.BORROW)]


def replace_item(items, index, item):
    return (*items[:index], item, *items[index + 1 :])


def perturb(rng, value):
    return value + rng.choice((1, -1)) * (1 << rng.choice((0, rng.randrange(abs(value).bit_length() + 1))))


def _mutate_instruction(*ops):
    """Turn a change to an instruction into a mutator that applies it to a random instruction in `ops`."""

    def decorate(change):
        def mutate(rng, routine):
            code = routine.body.instructions if isinstance(routine.body, WordProgram) else ()
            if not (indices := [i for i, instruction in enumerate(code) if instruction.op in ops]):
                return None
            index = rng.choice(indices)
            code = replace_item(code, index, change(rng, code[index], index))
            return replace(routine, body=replace(routine.body, instructions=code))

        return mutate

    return decorate


def _copy_argument(instruction, position=0):
    arg = instruction.args[position]
    return Instruction(Op.SAR, (arg,), wide=True) if instruction.wide else Instruction(Op.SHL, (arg,))


@_mutate_instruction(Op.SHR, Op.SAR, Op.ADC, Op.SBB)
def drop_carry(rng, instruction, index):
    if instruction.op in (Op.ADC, Op.SBB):
        return replace(instruction, args=instruction.args[:2])
    return replace(instruction, op=Op.SUB, args=instruction.args * 2, k=0)


@_mutate_instruction(Op.ADD, Op.SUB, Op.MADLO, Op.MADHI)
def drop_term(rng, instruction, index):
    return _copy_argument(instruction)


@_mutate_instruction(Op.LOW, Op.MASK, Op.TRIM)
def drop_mask(rng, instruction, index):
    return _copy_argument(instruction, -1)


@_mutate_instruction(Op.CONST)
def change_constant(rng, instruction, index):
    lane = rng.randrange(len(instruction.lanes))
    return replace(
        instruction, lanes=replace_item(instruction.lanes, lane, perturb(rng, instruction.lanes[lane]))
    )


@_mutate_instruction(Op.SHL, Op.SHR, Op.SAR, Op.LOW, Op.LOAD)
def change_shift_or_limb(rng, instruction, index):
    return replace(instruction, k=instruction.k + rng.choice((1, -1)))


@_mutate_instruction(Op.PERMUTE)
def change_lane(rng, instruction, index):
    source = rng.randrange(ZERO_LANE, 8 * len(instruction.args))
    return replace(instruction, lanes=replace_item(instruction.lanes, rng.randrange(8), source))


@_mutate_instruction(*set(Op) - {Op.LOAD, Op.CONST})
def change_operand(rng, instruction, index):
    position = rng.randrange(len(instruction.args))
    near = min(index - 1, max(0, instruction.args[position] + rng.choice((-3, -2, -1, 1, 2, 3))))
    return replace(instruction, args=replace_item(instruction.args, position, near))


@_mutate_instruction(*(op for pair in SIMILAR_OPERATIONS for op in pair))
def change_operation(rng, instruction, index):
    (pair,) = (pair for pair in SIMILAR_OPERATIONS if instruction.op in pair)
    return replace(instruction, op=pair[pair[0] is instruction.op])


def change_cut_point(rng, routine):
    if not (isinstance(routine.body, WordProgram) and (cuts := routine.body.cuts)):
        return None
    index = rng.randrange(len(cuts))
    cut = replace_item(cuts[index], rng.randrange(len(cuts[index])), rng.randrange(max(cuts[index])))
    return replace(routine, body=replace(routine.body, cuts=replace_item(cuts, index, cut)))


def _resize_bounds(rng, ports, resize):
    index = rng.randrange(len(ports))
    box = ports[index].format.box
    limb = rng.choice((len(box) - 1, rng.randrange(len(box))))
    box = replace_item(box, limb, tuple(map(resize, box[limb])))
    return replace_item(ports, index, replace(ports[index], format=replace(ports[index].format, box=box)))


def loosen_input(rng, routine):
    if routine.lazy or not isinstance(routine.body, WordProgram):
        return None
    bits = rng.choice((1, 1, 2, 3, 6))
    inputs = _resize_bounds(rng, routine.inputs, lambda span: span | span * (1 << bits))
    return replace(routine, inputs=inputs)


def tighten_output(rng, routine):
    if routine.lazy or not isinstance(routine.body, WordProgram):
        return None
    bits = rng.choice((1, 2, 6))

    def shrink(span):
        margin = (span.hi - span.lo) >> bits
        return Interval(span.lo + margin // 2, span.hi - margin // 2)

    return replace(routine, outputs=_resize_bounds(rng, routine.outputs, shrink))


def _get_calls(routine):
    return routine.body.calls if isinstance(routine.body, CallProgram) else ()


def drop_carry_call(rng, routine):
    calls = _get_calls(routine)
    if not (indices := [i for i, call in enumerate(calls) if call.routine.name.endswith("_carry")]):
        return None
    index = rng.choice(indices)
    carry = calls[index].routine
    size = len(carry.inputs[0].format.box)
    loads = tuple(Instruction(Op.LOAD, k=limb) for limb in range(size))
    body = WordProgram(carry.body.machine, loads, (tuple(range(size)),))
    copy = replace(carry, name="copy", outputs=(replace(carry.inputs[0], name="r"),), body=body, lazy=True)
    return replace(routine, body=CallProgram(replace_item(calls, index, replace(calls[index], routine=copy))))


def change_call(rng, routine):
    """Change one call's routine, target or source, or a limb of a constant source."""
    if not (calls := _get_calls(routine)):
        return None
    index, other = rng.randrange(len(calls)), rng.choice(calls)
    call = calls[index]
    position = rng.randrange(len(call.sources))
    source = call.sources[position]
    source = change_limb(rng, source) if isinstance(source, Constant) else rng.choice(other.sources)
    change = rng.choice(
        [{"routine": other.routine}, {"target": other.target}]
        + [{"sources": replace_item(call.sources, position, source)}] * 2
    )
    return replace(routine, body=CallProgram(replace_item(calls, index, replace(call, **change))))


def change_limb(rng, constant):
    limb = rng.randrange(len(constant.limbs))
    lanes = constant.limbs[limb]
    lane = rng.randrange(len(lanes))
    return replace(
        constant,
        limbs=replace_item(constant.limbs, limb, replace_item(lanes, lane, perturb(rng, lanes[lane]))),
    )


ROUTINE_MUTATORS = {
    "dropped carry": drop_carry,
    "dropped term": drop_term,
    "missing mask": drop_mask,
    "wrong constant": change_constant,
    "wrong shift or limb": change_shift_or_limb,
    "wrong lane": change_lane,
    "wrong operand": change_operand,
    "wrong operation": change_operation,
    "wrong cut point": change_cut_point,
    "loosened input": loosen_input,
    "tightened output": tighten_output,
    "dropped carry call": drop_carry_call,
    "wrong call": change_call,
}
