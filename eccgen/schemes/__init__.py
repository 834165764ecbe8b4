"""The registry of schemes, and the operations that a curve has through them."""

from collections.abc import Iterable
from typing import Any

from eccgen import EccgenError
from eccgen.api.operation import Operation
from eccgen.curves.model import Curve
from eccgen.schemes import ecdsa, eddsa, gost, group, inverse, keys, sm2, xdh
from eccgen.schemes.scheme import Availability, Scheme

_REGISTERED: tuple[Scheme[Any], ...] = (
    keys.SCHEME,
    group.SCHEME,
    ecdsa.SCHEME,
    inverse.SCHEME,
    gost.SCHEME,
    sm2.SCHEME,
    xdh.SCHEME,
    eddsa.SCHEME,
)
SCHEMES = {scheme.name: scheme for scheme in _REGISTERED}
OPERATIONS = {operation.name: operation for scheme in _REGISTERED for operation in scheme.operations}


def list_scheme_names(*availabilities: Availability) -> tuple[str, ...]:
    return tuple(name for name, scheme in SCHEMES.items() if scheme.availability in availabilities)


STANDARD_SCHEMES = list_scheme_names(Availability.STANDARD)


def check_scheme_names(curve: Curve) -> None:
    """Raise if `curve` lists a name that is not that of a scheme which a curve may list."""
    expected = list_scheme_names(Availability.OPTIONAL, Availability.SHIPPED_CURVES)
    for name in curve.schemes:
        if name not in expected:
            raise EccgenError(f"the scheme {name!r:.80} is not one of {', '.join(expected)}")


def get_schemes(curve: Curve, base_names: Iterable[str] = STANDARD_SCHEMES) -> list[Scheme[Any]]:
    """Return the schemes of `base_names`, and then those that `curve` lists."""
    return [SCHEMES[name] for name in (*base_names, *curve.schemes)]


def get_operations(curve: Curve) -> dict[str, Operation]:
    return {operation.name: operation for scheme in get_schemes(curve) for operation in scheme.operations}


def get_vector_operations(curve: Curve) -> dict[str, Operation]:
    return {name: operation for name, operation in get_operations(curve).items() if operation.has_vectors}


def get_batch_operations(curve: Curve) -> dict[str, Operation]:
    return {name: operation for name, operation in get_operations(curve).items() if operation.batch_finish}
