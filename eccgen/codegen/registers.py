"""Register allocation for x86-64, in one pass over straight-line code."""

from bisect import bisect_left
from collections.abc import Mapping

from eccgen.codegen.text import string_line

ARGUMENTS = ("rdi", "rsi", "rdx", "rcx", "r8")
MULTIPLIER = "rdx"  # MULX reads it, so nothing else is put there.
PRESERVED = ("rbx", "rbp", "r12", "r13", "r14", "r15")
GENERAL = ("rax", "rcx", "rsi", "rdi", "r8", "r9", "r10", "r11", *PRESERVED)


class Registers:
    """Where each value is. When registers run out, the value that is needed last moves to the stack.

    A value is the position of a word, or ~i for the i-th pointer argument. `uses` gives the times at which
    each is read, and `inputs` the pointer and the offset of those that start in memory.
    """

    def __init__(
        self,
        uses: Mapping[int, list[int]],
        pointers: int,
        inputs: Mapping[int, tuple[int, int]],
        constants: Mapping[int, int],
    ) -> None:
        self.uses, self.inputs, self.constants = uses, dict(inputs), constants
        self.now = 0
        self.lines: list[str] = []
        self.held = {~i: register for i, register in enumerate(ARGUMENTS[:pointers])}
        self.pool: dict[int, int] = {}
        self.slots: dict[int, int] = {}
        self.frame = 0
        self.touched: set[str] = set()
        self._locked: set[str] = set()

    def emit(self, mnemonic: str, *operands: str) -> None:
        """`operands` has the destination first."""
        self.lines.append(string_line(f"{mnemonic} {', '.join(operands)}"))

    def advance(self, now: int) -> None:
        self.now = now
        self._locked.clear()
        for places in (self.held, self.slots):
            for value in [value for value in places if self.uses.get(value, [-1])[-1] < now]:
                del places[value]

    def _next_use(self, value: int) -> int:
        uses = self.uses[value]
        return uses[bisect_left(uses, self.now)]

    def is_spent(self, value: int) -> bool:
        """Whether this instruction may overwrite the value's register."""
        return value in self.held and self.uses[value][-1] == self.now

    def _free(self) -> list[str]:
        taken = self._locked.union(self.held.values())
        return [register for register in GENERAL if register not in taken]

    def _evict(self, value: int) -> None:
        register = self.held.pop(value)
        if value not in self.slots and value not in self.inputs and value not in self.constants:
            self.slots[value] = min(set(range(len(self.slots) + 1)) - set(self.slots.values()))
            self.frame = max(self.frame, 8 * self.slots[value] + 8)
            self.emit("mov", self.operand(value), register)

    def fresh(self) -> str:
        if not self._free():
            idle = (value for value, at in self.held.items() if at not in self._locked and at != MULTIPLIER)
            self._evict(max(idle, key=self._next_use))
        register = self._free()[0]
        self._locked.add(register)
        self.touched.add(register)
        return register

    def lock(self, *values: int) -> None:
        self._locked.update(self.held[value] for value in values if value in self.held)

    def release(self, *values: int) -> None:
        """The instruction reads these before it writes, so the spent ones leave their registers to it."""
        for value in values:
            if self.is_spent(value):
                self._locked.discard(self.held.pop(value))

    def operand(self, value: int, immediate_bits: int = 0) -> str:
        if value in self.held:
            self.lock(value)
            return self.held[value]
        if value in self.inputs:
            pointer, offset = self.inputs[value]
            return f"[{self.register(pointer)}+{offset}]"
        if value not in self.constants:
            return f"[rsp+{8 * self.slots[value]}]"
        number = self.constants[value]
        signed = number - (number >> 63 << 64)
        if immediate_bits and -1 << immediate_bits - 1 <= signed < 1 << immediate_bits - 1:
            return str(signed) if abs(signed) < 256 else hex(signed)
        return f"[rip+2f+{8 * self.pool.setdefault(number, len(self.pool))}]"

    def copy(self, value: int) -> str:
        source, register = self.operand(value, 64), self.fresh()
        self.emit("mov", register, source)
        return register

    def register(self, value: int) -> str:
        if value not in self.held:
            self.held[value] = self.copy(value)
        return self.operand(value)

    def scratch(self, value: int) -> str:
        """A register that holds the value, and may be overwritten."""
        return self.operand(value) if self.is_spent(value) else self.copy(value)

    def to_multiplier(self, value: int) -> None:
        if self.held.get(value) == MULTIPLIER:
            return
        for other in [other for other, at in self.held.items() if at == MULTIPLIER]:
            if other < 0 or (self._free() and other not in self.inputs and other not in self.constants):
                self.held[other] = self.copy(other)
            else:
                self._evict(other)
        self.emit("mov", MULTIPLIER, self.operand(value, 64))
        self._locked.discard(self.held.get(value, ""))
        self.held[value] = MULTIPLIER

    def define(self, value: int | None, register: str) -> None:
        self.held = {other: at for other, at in self.held.items() if at != register}
        if value is not None:
            self.held[value] = register
