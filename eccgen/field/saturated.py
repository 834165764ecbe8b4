"""A field on full 64-bit limbs, for CPUs that have MULX and two carry flags."""

from abc import abstractmethod
from collections.abc import Callable
from functools import cache

from eccgen.field.interface import Field, Numbers, Spec
from eccgen.field.reduction import unsigned_digits
from eccgen.ir.bounds import uniform
from eccgen.ir.builder import Word
from eccgen.ir.chains import Chain, ChainBuilder, Number
from eccgen.ir.interval import Interval
from eccgen.ir.program import Format, Op, Port, Routine

BITS = 64
MAX_LIMBS = 9  # A row of a longer product does not fit the registers.
MAX_SELECTED_LIMBS = 8  # Beyond this, undoing a subtraction is cheaper than keeping a copy.
MAX_FOLD_BITS = 34
MAX_FOLD_SPARE_BITS = 2


def _limbs(modulus: int) -> int:
    return -(-modulus.bit_length() // BITS)


def _constant(b: ChainBuilder, value: int, words: int) -> list[Word]:
    return [b.const(digit) for digit in unsigned_digits(value, BITS, words)]


def _subtract_if_fits(b: ChainBuilder, x: Number, value: int, words: int) -> list[Word]:
    """x - value unless that is negative, and else x. The result must fit the given words."""
    chain, subtrahend = Chain(b, subtracts=True), _constant(b, value, len(x))
    difference = chain.run(x, subtrahend)
    if len(x) == words > MAX_SELECTED_LIMBS:
        return Chain(b).run(difference, b.select(chain.carry, subtrahend, []))
    return b.select(chain.carry, x[:words], difference[:words])


class _Saturated(Field):
    def __init__(self, prefix: str, modulus: int, numbers: Numbers, scale: int, canonical: bool) -> None:
        self.machine = numbers.machine
        self.prefix, self.modulus, self.limbs = prefix, modulus, _limbs(modulus)
        self.stored = Format(prefix, BITS, scale, uniform([Interval.unsigned(BITS)] * self.limbs), canonical)
        define, plain = self._define, numbers.reduced(modulus)
        self.mul = define("mul", "r = a b.", lambda x, y: [x * y], self._mul)
        self.sqr = define("sqr", "r = a^2.", lambda x: [x * x], lambda b, x: self._reduce(b, b.square(x)))
        self.add = define("add", "r = a + b.", lambda x, y: [x + y], self._add)
        self.sub = define("sub", "r = a - b.", lambda x, y: [x - y], self._sub)
        self.neg = define("minus", "r = -a.", lambda x: [-x], self._neg)
        self.carry = define("copy", "r = a.", lambda x: [x], lambda _, x: x)
        self.load = define(
            "load", self.load_summary, lambda x: [x * scale], lambda _, x: x[: self.limbs], takes=plain
        )
        full = uniform([Interval.unsigned(BITS)] * numbers.words)
        self.store = define(
            "store",
            "r = a, as a plain number.",
            lambda x: [x],
            lambda b, x: b.padded(self._plain(b, x), numbers.words),
            gives=Format(plain.type_name, BITS, 1, full, canonical=True),
        )

    def _define(
        self,
        name: str,
        summary: str,
        spec: Spec,
        build: Callable[..., Number],
        takes: Format | None = None,
        gives: Format | None = None,
    ) -> Routine:
        b = ChainBuilder(self.machine)
        inputs = tuple(Port(port, takes or self.stored) for port in "abcd"[: spec.__code__.co_argcount])
        program = b.finish(build(b, *(b.load(port.format.box) for port in inputs)))
        outputs = (Port("r", gives or self.stored),)
        return Routine(f"{self.prefix}_{name}", summary, self.modulus, outputs, inputs, spec, program)

    def encode(self, value: int) -> tuple[int, ...]:
        raw = value * pow(self.stored.scale, -1, self.modulus) % self.modulus
        return unsigned_digits(raw, BITS, self.limbs)

    def _mul(self, b: ChainBuilder, x: Number, y: Number) -> Number:
        return self._reduce(b, b.product(x, y))

    def _neg(self, b: ChainBuilder, x: Number) -> Number:
        return self._sub(b, b.padded([], len(x)), x)

    @abstractmethod
    def _reduce(self, b: ChainBuilder, product: Number) -> Number: ...

    @abstractmethod
    def _add(self, b: ChainBuilder, x: Number, y: Number) -> Number: ...

    @abstractmethod
    def _sub(self, b: ChainBuilder, x: Number, y: Number) -> Number: ...

    @abstractmethod
    def _plain(self, b: ChainBuilder, x: Number) -> Number:
        """The fully reduced number that an element stands for."""


class _Montgomery(_Saturated):
    """Elements are fully reduced, and carry the factor R = 2^(64 limbs)."""

    origin = "eccgen, saturated limbs with Montgomery reduction"

    def __init__(self, prefix: str, modulus: int, numbers: Numbers) -> None:
        super().__init__(prefix, modulus, numbers, pow(2, -BITS * _limbs(modulus), modulus), canonical=True)
        self.dot = self._define("dot", "r = a b + c d.", lambda w, x, y, z: [w * x + y * z], self._dot)

    def _shift_out(self, b: ChainBuilder, x: Number) -> Number:
        """(x + m p)/2^64, for the word m that makes it whole."""
        p, words = self.modulus, self.limbs
        inverse = pow(-p, -1, 1 << BITS)
        m = x[0] if inverse == 1 else b.word(Op.MULLO, x[0], b.const(inverse))
        # If m is the lowest word of x, then x + m p is x without that word, plus m (p + 1).
        multiple = p + (inverse == 1)
        added, taken = (_constant(b, value, words) for value in (multiple, (1 << BITS * words) - multiple))
        if taken.count(b.zero) > added.count(b.zero):
            return Chain(b, subtracts=True).run([*x, m], b.add_row([], m, taken))[1:]
        return b.add_row(x, m, added)[1:]

    def _add(self, b: ChainBuilder, x: Number, y: Number) -> Number:
        total = Chain(b).run(b.padded(x, _limbs(2 * self.modulus)), y)
        return _subtract_if_fits(b, total, self.modulus, self.limbs)

    def _sub(self, b: ChainBuilder, x: Number, y: Number) -> Number:
        chain = Chain(b, subtracts=True)
        difference = chain.run(x, y)
        return Chain(b).run(difference, b.select(chain.carry, _constant(b, self.modulus, self.limbs), []))

    def _divided(self, b: ChainBuilder, x: Number) -> Number:
        """The low half of x over R, as a number up to p."""
        x = x[: self.limbs]
        for _ in range(self.limbs):
            x = self._shift_out(b, x)
        return x

    def _reduce(self, b: ChainBuilder, product: Number) -> Number:
        return self._add(b, self._divided(b, product), product[self.limbs :])

    def _dot(self, b: ChainBuilder, w: Number, x: Number, y: Number, z: Number) -> Number:
        p, words = self.modulus, self.limbs
        is_full = _limbs(2 * p) > words  # Then the sum needs another word, and its quotient may reach 2p.
        total = Chain(b).run(b.padded(b.product(w, x), 2 * words + is_full), b.product(y, z))
        low = self._divided(b, total)
        quotient = Chain(b).run(total[words:], low)
        if is_full:
            quotient = _subtract_if_fits(b, quotient, p, words + 1)
        return _subtract_if_fits(b, quotient, p, words)

    def _plain(self, b: ChainBuilder, x: Number) -> Number:
        return self._reduce(b, x)


class _Folding(_Saturated):
    """For a modulus that leaves a small residue of 2^(64 limbs). An element is any number that fits."""

    origin = "eccgen, saturated limbs with pseudo-Mersenne folding"

    def __init__(self, prefix: str, modulus: int, numbers: Numbers) -> None:
        self.residue = pow(2, BITS * _limbs(modulus), modulus)
        super().__init__(prefix, modulus, numbers, 1, canonical=False)
        self._multiples = cache(self._multiple)

    def _wrap(self, b: ChainBuilder, x: Number, y: Number, subtracts: bool, settles_in: int) -> Number:
        """x + y or x - y, for a short y. If that wraps, the residue changes only so many low words."""
        chain = Chain(b, subtracts)
        total = chain.run(x, y)
        residue = b.select(chain.carry, [b.const(self.residue)], [])
        return [*Chain(b, subtracts).run(total[:settles_in], residue), *total[settles_in:]]

    def _combine(self, b: ChainBuilder, x: Number, y: Number, subtracts: bool) -> Number:
        chain = Chain(b, subtracts)
        total = chain.run(x, y)
        return self._wrap(b, total, b.select(chain.carry, [b.const(self.residue)], []), subtracts, 1)

    def _add(self, b: ChainBuilder, x: Number, y: Number) -> Number:
        return self._combine(b, x, y, subtracts=False)

    def _sub(self, b: ChainBuilder, x: Number, y: Number) -> Number:
        return self._combine(b, x, y, subtracts=True)

    def _fold_top(self, b: ChainBuilder, x: Number, top_limit: int) -> Number:
        words = _limbs((top_limit + 1) * self.residue)
        return self._wrap(b, x[:-1], b.halves(x[-1], b.const(self.residue))[:words], False, words)

    def _reduce(self, b: ChainBuilder, product: Number) -> Number:
        folded = b.add_row(product[: self.limbs], b.const(self.residue), product[self.limbs :])
        return self._fold_top(b, folded, self.residue)

    def _plain(self, b: ChainBuilder, x: Number) -> Number:
        for shift in reversed(range(-self.modulus.bit_length() % BITS + 1)):
            x = _subtract_if_fits(b, x, self.modulus << shift, self.limbs)
        return x

    def _multiple(self, factor: int) -> Routine:
        def build(b: ChainBuilder, x: Number) -> Number:
            return self._fold_top(b, b.add_row([], b.const(factor), x), factor)

        return self._define(f"times_{factor}", f"r = {factor} a.", lambda x: [x * factor], build)

    def scale(self, factor: int) -> Routine | None:
        return self._multiples(factor) if 2 < factor < 1 << BITS - 1 else None


def saturated_field(prefix: str, modulus: int, numbers: Numbers) -> Field | None:
    """None where unsaturated C is the better choice."""
    limbs = _limbs(modulus)
    if limbs > MAX_LIMBS:
        return None
    spare = -modulus.bit_length() % BITS
    residue = (1 << BITS * limbs) - (modulus << spare)
    folds = limbs > 2 and spare <= MAX_FOLD_SPARE_BITS and residue.bit_length() <= MAX_FOLD_BITS
    return (_Folding if folds else _Montgomery)(prefix, modulus, numbers)
