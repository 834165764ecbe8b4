"""Specifications as polynomials.

`Routine.spec` is untrusted code, and may return something else on each call. It is called once, here, on
variables. The routine's proof, its callers' proofs and every obligation use that one result.
"""

from collections.abc import Callable, Sequence
from typing import Any
from weakref import WeakKeyDictionary

from flint import fmpz, fmpz_mpoly, fmpz_mpoly_ctx

from eccgen.ir.program import Routine
from eccgen.proof import make_error, reduce_coefficients


class PolynomialMap:
    """The polynomials that one call of `function` on `arity` variables returns, modulo `modulus`."""

    def __init__(self, function: Callable[..., Sequence[Any]], arity: int, modulus: int) -> None:
        self.ring = fmpz_mpoly_ctx.get(("x", arity))
        self.polynomials = tuple(self._copy_reduced(each, modulus) for each in function(*self.ring.gens()))

    def _copy_reduced(self, value: object, modulus: int) -> fmpz_mpoly:
        """Copy `value`, because `function` could keep the polynomial and modify it later."""
        if type(value) is int or type(value) is fmpz:
            value = self.ring.constant(value)
        if type(value) is not fmpz_mpoly or value.context() is not self.ring:
            raise make_error("specification", "a polynomial in the inputs", value)
        return reduce_coefficients(value, modulus)

    def __call__(self, *arguments: Any) -> list[Any]:
        """Substitute `arguments`, which are integers or polynomials of one ring, for the variables."""
        ring = next((each.context() for each in arguments if isinstance(each, fmpz_mpoly)), None)
        if ring is None:
            return [int(polynomial(*arguments)) for polynomial in self.polynomials]
        lifted = [each if isinstance(each, fmpz_mpoly) else ring.constant(each) for each in arguments]
        return [polynomial.compose(*lifted, ctx=ring) for polynomial in self.polynomials]


# Shared by all checkers, because one back end's obligations may refer to a routine of another.
_SPECIFICATIONS: WeakKeyDictionary[Routine, PolynomialMap] = WeakKeyDictionary()


def get_specification(routine: Routine) -> PolynomialMap:
    """Return the map from the coordinates of `routine.inputs` to those of `routine.outputs`."""
    if routine not in _SPECIFICATIONS:
        arity = sum(port.format.coordinates for port in routine.inputs)
        _SPECIFICATIONS[routine] = PolynomialMap(routine.spec, arity, routine.modulus)
    return _SPECIFICATIONS[routine]
