"""What a curve is: an equation over a prime field, a base point and a group order."""

import re
from dataclasses import dataclass
from functools import cached_property

Affine = tuple[int, int]


@dataclass(frozen=True)
class Weierstrass:
    """y^2 = x^3 + a x + b."""

    p: int
    a: int
    b: int

    def contains(self, point: Affine) -> bool:
        x, y = point
        return (y * y - x**3 - self.a * x - self.b) % self.p == 0

    @property
    def weierstrass(self) -> Weierstrass:
        return self

    def to_weierstrass(self, point: Affine) -> Affine:
        return point


@dataclass(frozen=True)
class TwistedEdwards:
    """e u^2 + v^2 = 1 + d u^2 v^2."""

    p: int
    e: int
    d: int

    def contains(self, point: Affine) -> bool:
        u, v = point
        return (self.e * u * u + v * v - 1 - self.d * u * u * v * v) % self.p == 0

    @property
    def s(self) -> int:
        return (self.e - self.d) * pow(4, -1, self.p) % self.p

    @property
    def t(self) -> int:
        return (self.e + self.d) * pow(6, -1, self.p) % self.p

    @property
    def weierstrass(self) -> Weierstrass:
        p, s, t = self.p, self.s, self.t
        return Weierstrass(p, (s * s - 3 * t * t) % p, (2 * t**3 - t * s * s) % p)

    def to_weierstrass(self, point: Affine) -> Affine:
        """The image of a point of order above 2 (RFC 7836, section 5.2)."""
        u, v = point
        ratio = self.s * (1 + v) * pow(1 - v, -1, self.p)
        return (ratio + self.t) % self.p, ratio * pow(u, -1, self.p) % self.p


@dataclass(frozen=True)
class Montgomery:
    """b v^2 = u^3 + a u^2 + u."""

    p: int
    a: int
    b: int

    def contains(self, point: Affine) -> bool:
        u, v = point
        return (self.b * v * v - u**3 - self.a * u * u - u) % self.p == 0

    @property
    def weierstrass(self) -> Weierstrass:
        p, a, b = self.p, self.a, self.b
        return Weierstrass(
            p, (3 - a * a) * pow(3 * b * b, -1, p) % p, (2 * a**3 - 9 * a) * pow(27 * b**3, -1, p) % p
        )

    def to_weierstrass(self, point: Affine) -> Affine:
        u, v = point
        return (3 * u + self.a) * pow(3 * self.b, -1, self.p) % self.p, v * pow(self.b, -1, self.p) % self.p


Equation = Weierstrass | TwistedEdwards | Montgomery


@dataclass(frozen=True)
class Curve:
    """Domain parameters. Coefficients and coordinates are reduced modulo p."""

    name: str
    equation: Equation
    generator: Affine
    order: int
    cofactor: int
    aliases: tuple[str, ...] = ()
    oids: tuple[str, ...] = ()
    standard: str = ""
    schemes: tuple[str, ...] = ()  # Names in eccgen.schemes, besides those that every curve has.

    def __str__(self) -> str:
        return self.name

    @property
    def p(self) -> int:
        return self.equation.p

    @property
    def encoded_generator(self) -> bytes:
        """Uncompressed, by SEC 1."""
        return b"\4" + b"".join(each.to_bytes(self.field_bytes) for each in self.wire_generator)

    @property
    def parameters(self) -> tuple[Equation, Affine, int, int]:
        return self.equation, self.generator, self.order, self.cofactor

    @cached_property
    def wire(self) -> Weierstrass:
        """The short Weierstrass form, which SEC 1 encodings, ECDH and ECDSA use."""
        return self.equation.weierstrass

    @cached_property
    def wire_generator(self) -> Affine:
        return self.equation.to_weierstrass(self.generator)

    @property
    def identifier(self) -> str:
        """The name as it appears in C symbols and file names."""
        return re.sub(r"[^a-z0-9]", "_", self.name.lower())

    @property
    def field_bytes(self) -> int:
        return (self.p.bit_length() + 7) // 8

    @property
    def scalar_bytes(self) -> int:
        return (self.order.bit_length() + 7) // 8
