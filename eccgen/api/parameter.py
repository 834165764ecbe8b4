"""The parameters of the C API, and their types."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import StrEnum, auto

from eccgen.curves.model import Curve


@dataclass(frozen=True)
class FixedBytes:
    """A byte string whose length depends only on the curve."""

    expression: str  # The length in C, inside the curve's own source file.
    get_length: Callable[[Curve], int]


@dataclass(frozen=True)
class VariableBytes:
    """A byte string that C passes as a pointer NAME and a length NAME_len."""


@dataclass(frozen=True)
class Enumeration:
    c_type: str
    prefix: str  # Of each enumerator in C.
    words: tuple[str, ...]  # The enumerators, as vectors spell them.
    first_value: int = 0

    @property
    def values(self) -> dict[str, int]:
        return {word: value for value, word in enumerate(self.words, self.first_value)}

    def format_enumerator(self, word: str) -> str:
        return self.prefix + word.upper()


@dataclass(frozen=True)
class Structure:
    """A structure that only the operation `constructor` may fill. A vector gives `source` in its place."""

    name: str  # Without the curve's prefix.
    members: Mapping[str, FixedBytes]
    constructor: str
    source: Parameter  # The constructor's only input.
    comment: str


Type = FixedBytes | VariableBytes | Enumeration | Structure

BYTES = VariableBytes()
FIELD = FixedBytes("FIELD_BYTES", lambda curve: curve.field_bytes)
SCALAR = FixedBytes("SCALAR_BYTES", lambda curve: curve.scalar_bytes)
POINT = FixedBytes("POINT_BYTES", lambda curve: 1 + 2 * curve.field_bytes)
COMPRESSED_POINT = FixedBytes("1 + FIELD_BYTES", lambda curve: 1 + curve.field_bytes)
SCALAR_PAIR = FixedBytes("2 * SCALAR_BYTES", lambda curve: 2 * curve.scalar_bytes)

# eccgen.h declares these once for all curves.
HASH = Enumeration("eccgen_hash", "ECCGEN_", ("sha1", "sha224", "sha256", "sha384", "sha512", "sm3"), 1)
EDDSA_FORM = Enumeration("eccgen_eddsa_form", "ECCGEN_EDDSA_", ("pure", "ctx", "ph"))
ENUMERATIONS = HASH, EDDSA_FORM


class Usage(StrEnum):
    """What a parameter carries. In a batch, the value is the name of its member of eccgen_item."""

    OUT = auto()
    OUT_PRIV = auto()
    PRIV = auto()  # A private key, a seed or a scalar.
    PUB = auto()  # A public key or a point.
    MSG = auto()
    NONCE = auto()
    SIG = auto()
    CONTEXT = auto()
    FORM = auto()  # An enumerator.


@dataclass(frozen=True)
class Parameter:
    name: str
    type: Type
    usage: Usage
    is_secret: bool = True

    @property
    def is_output(self) -> bool:
        return self.usage in (Usage.OUT, Usage.OUT_PRIV)

    def get_length(self, curve: Curve) -> int:
        assert isinstance(self.type, FixedBytes), f"{self.name} has no fixed length"
        return self.type.get_length(curve)

    def select_arguments[T](self, value: T, length: T) -> tuple[T, ...]:
        """Return this parameter's arguments in C: `value`, and `length` if its type passes one."""
        return (value, length) if self.type is BYTES else (value,)


def make_public(name: str, type: Type, usage: Usage) -> Parameter:
    return Parameter(name, type, usage, is_secret=False)


# Parameters that several schemes have.
PRIVATE_KEY = Parameter("priv", SCALAR, Usage.PRIV)
PUBLIC_KEY = make_public("pub", BYTES, Usage.PUB)
PEER = make_public("peer", BYTES, Usage.PUB)
INPUT_POINT = make_public("point", BYTES, Usage.PUB)
MESSAGE = make_public("msg", BYTES, Usage.MSG)
DIGEST = make_public("digest", BYTES, Usage.MSG)
NONCE = Parameter("nonce", SCALAR, Usage.NONCE)
INPUT_SIGNATURE = make_public("rs", SCALAR_PAIR, Usage.SIG)
OUTPUT_SIGNATURE = make_public("rs", SCALAR_PAIR, Usage.OUT)
