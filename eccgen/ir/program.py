"""The definition of the IR: what each operation means, and what a routine promises.

A word stands for an exact integer, and its register holds that integer modulo 2^width. Ring operations
are therefore always right. An operation that reads a register as a number is right only if the integer is in
the range that it names, and the checker proves that it is. On a vector machine every lane is a word.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, IntEnum, auto
from typing import Any

from eccgen.ir.interval import Interval

FACTOR_BITS = 52  # Of the factors of MADLO and MADHI.
ZERO_LANE = -1


class Op(Enum):
    """x, y and z are the arguments, and k is `Instruction.k`."""

    LOAD = auto()  # The k-th limb of the inputs, counted across all of them.
    CONST = auto()  # `Instruction.lanes`: one integer for all lanes, or one for each.
    ADD = auto()  # x + y
    SUB = auto()  # x - y
    MUL = auto()  # x y
    SHL = auto()  # x 2^k
    LOW = auto()  # x mod 2^k
    SHR = auto()  # floor(x / 2^k), for x in the unsigned range.
    SAR = auto()  # floor(x / 2^k), for x in the signed range.
    MASK = auto()  # y if x is -1, and 0 if x is 0. x is nothing else.
    WIDEN = auto()  # x as a double word, for x in the signed range.
    NARROW = auto()  # x as a single word.
    MULW = auto()  # x y as a double word, for x and y in the signed range.
    MADLO = auto()  # x + (y z mod 2^52), for y and z in [0, 2^52).
    MADHI = auto()  # x + floor(y z / 2^52), for y and z in [0, 2^52).
    TRIM = auto()  # x mod 2^52, for free: the register keeps its high bits, so it can only be a y or z above.
    PERMUTE = auto()  # Lane i is lane `Instruction.lanes[i]` of x followed by y, or 0 for ZERO_LANE.
    # On saturated limbs. x and y are in the unsigned range, and z is a CARRY, a BORROW or absent (0).
    MULLO = auto()  # x y mod 2^width
    MULHI = auto()  # floor(x y / 2^width)
    ADC = auto()  # (x + y + z) mod 2^width
    CARRY = auto()  # floor((x + y + z) / 2^width)
    SBB = auto()  # (x - y - z) mod 2^width
    BORROW = auto()  # -floor((x - y - z) / 2^width)
    SELECT = auto()  # y if x is 1, and z if x is 0. Here x is the CARRY or BORROW.


class Flag(IntEnum):
    """The k of ADC and CARRY: which flags of the CPU they may change. It has no bearing on their values."""

    BOTH = 0
    CF = 1
    OF = 2


@dataclass(frozen=True, slots=True)
class Instruction:
    op: Op
    args: tuple[int, ...] = ()  # Positions of earlier instructions.
    k: int = 0
    lanes: tuple[int, ...] = ()
    wide: bool = False  # The result is a double word.


_WORD_OPERATIONS = frozenset(
    (Op.LOAD, Op.CONST, Op.ADD, Op.SUB, Op.MUL, Op.SHL, Op.LOW, Op.SHR, Op.SAR, Op.MASK)
)

# The three ways to multiply that fields are built on.
DOUBLE_WORD_OPERATIONS = _WORD_OPERATIONS | {Op.WIDEN, Op.NARROW, Op.MULW}
MULTIPLY_ADD_OPERATIONS = _WORD_OPERATIONS | {Op.MADLO, Op.MADHI, Op.TRIM, Op.PERMUTE}
SATURATED_OPERATIONS = frozenset(
    (Op.LOAD, Op.CONST, Op.MULLO, Op.MULHI, Op.ADC, Op.CARRY, Op.SBB, Op.BORROW, Op.SELECT)
)


@dataclass(frozen=True)
class CostModel:
    """What passes need in order to choose between right programs. No proof depends on it."""

    table_bytes: int  # The default budget of the fixed-base table.
    scan_cost: float = 1.5  # Of reading one table entry, in field multiplications times limbs.
    orders_by_level: bool = False  # Whether a formula's independent products should follow each other.
    max_inlined_product: int = 0  # In instructions, for a field multiplication that goes into its caller.
    max_inlined_formula: int = 0  # In instructions, for a formula that becomes one piece of assembly.
    # For the scheduler. An operation that is not listed takes two cycles on any unit.
    issue_width: int = 1
    unit_counts: Mapping[str, int] = field(default_factory=dict)
    units_and_latencies: Mapping[Op, tuple[str, int]] = field(default_factory=dict)
    register_count: int = 16


@dataclass(frozen=True)
class Machine:
    """The checker rejects any operation, lane or flag that is not listed here."""

    name: str
    word_bits: int
    operations: frozenset[Op] = field(repr=False)
    costs: CostModel = field(compare=False, repr=False)
    lane_count: int = 1
    carry_flag_count: int = 0
    prefix: str = ""  # Of its C types and routines.

    @property
    def is_vector(self) -> bool:
        return self.lane_count > 1

    @property
    def is_saturated(self) -> bool:
        return Op.ADC in self.operations

    @property
    def has_multiply_add(self) -> bool:
        return Op.MADLO in self.operations

    @property
    def number_type(self) -> str:
        """The C type of a plain number in each lane."""
        return f"{self.prefix}num" if self.is_vector else "num"


@dataclass(frozen=True)
class WordProgram:
    """Straight-line code. It reads all inputs before it writes an output, so they may overlap."""

    machine: Machine
    instructions: tuple[Instruction, ...]
    results: tuple[tuple[int, ...], ...]  # The limbs of each output.
    cuts: tuple[tuple[int, ...], ...] = ()  # Hints: inner words that are the limbs of a field element.
    is_scheduled: bool = False  # The order is meant for the CPU, and the compiler is to keep it.


Lanes = tuple[Interval, ...]  # The range of a word: one interval for all lanes, or one for each.
Box = tuple[Lanes, ...]  # The range of each limb.


@dataclass(frozen=True)
class Format:
    """How an element lies in memory. It stands for scale * sum(limb[i] * 2^(radix i)) modulo the modulus."""

    type_name: str
    radix: int
    scale: int
    box: Box
    canonical: bool = False  # The sum is in [0, modulus).
    # If empty, each lane is an element of its own. If not, the lanes together hold a few coordinates, and
    # lane i is the linear combination of them with the coefficients layout[i].
    layout: tuple[tuple[int, ...], ...] = ()
    shifts: tuple[int, ...] = ()  # In place of radix i, for limbs of unequal widths. Not for word programs.

    def shift(self, limb: int) -> int:
        return self.shifts[limb] if self.shifts else self.radix * limb

    @property
    def coordinates(self) -> int:
        return len(self.layout[0]) if self.layout else 1


@dataclass(frozen=True)
class Port:
    """An element that a routine reads or writes: a C parameter, or a member of one."""

    name: str
    format: Format
    member: str = ""
    owner_type: str = ""  # The parameter's type, if the element is a member.
    places: tuple[str, ...] = ()  # Where the limbs are, if not in `v[0]`, `v[1]` and so on.

    @property
    def limbs(self) -> tuple[str, ...]:
        return self.places or tuple(f"v[{i}]" for i in range(len(self.format.box)))


@dataclass(frozen=True)
class Constant:
    """An element known in advance: for each limb, one integer for all lanes or one for each."""

    name: str
    summary: str
    format: Format
    limbs: tuple[tuple[int, ...], ...]


@dataclass(frozen=True)
class Call:
    routine: Routine
    target: Port | int  # An output, or the number of a temporary.
    sources: tuple[Port | Constant | int, ...]
    remark: str = ""


@dataclass(frozen=True)
class CallProgram:
    """Calls to routines with one output each. No input is read once an output has been written."""

    calls: tuple[Call, ...]


@dataclass(frozen=True)
class Foreign:
    """A body in C whose contract is vouched for by someone else."""

    source: str
    origin: str


@dataclass(frozen=True, eq=False)
class Routine:
    """Code with its contract: given inputs in their formats, the outputs are in theirs and equal `spec`."""

    name: str
    summary: str
    modulus: int
    outputs: tuple[Port, ...]
    inputs: tuple[Port, ...]
    spec: Callable[..., Sequence[Any]]  # From the inputs' coordinates to the outputs', over any ring.
    body: WordProgram | CallProgram | Foreign
    lazy: bool = False  # It works limb by limb, so that smaller inputs give smaller outputs.
