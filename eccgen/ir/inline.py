"""Turns calls of word programs into one word program, so that elements can stay in registers between them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from eccgen.ir.program import CallProgram, Constant, Instruction, Op, Port, Routine, WordProgram


@dataclass(frozen=True)
class Inlined:
    program: WordProgram
    headings: Mapping[int, str]  # What each call computed, by the position of its first instruction.


def inlined(routine: Routine) -> Inlined | None:
    """The same computation, in the same order. None unless the routine is, or calls only, word programs."""
    if not isinstance(routine.body, CallProgram):
        return Inlined(routine.body, {}) if isinstance(routine.body, WordProgram) else None
    code: list[Instruction] = []
    headings: dict[int, str] = {}

    def emit(instruction: Instruction) -> int:
        code.append(instruction)
        return len(code) - 1

    memory: dict[Port | Constant | int, tuple[int, ...]] = {}
    for port in routine.inputs:
        memory[port] = tuple(emit(Instruction(Op.LOAD, k=len(code))) for _ in port.format.box)
    for call in routine.body.calls:
        if not isinstance(callee := call.routine.body, WordProgram):
            return None
        headings[len(code)] = call.remark or call.routine.name
        for source in call.sources:
            if isinstance(source, Constant):
                memory[source] = tuple(emit(Instruction(Op.CONST, lanes=limb)) for limb in source.limbs)
        limbs = [limb for source in call.sources for limb in memory[source]]
        words: list[int] = []
        for each in callee.instructions:
            moved = replace(each, args=tuple(words[arg] for arg in each.args))
            words.append(limbs[each.k] if each.op is Op.LOAD else emit(moved))
        memory[call.target] = tuple(words[word] for word in callee.results[0])
        machine = callee.machine
    results = tuple(memory[port] for port in routine.outputs)
    return Inlined(WordProgram(machine, tuple(code), results), headings)
