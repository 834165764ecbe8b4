"""Closed integer intervals."""

from dataclasses import dataclass


@dataclass(slots=True, unsafe_hash=True)
class Interval:
    lo: int
    hi: int

    @staticmethod
    def unsigned(bits: int) -> Interval:
        return Interval(0, (1 << bits) - 1)

    @staticmethod
    def signed(bits: int) -> Interval:
        return Interval(-(1 << (bits - 1)), (1 << (bits - 1)) - 1)

    @property
    def magnitude(self) -> int:
        return max(-self.lo, self.hi)

    def __add__(self, other: Interval) -> Interval:
        return Interval(self.lo + other.lo, self.hi + other.hi)

    def __sub__(self, other: Interval) -> Interval:
        return Interval(self.lo - other.hi, self.hi - other.lo)

    def __neg__(self) -> Interval:
        return Interval(-self.hi, -self.lo)

    def __mul__(self, other: Interval | int) -> Interval:
        if isinstance(other, int):
            low, high = self.lo * other, self.hi * other
            return Interval(low, high) if other >= 0 else Interval(high, low)
        corners = self.lo * other.lo, self.lo * other.hi, self.hi * other.lo, self.hi * other.hi
        return Interval(min(corners), max(corners))

    def __rshift__(self, bits: int) -> Interval:
        return Interval(self.lo >> bits, self.hi >> bits)

    def __or__(self, other: Interval) -> Interval:
        return Interval(min(self.lo, other.lo), max(self.hi, other.hi))

    def __and__(self, other: Interval) -> Interval:
        return Interval(max(self.lo, other.lo), min(self.hi, other.hi))

    def __le__(self, other: Interval) -> bool:
        """Inclusion, as for sets."""
        return other.lo <= self.lo and self.hi <= other.hi

    def __str__(self) -> str:
        return f"[{self.lo:#x}, {self.hi:#x}]"
