"""The comb that a batch runs in each lane."""

from eccgen.curves.model import Curve
from eccgen.plan.comb import Shape


def comb_rows(curve: Curve, shape: Shape) -> tuple[int, int]:
    """The rows that a scalar needs, and how many of them have a sum below q in the first pass."""
    bits, spacing = curve.order.bit_length(), shape.width * shape.passes
    return -(-bits // spacing), (bits - 1 - shape.width) // spacing + 1
