"""Numbers and points as the byte strings of a test vector."""

from dataclasses import dataclass

from eccgen.curves.model import Affine, Curve

Point = Affine | None  # None is the point at infinity.


def decode_big_endian(data: bytes) -> int:
    return int.from_bytes(data, "big")


def decode_little_endian(data: bytes) -> int:
    return int.from_bytes(data, "little")


def encode_padded(length: int, value: int) -> bytes:
    """Big-endian, and longer than `length` only if the value needs it."""
    return value.to_bytes(max(length, (value.bit_length() + 7) // 8), "big")


@dataclass(frozen=True)
class Encoder:
    curve: Curve

    def element(self, value: int) -> bytes:
        return encode_padded(self.curve.field_bytes, value)

    def scalar(self, *values: int) -> bytes:
        return b"".join(value.to_bytes(self.curve.scalar_bytes, "big") for value in values)

    def fits_scalar(self, *values: int) -> bool:
        return all(0 <= value < 256**self.curve.scalar_bytes for value in values)

    def point(self, point: Point) -> bytes:
        if point is None:
            return bytes(1 + 2 * self.curve.field_bytes)
        return b"\4" + self.element(point[0]) + self.element(point[1])

    def compressed(self, point: Affine) -> bytes:
        return bytes([2 + point[1] % 2]) + self.element(point[0])
