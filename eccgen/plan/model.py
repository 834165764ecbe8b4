"""The group in which the generated code computes, and the maps between it and the curve on the wire."""

from collections.abc import Mapping
from dataclasses import dataclass

from flint import fmpz

from eccgen.curves.isomorphism import complete_edwards, with_small_a, with_unit_e
from eccgen.curves.model import Affine, Curve, TwistedEdwards, Weierstrass
from eccgen.formulas import library
from eccgen.formulas.op3 import Formula
from eccgen.plan.endomorphism import Endomorphism, endomorphism


@dataclass(frozen=True)
class Model:
    name: str  # Its folder in op3/.
    equation: Weierstrass | TwistedEdwards
    coordinates: str
    identity: tuple[int, ...]
    negated: str  # The coordinates whose sign changes with the point's.
    constants: Mapping[str, int]
    map_constants: Mapping[str, int]
    # The addition law fails for two points whose difference has order 2.
    has_exceptions: bool = False
    endomorphism: Endomorphism | None = None
    # With a cofactor of 4, two halvings test for the subgroup. This is the one of s and -s for which
    # 2s - 3t is a square, so that it does not matter which half is found.
    halving_offset: int | None = None

    @property
    def is_wire(self) -> bool:
        return self.map_constants == {"u": 1}

    @property
    def is_edwards(self) -> bool:
        return isinstance(self.equation, TwistedEdwards)

    def formula(self, role: str) -> Formula:
        return library.choose(self.name, role, self.constants, self.equation.p)

    def map(self, direction: str) -> Formula:
        return library.load(f"{self.name}/{direction}-wire")

    def from_wire(self, point: Affine) -> dict[str, int]:
        """The coordinates, with Z = 1, of a point of order above 2."""
        p = self.equation.p
        image = self.map("from").run({"x": point[0], "y": point[1]}, self.map_constants, p)
        inverse = int(pow(fmpz(image["Z3"]), -1, p))
        return {name: image[f"{name}3"] * inverse % p for name in self.coordinates}


def model_of(curve: Curve) -> Model:
    """A complete Edwards curve if there is one, and else the Weierstrass curve with the cheapest a."""
    is_even = curve.cofactor % 2 == 0
    if is_even and (edwards := complete_edwards(curve.wire)):
        scaled, c = with_unit_e(edwards)
        constants, map_constants = {"e": scaled.e, "d": scaled.d}, {"s": edwards.s, "t": edwards.t, "c": c}
        offset = (edwards.s if curve.p % 4 == 3 else -edwards.s) if curve.cofactor == 4 else None
        return Model(
            "edwards", scaled, "XYZT", (0, 1, 1, 0), "XT", constants, map_constants, halving_offset=offset
        )
    small, u = with_small_a(curve.wire)
    return Model(
        "weierstrass",
        small,
        "XYZ",
        (0, 1, 0),
        "Y",
        {"a": small.a, "b": small.b},
        {"u": u},
        is_even,
        endomorphism(curve),
    )
