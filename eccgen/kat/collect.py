"""Joins published and stored vectors to the curves that they are for."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from eccgen import EccgenError
from eccgen.api.outcome import format_value
from eccgen.curves.model import Curve
from eccgen.kat.cavp import Collection
from eccgen.kat.model import Case, VectorSet
from eccgen.schemes import SCHEMES
from eccgen.schemes.oracle import build_oracle
from eccgen.schemes.scheme import Availability


def with_schemes(curve: Curve, schemes: Iterable[str]) -> Curve:
    added = tuple(scheme for scheme in dict.fromkeys(schemes) if scheme not in curve.schemes)
    for scheme in added:
        if SCHEMES[scheme].availability is not Availability.OPTIONAL:
            raise EccgenError(f"{curve} does not have the scheme {scheme}")
    return replace(curve, schemes=curve.schemes + added)


def stored(curve: Curve, sets: Sequence[VectorSet]) -> VectorSet:
    """The cases of all the sets on this curve's parameters, under the first one's oracle and seed."""
    fitting = [vectors for vectors in sets if vectors.curve.parameters == curve.parameters]
    if not fitting:
        raise EccgenError(f"there are no vectors for {curve} in the files given")
    curve = with_schemes(curve, (scheme for vectors in fitting for scheme in vectors.curve.schemes))
    cases = tuple(case for vectors in fitting for case in vectors.cases)
    _check_against_oracle(curve, cases)
    return replace(fitting[0], curve=curve, cases=cases)


def published(curve: Curve, collections: Sequence[Collection]) -> tuple[Case, ...]:
    """The CAVP cases on this curve's parameters."""
    cases = tuple(
        case
        for collection in collections
        for other, of_other in collection.cases.items()
        if other.parameters == curve.parameters
        for case in of_other
    )
    _check_against_oracle(curve, cases)
    return cases


def _check_against_oracle(curve: Curve, cases: Iterable[Case]) -> None:
    """A damaged value may still parse, and would then blame the implementation under test."""
    oracle = build_oracle(curve)
    for case in cases:
        if (answer := oracle.compute_expected(case.operation, *case.arguments)) != case.expected:
            given, found = (format_value(outcome) or "success" for outcome in (case.expected, answer))
            raise EccgenError(f"{case}: the file expects {given}, but the answer on {curve} is {found}")
