"""Operands at the edges of a routine's contract, and the verdict of that contract on a result."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from random import Random

from eccgen.ir.bounds import spread
from eccgen.ir.interpreter import Element, as_signed
from eccgen.ir.interval import Interval
from eccgen.ir.program import Format, Machine, Routine

# The result of a lazy routine need not fit its register at the very ends of its bounds.
LAZY_ROOM_BITS = 5
STYLES = ("highest", "lowest", "corner", "multiple", "edge", "random")


@dataclass(frozen=True)
class Case:
    inputs: list[Element]
    # For each lane, the arguments of `spec`. None if the lanes break their layout: then only bounds apply.
    arguments: list[list[int]] | None


def _number(limbs: Sequence[int], format: Format) -> int:
    return sum(limb << format.shift(i) for i, limb in enumerate(limbs))


def _limb(rng: Random, style: str, span: Interval) -> int:
    if style in ("highest", "lowest"):
        return span.hi if style == "highest" else span.lo
    if style == "random":
        return rng.randint(span.lo, span.hi)
    inner = () if style == "corner" else (-1, 0, 1, span.lo + 1, span.hi - 1, span.hi // 2, span.hi // 2 + 1)
    return rng.choice([span.lo, span.hi, *(value for value in inner if span.lo <= value <= span.hi)])


def _nudge(
    limbs: list[int], spans: Sequence[Interval], format: Format, residue: int, modulus: int
) -> list[int]:
    """Limbs near the given ones, within their spans, whose number has this residue. Empty on failure."""
    start = _number(limbs, format)
    below = start - (start - residue) % modulus
    for rest in (below, below + modulus, below - modulus, residue):
        moved = []
        for i, (limb, span) in enumerate(zip(limbs[:-1], spans, strict=False)):
            radix = format.shift(i + 1) - format.shift(i)
            digit = limb - (limb - rest) % (1 << radix)
            moved.append(digit if digit >= span.lo else digit + (1 << radix))
            rest = (rest - moved[-1]) >> radix
        if all(span.lo <= limb <= span.hi for limb, span in zip([*moved, rest], spans, strict=True)):
            return [*moved, rest]
    return []


def _lane(rng: Random, style: str, format: Format, spans: Sequence[Interval], modulus: int) -> list[int]:
    limbs = [_limb(rng, style, span) for span in spans]
    if format.canonical:
        number = min(_number(limbs, format), modulus - 1 - (style != "highest") * rng.randrange(2))
        number = rng.randrange(modulus) if style == "random" else number
        return [(number >> (format.radix * i)) % (1 << format.radix) for i in range(len(limbs))]
    if style == "multiple":
        near = rng.choice([limbs, [0] * len(limbs)])
        return _nudge(near, spans, format, rng.choice((0, 1, modulus - 1)), modulus) or limbs
    return limbs


def _element(
    rng: Random, style: str, routine: Routine, format: Format, lanes: int, keep_layout: bool
) -> tuple[Element, list[list[int]] | None]:
    """The limbs, and for each lane the coordinates that they stand for."""
    modulus, room = routine.modulus, LAZY_ROOM_BITS * routine.lazy
    spans = [[spread(limb, lanes)[lane] >> room for limb in format.box] for lane in range(lanes)]
    held = [_lane(rng, style, format, own, modulus) for own in spans]
    values = [[_number(limbs, format) * format.scale % modulus] for limbs in held]
    if format.layout:
        point = [values[i * lanes // format.coordinates][0] for i in range(format.coordinates)]
        residues = [
            sum(map(int.__mul__, row, point, strict=True)) * pow(format.scale, -1, modulus)
            for row in format.layout
        ]
        moved = [
            _nudge(limbs, own, format, residue % modulus, modulus)
            for limbs, own, residue in zip(held, spans, residues, strict=True)
        ]
        if not (keep_layout and all(moved)):
            return list(zip(*held, strict=True)), None
        held, values = moved, [point] * lanes
    return list(zip(*held, strict=True)), values


def cases(routine: Routine, machine: Machine, count: int, seed: int = 0) -> Iterator[Case]:
    """First each style for all inputs at once, and then mixtures."""
    rng = Random(f"{routine.name} {seed}")
    for number in range(count):
        styles = [STYLES[number] if number < len(STYLES) else rng.choice(STYLES) for _ in routine.inputs]
        keep_layout = number >= 3
        drawn = [
            _element(rng, style, routine, port.format, machine.lane_count, keep_layout)
            for style, port in zip(styles, routine.inputs, strict=True)
        ]
        known = [values for _, values in drawn if values]
        arguments = [
            [value for values in known for value in values[lane]] for lane in range(machine.lane_count)
        ]
        yield Case([limbs for limbs, _ in drawn], arguments if len(known) == len(drawn) else None)


def breach(routine: Routine, machine: Machine, case: Case, outputs: Sequence[Element]) -> str | None:
    """How these registers break the routine's contract, if they do."""
    modulus, bits = routine.modulus, machine.word_bits
    expected = None
    for lane in range(machine.lane_count):
        if case.arguments and (lane == 0 or case.arguments[lane] != case.arguments[lane - 1]):
            expected = routine.spec(*case.arguments[lane])
        remaining = iter(expected or ())
        for port, element in zip(routine.outputs, outputs, strict=True):
            format, limbs = port.format, []
            for registers, allowed in zip(element, format.box, strict=True):
                span = spread(allowed, machine.lane_count)[lane]
                middle = (span.lo + span.hi + 1) // 2
                limbs.append(middle + as_signed((registers[lane] - middle) % (1 << bits), bits))
                if not span.lo <= limbs[-1] <= span.hi:
                    return f"a limb of {port.name} is out of bounds"
            number = _number(limbs, format)
            if format.canonical and not 0 <= number < modulus:
                return f"{port.name} is not fully reduced"
            row = format.layout[lane] if format.layout else (1,)
            wanted = sum(k * value for k, value in zip(row, islice(remaining, len(row)), strict=False))
            if expected and (number * format.scale - wanted) % modulus:
                return f"{port.name} is not what the specification says"
    return None
