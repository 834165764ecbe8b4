"""x86-64 assembly on saturated limbs, with MULX and the two carry flags of ADX."""

from eccgen.backends.backend import SINGLE_KERNELS, Backend, BuildRule
from eccgen.field.saturated import saturated_field
from eccgen.ir.program import SATURATED_OPERATIONS, CostModel, Machine

# A scan reads four limbs at once, with AVX2. The limit on inlining is Zen 5's cache of decoded instructions.
_COSTS = CostModel(table_bytes=160 << 10, scan_cost=0.25, orders_by_level=True, max_inlined_formula=4000)

ADX = Machine("adx", 64, SATURATED_OPERATIONS, _COSTS, carry_flag_count=2, prefix="x")
BACKEND = Backend(
    ADX,
    SINGLE_KERNELS,
    saturated_field,
    BuildRule(
        "HAVE_X86_64 && defined(__ELF__) && defined(__LP64__) && \\\n    "
        "(__GNUC__ >= 11 || (defined(__clang__) && __clang_major__ >= 19))",
        "The assembly is for ELF and 64-bit pointers, and older compilers cannot ask the CPU for ADX.",
        cpu_features=("adx", "bmi2", "avx2"),
        marker_instruction="mulx",
        valgrind_flags=("-madx", "-mbmi2", "-mavx2"),
    ),
    has_scan=True,
)
