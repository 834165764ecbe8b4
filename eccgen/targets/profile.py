"""How much of the core a target carries, and under which names."""

from dataclasses import dataclass

from eccgen.api.operation import Operation
from eccgen.curves.model import Curve
from eccgen.schemes import STANDARD_SCHEMES, get_schemes

_ALWAYS = ("field", "point", "mul", "dispatch", "wipe")


# An ASYNC job of OpenSSL has 32 KB of stack. A module takes at most 24 KB, 1,280 bytes of it for its rigging.
OPENSSL_CORE_STACK_BYTES = 24 * 1024 - 1280


@dataclass(frozen=True)
class Profile:
    prefix: str = "eccgen"
    schemes: tuple[str, ...] = STANDARD_SCHEMES  # Besides those that the curve lists.
    draws_secrets: bool = True  # Whether the core makes keys and nonces, with the host's hash and randomness.
    small_frames: bool = False  # Whether a portable build keeps each stack frame within 4 KB.
    max_stack_bytes: int | None = None  # For one call of the core. A back end that needs more is left out.
    batched_scheme: str | None = None  # If set, only the curves of this scheme get batches.

    def api(self, curve: Curve) -> str:
        return f"{self.prefix}_{curve.identifier}"

    def list_layers(self, curve: Curve) -> list[str]:
        """Return the curve's headers, each after those that it builds on."""
        schemes = get_schemes(curve, self.schemes)
        return [*_ALWAYS, *dict.fromkeys(name for each in schemes for name in (*each.includes, each.name))]

    def list_operations(self, curve: Curve) -> list[Operation]:
        operations = (each for scheme in get_schemes(curve, self.schemes) for each in scheme.operations)
        return [each for each in operations if self.draws_secrets or not each.draws_secrets]


WHOLE = Profile()
MODULE = Profile(max_stack_bytes=OPENSSL_CORE_STACK_BYTES)
