"""The scalars of RFC 7748 and RFC 8032."""

from eccgen.curves.model import Curve
from eccgen.reference.encoding import decode_little_endian


def clamp(curve: Curve, secret: bytes) -> int:
    """Return `secret` as a number that is as long as p, and a multiple of the cofactor."""
    top = 1 << curve.p.bit_length() - 1
    return top + decode_little_endian(secret) % top // curve.cofactor * curve.cofactor
