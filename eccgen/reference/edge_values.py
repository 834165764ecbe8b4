"""The scalars, points and encodings on which implementations tend to fail, each with its description."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice
from random import Random
from typing import Final

from flint import fmpz_mod_poly_ctx

from eccgen.api.outcome import Argument
from eccgen.curves.model import Affine
from eccgen.reference.encoding import Point
from eccgen.reference.model import ReferenceModel

CaseInput = tuple[str, str, *tuple[Argument, ...]]  # An operation, what the case tests, and the arguments.

SWEEP_RADIUS = 2**7  # Twice the largest digit of a signed window of 7 bits.
MAX_ATTEMPTS = 128  # On a tiny curve, a search may have no solution.
LISTED_COFACTOR = 16  # Up to here every point of small order is used; beyond, a sample.
SMALL_FACTOR_LIMIT = (
    64  # The limit of trial division, and of the cofactors for which a search is worth its cost.
)


class EdgeValues[Model: ReferenceModel]:
    def __init__(self, oracle: Model, seed: int, thorough: bool) -> None:
        self.oracle: Final = oracle
        self.thorough, self.random = thorough, Random(seed)
        self.curve, self.group, self.encode = oracle.curve, oracle.group, oracle.encode
        self.p, self.q, self.h = oracle.p, oracle.q, oracle.h
        self.all_ones = 256**self.curve.scalar_bytes - 1
        self.secret = self.random.randrange(1, max(2, self.q - 1))  # SM2 cannot take q - 1.
        self.public = self.multiply_base(self.secret)

    def draw_scalar(self) -> int:
        return self.random.randrange(1, self.q)

    def multiply_base(self, k: int) -> Affine:
        point = self.oracle.multiply_base(k)
        assert point is not None
        return point

    def list_neighbors(self, name: str, center: int, radius: int = SWEEP_RADIUS) -> dict[str, int]:
        radius = radius if self.thorough else 1
        return {
            f"{name} {'-' if i < 0 else '+'} {abs(i)}" if center and i else name if center else f"{i}": k
            for i in range(-radius, radius + 1)
            if (k := center + i) >= 0
        }

    @cached_property
    def scalars(self) -> dict[str, int]:
        """Values of S bytes, in range or not."""
        scalars = {"random": self.secret, "all ones": self.all_ones}
        scalars |= self.list_neighbors("0", 0) | self.list_neighbors("q", self.q)
        if self.thorough:
            top = 2 ** (self.q.bit_length() - 1)
            scalars |= self.list_neighbors("(q + 1)/2", (self.q + 1) // 2, 2) | self.list_neighbors(
                "q's top bit", top, 2
            )
            for width in range(2, 9):  # The largest digit of a window, throughout.
                pattern = sum(1 << bit for bit in range(width - 1, top.bit_length() - 1, width))
                scalars[f"the top bit of each {width}-bit window"] = pattern
        return {name: k for name, k in scalars.items() if self.encode.fits_scalar(k)}

    @cached_property
    def bad_scalars(self) -> dict[str, int]:
        scalars = {"0": 0, "q": self.q, "q + 1": self.q + 1, "all ones": self.all_ones}
        return {name: k for name, k in scalars.items() if self.encode.fits_scalar(k)}

    def iterate_points(self, start: int, step: int = 1) -> Iterator[Affine]:
        for x in range(start, start + step * MAX_ATTEMPTS, step):
            if 0 <= x < self.p:
                yield from self.group.find_points(x)[:1]

    def find_subgroup_point(self, start: int, step: int = 1) -> Point:
        if self.h > SMALL_FACTOR_LIMIT and self.p > 2**32:
            return None
        return next(filter(self.oracle.is_in_subgroup, self.iterate_points(start, step)), None)

    @cached_property
    def least_x(self) -> Point:
        """The point of order q with the least x above 0."""
        return self.find_subgroup_point(1)

    @cached_property
    def greatest_x(self) -> Point:
        return self.find_subgroup_point(self.p - 1, -1)

    @cached_property
    def least_y(self) -> Point:
        ring = fmpz_mod_poly_ctx(self.p)
        for y in range(1, min(MAX_ATTEMPTS, self.p)):
            if roots := ring([self.curve.wire.b - y * y, self.curve.wire.a, 0, 1]).roots():
                return min(int(x) for x, _ in roots), y
        return None

    @cached_property
    def small_order(self) -> list[Affine]:
        """Finite points whose order divides h."""
        add, multiply = self.group.add, self.group.multiply
        found: set[Point] = {None}
        for _ in range(32 if self.h <= LISTED_COFACTOR else 3):
            if len(found) == self.h:
                break
            point = multiply(self.q, next(self.iterate_points(self.random.randrange(self.p)), None))
            if self.h <= LISTED_COFACTOR:
                found = {add(known, multiply(k, point)) for known in found for k in range(self.h)}
            else:
                found |= {point, *self._split_by_prime_powers(point)}
        return sorted(point for point in found if point)

    def _split_by_prime_powers(self, point: Point) -> Iterator[Point]:
        rest = self.h
        for prime in range(2, SMALL_FACTOR_LIMIT):
            exponent = 0
            while rest % prime == 0:
                rest, exponent = rest // prime, exponent + 1
            if exponent:
                part = self.group.multiply(self.h // prime**exponent, point)
                chain = (self.group.multiply(prime**i, part) for i in range(exponent))
                yield from list(filter(None, chain))[-3:]

    def describe_order(self, point: Affine) -> str:
        orders = (n for n in range(2, SMALL_FACTOR_LIMIT + 1) if self.group.multiply(n, point) is None)
        return f"order {next(orders, 'dividing h')}"

    @cached_property
    def outside_subgroup(self) -> dict[str, Affine]:
        points: dict[str, Point] = {}
        for i, point in enumerate(self.small_order if self.thorough else self.small_order[:1], 1):
            name = f"small-order point {i} ({self.describe_order(point)})"
            points[name] = point
            points[f"a point of order q plus {name}"] = self.group.add(self.public, point)
        return _drop_missing(points.items())

    @cached_property
    def points(self) -> dict[str, Affine]:
        """Finite points of the curve, of any order."""
        points: dict[str, Point] = {"a random point": self.public}
        for point in self.group.find_points(0):
            points[f"the point with x = 0 and {'odd' if point[1] % 2 else 'even'} y"] = point
        if self.thorough:
            points |= {
                "G": self.multiply_base(1),
                "-G": self.multiply_base(self.q - 1),
                "a point with a small x": next(self.iterate_points(1), None),
                "a point with x near p": next(self.iterate_points(self.p - 1, -1), None),
                "a point with a small y": self.least_y,
                "a point with y near p": self.group.negate(self.least_y),
            }
            for name, x in self.list_limb_patterns().items():
                points[f"a point with x near {name}"] = next(self.iterate_points(x, -1), None)
        return _drop_missing(points.items()) | self.outside_subgroup

    def list_limb_patterns(self) -> dict[str, int]:
        """Field elements that drive carries to their limits, as they are or in Montgomery form."""
        bits = self.p.bit_length()
        patterns = {"all ones": 2 ** (bits - 1) - 1}
        for width in (32, 52, 64):
            stripes = sum(2**width - 1 << shift for shift in range(0, bits, 2 * width))
            patterns[f"{width}-bit limbs alternately full and empty"] = stripes % 2 ** (bits - 1)
            patterns[f"-1/R for {width}-bit limbs"] = -pow(2, -(bits + -bits % width), self.p) % self.p
        return patterns

    @cached_property
    def unreduced(self) -> dict[str, tuple[Affine, bytes]]:
        """Points, and encodings of them in which p is added to a coordinate."""
        if not self.thorough:
            return {}
        encode, p, variants = self.encode, self.p, {}
        for x, y in filter(None, [*self.group.find_points(0)[:1], self.least_x]):
            variants[f"a point with x = p + {x}"] = (x, y), encode.point((x + p, y))
            variants[f"a point with x = p + {x}, compressed"] = (x, y), encode.compressed((x + p, y))
        for x, y in filter(None, [self.least_y]):
            variants[f"a point with y = p + {y}"] = (x, y), encode.point((x, y + p))
        return variants

    @cached_property
    def malformed(self) -> dict[str, bytes]:
        """Byte strings that do not encode a finite point."""
        encode, p, size = self.encode, self.p, self.curve.field_bytes
        x, y = self.public
        full, short = encode.point(self.public), encode.compressed(self.public)
        strings = {"a point off the curve": encode.point((x, (y + 1) % p)), "infinity as one byte": b"\0"}
        if not self.thorough:
            return strings
        strings |= {
            "a point of order 2 on a curve with another b": encode.point((x, 0)),
            "the coordinates (0, 0)": encode.point((0, 0)),
            "the coordinates (p, p)": encode.point((p, p)),
            "coordinates of all ones": b"\4" + b"\xff" * 2 * size,
            "infinity as 1 + 2F zero bytes": encode.point(None),
            "1 + F zero bytes": bytes(1 + size),
            "an empty encoding": b"",
            "the hybrid form": bytes([6 + y % 2]) + full[1:],
            "coordinates without a prefix": full[1:],
            "x alone under the prefix 4": b"\4" + short[1:],
            "x alone under the prefix 0x82": b"\x82" + short[1:],
        }
        for prefix in (0, 1, 2, 3, 5, 0x84):
            strings[f"x and y under the prefix {prefix:#x}"] = bytes([prefix]) + full[1:]
        for name, data in {"an uncompressed point": full, "a compressed point": short}.items():
            strings |= {f"{name} a byte short": data[:-1], f"{name} with a trailing byte": data + b"\0"}
        for twist_x in islice((x for x in range(min(MAX_ATTEMPTS, p)) if not self.group.find_points(x)), 1):
            strings["a compressed x of the twist"] = encode.compressed((twist_x, 0))
        strings |= {name: data for name, (_, data) in self.unreduced.items()}
        for root in islice((x for x, y in self.small_order if y == 0), 1):
            strings["y = 0, compressed as odd"] = encode.compressed((root, 1))
        return strings

    @cached_property
    def encodings(self) -> dict[str, bytes]:
        """The inputs of every function that decodes a point."""
        strings = {name: self.encode.point(point) for name, point in self.points.items()}
        for name, point in self.points.items():
            strings[f"{name}, compressed"] = self.encode.compressed(point)
        return strings | self.malformed


def _drop_missing(points: Iterable[tuple[str, Point]]) -> dict[str, Affine]:
    return {name: point for name, point in points if point}
