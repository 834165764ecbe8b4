"""Bounds the integer that a routine returns, where its contract fixes only the residue."""

from collections.abc import Sequence
from itertools import product

from flint import fmpq

from eccgen.ir.interval import Interval
from eccgen.ir.program import Routine, WordProgram
from eccgen.proof import make_error
from eccgen.proof.algebra import weigh_limbs
from eccgen.proof.words import execute_cases


def check_growth(
    routine: Routine, output_index: int, factor_pairs: Sequence[tuple[int, int]], shift: int, limit: int
) -> None:
    """Prove |output - s / 2^shift| <= `limit`, where s is the sum of the products of the input pairs.

    `factor_pairs` holds indices into `routine.inputs`. The routine's contract must already be proved.
    """
    program, output = routine.body, routine.outputs[output_index]
    if not isinstance(program, WordProgram):
        raise make_error(f"{routine.name}: body", "WordProgram", type(program).__name__)
    allowed = Interval(-limit << shift, limit << shift)
    for execution in execute_cases(routine, program, [port.format.box for port in routine.inputs]):
        graph, loaded = execution.graph, iter(execution.inputs)
        inputs = [
            weigh_limbs([next(loaded)[0] for _ in port.format.box], port.format.radix)
            for port in routine.inputs
        ]
        limbs = [execution.words[word][0] for word in program.results[output_index]]
        excess = {node: k * (1 << shift) for node, k in weigh_limbs(limbs, output.format.radix).items()}
        for left, right in factor_pairs:
            for (x, x_weight), (y, y_weight) in product(inputs[left].items(), inputs[right].items()):
                node = graph.multiply(x, y)
                excess[node] = excess.get(node, fmpq()) - x_weight * y_weight
        actual = graph.bound(excess, allowed)
        if not actual <= allowed:
            growth = -(-actual.magnitude >> shift)
            raise make_error(f"{routine.name}: growth of {output.name}", f"at most {limit:#x}", growth)
