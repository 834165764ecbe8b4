"""The limb arithmetic of inversion by safegcd (Bernstein and Yang), starting at delta = 1/2."""

from dataclasses import dataclass, replace

from eccgen.field.arithmetic import Arithmetic, Limbs, change_radix
from eccgen.field.columns import Columns
from eccgen.field.interface import Field, Numbers
from eccgen.field.reduction import Montgomery, unsigned_digits
from eccgen.ir.bounds import join, uniform
from eccgen.ir.builder import Builder, box_of
from eccgen.ir.interval import Interval
from eccgen.ir.program import Constant, Format, Port, Routine

STEPS_PER_ROUND = {64: 60, 32: 30}


def divsteps_needed(bits: int) -> int:
    """Steps after which g = 0, for odd f and 0 <= g <= f <= 2^bits.

    The least n with 9437 bits + 1 <= 4096 n. That this suffices at every size is the theorem
    DIVSTEP_ENDTOEND_BITS_SIMPLE of HOL Light's Divstep library.
    """
    return -(-(9437 * bits + 1) // 4096)


@dataclass(frozen=True)
class Safegcd:
    """A round applies the matrix of `radix` divsteps to (f, g) exactly, and to (d, e) modulo the modulus.

    Each row of the matrix has |u| + |v| <= 2^radix. So f and g never grow. The obligations prove that d and e
    grow by at most the modulus in a round, which keeps them within the routines' input bounds.
    """

    radix: int
    limbs: int
    rounds: int
    load: Routine
    update_fg: Routine
    update_de: Routine
    store: Routine
    modulus: Constant
    start: Constant  # e at the start, chosen so that `load` of the field turns the result into an element.

    @property
    def routines(self) -> tuple[Routine, ...]:
        return self.load, self.update_fg, self.update_de, self.store


def _update(name: str, arithmetic: Arithmetic, signed: Format, exact: bool) -> Routine:
    radix, builder = arithmetic.radix, Builder(arithmetic.machine)
    entry = Format("word", radix, 1, uniform([Interval(-(1 << radix), 1 << radix)]))
    first, second = "fg" if exact else "de"
    x, y = builder.load(signed.box), builder.load(signed.box)
    u, v, q, r = (builder.load(entry.box)[0] for _ in range(4))

    def divide(columns: Columns) -> Limbs:
        if exact:
            rest = [columns.split(0)]
            columns.pop()
        else:
            assert isinstance(arithmetic.reduction, Montgomery)
            rest = []
            arithmetic.reduction.step(columns)
        return [builder.narrow(limb) for limb in rest + arithmetic.carry(columns)]

    results = []
    for left, right in ((u, v), (q, r)):
        columns = arithmetic.columns(builder)
        for i in range(arithmetic.limbs):
            columns.add_product(i, left, x[i])
            columns.add_product(i, right, y[i])
        results.append(divide(columns))

    # Congruence modulo a number that is larger than either side is equality.
    modulus = (1 << radix * (arithmetic.limbs + 3)) + 1 if exact else arithmetic.modulus
    divisor = pow(2, -radix, modulus)
    output = replace(signed, box=join(*map(box_of, results)), scale=divisor if exact else 1)
    places = tuple(f"v[{i}]" for i in (arithmetic.limbs, *range(arithmetic.limbs))) if exact else ()
    summary = f"({first}, {second}) = t ({first}, {second}) / 2^{radix}, " + (
        "with each remainder after the top limb. For divsteps it is 0." if exact else "modulo the modulus."
    )
    return Routine(
        name,
        summary,
        modulus,
        (Port(first, output, places=places), Port(second, output, places=places)),
        (
            Port(first, signed),
            Port(second, signed),
            *(Port("t", entry, "", "gcd_matrix", (n,)) for n in "uvqr"),
        ),
        lambda x, y, u, v, q, r: [(u * x + v * y) * divisor, (q * x + r * y) * divisor],
        builder.finish(*results),
    )


def safegcd(field: Field, numbers: Numbers) -> Safegcd:
    modulus, machine, prefix = field.modulus, field.machine, f"{field.prefix}_gcd"
    radix = STEPS_PER_ROUND[machine.word_bits]
    rounds = -(-divsteps_needed(modulus.bit_length()) // radix)
    largest = (rounds + 1) * modulus
    limbs = -(-largest.bit_length() // radix)
    arithmetic = Arithmetic(machine, Montgomery(modulus, radix, limbs))
    top = largest // arithmetic.unit + 1
    signed = Format(
        prefix, radix, 1, uniform([Interval.unsigned(radix)] * (limbs - 1) + [Interval(-top, top)])
    )
    number, scale = numbers.reduced(modulus), pow(2, -radix, modulus)

    loader = Builder(machine)
    loaded = change_radix(loader, loader.load(number.box), number.radix, radix, limbs)
    storer = Builder(machine)
    canonical = arithmetic.canonical(storer, storer.load(signed.box), steps=1)
    stored = change_radix(storer, canonical, radix, number.radix, numbers.words)

    def constant(name: str, summary: str, value: int) -> Constant:
        digits = unsigned_digits(value, radix, limbs)
        return Constant(f"{prefix}_{name}", summary, signed, tuple((digit,) for digit in digits))

    return Safegcd(
        radix,
        limbs,
        rounds,
        load=Routine(
            f"{prefix}_load",
            "r = a.",
            modulus,
            (Port("r", signed),),
            (Port("a", number),),
            lambda a: [a],
            loader.finish(loaded),
        ),
        update_fg=_update(f"{prefix}_update_fg", arithmetic, signed, exact=True),
        update_de=_update(f"{prefix}_update_de", arithmetic, signed, exact=False),
        store=Routine(
            f"{prefix}_store",
            f"r = a / 2^{radix}, as a plain number.",
            modulus,
            (Port("r", number),),
            (Port("a", signed),),
            lambda a: [a * scale],
            storer.finish(stored),
        ),
        modulus=constant("modulus", "The modulus.", modulus),
        start=constant(
            "start",
            f"The factor that {prefix}_store and {field.load.name} divide out.",
            pow(scale * field.stored.scale, -1, modulus),
        ),
    )
