"""Admits a user's formulas into a stack, and decides where each of them runs."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from eccgen import EccgenError
from eccgen.curves.model import Curve, Equation, Montgomery, TwistedEdwards, Weierstrass
from eccgen.formulas.classification import MODEL_NAMES, Rating, Verdict, judge
from eccgen.formulas.op3 import Formula, assumption
from eccgen.formulas.signature import Operation

ROLES = {
    "add": Operation.ADDITION,
    "dbl": Operation.DOUBLING,
    "madd": Operation.MIXED_ADDITION,
    "ladder": Operation.LADDER_STEP,
    "lanes-add": Operation.ADDITION,
    "lanes-dbl": Operation.DOUBLING,
}
STACK_COORDINATES = {Weierstrass: "projective", TwistedEdwards: "extended", Montgomery: "xz"}
MAX_PACKED_COORDINATES = 4  # Each takes a pair of lanes.


def objection(role: str, verdict: Verdict, curve: Curve, inner: Equation) -> str | None:
    """Why the formula cannot have this role in a stack that computes on `inner`."""
    operation, formula = verdict.signature.operation, verdict.signature.formula
    if role == "ladder":
        if "xdh" not in curve.schemes or not isinstance(curve.equation, Montgomery):
            return "its stack has no ladder"
        inner = curve.equation
    if operation is not ROLES[role] and (role, operation) != ("madd", Operation.ADDITION):
        return f"this role is for {ROLES[role]}s, not {operation}s"
    if verdict.rating <= Rating.WRONG:
        return f"{verdict.rating}: {verdict.reason}"
    # Where the order is even, the stack covers the exceptions of the Weierstrass reference law.
    if verdict.rating < Rating.COMPLETE and not verdict.is_reference:
        return f"{verdict.rating}: {verdict.reason}. A secret could reach an exception"
    if (verdict.system.name, verdict.system.model) != (STACK_COORDINATES[type(inner)], type(inner)):
        used = f"{STACK_COORDINATES[type(inner)]} {MODEL_NAMES[type(inner)]}"
        return f"it is a right {verdict.subject}, but the stack uses {used} coordinates"
    if verdict.equation != inner:
        return "it is right on the curve as given, but not on the isomorphic one that the stack computes on"
    if not verdict.is_reference:
        return "it is complete, but the checker proves only constant multiples of its reference law"
    if formula.definitions and role in ("add", "dbl", "ladder"):
        return f"this role has no room for further coordinates ({formula.definitions[0].place})"
    if role.startswith("lanes"):
        for count, definition in enumerate(formula.definitions, len(verdict.system.coordinates) + 1):
            if count > MAX_PACKED_COORDINATES:
                return f"a vector holds only {MAX_PACKED_COORDINATES} coordinates ({definition.place})"
            if f"{definition.target}3" not in formula.writes:
                return f"it never writes {definition.target}3"
    return None


def _assuming(formula: Formula, text: str) -> Formula:
    return replace(formula, assumptions=(*formula.assumptions, assumption(text, formula.name)))


def _further(formula: Formula) -> list[str]:
    return [definition.text.replace(" ", "") for definition in formula.definitions]


def substitutes(
    own: Mapping[str, Formula], curve: Curve, inner: Equation, shipped: Callable[[str], Formula]
) -> dict[str, Formula]:
    """The formulas that replace shipped ones, by role. `add` and `dbl` also fill their open variants."""
    chosen = {}
    for role, formula in own.items():
        verdict = judge(formula, curve, inner)
        if reason := objection(role, verdict, curve, inner):
            raise EccgenError(f"{formula.name} cannot be the {role} formula of {curve}: {reason}")
        chosen[role] = verdict.signature.formula
    for role, variant in (("add", "madd"), ("add", "lanes-add"), ("dbl", "lanes-dbl")):
        if role in chosen:
            chosen.setdefault(variant, chosen[role])
    for role, text in (("madd", "Z2 = 1"), ("ladder", "Z1 = 1")):
        if role in chosen:
            chosen[role] = _assuming(chosen[role], text)

    # The two formulas in lanes pass points to each other, so they need the same coordinates.
    for role, partner in (("add", "dbl"), ("dbl", "add")):
        if packed := chosen.get(f"lanes-{role}"):
            given = chosen.get(f"lanes-{partner}")
            options = [given] if given else [shipped(f"lanes-{partner}"), shipped(partner)]
            if not (fitting := [option for option in options if _further(option) == _further(packed)]):
                raise EccgenError(
                    f"{packed.name} and {options[0].name} would share a point in lanes, but their `define` "
                    "lines differ; give lanes-add and lanes-dbl with the same ones"
                )
            chosen[f"lanes-{partner}"] = fitting[0]
    return chosen
