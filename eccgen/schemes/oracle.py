"""The oracle: the reference models of all schemes, on the arithmetic that the user selects."""

from eccgen import EccgenError
from eccgen.curves.model import Curve
from eccgen.reference.group import Group
from eccgen.reference.model import ReferenceModel
from eccgen.reference.textbook import TextbookGroup
from eccgen.schemes import SCHEMES

ORACLES = ("textbook", "sage")

Oracle: type[ReferenceModel] = type("Oracle", tuple(scheme.reference for scheme in SCHEMES.values()), {})


def build_oracle(curve: Curve, name: str = "textbook") -> ReferenceModel:
    return Oracle(curve, _import_sage_group() if name == "sage" else TextbookGroup)


def _import_sage_group() -> type[Group]:
    try:
        from eccgen.reference.sage import SageGroup
    except ImportError as error:
        raise EccgenError(f"the Sage oracle needs eccgen's optional extra `sage`: {error}") from error
    return SageGroup
