"""The base of every scheme's reference model: SEC 1 keys and points, and the steps that schemes share."""

from eccgen.api.outcome import ACCEPTED, Argument, Failure, Outcome
from eccgen.curves.model import Affine, Curve
from eccgen.reference.encoding import Encoder, Point, decode_big_endian
from eccgen.reference.equations import Equations
from eccgen.reference.group import Group


class OperationError(Exception):
    """The operation fails with the status `failure`."""

    def __init__(self, failure: Failure) -> None:
        self.failure = failure


def require(condition: object, failure: Failure) -> None:
    if not condition:
        raise OperationError(failure)


def require_finite(point: Point, failure: Failure) -> Affine:
    if point is None:
        raise OperationError(failure)
    return point


class ReferenceModel:
    """A subclass has a method for each operation of its scheme, which follows the text of the standard."""

    def __init__(self, curve: Curve, group_type: type[Group]) -> None:
        self.curve, self.group_type = curve, group_type
        self.p, self.q, self.h = curve.p, curve.order, curve.cofactor
        self.group = group_type(curve.p, 0, curve.wire.a, curve.wire.b)
        self.generator = curve.wire_generator
        self.encode = Encoder(curve)

    def compute_output(self, operation: str, *arguments: Argument) -> bytes:
        output: bytes = getattr(self, operation)(*arguments)
        return output

    def compute_expected(self, operation: str, *arguments: Argument) -> Outcome:
        try:
            return self.compute_output(operation, *arguments)
        except OperationError as error:
            return error.failure

    def multiply_base(self, k: int) -> Point:
        return self.group.multiply(k, self.generator)

    def combine(self, k_base: int, k: int, point: Point) -> Point:
        return self.group.add(self.multiply_base(k_base), self.group.multiply(k, point))

    def is_in_subgroup(self, point: Point) -> bool:
        return self.h == 1 or self.group.multiply(self.q, point) is None

    def decode_private_key(self, priv: bytes) -> int:
        require(0 < decode_big_endian(priv) < self.q, Failure.BAD_KEY)
        return decode_big_endian(priv)

    def decode_point(self, data: bytes) -> Affine:
        """The point of which `data` is one of the two encodings."""
        for point in self.group.find_points(decode_big_endian(data[1 : 1 + self.curve.field_bytes]) % self.p):
            if data in (self.encode.point(point), self.encode.compressed(point)):
                return point
        raise OperationError(Failure.BAD_POINT)

    def decode_public_key(self, data: bytes) -> Affine:
        point = self.decode_point(data)
        require(self.is_in_subgroup(point), Failure.BAD_POINT)
        return point

    def compute_shared_point(self, k: int, peer: bytes) -> Affine:
        return require_finite(self.group.multiply(self.h * k, self.decode_point(peer)), Failure.BAD_POINT)

    def sign(self, equations: Equations, priv: bytes, digest: bytes, k: int) -> bytes:
        d, e = decode_big_endian(priv), equations.decode_digest(digest)
        require(equations.is_valid_key(d), Failure.BAD_KEY)
        require(k < self.q, Failure.BAD_ARGUMENT)
        x, _ = require_finite(self.multiply_base(k), Failure.BAD_ARGUMENT)
        r = equations.compute_r(x, e)
        s = equations.compute_s(d, k, r, e)
        require(equations.is_valid_signature(r, s), Failure.BAD_ARGUMENT)
        return self.encode.scalar(r, s)

    def verify(self, equations: Equations, rs: bytes, pub: bytes, digest: bytes) -> bytes:
        key, e = self.decode_public_key(pub), equations.decode_digest(digest)
        r, s = divmod(decode_big_endian(rs), 256**self.curve.scalar_bytes)
        require(equations.is_valid_signature(r, s), Failure.BAD_SIGNATURE)
        x, _ = require_finite(
            self.combine(*equations.compute_multipliers(r, s, e), key), Failure.BAD_SIGNATURE
        )
        require(equations.compute_r(x, e) == r, Failure.BAD_SIGNATURE)
        return ACCEPTED
