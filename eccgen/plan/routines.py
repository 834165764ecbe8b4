"""The routines that templates call by name: a curve's formulas, lowered onto the field of one back end."""

from collections.abc import Iterable, Mapping

from eccgen.curves.model import Curve, Montgomery
from eccgen.field.interface import Field
from eccgen.formulas import library
from eccgen.formulas.calls import lower_to_calls
from eccgen.formulas.op3 import Formula, parse
from eccgen.ir.program import Port, Routine
from eccgen.plan.comb import entry_members
from eccgen.plan.model import Model

MIN_CHORD_BITS = 6  # In a smaller group, the odd multiples in a table may meet.

Struct = tuple[str, Iterable[str]]  # A C type without its back end's prefix, and its members.
JACOBIAN: Struct = "jacobian", "XYZ"


def expression(field: Field, name: str, text: str, summary: str = "", **constants: int) -> Routine:
    """It takes and gives stored elements, so templates may compose it freely."""
    formula = parse(f"r = {text}", name)
    inputs = {variable: Port(variable, field.stored) for variable in sorted(formula.inputs - set(constants))}
    outputs = {"r": Port("r", field.stored)}
    return lower_to_calls(
        field, f"{field.prefix}_{name}", summary or f"r = {text}.", formula, constants, outputs, inputs
    )


def enter(field: Field) -> Routine:
    summary = f"r = a, without the factor that {field.load.name} leaves in it."
    return expression(
        field, "enter", "a * factor", summary, factor=pow(field.stored.scale, -1, field.modulus)
    )


class GroupRoutines:
    """`own` holds the user's formulas, by role."""

    def __init__(self, curve: Curve, model: Model, field: Field, own: Mapping[str, Formula]) -> None:
        self.curve, self.model, self.field, self.own = curve, model, field, own
        self.prefix = field.machine.prefix
        self.pt: Struct = "pt", model.coordinates

    def formula(self, role: str) -> Formula:
        return self.own.get(role) or self.model.formula(role)

    def _members(self, parameter: str, struct: Struct, suffix: str = "") -> dict[str, Port]:
        """The ports of one parameter, by their names in op3."""
        type_name, members = struct
        return {m + suffix: Port(parameter, self.field.stored, m, self.prefix + type_name) for m in members}

    def _elements(self, *names: str) -> dict[str, Port]:
        return {name: Port(name, self.field.stored) for name in names}

    def _on_points(
        self,
        name: str,
        summary: str,
        formula: Formula,
        r: Struct,
        p: Struct | None,
        q: Struct | None = None,
        **fixed: int,
    ) -> Routine:
        """r, p and q are the points 3, 1 and 2 of the formula."""
        inputs = (self._members("p", p, "1") if p else {}) | (self._members("q", q, "2") if q else {})
        name, shared, outputs = self.prefix + name, self.model.constants, self._members("r", r, "3")
        return lower_to_calls(
            self.field, name, summary, formula, {**shared, **fixed}, outputs, inputs, shared
        )

    def points(self, chord: Formula | None = None) -> list[Routine]:
        """With a chord rule to cover its exceptions, the template builds pt_add from the two."""
        lower, pt, madd = self._on_points, self.pt, self.formula("madd")
        affine = "affine", entry_members(madd, self.model)
        neutral = {f"{name}1": value for name, value in zip(pt[1], self.model.identity, strict=True)}
        summary = "r = q, as the sum of q and the neutral element."
        return [
            lower("pt_double", "r = 2p.", self.formula("dbl"), pt, pt),
            lower("pt_add_odd" if chord else "pt_add", "r = p + q.", self.formula("add"), pt, pt, pt),
            lower("pt_add_affine", "r = p + q.", madd, pt, pt, affine),
            lower("pt_from_affine", summary, madd, pt, None, affine, **neutral),
            *([lower("pt_add_chord", "r = p + q, unless p = q.", chord, pt, pt, pt)] if chord else []),
        ]

    def chains(self) -> list[Routine]:
        """Cheaper doublings, for when another follows."""
        if "dbl" in self.own:
            return []
        lower, pt, xyz = self._on_points, self.pt, ("pt", "XYZ")
        if self.model.is_edwards:
            return [lower("pt_double_xyz", "r = 2p, but for T.", self.formula("dbl"), xyz, xyz)]
        # Lanes add in Jacobian coordinates too. A chain that only doubles is cheaper with Y doubled.
        is_vector = self.field.machine.is_vector
        kind, role = ("jacobian", "jacobian-batch-dbl") if is_vector else ("chain", "chain-dbl")
        there, back = (library.load(f"weierstrass/{way}-{kind}") for way in ("to", "from"))
        return [
            lower("jacobian_from_pt", "r = p, unless p is infinite.", there, JACOBIAN, pt),
            lower("jacobian_double", "r = 2p.", self.formula(role), JACOBIAN, JACOBIAN),
            lower("jacobian_to_pt", "r = p.", back, pt, JACOBIAN),
        ]

    def wire(self) -> list[Routine]:
        """The equation of the curve on the wire, and the maps between it and the model."""
        field, model, elements = self.field, self.model, self._elements
        on_wire, formula = (
            {"a": self.curve.wire.a, "b": self.curve.wire.b},
            library.load("weierstrass/y-squared"),
        )
        summary = "r = x^3 + a x + b."
        y_squared = lower_to_calls(
            field, "fe_y_squared", summary, formula, on_wire, elements("r"), elements("x")
        )
        if model.is_wire:
            return [y_squared]

        def lower(way: str, summary: str, r: Struct, inputs: Mapping[str, Port]) -> Routine:
            name, outputs = f"pt_map_{way}_wire", self._members("r", r, "3")
            return lower_to_calls(field, name, summary, model.map(way), model.map_constants, outputs, inputs)

        p = self._members("p", self.pt, "1")
        return [
            y_squared,
            lower("from", "r = the image of (x, y).", self.pt, elements("x", "y")),
            lower("to", "(r.X : r.Y : r.Z) = p, on the curve of the wire.", ("pt", "XYZ"), p),
        ]

    def encodings(self) -> list[Routine]:
        """The ways between the Edwards model and the encodings of XDH and EdDSA."""

        def lower(name: str, summary: str, op3: str, outputs: str, inputs: str, **constants: int) -> Routine:
            ports = (self._elements(*names.split()) for names in (outputs, inputs))
            return lower_to_calls(
                self.field, name, summary, library.load(f"edwards/{op3}"), constants, *ports
            )

        if "eddsa" in self.curve.schemes:
            return [lower("fe_x_squared", "u/v = x^2.", "x-squared", "u v", "y", **self.model.constants)]
        if curve := self._montgomery:
            summary, s = "X3/Z3 = u, on the Montgomery curve.", self.model.map_constants["s"]
            return [lower("pt_map_to_montgomery", summary, "to-montgomery", "X3 Z3", "Y1 Z1", s=s, b=curve.b)]
        return []

    @property
    def _montgomery(self) -> Montgomery | None:
        equation = self.curve.equation
        return equation if "xdh" in self.curve.schemes and isinstance(equation, Montgomery) else None

    def ladder_formula(self) -> tuple[Formula, dict[str, int]] | None:
        """The step of XDH, with its constants."""
        if not (curve := self._montgomery):
            return None
        constants = {"a": curve.a}
        return self.own.get("ladder") or library.choose("montgomery", "ladder", constants, curve.p), constants

    def _ladder_step(self, formula: Formula, constants: Mapping[str, int], letters: str) -> Routine:
        """From the points 2 and 3 of the formula to its points 4 and 5."""
        before, after = (
            [letter + index for index in indices for letter in letters] for indices in ("23", "45")
        )
        r, p = (self._members(parameter, ("ladder", before)) for parameter in "rp")
        outputs, inputs = dict(zip(after, r.values(), strict=True)), p | {"X1": Port("u", self.field.stored)}
        name, summary = f"{self.prefix}ladder_step", "r = one step of the ladder from p."
        return lower_to_calls(self.field, name, summary, formula, constants, outputs, inputs)

    def ladder(self) -> list[Routine]:
        return [self._ladder_step(*found, "XZ")] if (found := self.ladder_formula()) else []

    def batches(self) -> list[Routine]:
        """What only batches need. The cheaper point formulas give way to any of the user's own."""
        field, routines = self.field, []
        if found := self.ladder_formula():
            routines.append(self._ladder_step(library.load("montgomery/sums-step"), found[1], "SD"))
        if "eddsa" in self.curve.schemes:
            routines += [
                enter(field),
                expression(field, "product", "a * b"),
                expression(field, "square", "a^2"),
            ]
        if self.own.keys() & {"dbl", "add", "madd"}:
            return routines
        if self.model.is_edwards:
            return routines + self.chains()
        if self.curve.order.bit_length() < MIN_CHORD_BITS:
            return routines
        chord, summary = (
            library.load("weierstrass/jacobian-chord"),
            "r = p + q, for finite points with different x.",
        )
        return [
            *routines,
            *self.chains(),
            self._on_points("jacobian_add", summary, chord, JACOBIAN, JACOBIAN, JACOBIAN),
            self._on_points(
                "jacobian_add_affine", summary, chord, JACOBIAN, JACOBIAN, ("affine", "XY"), Z2=1
            ),
        ]
