"""Inclusion between formats, and the values of constants."""

from eccgen.ir.interval import Interval
from eccgen.ir.program import Box, Constant, Format
from eccgen.proof import ProofError, make_error

_ENCODING_FIELDS = "type_name", "radix", "shifts", "scale"


def check_bounds(actual: Box, expected: Box, subject: str) -> None:
    """Check that each lane of each limb of `actual` is within its interval in `expected`."""
    if len(actual) != len(expected):
        raise make_error(subject, f"{len(expected)} limbs", len(actual))
    for index, (inner, outer) in enumerate(zip(actual, expected, strict=True)):
        for lane in range(max(len(inner), len(outer))):
            span, allowed = inner[lane % len(inner)], outer[lane % len(outer)]
            if not span <= allowed:
                raise make_error(f"{subject}: limb {index}, lane {lane}", f"within {allowed}", span)


def check_encoding(actual: Format, expected: Format, subject: str) -> None:
    """Check that the same limbs stand for the same value in both formats."""
    for name in _ENCODING_FIELDS:
        if getattr(actual, name) != getattr(expected, name):
            raise make_error(f"{subject}: {name}", getattr(expected, name), getattr(actual, name))
    if len(actual.box) != len(expected.box):
        raise make_error(subject, f"{len(expected.box)} limbs", len(actual.box))


def check_format(actual: Format, expected: Format, subject: str) -> None:
    """Check that every element in the format `actual` is in `expected`, with the same value."""
    check_encoding(actual, expected, subject)
    if actual.layout != expected.layout:
        raise make_error(f"{subject}: layout", expected.layout, actual.layout)
    check_bounds(actual.box, expected.box, subject)
    if expected.canonical and not actual.canonical:
        raise make_error(subject, "a canonical format", "one that allows unreduced values")


def sum_constant_limbs(constant: Constant, lane: int = 0) -> int:
    """Check the limbs of `constant` against its format, and return the integer that `lane` holds."""
    format, limbs = constant.format, constant.limbs
    if len({*map(len, limbs)} - {1}) > 1:
        raise make_error(f"{constant.name}: lanes of each limb", "1 or one common count", [*map(len, limbs)])
    try:
        box = tuple(tuple(Interval(value, value) for value in limb) for limb in limbs)
        check_bounds(box, format.box, "out of bounds")
    except ProofError as error:  # Faster than `prefix_errors`, for the thousands of table entries.
        raise ProofError(f"{constant.name}: {error}") from None
    return sum(limb[lane % len(limb)] << format.shift(i) for i, limb in enumerate(limbs))


def evaluate_constant(constant: Constant, modulus: int, lane: int = 0) -> int:
    """Return the residue that `lane` of `constant` stands for."""
    total = sum_constant_limbs(constant, lane)
    if constant.format.canonical and not 0 <= total < modulus:
        raise make_error(f"{constant.name} is not fully reduced", Interval(0, modulus - 1), total)
    return total * constant.format.scale % modulus
