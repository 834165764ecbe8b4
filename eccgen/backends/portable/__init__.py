"""C for any CPU, on signed and unsaturated limbs of either word size."""

from eccgen.backends.backend import SINGLE_KERNELS, Backend
from eccgen.ir.program import DOUBLE_WORD_OPERATIONS, CostModel, Machine

_COSTS = CostModel(table_bytes=32 << 10)

PORTABLE64 = Machine("portable64", 64, DOUBLE_WORD_OPERATIONS, _COSTS)
PORTABLE32 = Machine("portable32", 32, DOUBLE_WORD_OPERATIONS, _COSTS)
BACKEND64 = Backend(PORTABLE64, SINGLE_KERNELS)
BACKEND32 = Backend(PORTABLE32, SINGLE_KERNELS)
