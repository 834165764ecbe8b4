"""How much stack each call takes, which is also how deep it wipes.

A depth is the sum of the frames on the deepest chain of calls. Tables, points and the temporaries of formulas
are counted from the plan. What a compiler spills is an allowance, which covers gcc and clang at each level of
optimization; `eccgen.check.stack_depth` compares the sum with the machine code.
"""

import sys
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum, auto

from eccgen.ir.program import CallProgram, Routine
from eccgen.plan.backends import BackendPlan
from eccgen.plan.curve_plan import Plan
from eccgen.schemes import OPERATIONS

GAP_BYTES = 256  # More than the padding at the top of any frame.
HOST_BYTES = 5120  # For the host's hashes and random source. libcrypto's HMAC-SHA-512 takes up to 4,800.
MAX_WIPE_FRAME_BYTES = 2048  # Where the host limits the size of a frame.
OVERHEAD_BYTES = 512  # The exported function, and the frames of the wipe itself.


class Kernel(StrEnum):
    """The multiplication that decides the depth of a call. A ladder takes less than a fixed base."""

    FIXED_BASE = auto()
    VARIABLE_BASE = auto()
    FIXED_BASE_BATCH = auto()
    VARIABLE_BASE_BATCH = auto()


SINGLE_KERNELS = Kernel.FIXED_BASE, Kernel.VARIABLE_BASE
BATCH_KERNELS = Kernel.FIXED_BASE_BATCH, Kernel.VARIABLE_BASE_BATCH


def get_kernel(operation: str) -> Kernel:
    single = operation.removesuffix("_batch")
    is_variable = single != "backend" and OPERATIONS[single].has_variable_base
    return (SINGLE_KERNELS if single == operation else BATCH_KERNELS)[is_variable]


@dataclass(frozen=True)
class StackUse:
    """Depths in bytes."""

    scalar: Mapping[Kernel, int]  # On every back end without lanes.
    # On any back end with lanes. Empty if there is none, or none within the limit.
    vector: Mapping[Kernel, int]
    folds_lanes: bool = True  # Whether there is room to end the vector comb with an addition in all lanes.

    def get_depths(self, is_vector: bool) -> Mapping[Kernel, int]:
        return self.vector if is_vector else self.scalar

    def get_total_bytes(self, is_vector: bool) -> dict[Kernel, int]:
        """The stack that a caller must have."""
        return {kernel: depth + OVERHEAD_BYTES for kernel, depth in self.get_depths(is_vector).items()}


@dataclass(frozen=True)
class _Estimate:
    depths: Mapping[Kernel, int]
    margin: int  # For unusual compilers and flags. It gives way to a host's limit.

    def add_margin(self, max_depth: int) -> dict[Kernel, int]:
        return {
            kernel: max(depth, min(-(-(depth + self.margin) // 64) * 64, max_depth))
            for kernel, depth in self.depths.items()
        }


def _get_limb_count(backend: BackendPlan) -> int:
    return len(backend.fe.stored.box)


def _get_element_bytes(backend: BackendPlan) -> int:
    return _get_limb_count(backend) * backend.machine.lane_count * backend.machine.word_bits // 8


def _count_temporaries(formula: Routine) -> int:
    assert isinstance(formula.body, CallProgram)
    return len({call.target for call in formula.body.calls if isinstance(call.target, int)})


def _estimate_scheme_bytes(element: int) -> int:
    """The frames from the gap down to the multiplication or the host. Those of RFC 6979 are the largest."""
    return GAP_BYTES + 768 + 12 * element


def _estimate_scalar_depths(plan: Plan, element: int) -> _Estimate:
    scheme, point = _estimate_scheme_bytes(element), len(plan.model.coordinates) * element
    formula = 1536 + 8 * element
    fixed_base = scheme + max(HOST_BYTES, 4 * point + formula)
    windows = scheme + (2 ** (plan.window - 1) + 1 + 6) * point + formula
    depths = {Kernel.FIXED_BASE: fixed_base, Kernel.VARIABLE_BASE: max(fixed_base, windows)}
    return _Estimate(depths, margin=element**2 // 4)  # At -O0, each partial product has a slot of its own.


def _estimate_vector_depths(
    plan: Plan, backend: BackendPlan, scalar_element: int, folds_lanes: bool
) -> _Estimate:
    element, limbs = _get_element_bytes(backend), _get_limb_count(backend)
    scheme = _estimate_scheme_bytes(scalar_element)
    coordinates, entries = len(plan.model.coordinates), 2 ** (plan.window - 1)
    point, affine = coordinates * element, len(backend.comb.members) * element

    def estimate_formula(name: str) -> int:
        """Its frame has each temporary and copies of some. A product spills more as its limbs grow."""
        return (
            1536
            + (6 * _count_temporaries(backend.routines[backend.machine.prefix + name]) + 3 * limbs)
            * element
            // 4
        )

    formula = estimate_formula("pt_add" if folds_lanes else "pt_add_affine")
    fixed_base = scheme + element + point + (point if folds_lanes else affine) + formula
    verification = fixed_base + 512 + element * bool(plan.model.endomorphism)
    windows = 1024 + (entries + 1 + 6) * element + limbs * element // 2
    depths = {Kernel.FIXED_BASE: fixed_base, Kernel.VARIABLE_BASE: max(verification, windows)}
    if plan.batches:
        jobs = 1024 + backend.machine.lane_count * (coordinates + 5) * scalar_element + point + 2 * element
        depths[Kernel.FIXED_BASE_BATCH] = scheme + jobs + 4 * point + affine + estimate_formula("pt_add")
        depths[Kernel.VARIABLE_BASE_BATCH] = depths[Kernel.FIXED_BASE_BATCH] + (entries + 1) * point
    return _Estimate(depths, margin=formula // 4)


def estimate_stack_use(plan: Plan, max_bytes: int | None = None) -> StackUse:
    """With `max_bytes`, no single call of a back end with lanes takes more, or those are left out."""
    element = max(_get_element_bytes(backend) for backend in plan.backends if not backend.machine.is_vector)
    max_depth = (max_bytes or sys.maxsize) - OVERHEAD_BYTES
    scalar = _estimate_scalar_depths(plan, element).add_margin(max_depth)
    for folds_lanes in (True, False) if plan.vector_backends else ():
        estimates = [
            _estimate_vector_depths(plan, backend, element, folds_lanes).add_margin(max_depth)
            for backend in plan.vector_backends
        ]
        # Their calls run scalar code too: the host's, and multiplications of points of even order.
        depths = {
            kernel: max(each.get(kernel, 0) for each in (scalar, *estimates)) for kernel in estimates[0]
        }
        if depths[Kernel.VARIABLE_BASE] <= max_depth:
            return StackUse(scalar, depths, folds_lanes)
    return StackUse(scalar, {})
