"""The checker. It imports only the definition of the IR, and trusts none of its inputs.

An error message has the form "routine: subject: expected X, got Y", and is built only on failure.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from flint import fmpz_mpoly

MAX_PRINTED_TERMS = 3


class ProofError(Exception):
    """An obligation could not be proved."""


def format_value(value: object) -> str:
    """Format `value` for a message, with large integers in hexadecimal and long polynomials truncated."""
    match value:
        case int() if abs(value) >= 1 << 16:
            return f"{value:#x}"
        case fmpz_mpoly() if len(value) > MAX_PRINTED_TERMS:
            terms = {value.monomial(i): value.coefficient(i) for i in range(MAX_PRINTED_TERMS)}
            return f"{value.context().from_dict(terms)} + ... ({len(value)} terms)"
        case list() | tuple():
            return f"({', '.join(map(format_value, value))})"
    return "''" if isinstance(value, str) and not value else str(value)


def make_error(subject: str, expected: object, actual: object) -> ProofError:
    return ProofError(f"{subject}: expected {format_value(expected)}, got {format_value(actual)}")


def check_equal(actual: object, expected: object, subject: str) -> None:
    if actual != expected:
        raise make_error(subject, expected, actual)


def reduce_coefficients(polynomial: fmpz_mpoly, modulus: int) -> fmpz_mpoly:
    """Return a copy with signed residues as coefficients, so that small coefficients stay small."""
    half = modulus // 2
    terms = {monomial: (weight + half) % modulus - half for monomial, weight in polynomial.terms()}
    return polynomial.context().from_dict(terms)


def is_zero(polynomial: fmpz_mpoly, modulus: int) -> bool:
    return not any(coefficient % modulus for coefficient in polynomial.coeffs())


def check_congruent(
    actual: Sequence[fmpz_mpoly], expected: Sequence[fmpz_mpoly], modulus: int, subject: str
) -> None:
    """Check that the polynomials in `actual` and `expected` are pairwise equal modulo `modulus`."""
    if len(actual) != len(expected):
        raise make_error(subject, f"{len(expected)} coordinates", len(actual))
    for index, (x, y) in enumerate(zip(actual, expected, strict=True)):
        if not is_zero(x - y, modulus):
            texts = [format_value(reduce_coefficients(each, modulus)) for each in (y, x, x - y)]
            location = f"{subject}: coordinate {index}" if len(actual) > 1 else subject
            raise make_error(location, texts[0], f"{texts[1]} (difference: {texts[2]})")


@contextmanager
def prefix_errors(prefix: str) -> Iterator[None]:
    """Put `prefix`, usually a routine's name, before the message of a `ProofError`."""
    try:
        yield
    except ProofError as error:
        raise ProofError(f"{prefix}: {error}") from None
