"""What the rest of eccgen needs from a field, whoever wrote its arithmetic."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from eccgen.field.reduction import unsigned_digits
from eccgen.ir.bounds import uniform
from eccgen.ir.interval import Interval
from eccgen.ir.program import Constant, Format, Machine, Routine

Spec = Callable[..., Sequence[Any]]


@dataclass(frozen=True)
class Numbers:
    """Plain integers in full machine words: the C type `num`, through which elements come and go."""

    machine: Machine
    bits: int

    @property
    def words(self) -> int:
        return -(-self.bits // self.machine.word_bits)

    def digits(self, value: int) -> tuple[int, ...]:
        return unsigned_digits(value, self.machine.word_bits, self.words)

    def reduced(self, modulus: int) -> Format:
        """Numbers in [0, modulus)."""
        ceiling = self.digits((1 << modulus.bit_length()) - 1)
        box = uniform(Interval(0, digit) for digit in ceiling)
        return Format(self.machine.number_type, self.machine.word_bits, 1, box, canonical=True)


class Field(ABC):
    """Routines named `prefix_*` on the C type `prefix`. Each writes `r` and reads `a`, `b` and so on.

    Between formulas an element is in the format `stored`, which every routine accepts. `carry` brings the
    result of any routine back to it.
    """

    prefix: str
    modulus: int
    machine: Machine
    stored: Format
    origin: str  # Whose arithmetic this is, and of what kind.
    files: Mapping[str, str] = {}  # What `Foreign` bodies need beside them: the text of each file, by name.

    mul: Routine
    sqr: Routine
    dot: Routine | None = None  # a b + c d
    add: Routine
    sub: Routine
    neg: Routine
    carry: Routine
    load: Routine  # From a reduced `num` a, to the element a * stored.scale.
    store: Routine  # From an element to its reduced `num`.

    @property
    def _divisor(self) -> str:
        return "" if self.stored.scale == 1 else f" / 2^{self.stored.radix * len(self.stored.box)}"

    @property
    def meaning(self) -> str:
        """What the limbs of an element stand for."""
        if shifts := self.stored.shifts:
            return " + ".join(f"v[{i}] 2^{shift}" for i, shift in enumerate(shifts))
        return f"sum(v[i] 2^({self.stored.radix} i)){self._divisor}"

    @property
    def load_summary(self) -> str:
        return f"r = a{self._divisor}: the same bits, as limbs."

    def scale(self, factor: int) -> Routine | None:
        """Multiplication by a small positive integer, if that is cheaper than `mul`."""
        return None

    @abstractmethod
    def encode(self, value: int) -> tuple[int, ...]:
        """The stored limbs of a value."""

    def constant(self, name: str, summary: str, value: int) -> Constant:
        limbs = tuple((limb,) for limb in self.encode(value))
        return Constant(f"{self.prefix}_{name}", summary, self.stored, limbs)
