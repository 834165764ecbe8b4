"""What eccgen refuses on sight, before any costly arithmetic."""

import re
from collections.abc import Sequence

from eccgen import EccgenError

MAX_FIELD_BITS = 1024
MAX_FILE_MEGABYTES = 4
MAX_CURVES_IN_FILE = 100  # Validating one of 1,024 bits takes seconds.


def supported_modulus(p: int) -> int:
    if p <= 3:
        raise EccgenError("p must be above 3")
    if p.bit_length() > MAX_FIELD_BITS:
        raise EccgenError(f"p has {p.bit_length():,} bits, and the limit is {MAX_FIELD_BITS:,}")
    return p


def few_enough[T](curves: Sequence[T]) -> Sequence[T]:
    if len(curves) > MAX_CURVES_IN_FILE:
        raise EccgenError(f"the file has {len(curves):,} curves, and the limit is {MAX_CURVES_IN_FILE}")
    return curves


def refuse_binary_name(name: str) -> None:
    """Recognises the names that SEC 2, X9.62 and NIST give to curves over binary fields."""
    if re.fullmatch(r"(sect|c2[opt]nb)[0-9]{3}[a-z][0-9]|[bk]-(163|233|283|409|571)", name.lower()):
        raise EccgenError(f"{name}: {unsupported_field('binary')}")


def unsupported_field(kind: str) -> EccgenError:
    return EccgenError(f"{kind} fields are not supported, only prime fields")
