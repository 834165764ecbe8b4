"""Prints a word program on saturated limbs as a whole x86-64 function, for the System V convention.

The order of the program is kept. Its carries live in the flags, and a program that would lose one is refused.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from eccgen import EccgenError
from eccgen.codegen.registers import PRESERVED, Registers
from eccgen.codegen.text import string_line
from eccgen.ir.inline import Inlined
from eccgen.ir.program import Flag, Instruction, Op, Port, Routine, WordProgram

CLEAR = -1  # In place of a word: the flag is 0.

_SECOND_RESULT = {Op.MULLO: Op.MULHI, Op.ADC: Op.CARRY, Op.SBB: Op.BORROW}


def _addresses(ports: Sequence[Port], names: Sequence[str]) -> list[tuple[int, int]]:
    """For each limb: its pointer, as a negative value, and its offset. Ports come in their struct's order."""
    offsets: dict[str, int] = defaultdict(int)
    addresses = []
    for port in ports:
        for _ in port.format.box:
            addresses.append((~names.index(port.name), offsets[port.name]))
            offsets[port.name] += 8
    return addresses


class _Printer:
    def __init__(self, routine: Routine, program: WordProgram, names: Sequence[str]) -> None:
        self.name, self.code = routine.name, program.instructions
        results = [word for result in program.results for word in result]
        self.stores = list(zip(results, _addresses(routine.outputs, names), strict=True))
        loads = _addresses(routine.inputs, names)
        inputs = {i: loads[each.k] for i, each in enumerate(self.code) if each.op is Op.LOAD}
        uses: dict[int, list[int]] = defaultdict(list)
        reads = [each.args for each in self.code] + [(word, pointer) for word, (pointer, _) in self.stores]
        for now, values in enumerate(reads):
            # One machine instruction gives both results of a pair.
            for value in () if self._is_second(now) else values:
                for used in (value, *inputs.get(value, ())[:1]):
                    uses[used].append(now)
        constants = {i: each.lanes[0] for i, each in enumerate(self.code) if each.op is Op.CONST}
        self.registers = Registers(dict(uses), len(names), inputs, constants)
        self.flags: dict[Flag, int | None] = {}

    def _is_second(self, index: int) -> bool:
        if not 0 < index < len(self.code):
            return False
        first, second = self.code[index - 1 : index + 1]
        return _SECOND_RESULT.get(first.op) is second.op and (first.args, first.k) == (second.args, second.k)

    def _reads_flag(self, flag: Flag, word: int) -> None:
        if self.flags.get(flag) != word:
            raise EccgenError(f"{self.name} overwrites {flag.name} before word {self.registers.now} reads it")

    def _multiply(self, x: int, y: int, low: int | None, high: int | None) -> None:
        registers = self.registers
        if high is None:
            target = registers.scratch(x)
            registers.emit("imul", target, registers.operand(y, 32))
            registers.define(low, target)
            self.flags = {}
            return
        registers.to_multiplier(x)
        source = registers.operand(y)
        registers.release(y)
        targets = registers.fresh(), registers.fresh()
        registers.emit("mulx", *reversed(targets), source)
        registers.define(low, targets[0])
        registers.define(high, targets[1])

    def _add(self, instruction: Instruction, total: int | None, carry: int | None) -> None:
        registers, flag, (x, y, *carried) = self.registers, Flag(instruction.k), instruction.args
        subtracts = instruction.op in (Op.SBB, Op.BORROW)
        if not subtracts and not registers.is_spent(x) and registers.is_spent(y):
            x, y = y, x
        if flag is Flag.BOTH or subtracts:
            mnemonic = (("add", "adc"), ("sub", "sbb"))[subtracts][len(carried)]
            for word in carried:
                self._reads_flag(Flag.CF, word)
            self.flags, immediate_bits = {Flag.CF: carry}, 32
        else:
            if not carried and self.flags.get(flag) != CLEAR:
                registers.emit("xor", *[registers.fresh()] * 2)
                registers.advance(registers.now)
                registers.lock(x, y)
                self.flags = {Flag.CF: CLEAR, Flag.OF: CLEAR}
            self._reads_flag(flag, carried[0] if carried else CLEAR)
            mnemonic, self.flags[flag], immediate_bits = "adcx" if flag is Flag.CF else "adox", carry, 0
        target = registers.scratch(x)
        registers.emit(mnemonic, target, registers.operand(y, immediate_bits))
        registers.define(total, target)

    def _select(self, index: int, flag: int, if_set: int, if_clear: int) -> None:
        registers = self.registers
        self._reads_flag(Flag.CF, flag)
        is_turned = registers.is_spent(if_set) and not registers.is_spent(if_clear)
        kept, moved = (if_set, if_clear) if is_turned else (if_clear, if_set)
        target = registers.scratch(kept)
        registers.emit("cmovnc" if is_turned else "cmovc", target, registers.operand(moved))
        registers.define(index, target)

    def _instruction(self, index: int, instruction: Instruction) -> None:
        op, args = instruction.op, instruction.args
        pair = (index, index + 1 if self._is_second(index + 1) else None)
        first, second = pair if op in _SECOND_RESULT else (None, index)
        self.registers.advance(index)
        self.registers.lock(*args)
        if op in (Op.MULLO, Op.MULHI):
            self._multiply(args[0], args[1], first, second)
        elif op in (Op.ADC, Op.CARRY, Op.SBB, Op.BORROW):
            self._add(instruction, first, second)
        elif op is Op.SELECT:
            self._select(index, *args)
        else:
            raise EccgenError(f"{self.name} has {op.name}, which has no assembly")

    def _store(self) -> None:
        registers = self.registers
        # Outputs may overlap inputs, so a limb that is only passed on is read before any is written.
        for word, _ in self.stores:
            registers.advance(len(self.code))
            if word in registers.inputs:
                registers.register(word)
                del registers.inputs[word]
        for now, (word, (pointer, offset)) in enumerate(self.stores, len(self.code)):
            registers.advance(now)
            source = registers.register(word)
            registers.emit("mov", f"[{registers.register(pointer)}+{offset}]", source)

    def lines(self, headings: Mapping[int, str]) -> list[str]:
        registers = self.registers
        for index, instruction in enumerate(self.code):
            if index in headings:
                registers.lines.append(f"/* {headings[index]} */")
            if instruction.args and not self._is_second(index):
                self._instruction(index, instruction)
        self._store()
        saved = [register for register in PRESERVED if register in registers.touched]
        frame = [registers.frame] * bool(registers.frame)
        pool = [
            ".pushsection .rodata",
            ".balign 8",
            "2:",
            *(f".quad {n:#x}" for n in registers.pool),
            ".popsection",
        ]
        return [
            *(f"PUSH({register})" for register in saved),
            *(f"OPEN_FRAME({size})" for size in frame),
            *registers.lines,
            *(f"CLOSE_FRAME({size})" for size in frame),
            *(f"POP({register})" for register in reversed(saved)),
            *map(string_line, ["ret", *(pool if registers.pool else [])]),
        ]


def assembly(routine: Routine, whole: Inlined, parameters: Sequence[str]) -> list[str]:
    """The operand of `__asm__`, in Intel syntax. The function's constants follow it, at the label 2."""
    return _Printer(routine, whole.program, parameters).lines(whole.headings)
