"""AVX-512 IFMA intrinsics: eight lanes of 52-bit limbs."""

from eccgen.backends.backend import Backend, BuildRule, Kernel
from eccgen.field.native import native_field
from eccgen.ir.program import MULTIPLY_ADD_OPERATIONS, CostModel, Machine, Op

# Zen 5: four vector instructions a cycle, of which two multiply and two shift or permute.
_COSTS = CostModel(
    table_bytes=320 << 10,
    max_inlined_product=90,  # Passing operands through memory would add a tenth to so few instructions.
    issue_width=4,
    unit_counts={"multiplier": 2, "shuffler": 2},
    units_and_latencies={
        **dict.fromkeys((Op.MADLO, Op.MADHI), ("multiplier", 4)),
        Op.MUL: ("multiplier", 3),
        **dict.fromkeys((Op.SHL, Op.SHR, Op.SAR), ("shuffler", 2)),
        Op.PERMUTE: ("shuffler", 5),
    },
    register_count=30,  # Of 32: the compiler needs a few for indices and copies.
)

IFMA = Machine("ifma", 64, MULTIPLY_ADD_OPERATIONS, _COSTS, lane_count=8, prefix="v")
BACKEND = Backend(
    IFMA,
    frozenset(Kernel),
    native_field,
    BuildRule(
        "HAVE_X86_64 && defined(__OPTIMIZE__)",
        "Unoptimized vector code has frames of over 100 KB, which no wipe covers and few threads can spare.",
        cpu_features=("avx512f", "avx512dq", "avx512ifma"),
        marker_instruction="vpmadd52",
        valgrind_flags=None,
    ),
)
