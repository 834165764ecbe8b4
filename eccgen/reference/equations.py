"""A signature scheme as equations modulo q.

ECDSA, GOST R 34.10 and SM2 all sign with key d and nonce k by deriving r from x([k]G), and verify by deriving
it again from x([u1]G + [u2]Q). They differ only in a subclass of `Equations`.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar


@dataclass(frozen=True)
class Equations(ABC):
    q: int
    name: ClassVar[str]
    r_depends_on_digest: ClassVar[bool] = False

    def divide(self, numerator: int, denominator: int) -> int:
        return numerator * pow(denominator, -1, self.q) % self.q

    @abstractmethod
    def decode_digest(self, digest: bytes) -> int: ...

    def compute_r(self, x: int, e: int) -> int:
        return x % self.q

    @abstractmethod
    def compute_s(self, d: int, k: int, r: int, e: int) -> int: ...

    @abstractmethod
    def compute_multipliers(self, r: int, s: int, e: int) -> tuple[int, int]:
        """u1 and u2."""

    def is_valid_key(self, d: int) -> bool:
        return 0 < d < self.q

    def is_valid_signature(self, r: int, s: int) -> bool:
        return 0 < r < self.q and 0 < s < self.q

    @abstractmethod
    def solve(self, x: int, u1: int, u2: int) -> tuple[int, int, int]:
        """The r, s and e for which a verifier computes u1 and u2, and expects x."""

    @abstractmethod
    def encode_digest(self, e: int) -> bytes | None:
        """A digest that is read as e, if there is one."""

    @abstractmethod
    def solve_key(self, k: int, r: int, e: int) -> int:
        """The key d for which s is 0."""
