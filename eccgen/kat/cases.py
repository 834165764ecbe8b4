"""Collects the cases of each scheme of a curve, and has an oracle compute their expected outcomes."""

from collections.abc import Sequence
from functools import partial

from eccgen.api.outcome import Argument
from eccgen.curves.model import Curve
from eccgen.kat.model import Case, VectorSet
from eccgen.reference.edge_values import EdgeValues
from eccgen.schemes import get_schemes
from eccgen.schemes.oracle import build_oracle
from eccgen.support.process_pool import map_parallel


def generate_vectors(
    curve: Curve, seed: int = 0, *, oracle: str = "textbook", thorough: bool = True
) -> VectorSet:
    """Return cases for every operation of `curve`; only a few for each unless `thorough`."""
    reference = build_oracle(curve, oracle)
    edges = EdgeValues(reference, seed, thorough)
    comments: dict[tuple[str, tuple[Argument, ...]], str] = {}
    for scheme in get_schemes(curve):
        for operation, comment, *arguments in scheme.generate_cases(edges):
            comments.setdefault((operation, tuple(arguments)), comment)
    cases = (
        Case(operation, comment, arguments, reference.compute_expected(operation, *arguments))
        for (operation, arguments), comment in comments.items()
    )
    return VectorSet(curve, reference.group.name, seed, tuple(cases))


def generate_short_vectors(curves: Sequence[Curve]) -> list[VectorSet]:
    """Return the few cases of each of `curves` that a target's own tests carry."""
    return list(map_parallel(partial(generate_vectors, thorough=False), curves))
