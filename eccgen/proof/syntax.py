"""The well-formedness rules under which a routine's proof applies to the C that is printed for it."""

from collections.abc import Sequence

from eccgen.ir.interval import Interval
from eccgen.ir.program import ZERO_LANE, Flag, Instruction, Op, Port, Routine, WordProgram
from eccgen.proof import ProofError, check_equal, make_error
from eccgen.proof.words import CHAINED, FLAGS

_ARITY: dict[Op, tuple[int, ...]] = dict.fromkeys(Op, (1,))
_ARITY |= dict.fromkeys((Op.ADD, Op.SUB, Op.MUL, Op.MASK, Op.MULW), (2,))
_ARITY |= {Op.LOAD: (0,), Op.CONST: (0,), Op.MADLO: (3,), Op.MADHI: (3,), Op.PERMUTE: (1, 2)}
_ARITY |= {Op.MULLO: (2,), Op.MULHI: (2,), Op.SELECT: (3,)} | dict.fromkeys(CHAINED, (2, 3))
_SHIFTS = Op.SHL, Op.LOW, Op.SHR, Op.SAR


def _check_limb_expressions(ports: Sequence[Port]) -> None:
    for port in ports:
        check_equal(len(port.limbs), len(port.format.box), f"{port.name}: limb expression count")
    expressions = [(port.name, port.member, limb) for port in ports for limb in port.limbs]
    if len(set(expressions)) != len(expressions):
        raise make_error("limb expressions", "a distinct one for each limb", expressions)


def check_ports(routine: Routine) -> None:
    if routine.modulus <= 1 or routine.modulus % 2 == 0:
        raise make_error("modulus", "an odd number above 1", routine.modulus)
    _check_limb_expressions(routine.inputs)
    _check_limb_expressions(routine.outputs)
    for port in (*routine.inputs, *routine.outputs):
        box, layout = port.format.box, port.format.layout
        if not (box and all(limb and all(span.lo <= span.hi for span in limb) for limb in box)):
            raise make_error(f"bounds of {port.name}", "nonempty intervals", box)
        if len(set(map(len, layout))) > 1:
            raise make_error(f"layout of {port.name}", "rows of equal length", layout)


def _check_instruction(program: WordProgram, index: int, instruction: Instruction, limb_count: int) -> None:
    op, args, lanes, machine = instruction.op, instruction.args, instruction.lanes, program.machine
    code = program.instructions
    if len(args) not in _ARITY[op] or not all(0 <= arg < index for arg in args):
        raise make_error("arguments", f"{' or '.join(map(str, _ARITY[op]))} earlier words", args)
    takes_wide = op is Op.NARROW or (instruction.wide and op in (Op.ADD, Op.SUB, Op.SHR, Op.SAR))
    returns_wide = op in (Op.WIDEN, Op.MULW) or (takes_wide and op is not Op.NARROW)
    if instruction.wide != returns_wide or any(code[arg].wide != takes_wide for arg in args):
        expected = returns_wide, *[takes_wide] * len(args)
        actual = instruction.wide, *(code[arg].wide for arg in args)
        raise make_error("`wide` of the result and the arguments", expected, actual)
    limit = limb_count if op is Op.LOAD else machine.word_bits << takes_wide if op in _SHIFTS else 1
    limit = len(Flag) if op in CHAINED else limit
    if not 0 <= instruction.k < limit:
        raise make_error("k", f"0 to {limit - 1}", instruction.k)
    if op not in machine.operations:
        names = sorted(each.name for each in machine.operations)
        raise make_error(f"{machine.name} lacks {op.name}", f"one of {', '.join(names)}", op.name)
    if op in CHAINED and max(1, instruction.k) > machine.carry_flag_count:
        flag = Flag(instruction.k).name
        raise ProofError(f"needs {flag}, but {machine.name} has {machine.carry_flag_count} carry flags")
    flag_index = 0 if op is Op.SELECT else 2 if op in CHAINED else None
    for i, arg in enumerate(args):
        if (code[arg].op in FLAGS) != (i == flag_index):
            raise make_error(f"argument {i}", "a flag" if i == flag_index else "a word", code[arg].op.name)
    if op is Op.CONST:
        allowed = Interval(-1 << (machine.word_bits - 1), (1 << machine.word_bits) - 1)
        if len(lanes) not in (1, machine.lane_count) or min(lanes) < allowed.lo or max(lanes) > allowed.hi:
            raise make_error("constant", f"one value, or one for each lane, within {allowed}", lanes)
    if op is Op.PERMUTE:
        source_count = len(args) * machine.lane_count
        is_in_range = all(source == ZERO_LANE or 0 <= source < source_count for source in lanes)
        if not is_in_range or len(lanes) != machine.lane_count:
            raise make_error("source lanes", f"{machine.lane_count} indices below {source_count}", lanes)


def _check_lazy_routine(routine: Routine, program: WordProgram) -> None:
    """Check that output limb i depends only on input limbs i, because it is stored as soon as it is known."""
    check_equal(len(program.results), 1, "output count of a lazy routine")
    limb_count = len(program.results[0])
    for port in (*routine.inputs, *routine.outputs):
        check_equal(len(port.format.box), limb_count, f"limb count of {port.name} in a lazy routine")
        check_equal(port.places, (), f"limb expressions of {port.name} in a lazy routine")
    dependencies: list[set[int]] = []
    for index, instruction in enumerate(program.instructions):
        loaded = {instruction.k % limb_count} if instruction.op is Op.LOAD else set()
        dependencies.append(loaded.union(*(dependencies[arg] for arg in instruction.args)))
        if instruction.op in (Op.MASK, Op.SELECT):
            raise make_error(f"word {index} of a lazy routine", "no MASK or SELECT", instruction.op.name)
    for limb, word in enumerate(program.results[0]):
        if not dependencies[word] <= {limb}:
            raise make_error(f"input limbs that lazy output limb {limb} reads", {limb}, dependencies[word])


def _check_lanes(routine: Routine, program: WordProgram) -> None:
    """Check that either all ports have a lane layout, or all lanes run the same computation."""
    ports, lane_count = (*routine.inputs, *routine.outputs), program.machine.lane_count
    has_layout = any(port.format.layout for port in ports)
    allowed_counts = {1, lane_count} if has_layout else {1}
    for port in ports:
        check_equal(port.format.shifts, (), f"shifts of {port.name}")
        check_equal(len(port.format.layout), lane_count * has_layout, f"layout rows of {port.name}")
        if not (counts := {*map(len, port.format.box)}) <= allowed_counts:
            raise make_error(f"intervals for each limb of {port.name}", allowed_counts, counts)
    for index, instruction in enumerate(program.instructions):
        if has_layout and instruction.op is Op.MASK:
            raise make_error(f"word {index}", "no mask in a routine with a lane layout", "MASK")
        if not has_layout and (len(instruction.lanes) > 1 or instruction.op is Op.PERMUTE):
            expected = "the same operation in every lane, as no port has a layout"
            raise make_error(f"word {index}", expected, f"{instruction.op.name} {instruction.lanes}")


def check_word_program(routine: Routine, program: WordProgram) -> None:
    code, limb_count = program.instructions, sum(len(port.format.box) for port in routine.inputs)
    trimmed: set[int] = set()
    for index, instruction in enumerate(code):
        op, args = instruction.op, instruction.args
        try:
            _check_instruction(program, index, instruction, limb_count)
            exact_args = args[:1] if op in (Op.MADLO, Op.MADHI) else () if op is Op.PERMUTE else args
            if stale := trimmed.intersection(exact_args):
                raise make_error("arguments", "exact words", f"trimmed words {stale} with stale high bits")
        except ProofError as error:  # Faster than `prefix_errors`, which would format each word's prefix.
            raise ProofError(f"word {index} ({op.name}): {error}") from None
        if op is Op.TRIM or (op is Op.PERMUTE and not trimmed.isdisjoint(args)):
            trimmed.add(index)

    expected_counts = [len(port.format.box) for port in routine.outputs]
    check_equal([*map(len, program.results)], expected_counts, "limb counts of the results")
    for words in (*program.results, *program.cuts):
        if not (words and all(0 <= word < len(code) for word in words)):
            raise make_error("limbs of a result or cut point", f"word indices below {len(code)}", words)
    for word in (word for words in program.results for word in words):
        if word in trimmed or code[word].wide:
            actual = "a trimmed word" if word in trimmed else "a double word"
            raise make_error(f"result word {word}", "an exact single word", actual)
    if routine.lazy:
        _check_lazy_routine(routine, program)
    _check_lanes(routine, program)
