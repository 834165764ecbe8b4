"""The finished plan of one curve's stack."""

import hashlib
from dataclasses import dataclass, replace

from eccgen.backends import CPU_BACKENDS, PORTABLE_BACKENDS
from eccgen.backends.backend import Kernel
from eccgen.curves.model import Curve
from eccgen.field.roots import SquareRoot, square_root
from eccgen.formulas.roles import substitutes
from eccgen.plan.backends import (
    BackendPlan,
    Options,
    PortablePlan,
    build_cpu_plan,
    build_portable_plan,
    number_bits,
)
from eccgen.plan.model import Model, model_of

MAX_X_CANDIDATES = 16
SMALL_FRAME_BYTES = 4096


@dataclass(frozen=True)
class Plan:
    curve: Curve
    model: Model
    square_root: SquareRoot
    portable: tuple[PortablePlan, ...]
    cpu_backends: tuple[BackendPlan, ...]  # From the slowest to the fastest.
    batches: bool

    @property
    def backends(self) -> tuple[BackendPlan, ...]:
        return (*self.portable, *self.cpu_backends)

    @property
    def vector_backends(self) -> tuple[BackendPlan, ...]:
        return tuple(backend for backend in self.cpu_backends if backend.machine.is_vector)

    def find_cpu_backends(self, kernel: Kernel) -> list[BackendPlan]:
        """Those that offer `kernel`, from the slowest to the fastest."""
        return [backend for backend in self.cpu_backends if kernel in backend.definition.kernels]

    @property
    def batch_backend(self) -> BackendPlan | None:
        """The one whose lanes the batches use. Without one, a batch makes single calls."""
        return next(reversed(self.find_cpu_backends(Kernel.BATCH)), None) if self.batches else None

    @property
    def number_bits(self) -> int:
        return number_bits(self.curve)

    @property
    def window(self) -> int:
        """The width of a variable-base digit. Tables hold 2^(window - 1) + 1 points."""
        return 5 if self.curve.order.bit_length() > 160 else 4

    @property
    def small_window(self) -> int:
        """The widest digit whose table fits a small frame, beside five more points."""
        element = max(len(each.fe.stored.box) * each.machine.word_bits // 8 for each in self.portable)
        points = SMALL_FRAME_BYTES // (element * len(self.model.coordinates))
        return max(width for width in range(2, self.window + 1) if 2 ** (width - 1) + 1 + 5 <= points)

    @property
    def x_limits(self) -> tuple[int, ...]:
        """r + j q is below p if r is below limit j. Empty where an inversion is cheaper."""
        p, q = self.curve.p, self.curve.order
        return tuple(range(p, 0, -q)) if p <= MAX_X_CANDIDATES * q else ()

    @property
    def nonce_bytes(self) -> int:
        """Enough that the bias of a reduction modulo q is below 2^-64."""
        return self.curve.scalar_bytes + 8

    @property
    def nonce_tag(self) -> bytes:
        """Keeps the nonces of two curves apart, should they share a key and a broken random source."""
        curve = self.curve
        parameters = curve.p, curve.wire.a, curve.wire.b, *curve.wire_generator, curve.order
        return hashlib.sha256(" ".join(map(hex, parameters)).encode()).digest()[:8]


def build_plan(curve: Curve, options: Options) -> Plan:
    model, root = model_of(curve), square_root(curve.p)
    options = replace(options, formulas=substitutes(options.formulas, curve, model.equation, model.formula))
    plans = (build_cpu_plan(curve, model, each, options) for each in CPU_BACKENDS if options.cpu_backends)
    cpu_plans = tuple(filter(None, plans))[::-1]
    portable = (
        build_portable_plan(curve, model, root, each, cpu_plans, options) for each in PORTABLE_BACKENDS
    )
    return Plan(curve, model, root, tuple(portable), cpu_plans, options.batches)
