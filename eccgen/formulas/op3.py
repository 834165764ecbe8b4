"""Reads op3, the format of the Explicit-Formulas Database (EFD), and evaluates it over any ring.

A file may also hold `#` comments and the lines that the EFD keeps in a description file beside it.
Our own `define V = b*Z-2*X` gives every point a further coordinate.
"""

import ast
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from flint import fmpz_mod_poly_ctx

from eccgen import EccgenError

Values = Mapping[str, Any]  # Python integers are constants modulo p; anything else brings its own operators.
Line = tuple[str, str]  # The text, and its file and number.

MAX_LINE = 200
MAX_EXPONENT = 8
MAX_STATEMENTS = 400
MAX_ASSUMPTIONS = 20
_REMARKS = ("source", "url", "parameter", "appliesto", "compute", "unified")
_EXPRESSION = r"([\w +*/^()-]+)"


class Undefined(EccgenError):
    """A name is read that is no input, constant or earlier result."""


@dataclass(frozen=True)
class Statement:
    """An assignment, or an assumption: that has no target, and says that its expression is 0."""

    target: str
    expression: ast.expr = field(compare=False, repr=False)
    text: str
    place: str

    @property
    def reads(self) -> set[str]:
        return {node.id for node in ast.walk(self.expression) if isinstance(node, ast.Name)}

    def evaluate(self, values: Values, p: int) -> Any:
        def visit(node: ast.expr) -> Any:
            result = compute(node)
            return result % p if isinstance(result, int) else result

        def compute(node: ast.expr) -> Any:
            match node:
                case ast.Constant(int(number)):
                    return number
                case ast.Name(name) if name in values:
                    return values[name]
                case ast.Name(name):
                    raise Undefined(
                        f"{self.place}: {name} has no value here; a constant needs an `assume` line"
                    )
                case ast.UnaryOp(_, operand):
                    return -visit(operand)
                case ast.BinOp(left, ast.Add(), right):
                    return visit(left) + visit(right)
                case ast.BinOp(left, ast.Sub(), right):
                    return visit(left) - visit(right)
                case ast.BinOp(left, ast.Mult(), right):
                    return visit(left) * visit(right)
                case ast.BinOp(left, ast.Div(), right):
                    return visit(left) * reciprocal(visit(right))
                case ast.BinOp(left, ast.Pow(), ast.Constant(int(exponent))):
                    return visit(left) ** exponent
            raise AssertionError("the parser admits nothing else")

        def reciprocal(divisor: Any) -> Any:
            if not divisor:
                raise EccgenError(f"{self.place}: this divides by 0")
            if isinstance(divisor, int):
                return pow(divisor, -1, p)
            if hasattr(divisor, "reciprocal"):
                return divisor.reciprocal()
            raise EccgenError(f"{self.place}: only a known constant can divide here")

        return visit(self.expression)


@lru_cache
def _settle(
    assumptions: tuple[Statement, ...], constants: tuple[tuple[str, int], ...], p: int
) -> tuple[Mapping[str, int], Statement | None]:
    """An assumption with a new name is solved for it. Any other is a condition: it changes no value."""
    values = dict(constants)
    for assumption in assumptions:
        unknown = sorted(assumption.reads - values.keys())
        if len(unknown) > 1:
            raise Undefined(f"{assumption.place}: {' and '.join(unknown)} have no value here")
        if unknown:
            equation = assumption.evaluate({**values, unknown[0]: fmpz_mod_poly_ctx(p).gen()}, p)
            if not 0 < equation.degree() <= MAX_EXPONENT:
                raise EccgenError(f"{assumption.place}: this cannot be solved for {unknown[0]}")
            if not (roots := equation.roots()):
                return values, assumption
            values[unknown[0]] = min(int(root) for root, _ in roots)
        elif assumption.evaluate(values, p):
            return values, assumption
    return values, None


@dataclass(frozen=True)
class Formula:
    name: str
    coords: str
    assumptions: tuple[Statement, ...]
    definitions: tuple[Statement, ...]
    statements: tuple[Statement, ...]

    @property
    def inputs(self) -> set[str]:
        """The names that are read before they are written."""
        names: set[str] = set()
        for statement in reversed(self.statements):
            names = names - {statement.target} | statement.reads
        return names

    @property
    def writes(self) -> dict[str, Statement]:
        """The last assignment to each name."""
        return {statement.target: statement for statement in self.statements}

    def unmet(self, constants: Mapping[str, int], p: int) -> Statement | None:
        """An assumption about the curve that does not hold, if there is one."""
        return _settle(self.assumptions, tuple(constants.items()), p)[1]

    def parameters(self, constants: Mapping[str, int], p: int) -> Mapping[str, int]:
        """The curve's constants, and those that the assumptions derive from them or fix."""
        return _settle(self.assumptions, tuple(constants.items()), p)[0]

    def extend(self, point: Values, constants: Mapping[str, int], p: int) -> dict[str, Any]:
        """A point's coordinates, and the further ones that this formula defines."""
        values = {**self.parameters(constants, p), **point}
        return {
            **point,
            **{definition.target: definition.evaluate(values, p) for definition in self.definitions},
        }

    def run(
        self,
        inputs: Values,
        constants: Mapping[str, int],
        p: int,
        observe: Callable[[Statement, Any], None] = lambda statement, value: None,
    ) -> dict[str, Any]:
        """Every name's last value."""
        values = {**self.parameters(constants, p), **inputs}
        for statement in self.statements:
            values[statement.target] = statement.evaluate(values, p)
            observe(statement, values[statement.target])
        return values


def _is_op3(node: ast.expr, in_power: bool = False) -> bool:
    match node:
        case ast.Constant(int()) | ast.Name():
            return True
        case ast.UnaryOp(ast.USub(), operand):
            return _is_op3(operand, in_power)
        case ast.BinOp(left, ast.Add() | ast.Sub() | ast.Mult() | ast.Div(), right):
            return _is_op3(left, in_power) and _is_op3(right, in_power)
        case ast.BinOp(left, ast.Pow(), ast.Constant(int(exponent))):
            return 0 < exponent <= MAX_EXPONENT and not in_power and _is_op3(left, True)
    return False


def _expression(source: str, text: str, place: str, spaces_multiply: bool) -> ast.expr:
    if spaces_multiply:
        source = re.sub(r"(?<=[\w)]) (?=[\w(])", "*", source)
    # The prefix keeps names such as `lambda` from being read as Python's keywords.
    source = re.sub(r"\b(?=[A-Za-z_])", "_", source.strip()).replace("^", "**")
    try:
        expression = None if re.search(r"\b\d+[A-Za-z_]", source) else ast.parse(source, mode="eval").body
    except SyntaxError:
        expression = None
    if not (expression and _is_op3(expression)):
        raise EccgenError(
            f"{place}: '{text}' is not op3, which has names, decimal integers, + - * / and single powers "
            f"up to ^{MAX_EXPONENT}"
        )
    for node in ast.walk(expression):
        if isinstance(node, ast.Name):
            node.id = node.id[1:]
    return expression


def _sides(left: str, text: str, place: str) -> tuple[str, str]:
    if len(text) > MAX_LINE:
        raise EccgenError(f"{place}: the line is longer than the limit of {MAX_LINE} characters")
    if not (form := re.fullmatch(f"{left} ?={_EXPRESSION}", text, re.ASCII)):
        raise EccgenError(f"{place}: {text!a} is not of the form 'name = expression'")
    return form[1], form[2]


def _assignment(text: str, place: str, spaces_multiply: bool = False) -> Statement:
    target, source = _sides(r"([A-Za-z_]\w*)", text, place)
    return Statement(target, _expression(source, text, place, spaces_multiply), text, place)


def assumption(text: str, place: str) -> Statement:
    """Any equation: `a = -3`, `b4 = 4 b`, `4 a24 = a+2` or `i^2 = -1`."""
    left, right = (_expression(side, text, place, True) for side in _sides(_EXPRESSION, text, place))
    return Statement("", ast.BinOp(left, ast.Sub(), right), text, place)


def numbered(text: str, file: str) -> Iterator[Line]:
    """The lines that say something, with single spaces."""
    for number, raw in enumerate(text.replace("\N{MINUS SIGN}", "-").split("\n"), 1):
        if line := " ".join(raw.partition("#")[0].split()):
            yield line, f"{file}, line {number}"


def from_lines(lines: Iterable[Line], name: str) -> Formula:
    coords = ""
    assumptions, definitions, statements = [], [], []
    for line, place in lines:
        keyword, _, rest = line.partition(" ")
        keyword = "" if rest.startswith("=") else keyword.lower()
        if keyword == "error:":
            raise EccgenError(f"{place}: the EFD failed to convert this formula; write the step out by hand")
        if keyword == "coords":
            # The EFD names a system for one value of a as `jacobian-3` or `projective-0`.
            if not (form := re.fullmatch(r"([a-z0-9]{1,20})(?:-(\d))?", rest.lower(), re.ASCII)):
                raise EccgenError(f"{place}: this does not name a system of coordinates")
            coords = form[1]
            assumptions += [assumption(f"a = {-int(form[2])}", place)] if form[2] else []
        elif keyword == "assume":
            assumptions.append(assumption(rest, place))
        elif keyword == "define":
            definitions.append(_assignment(rest, place, spaces_multiply=True))
        elif keyword not in _REMARKS:
            statements.append(_assignment(line, place))
        if len(statements) > MAX_STATEMENTS or len(assumptions) + len(definitions) > MAX_ASSUMPTIONS:
            raise EccgenError(
                f"{place}: the limits are {MAX_STATEMENTS} statements, "
                f"and {MAX_ASSUMPTIONS} assumptions and definitions"
            )
    return Formula(name, coords, tuple(assumptions), tuple(definitions), tuple(statements))


def parse(text: str, name: str) -> Formula:
    return from_lines(numbered(text, name), name)
