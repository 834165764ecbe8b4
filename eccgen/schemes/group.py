"""The three multiplications, which take any scalar and any point of the curve."""

from collections.abc import Iterator

from eccgen.api.operation import Operation
from eccgen.api.outcome import Failure
from eccgen.api.parameter import BYTES, INPUT_POINT, POINT, SCALAR, Parameter, Usage, make_public
from eccgen.reference.edge_values import CaseInput, EdgeValues
from eccgen.reference.encoding import decode_big_endian, encode_padded
from eccgen.reference.model import ReferenceModel, require
from eccgen.schemes.scheme import Availability, Scheme

_PRODUCT = Parameter("out", POINT, Usage.OUT)

OPERATIONS = (
    Operation(
        "mul_base",
        (_PRODUCT, Parameter("k", SCALAR, Usage.PRIV)),
        "[k]G, [k]point and [k_base]G + [k]point, for any scalars and any point of the curve. Infinity is "
        "all zeros, or on input also one zero byte. k_len is public, and at most one more than the length "
        "of a coordinate; k is not reduced modulo q.",
    ),
    Operation("mul", (_PRODUCT, Parameter("k", BYTES, Usage.PRIV), INPUT_POINT), has_variable_base=True),
    Operation(
        "mul_two_vartime",
        (
            make_public("out", POINT, Usage.OUT),
            make_public("k_base", SCALAR, Usage.PRIV),
            make_public("k", BYTES, Usage.PRIV),
            INPUT_POINT,
        ),
        has_variable_base=True,
    ),
)


class GroupReference(ReferenceModel):
    def mul_base(self, k: bytes) -> bytes:
        return self.encode.point(self.multiply_base(decode_big_endian(k)))

    def mul(self, k: bytes, point: bytes) -> bytes:
        return self.mul_two_vartime(b"", k, point)

    def mul_two_vartime(self, k_base: bytes, k: bytes, point: bytes) -> bytes:
        require(len(k) <= self.curve.field_bytes + 1, Failure.BAD_ARGUMENT)
        operand = None if point in (b"\0", self.encode.point(None)) else self.decode_point(point)
        return self.encode.point(self.combine(decode_big_endian(k_base), decode_big_endian(k), operand))


def generate_cases(edges: EdgeValues[ReferenceModel]) -> Iterator[CaseInput]:
    for name, k in edges.scalars.items():
        yield "mul_base", f"k is {name}", edges.encode.scalar(k)
    yield from _generate_mul_cases(edges)
    yield from _generate_mul_two_cases(edges)


def _generate_mul_cases(edges: EdgeValues[ReferenceModel]) -> Iterator[CaseInput]:
    scalar, public = edges.encode.scalar, edges.encode.point(edges.public)
    longest = edges.curve.field_bytes + 1
    for name, k in edges.scalars.items():
        yield "mul", f"k is {name}", scalar(k), public
    for name, data in edges.encodings.items():
        yield "mul", f"a random multiple of {name}", scalar(edges.secret), data
    yield "mul", "k is F + 2 bytes long", encode_padded(longest + 1, 1), public
    if not edges.thorough:
        return

    for length in sorted({0, 1, longest - 2, longest - 1, longest}):
        yield "mul", f"k is {length} random bytes", edges.random.randbytes(length), public
        yield "mul", f"k is {length} bytes of all ones", b"\xff" * length, public
    yield "mul", "k is 1, padded to F + 1 bytes", encode_padded(longest, 1), public
    yield "mul", "0 times infinity", scalar(0), b"\0"

    # A scalar that is reduced modulo q, or padded with it, goes wrong only on these points.
    scalars = (
        edges.list_neighbors("0", 0, 4)
        | edges.list_neighbors("q", edges.q, 1)
        | edges.list_neighbors("hq", edges.h * edges.q, 1)
    )
    scalars["F + 1 bytes of all ones"] = 256**longest - 1
    with_x_zero = {name: point for name, point in edges.points.items() if point[0] == 0}
    for point_name, point in (with_x_zero | edges.outside_subgroup).items():
        for name, k in scalars.items():
            data = encode_padded(edges.curve.scalar_bytes, k)
            yield "mul", f"k is {name}, on {point_name}", data, edges.encode.point(point)


def _generate_mul_two_cases(edges: EdgeValues[ReferenceModel]) -> Iterator[CaseInput]:
    q, d, k = edges.q, edges.secret, edges.draw_scalar()
    scalar, public = edges.encode.scalar, edges.encode.point(edges.public)
    pairs = {
        "random scalars": (d, k),
        "the two products are equal": (k * d % q, k),
        "the two products cancel": (-k * d % q, k),
    }
    if edges.thorough:
        scalars = {"0": 0, "1": 1, "q - 1": q - 1, "q": q, "all ones": edges.all_ones}
        pairs |= {f"the scalars are {a} and {b}": (scalars[a], scalars[b]) for a in scalars for b in scalars}
    for name, (k_base, k_point) in pairs.items():
        yield "mul_two_vartime", name, scalar(k_base), scalar(k_point), public
    if not edges.thorough:
        return

    for name, data in edges.encodings.items():
        yield "mul_two_vartime", f"random scalars on {name}", scalar(k), scalar(d), data
    longest = edges.curve.field_bytes + 1
    for length in (0, longest, longest + 1):
        yield "mul_two_vartime", f"k is {length} bytes of all ones", scalar(k), b"\xff" * length, public
    for name, point in edges.outside_subgroup.items():
        yield (
            "mul_two_vartime",
            f"0 times G plus q times {name}",
            scalar(0),
            scalar(q),
            edges.encode.point(point),
        )
    # On these points an interleaved multiplication meets its own table.
    for name, multiple in {"G": 1, "-G": q - 1, "2G": 2, "G/2": (q + 1) // 2}.items():
        data = edges.encode.point(edges.oracle.multiply_base(multiple))
        for scalar_name, both in {"1": 1, "q - 1": q - 1, "the same": k}.items():
            comment = f"both scalars are {scalar_name}, on {name}"
            yield "mul_two_vartime", comment, scalar(both), scalar(both), data


SCHEME = Scheme("group", Availability.STANDARD, OPERATIONS, GroupReference, generate_cases)
