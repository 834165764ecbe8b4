"""An example: the fixed-base comb in four lanes of GNU C vectors. It is right, and it is not fast."""

from eccgen.backends.backend import Backend, BuildRule, Kernel
from eccgen.field.native import native_field
from eccgen.ir.program import MULTIPLY_ADD_OPERATIONS, CostModel, Machine, Op

_OPERATIONS = MULTIPLY_ADD_OPERATIONS - {Op.PERMUTE}

QUAD = Machine("quad", 64, _OPERATIONS, CostModel(table_bytes=16 << 10), lane_count=4, prefix="q")
BACKEND = Backend(
    QUAD,
    frozenset({Kernel.MUL_BASE}),
    native_field,
    BuildRule("HAVE_X86_64 && defined(__OPTIMIZE__)", "It needs AVX2 and registers.", cpu_features=("avx2",)),
)
