"""Refuses curves whose names cannot stand side by side in C."""

import re
from collections import Counter
from collections.abc import Sequence

from eccgen import EccgenError
from eccgen.curves.model import Curve

MAX_NAME = 64
_OF_THE_NACL_TARGET = r"crypto_(box|sign)(_seed)?|nacl_(curve|ed)25519"


def check_names(curves: Sequence[Curve]) -> None:
    named: dict[str, Curve] = {}
    for curve in curves:
        if len(curve.identifier) > MAX_NAME or not curve.identifier.strip("_"):
            raise EccgenError(
                f"the name {curve.name!r:.80} needs a letter or a digit of ASCII, and at most {MAX_NAME} "
                "characters. Give the curve another, in its file or with --name."
            )
        if re.fullmatch(_OF_THE_NACL_TARGET, curve.identifier):
            raise EccgenError(f"the name {curve} would give symbols that --target nacl has. Choose another.")
        if (other := named.setdefault(curve.identifier, curve)) is not curve:
            raise EccgenError(f"{other} and {curve} would both be called {curve.identifier}. Rename one.")


def check_declarations(header: str) -> None:
    """Different names can still meet: `a` has a check_public_key, and `a_check` a public_key."""
    declared = Counter(re.findall(r"^ECCGEN_API [^(]*?(\w+)\(", header, re.MULTILINE))
    if twice := [name for name, count in declared.items() if count > 1]:
        raise EccgenError(f"two of the curves would both have a function {twice[0]}. Rename one.")
