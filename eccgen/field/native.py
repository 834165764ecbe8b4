"""Our own field arithmetic: picks limbs and a reduction for the modulus, and builds the routines."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from eccgen.field.arithmetic import Arithmetic, Limbs, change_radix
from eccgen.field.interface import Field, Numbers, Spec
from eccgen.field.reduction import Montgomery, PseudoMersenne, Reduction, reductions
from eccgen.ir.bounds import hull, join, symmetric, uniform, within
from eccgen.ir.builder import Builder, Overflow, Word, box_of
from eccgen.ir.interval import Interval
from eccgen.ir.program import FACTOR_BITS, Box, Format, Machine, Port, Routine

LAZY_FACTOR = 24  # Larger factors would use up the room between carries.
SMALL_FACTOR_BITS = 20


class NativeField(Field):
    """`operand` is what a multiplication takes, and `loose` what `carry` takes."""

    def __init__(
        self, prefix: str, arithmetic: Arithmetic, numbers: Numbers, stored: Box, operand: Box
    ) -> None:
        self.prefix, self.modulus, self.machine = prefix, arithmetic.modulus, arithmetic.machine
        self.arithmetic = arithmetic
        limbs = f"{arithmetic.limbs} limbs of {arithmetic.radix} bits"
        self.origin = f"eccgen, {arithmetic.reduction.name} reduction, {limbs}"
        self.stored = Format(prefix, arithmetic.radix, arithmetic.reduction.scale, stored)
        self._scales: dict[int, Routine | None] = {}
        self._build_products(self._format(operand))
        self._build_sums()
        self._build_conversions(numbers)

    def _format(self, box: Box) -> Format:
        return replace(self.stored, box=box)

    def _routine(
        self,
        name: str,
        summary: str,
        spec: Spec,
        inputs: Sequence[Format],
        build: Callable[..., Limbs],
        output: Format | None = None,
        lazy: bool = False,
    ) -> Routine:
        builder = Builder(self.machine)
        result = build(builder, *(builder.load(format.box) for format in inputs))
        output = output or self._format(box_of(result))
        if not within(box_of(result), output.box):
            raise Overflow(f"the result of {name} is out of bounds")
        program = builder.finish(result)
        ports = tuple(map(Port, "abcd", inputs, strict=False))
        name = f"{self.prefix}_{name}"
        return Routine(name, summary, self.modulus, (Port("r", output),), ports, spec, program, lazy)

    def _build_products(self, operand: Format) -> None:
        dot = self.arithmetic.dot
        output = None if self.machine.has_multiply_add else self.stored
        self.dot = self._routine(
            "dot",
            "r = a b + c d.",
            lambda a, b, c, d: [a * b + c * d],
            [operand] * 4,
            lambda builder, a, b, c, d: dot(builder, [(a, b), (c, d)]),
            output,
        )
        self.mul = self._routine(
            "mul", "r = a b.", lambda a, b: [a * b], [operand] * 2, lambda w, a, b: dot(w, [(a, b)]), output
        )
        self.sqr = self._routine(
            "sqr", "r = a^2.", lambda a: [a * a], [operand], lambda w, a: dot(w, [(a, a)]), output
        )

    def _build_sums(self) -> None:
        assert self.dot
        largest = join(self.stored.box, self.dot.outputs[0].format.box)
        limit = 1 << (self.machine.word_bits - 2)
        room = min(256, limit // hull(map(hull, largest)).magnitude)
        self._loose = loose = self._format(symmetric(largest, room))
        self.carry = self._routine(
            "carry",
            "r = a, within the bounds in which elements are stored.",
            lambda a: [a],
            [loose],
            lambda builder, a: self.arithmetic.fold(self.arithmetic.columns(builder, a)),
            self.stored,
        )
        self.add = self._lazy("add", "r = a + b.", lambda a, b: [a + b], 2, Builder.add)
        self.sub = self._lazy("sub", "r = a - b.", lambda a, b: [a - b], 2, Builder.sub)
        self.neg = self._lazy("neg", "r = -a.", lambda a: [-a], 1, lambda w, a: w.sub(w.const(0), a))

    def _lazy(self, name: str, summary: str, spec: Spec, arity: int, on_limb: Callable[..., Word]) -> Routine:
        def build(builder: Builder, *operands: Limbs) -> Limbs:
            return [on_limb(builder, *limbs) for limbs in zip(*operands, strict=True)]

        return self._routine(f"lazy_{name}", summary, spec, [self._loose] * arity, build, lazy=True)

    def _build_conversions(self, numbers: Numbers) -> None:
        arithmetic, number, scale = self.arithmetic, numbers.reduced(self.modulus), self.stored.scale
        self.load = self._routine(
            "load",
            self.load_summary,
            lambda a: [a * scale],
            [number],
            lambda w, a: change_radix(w, a, number.radix, arithmetic.radix, arithmetic.limbs),
            self.stored,
        )
        self.store = self._routine(
            "store",
            "r = a, as a plain number.",
            lambda a: [a],
            [self.stored],
            lambda w, a: change_radix(
                w, arithmetic.canonical(w, a), arithmetic.radix, number.radix, numbers.words
            ),
            number,
        )

    def scale(self, factor: int) -> Routine | None:
        if factor not in self._scales:
            self._scales[factor] = self._build_scale(factor)
        return self._scales[factor]

    def _build_scale(self, factor: int) -> Routine | None:
        def spec(a: Any) -> list[Any]:
            return [a * factor]

        def build(builder: Builder, a: Limbs) -> Limbs:
            columns = self.arithmetic.columns(builder)
            for i, limb in enumerate(a):
                columns.add_small_multiple(i, limb, factor)
            return self.arithmetic.fold(columns)

        def build_uncarried(builder: Builder, a: Limbs) -> Limbs:
            columns = self.arithmetic.columns(builder)
            for i, limb in enumerate(a):
                columns.add_product(i, limb, builder.const(factor))
            self.arithmetic.reduction.reduce(columns)
            return self.arithmetic.take(columns)

        name, summary = f"times{factor}", f"r = {factor} a."
        if factor <= LAZY_FACTOR and within(symmetric(self.stored.box, factor), self._loose.box):
            return self._lazy(name, summary, spec, 1, lambda builder, limb: builder.scale(limb, factor))
        if factor.bit_length() <= SMALL_FACTOR_BITS:
            if self.machine.has_multiply_add and isinstance(self.arithmetic.reduction, PseudoMersenne):
                return self._routine(name, summary, spec, [self.stored], build_uncarried)
            with suppress(Overflow):
                return self._routine(name, summary, spec, [self.mul.inputs[0].format], build, self.stored)
        return None

    def encode(self, value: int) -> tuple[int, ...]:
        return self.arithmetic.encode(value)


def _scalar_designs(modulus: int, machine: Machine) -> Iterator[tuple[float, Reduction, Box, int]]:
    """Plausible designs, each with its cost, its stored box and how many such elements a factor may sum."""
    word_bits, bits = machine.word_bits, modulus.bit_length()
    for radix in range(word_bits - 3, word_bits * 3 // 4 - 1, -1):
        for limbs in {-(-(bits + headroom) // radix) for headroom in (0, 12)}:
            unit, slack = 1 << (radix * (limbs - 1)), 16 + min(1024, 1 << (word_bits - radix))
            for reduction in reductions(modulus, radix, limbs):
                is_montgomery = isinstance(reduction, Montgomery)
                top = (3 * modulus if is_montgomery else 9 * modulus // 8) // unit + slack
                low = 1 << radix if is_montgomery else 17 << (radix - 4)
                stored = uniform(Interval(-bound, bound) for bound in [low] * (limbs - 1) + [top])
                for terms in (16, 8, 6, 4, 3, 2):
                    overflows = 2 * limbs * (terms * low) ** 2 >> (2 * word_bits - 1)
                    grows = is_montgomery and 2 * (terms * top) ** 2 * unit >> radix > max(modulus, unit)
                    if not overflows and not grows:
                        yield limbs * (limbs + 1 + 6 / terms) + reduction.cost, reduction, stored, terms


def _vector_field(prefix: str, modulus: int, numbers: Numbers) -> NativeField:
    bits = modulus.bit_length()
    limbs = -(-(bits + 2) // FACTOR_BITS)
    candidates = reductions(modulus, FACTOR_BITS, limbs)
    reduction = next(r for r in candidates if not (isinstance(r, PseudoMersenne) and r.premultiplied))
    arithmetic = Arithmetic(numbers.machine, reduction)
    top = (5 << bits) // (4 * arithmetic.unit) + 4096
    stored = uniform([Interval.unsigned(FACTOR_BITS)] * (limbs - 1) + [Interval(0, top)])
    return NativeField(prefix, arithmetic, numbers, stored, stored)


def native_field(prefix: str, modulus: int, numbers: Numbers) -> NativeField:
    """The cheapest design whose bounds hold."""
    if numbers.machine.has_multiply_add:
        return _vector_field(prefix, modulus, numbers)
    for _, reduction, stored, terms in sorted(_scalar_designs(modulus, numbers.machine), key=lambda d: d[0]):
        with suppress(Overflow):
            arithmetic = Arithmetic(numbers.machine, reduction)
            return NativeField(prefix, arithmetic, numbers, stored, symmetric(stored, terms))
    raise Overflow(f"no limb layout fits the modulus {modulus:#x}")
