"""The group that obligations on points refer to: the checker's own, built from the curve's parameters."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

from eccgen.curves.model import TwistedEdwards
from eccgen.obligations.obligation_set import ObligationSet, Parameter
from eccgen.plan.backends import BackendPlan
from eccgen.plan.curve_plan import Plan
from eccgen.proof import law
from eccgen.proof.law import Point
from eccgen.proof.specification import PolynomialMap, get_specification


def build_paired_layout(coordinate_count: int) -> tuple[tuple[int, ...], ...]:
    """Return the layout that the templates gather and scatter: coordinate i in lanes 2i and 2i + 1."""
    indices = (min(lane // 2, coordinate_count - 1) for lane in range(8))
    return tuple(tuple(int(i == index) for i in range(coordinate_count)) for index in indices)


def _concatenate(*points: Point) -> Sequence[Any]:
    return [coordinate for point in points for coordinate in point]


class GroupObligationSet(ObligationSet):
    """`weierstrass` is the curve's short Weierstrass form, and `group` the model that routines compute in."""

    def __init__(self, plan: Plan, backend: BackendPlan) -> None:
        super().__init__(backend)
        self.plan, self.curve, self.p = plan, plan.curve, plan.curve.p
        equation = plan.model.equation
        self.weierstrass = law.Weierstrass(self.p, plan.curve.wire.a, plan.curve.wire.b)
        self.group: law.Group = (
            law.Edwards(self.p, equation.e, equation.d)
            if isinstance(equation, TwistedEdwards)
            else law.Weierstrass(self.p, equation.a, equation.b)
        )
        self.coordinates = "XYZT"[: len(self.group.identity)]

    def compute_generator(self) -> Point:
        """Return the base point in the model."""
        if self.plan.model.is_wire:
            return self.weierstrass.make_point(*self.curve.wire_generator)
        to_model = get_specification(self.plan.portable[0].routines["pt_map_from_wire"])
        return to_model(*self.curve.wire_generator)

    @cached_property
    def _entry_map(self) -> PolynomialMap:
        """A formula's definition of a table entry is untrusted, and so is evaluated only once."""

        def extend_point(*point: Any) -> list[Any]:
            coordinates = dict(zip(self.coordinates, point, strict=True))
            extended = self.backend.formulas["madd"].extend(coordinates, self.plan.model.constants, self.p)
            return [extended[member] for member in self.backend.comb.members]

        return PolynomialMap(extend_point, len(self.coordinates), self.p)

    def compute_entry(self, point: Point) -> list[Any]:
        """Return the members of the table entry for the affine `point`."""
        return self._entry_map(*point)

    def negate(self, point: Point) -> Point:
        negated = self.plan.model.negated
        return [
            -value if name in negated else value for name, value in zip(self.coordinates, point, strict=True)
        ]

    def check_group_law(
        self,
        name: str,
        parameters: Sequence[Parameter],
        prove: Callable[[law.PointMap], None],
        arrange: Callable[..., Point] = _concatenate,
    ) -> None:
        """Apply `prove` to the routine `name`. `arrange` turns points into the routine's inputs."""
        specification = self.get_map(name, self.p, *parameters)
        with self.record(name, "laws"):
            prove(lambda *points: specification(*arrange(*points)))
