"""From the CURVE argument of a command to curves that are safe to generate code for."""

import os
from pathlib import Path

from eccgen import EccgenError
from eccgen.curves import database, files
from eccgen.curves.model import Curve
from eccgen.curves.record import within
from eccgen.curves.security import weaknesses
from eccgen.curves.validation import validate
from eccgen.schemes import SCHEMES, check_scheme_names
from eccgen.schemes.scheme import Availability

FILE_SUFFIXES = (".json", ".pem", ".der")


def resolve(argument: str, *, allow_weak: bool = False) -> tuple[Curve, ...]:
    """The shipped curve with this name, alias or OID, or else the validated curves of this file."""
    if database.find(argument) or not _is_file_argument(argument):
        return (database.lookup(argument),)
    with within(argument):
        curves = files.read(Path(argument))
        for curve in curves:
            if curve not in database.shipped():
                with within(curve.name):
                    _check_curve(curve, allow_weak)
    return curves


def _is_file_argument(argument: str) -> bool:
    return os.path.lexists(argument) or "/" in argument or argument.lower().endswith(FILE_SUFFIXES)


def _check_curve(curve: Curve, allow_weak: bool) -> None:
    check_scheme_names(curve)
    validate(curve)
    twin = database.with_parameters_of(curve)
    for scheme in curve.schemes:
        if SCHEMES[scheme].availability is Availability.SHIPPED_CURVES and not (
            twin and scheme in twin.schemes
        ):
            names = " and ".join(c.name for c in database.shipped() if scheme in c.schemes)
            raise EccgenError(f"the scheme {scheme} is defined only for the parameters of {names}")
    if not allow_weak and (reasons := weaknesses(curve)):
        raise EccgenError(f"the curve is weak: {'; '.join(reasons)}. Pass --allow-weak to use it anyway.")
