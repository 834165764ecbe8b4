"""The body of a word program, in the prefixed macros of a vector back end's runtime header."""

from collections import Counter
from collections.abc import Sequence

from eccgen.codegen.text import INDENT, vector_literal, wrap
from eccgen.codegen.variables import Variables, limb_places
from eccgen.ir.bounds import spread
from eccgen.ir.program import ZERO_LANE, Instruction, Machine, Op, Routine, WordProgram
from eccgen.ir.schedule import is_blend, is_pair_swap

_VECTOR = {
    Op.ADD: "add",
    Op.SUB: "sub",
    Op.MUL: "mul",
    Op.SHL: "shl",
    Op.SHR: "shr",
    Op.SAR: "sar",
    Op.MASK: "and",
    Op.MADLO: "madlo",
    Op.MADHI: "madhi",
}


class _VectorConstants:
    """A routine's constants. They are read through a hidden pointer, which keeps them out of registers."""

    def __init__(self, machine: Machine) -> None:
        self.lanes, self.prefix = machine.lane_count, machine.prefix
        self.rows: dict[tuple[int, ...], int] = {}

    def __getitem__(self, values: Sequence[int]) -> str:
        if not any(values):
            return f"{self.prefix}zero()"
        return f"k[{self.rows.setdefault(tuple(spread(values, self.lanes)), len(self.rows))}]"

    def declarations(self) -> list[str]:
        if not self.rows:
            return []
        rows = [
            wrap(f"{vector_literal(row, self.prefix)},", INDENT * 2, INDENT * 2 + " ") for row in self.rows
        ]
        opening, closing = f"{INDENT}static const {self.prefix}word constants[] = {{", f"{INDENT}}};"
        return [
            opening,
            *rows,
            closing,
            f"{INDENT}const {self.prefix}word *k = {self.prefix}pointer_barrier(constants);",
        ]


def _permutation(instruction: Instruction, args: Sequence[str], constants: _VectorConstants) -> str:
    lanes, v = instruction.lanes, constants.prefix
    if is_blend(instruction):
        from_second = sum(1 << lane for lane, source in enumerate(lanes) if source != lane)
        return f"{v}blend({from_second:#04x}, {args[0]}, {args[1]})"
    kept = sum(1 << lane for lane, source in enumerate(lanes) if source != ZERO_LANE)
    if is_pair_swap(instruction):
        return f"{v}swap({kept:#04x}, {args[0]})"
    indices = constants[[max(source, 0) for source in lanes]]
    return f"{v}permute{len(args)}({kept:#04x}, {indices}, {', '.join(args)})"


def vector_body(routine: Routine, program: WordProgram) -> list[str]:
    """One instruction a line, pinned if there is a schedule for the compiler to keep."""
    code, loads = program.instructions, limb_places(routine.inputs)
    results = [index for result in program.results for index in result]
    source: list[int] = []
    for index, instruction in enumerate(code):
        source.append(source[instruction.args[0]] if instruction.op is Op.TRIM else index)
    readers = [arg for instruction in code if instruction.op is not Op.TRIM for arg in instruction.args]
    reads = Counter(source[index] for index in readers + results)
    variables, constants = Variables(), _VectorConstants(program.machine)
    lines: list[str] = []
    text: list[str] = []
    pinned, v = program.is_scheduled, program.machine.prefix
    for index, instruction in enumerate(code):
        op, args = instruction.op, [text[arg] for arg in instruction.args]
        if op is Op.TRIM:
            text.append(args[0])
            continue
        if op is Op.CONST:
            text.append(constants[instruction.lanes])
            continue
        if op is Op.LOAD:
            expression = loads[instruction.k]
            if index not in results:
                text.append(expression)
                continue
        elif op is Op.PERMUTE:
            expression = _permutation(instruction, args, constants)
        elif op is Op.LOW:
            expression = f"{v}and({args[0]}, {constants[[(1 << instruction.k) - 1]]})"
        else:
            shift = [str(instruction.k)] if instruction.k else []
            expression = f"{v}{_VECTOR[op]}({', '.join(args + shift)})"
        for name in reversed(args):
            variables.read(name)
        text.append(variables.take(f"{v}word", reads[index]))
        lines.append(
            f"{INDENT}{v.upper()}PIN({text[-1]}, {expression});"
            if pinned
            else f"{INDENT}{text[-1]} = {expression};"
        )
    stores = zip(limb_places(routine.outputs), results, strict=True)
    lines += [f"{INDENT}{place} = {text[index]};" for place, index in stores]
    return [*constants.declarations(), *variables.declarations(), "", *lines]
