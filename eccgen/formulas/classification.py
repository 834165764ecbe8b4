"""Judges any formula on a curve: is it the group law, and has it exceptions?

Nothing here is trusted: a formula that goes into a library is proved again by the checker, as lowered.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from enum import IntEnum, auto
from typing import Any

from eccgen import EccgenError
from eccgen.curves.model import Affine, Curve, Equation, Montgomery, TwistedEdwards, Weierstrass
from eccgen.formulas.functions import Function, FunctionField, Pair, TooLarge
from eccgen.formulas.op3 import Formula, Statement, Undefined, Values
from eccgen.formulas.signature import Operation, Signature, System, signature, with_efd_names
from eccgen.proof import ProofError, law

MAX_DEGREE = 48
MODEL_NAMES = {Weierstrass: "Weierstrass", TwistedEdwards: "twisted Edwards", Montgomery: "Montgomery"}


class Rating(IntEnum):
    UNMET = auto()
    WRONG = auto()
    INCOMPLETE = auto()
    UNKNOWN = auto()
    COMPLETE = auto()

    def __str__(self) -> str:
        right = ("right but incomplete", "right but not known to be complete")
        return ("assumptions not met", "wrong", *right, "complete")[self - 1]


@dataclass(frozen=True)
class Verdict:
    rating: Rating
    reason: str
    signature: Signature
    system: System
    equation: Equation | None = None  # The form of the curve on which it was judged.
    is_reference: bool = False  # It is a constant multiple of the law that the checker knows.
    has_hint: bool = False  # It is right on a similar curve, so this is the likely way to read it.

    @property
    def subject(self) -> str:
        model = MODEL_NAMES[self.system.model]
        return f"{self.signature.operation} in {self.system.name} {model} coordinates"


class _Trial:
    """One formula, read in one system of coordinates, on one form of the curve."""

    def __init__(self, claim: Signature, system: System, equation: Equation) -> None:
        if isinstance(equation, TwistedEdwards):
            claim = replace(claim, formula=with_efd_names(claim.formula))
        self.claim, self.formula, self.operation = claim, claim.formula, claim.operation
        self.system, self.equation, self.p = system, equation, equation.p
        self.constants = {name: value for name, value in asdict(equation).items() if name != "p"}
        self.field = FunctionField(equation)
        self.outputs: Values = {}
        self.statement = self.formula.statements[0]

    def _inputs(self, points: Sequence[Values]) -> dict[str, Any]:
        extended = (self.formula.extend(point, self.constants, self.p) for point in points)
        return {f"{name}{i}": value for i, point in enumerate(extended, 1) for name, value in point.items()}

    def _generic(self) -> tuple[list[Values], dict[int, Pair]]:
        """The most general inputs, and the results that they should give, by index."""
        field, claim = self.field, self.claim
        first, second = field.first, field.second
        scales: list[Function | int] = [*field.scales]
        if claim.shares_z:
            scales[1] = scales[0] = 1 if claim.affine & {1, 2} else scales[0]
        for index in claim.affine:
            scales[index - 1] = 1
        if self.operation is Operation.DOUBLING:
            points, results = [first], {3: field.add(first, first)}
        elif len(claim.points) == 2:
            points, results = [first, second], {3: field.add(first, second)}
        else:
            points = [field.add(first, (second[0], -second[1])), first, second]
            doubled = {4: field.add(first, first)} if self.operation is Operation.LADDER_STEP else {}
            results = {**doubled, 5: field.add(first, second)}
        return list(map(self.system.point, points, scales, strict=False)), results

    def _watch(self, statement: Statement, value: Function | int) -> None:
        if isinstance(value, Function) and value.degree > MAX_DEGREE:
            raise EccgenError(f"{statement.place}: the degree passes the limit of {MAX_DEGREE}")
        statements = self.formula.statements
        self.statement = statements[min(statements.index(statement) + 1, len(statements) - 1)]

    def _check_definitions(self) -> None:
        """Further coordinates are linear, which lets a point be scaled and negated."""
        variables = [*self.field.scales, self.field.first[0]]
        point = self.formula.extend(
            dict(zip(self.system.coordinates, variables, strict=False)), self.constants, self.p
        )
        for definition in self.formula.definitions:
            value = self.field.lift(point[definition.target])
            is_linear = value.bottom.is_one() and {sum(term) for term in value.top.monoms()} == {1}
            if not is_linear or value.degree > MAX_DEGREE:
                raise EccgenError(f"{definition.place}: a further coordinate must be linear in the others")

    def mistake(self) -> str | None:
        """Where it differs from the affine rule, as a function on the curve."""
        try:
            self._check_definitions()
            points, results = self._generic()
            self.outputs = self.formula.run(self._inputs(points), self.constants, self.p, self._watch)
            return next((m for index, result in results.items() for m in self._compare(index, result)), None)
        except TooLarge:
            raise EccgenError(f"{self.statement.place}: the polynomials grow too large to check") from None

    def _compare(self, index: int, result: Pair) -> Iterator[str]:
        formula, writes = self.formula, self.formula.writes
        # A further coordinate may be left out of the result if it serves only a table's entries.
        further = [d.target for d in formula.definitions]
        further = [name for name in further if f"{name}1" in formula.inputs or f"{name}{index}" in writes]
        names = [*self.system.coordinates, *further]
        if missing := [f"{name}{index}" for name in names if f"{name}{index}" not in writes]:
            yield f"it never writes {missing[0]}"
            return
        actual = {name: self.field.lift(self.outputs[f"{name}{index}"]) for name in names}
        if not actual["Z"]:
            yield f"Z{index} is always 0 ({writes[f'Z{index}'].place})"
        expected = formula.extend(self.system.point(result, actual["Z"]), self.constants, self.p)
        for name in names:
            if actual[name] - expected[name]:
                yield f"{name}{index} does not agree with Z{index} ({writes[f'{name}{index}'].place})"

    def group(self) -> law.Group | None:
        """The checker's law, if it has one in these coordinates."""
        match self.system.name, self.equation:
            case "projective", Weierstrass(p, a, b):
                return law.Weierstrass(p, a, b)
            case "extended" | "projective", TwistedEdwards(p, e, d):
                return law.Edwards(p, e, d)
        return None

    def _apply(self, points: Sequence[Sequence[Any]], *indices: int) -> list[Any]:
        names = self.system.coordinates
        inputs = self._inputs([dict(zip(names, point, strict=False)) for point in points])
        values = self.formula.run(inputs, self.constants, self.p)
        return [values[f"{name}{index}"] for index in indices for name in names]

    def is_reference(self) -> bool:
        def on_group(*points: law.Point) -> law.Point:
            return self._apply(points, 3)

        def on_ladder(x2: Any, z2: Any, x3: Any, z3: Any, x1: Any) -> law.Point:
            return self._apply([(x1, 1), (x2, z2), (x3, z3)], 4, 5)

        group, affine = self.group(), self.claim.affine & {*self.claim.points}
        try:
            if isinstance(self.equation, Montgomery) and self.operation is Operation.LADDER_STEP:
                law.Montgomery(self.p, self.equation.a).prove_ladder_step(on_ladder)
                return affine <= {1} and not self.claim.shares_z
            if not group or 1 in affine or self.claim.shares_z or self.system.neutral != group.identity:
                return False
            prove = {Operation.DOUBLING: group.prove_doubling, Operation.ADDITION: group.prove_addition}
            prove.get(self.operation, group.prove_mixed_addition)(on_group)
        except ProofError, EccgenError:  # The second is an inversion.
            return False
        return True

    def _fails_at(self, *points: Affine | None) -> bool:
        """By continuity, a right formula can fail only by giving zeros or dividing by zero."""
        system = self.system
        coordinates = [[*system.point(point).values()] if point else system.neutral for point in points]
        try:
            return not any(value % self.p for value in self._apply(coordinates, 3))
        except EccgenError:
            return True

    def _doubling_cases(self) -> Iterator[tuple[str, Sequence[Affine | None]]]:
        for point in self.field.possible_zeros(self.field.lift(self.outputs["Z3"])):
            yield "at a point of order 2" if point[1] == 0 else f"at x = {point[0]:#x}", [point]

    def _addition_cases(self) -> Iterator[tuple[str, Sequence[Affine | None]]]:
        points = (point for x in range(1, self.p) for point in self.field.points_above(x) if point[1])
        if point := next(points, None):
            x, y = point
            opposite = (self.p - x, y) if isinstance(self.equation, TwistedEdwards) else (x, self.p - y)
            yield "for P1 = P2", [point, point]
            yield "for P1 = -P2", [point, opposite]
            yield "if P1 is the neutral element", [None, point]
            yield "if P2 is the neutral element", [point, None]

    def exceptions(self) -> list[str]:
        """All of a doubling's, and the usual ones of an addition."""
        if self.operation is Operation.DOUBLING:
            cases = [("at the neutral element", [None]), *self._doubling_cases()]
        else:
            cases = list(self._addition_cases())
        finite = {1, 2} if self.claim.shares_z else self.claim.affine
        admitted = (
            (text, points) for text, points in cases if all(points[i - 1] for i in finite if i <= len(points))
        )
        return list(dict.fromkeys(text for text, points in admitted if self._fails_at(*points)))

    def is_homogeneous(self) -> bool:
        """Whether a doubling is a polynomial on which the input's scale has no say."""
        outputs = [self.field.lift(self.outputs[f"{name}3"]) for name in self.system.coordinates]
        is_polynomial = all(self.field.lift(value).bottom.is_one() for value in self.outputs.values())
        return is_polynomial and all(len({z1 for *_, z1, _, _ in f.top.monoms()}) == 1 for f in outputs)


def _completeness(trial: _Trial, is_reference: bool, size: int) -> tuple[Rating, str]:
    group, is_doubling = trial.group(), trial.operation is Operation.DOUBLING
    is_edwards = isinstance(trial.equation, TwistedEdwards)
    if is_reference and not group:
        return Rating.COMPLETE, "it is Montgomery's step, which serves the whole curve and its twist"
    if is_reference and group and (group.is_complete(size) or (is_doubling and not is_edwards)):
        return Rating.COMPLETE, "it is a constant multiple of a law that has no exceptions on this curve"
    if is_reference and not is_edwards:
        return Rating.INCOMPLETE, "it fails only if P1 - P2 has order 2, and the stack covers that case"
    if is_edwards and group and not group.is_complete(size):
        return Rating.UNKNOWN, "Edwards formulas are complete only if e is a square and d is not"
    if "Y" in trial.system.coordinates:
        if exceptions := trial.exceptions():
            return Rating.INCOMPLETE, f"it fails at least {'; '.join(exceptions)}"
        if is_doubling and trial.is_homogeneous():
            return Rating.COMPLETE, "its results never vanish together"
    return Rating.UNKNOWN, "it is not a constant multiple of a law whose exceptions are known"


def _hint(claim: Signature, system: System, equation: Equation) -> str:
    """Many files leave out which curves they are for."""
    if not isinstance(equation, Weierstrass):
        return ""
    others: dict[str, Equation] = {f"with a = {a}": replace(equation, a=a % equation.p) for a in (0, -3)}
    if system.name == "xz":
        others["on a Montgomery curve"] = Montgomery(equation.p, equation.b, 1)
    for text, other in others.items():
        trial = _Trial(claim, system, other)
        with suppress(EccgenError):
            if not (claim.formula.unmet(trial.constants, trial.p) or trial.mistake()):
                return f"; it would be right {text}"
    return ""


def _judge(claim: Signature, system: System, equation: Equation, size: int) -> Verdict:
    trial = _Trial(claim, system, equation)
    if unmet := trial.formula.unmet(trial.constants, equation.p):
        return Verdict(Rating.UNMET, f"it needs {unmet.text} ({unmet.place})", claim, system, equation)
    if mistake := trial.mistake():
        hint = _hint(claim, system, equation)
        return Verdict(Rating.WRONG, mistake + hint, claim, system, equation, has_hint=bool(hint))
    is_reference = trial.is_reference()
    return Verdict(*_completeness(trial, is_reference, size), trial.claim, system, equation, is_reference)


def judge(formula: Formula, curve: Curve, inner: Equation) -> Verdict:
    """The best verdict over the curve's forms. `inner`, the one that the stack computes on, wins a tie."""
    claim, size = signature(formula), curve.order * curve.cofactor
    verdicts, errors = [], []
    for equation in dict.fromkeys((inner, curve.equation, curve.wire)):
        for system in (system for system in claim.systems if isinstance(equation, system.model)):
            try:
                verdicts.append(_judge(claim, system, equation, size))
            except Undefined as error:  # It may read a coefficient that only another form has.
                errors.append(error)
    if verdicts:
        return max(verdicts, key=lambda verdict: (verdict.rating, verdict.has_hint))
    if errors:
        raise errors[0]
    system = claim.systems[0]
    return Verdict(Rating.UNMET, f"it needs a {MODEL_NAMES[system.model]} curve", claim, system)
