"""Rewrites a weighted sum of limbs as a polynomial in field elements, modulo the modulus."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from itertools import product

from flint import fmpq, fmpz_mpoly, fmpz_mpoly_ctx

from eccgen.ir.interval import Interval
from eccgen.proof import ProofError, check_congruent, make_error
from eccgen.proof.graph import ONE, Graph, LinearForm


def weigh_limbs(limbs: Sequence[int], radix: int) -> LinearForm:
    """Return the linear form sum(limbs[i] * 2^(radix i)) of the nodes in `limbs`."""
    form: LinearForm = defaultdict(fmpq)
    for i, limb in enumerate(limbs):
        form[limb] += 1 << (radix * i)
    return dict(form)


class LimbAlgebra:
    """The elements defined so far in one execution, each as limbs in `graph` and a polynomial in `ring`."""

    def __init__(self, graph: Graph, ring: fmpz_mpoly_ctx, modulus: int) -> None:
        self.graph, self.ring, self.modulus = graph, ring, modulus
        # For each element, keyed by its lowest limb: the weight of each limb, and the element's value.
        self.elements = {ONE: ({ONE: 1}, ring.constant(1))}
        self.limbs = {ONE}
        self._factors: dict[int, dict[int, int]] = {}
        self._inverses: dict[int, int] = {}

    def define_element(self, limbs: Sequence[int], radix: int, value: fmpz_mpoly) -> None:
        self.limbs.update(limbs)
        self.elements[limbs[0]] = self._expand(weigh_limbs(limbs, radix)), value

    def _expand(self, form: LinearForm) -> dict[int, int]:
        """Expand `form` modulo the modulus. Denominators are powers of two, and so are invertible."""
        result = {}
        for node, weight in self.graph.expand(form, self.limbs).items():
            denominator = int(weight.q)
            if denominator not in self._inverses:
                self._inverses[denominator] = pow(denominator, -1, self.modulus)
            residue = int(weight.p) * self._inverses[denominator] % self.modulus
            if residue and self.graph.nodes[node].range != Interval(0, 0):
                result[node] = residue
        return result

    def _expand_factor(self, node: int) -> dict[int, int]:
        if node not in self._factors:
            self._factors[node] = self._expand({node: fmpq(1)})
        return self._factors[node]

    def check_value(
        self, total: LinearForm, expected: fmpz_mpoly, zero_forms: Sequence[LinearForm], subject: str
    ) -> None:
        """Check that `total`, alone or with one of `zero_forms` added, is congruent to `expected`.

        A top word that was dropped because it is 0 may be needed for the carries to cancel.
        """
        for zero in zero_forms:
            with suppress(ProofError):
                return self.check_value(total | zero, expected, (), subject)
        return check_congruent([self.evaluate(total, subject)], [expected], self.modulus, subject)

    def evaluate(self, total: LinearForm, subject: str) -> fmpz_mpoly:
        """Return `total` as a polynomial of degree at most 2 in the defined elements."""
        # A quadratic form in limbs. A linear term is a product with ONE.
        form: dict[tuple[int, int], int] = defaultdict(int)

        def add_product(left: dict[int, int], right: dict[int, int], weight: int) -> None:
            for (x, x_weight), (y, y_weight) in product(left.items(), right.items()):
                form[min(x, y), max(x, y)] += weight * x_weight * y_weight

        for node, weight in self._expand(total).items():
            if node not in self.limbs and (factors := self.graph.nodes[node].factors):
                add_product(self._expand_factor(factors[0]), self._expand_factor(factors[1]), weight)
            elif node in self.limbs or not self.graph.is_zero_remainder(node):
                form[ONE, node] += weight
        # The lowest limbs determine the products of elements. Subtracting those must leave nothing.
        value = self.ring.constant(0)
        for x, y in [pair for pair in form if pair[0] in self.elements and pair[1] in self.elements]:
            (x_limbs, x_value), (y_limbs, y_value) = self.elements[x], self.elements[y]
            weight = form[x, y] % self.modulus
            add_product(x_limbs, y_limbs, -weight)
            value += x_value * y_value * weight
        if residual_count := sum(bool(weight % self.modulus) for weight in form.values()):
            actual = f"{residual_count} terms in limbs or carries that do not cancel"
            raise make_error(subject, "a polynomial in the input elements", actual)
        return self.ring.from_dict({monomial: weight % self.modulus for monomial, weight in value.terms()})
