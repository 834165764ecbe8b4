"""A slip in a formula that only batches use fails the proof."""

import pytest

from eccgen import DATA, EccgenError
from eccgen.curves.database import lookup
from eccgen.formulas import library
from eccgen.formulas.op3 import parse
from eccgen.obligations import prove_backend
from eccgen.plan.backends import Options
from eccgen.plan.curve_plan import build_plan


@pytest.mark.parametrize(
    ("name", "path", "right", "wrong", "message"),
    [
        (
            "P-192",
            "weierstrass/jacobian-chord",
            "u = 2*V",
            "u = 3*V",
            "vjacobian_add: incomplete addition",
        ),
        (
            "P-192",
            "weierstrass/jacobian-batch-dbl-a-3",
            "8*u",
            "4*u",
            "vjacobian_double: Jacobian doubling",
        ),
        ("Curve25519", "montgomery/sums-step", "F+BB", "F+AA", "vladder_step: ladder step"),
    ],
    ids=["chord", "tangent", "ladder"],
)
def test_a_wrong_formula(name, path, right, wrong, message, monkeypatch):
    load, slipped = library.load, parse((DATA / f"op3/{path}.op3").read_text().replace(right, wrong), path)
    monkeypatch.setattr(library, "load", lambda each: slipped if each == path else load(each))
    planned = build_plan(lookup(name), Options())
    with pytest.raises(EccgenError, match=message):
        prove_backend(planned, planned.batch_backend)
