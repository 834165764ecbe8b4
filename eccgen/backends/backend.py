"""What a back end says of itself. Its package has this record, and the templates that it names."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum, auto

from eccgen.field.interface import Field, Numbers
from eccgen.ir.program import Machine

FieldBuilder = Callable[[str, int, Numbers], Field | None]


class Kernel(StrEnum):
    """A multiplication that a back end may offer, as the C function NAME_KERNEL."""

    MUL_BASE = auto()  # In kernels.h.mako, as are the next two.
    MUL = auto()
    COMBINE_VARTIME = auto()
    RUN_LADDER = auto()  # In ladder.h.mako.
    BATCH = auto()  # The functions of batch_lanes.h.mako, where each lane has an operation of its own.


SINGLE_KERNELS = frozenset(Kernel) - {Kernel.BATCH}


@dataclass(frozen=True)
class BuildRule:
    condition: str = "1"  # For the preprocessor: whether the compiler can build the back end.
    remark: str = "Any compiler can build it."  # Why the condition is what it is.
    cpu_features: tuple[str, ...] = ()  # As Linux names them.
    marker_instruction: str = ""  # The start of a mnemonic that shows that the back end ran.
    # Valgrind hides some features. It can run the code if these flags keep the library from asking the CPU.
    # None means that it cannot run the code at all.
    valgrind_flags: tuple[str, ...] | None = ()


@dataclass(frozen=True)
class Backend:
    machine: Machine
    kernels: frozenset[Kernel]
    # It gives None for a modulus that the back end does not take. A portable back end has no builder:
    # it runs the schemes too, on the fields that the user chooses.
    build_field: FieldBuilder | None = None
    build_rule: BuildRule = BuildRule()
    has_scan: bool = (
        False  # Whether runtime.h.mako has its own table lookup, for elements of two words or more.
    )

    @property
    def name(self) -> str:
        return self.machine.name

    @property
    def macro(self) -> str:
        """The preprocessor's test for whether a CPU-specific back end is compiled."""
        return f"HAVE_{self.name.upper()}"

    @property
    def disabling_macro(self) -> str:
        return f"ECCGEN_NO_{self.name.upper()}"

    @property
    def has_batches(self) -> bool:
        return Kernel.BATCH in self.kernels
