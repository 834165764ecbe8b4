"""No element reaches a function of fiat-crypto's that it is not fit for. Each test plants a fault."""

from dataclasses import replace

import pytest
from fiat.support import CRATE, needs_cargo

from eccgen import EccgenError
from eccgen.backends.portable import PORTABLE32
from eccgen.curves.database import lookup
from eccgen.field.fiat.field import FiatField
from eccgen.field.interface import Numbers
from eccgen.formulas import calls
from eccgen.ir.interval import Interval
from eccgen.obligations import prove
from eccgen.plan.curve_plan import build_plan

pytestmark = needs_cargo
SOLINAS_CURVE, MONTGOMERY_CURVE = lookup("Ed25519"), lookup("P-224")


def refuted(curve, message, sabotage=lambda field: None):
    def source(prefix, *arguments):
        field = CRATE.field_source(prefix, *arguments)
        if prefix == "fe":
            sabotage(field)
        return field

    with pytest.raises(EccgenError, match=f"fails its proof: .*{message}"):
        prove(build_plan(curve, replace(CRATE, field_source=source)))


def giving(routine, **changes):
    (port,) = routine.outputs
    return replace(routine, outputs=(replace(port, format=replace(port.format, **changes)),))


def test_the_bounds_are_those_of_the_code():
    field = CRATE.field_source("fe", SOLINAS_CURVE.p, Numbers(PORTABLE32, 264))
    assert field.stored.shifts == (0, 26, 51, 77, 102, 128, 153, 179, 204, 230)
    assert field.stored.box == ((Interval(0, 1 << 26),), (Interval(0, 1 << 25),)) * 5
    assert field.add.outputs[0].format.box == ((Interval(0, 3 << 26),), (Interval(0, 3 << 25),)) * 5
    assert field.add.inputs[0].format == field.mul.outputs[0].format == field.stored


def test_a_loose_operand_of_a_sum(monkeypatch):
    def call_without_carries(self, routine, *operands, remark=""):
        places = tuple(operand.place for operand in operands)
        self.calls.append(calls.Call(routine, len(self.calls), places, remark))
        return calls._Value(len(self.calls) - 1, routine.outputs[0].format.box)

    monkeypatch.setattr(calls._Lowering, "call", call_without_carries)
    refuted(SOLINAS_CURVE, "to fe_fiat_(add|sub|opp) .*: operand . may be out of bounds")


def test_a_loose_result_of_a_formula(monkeypatch):
    monkeypatch.setattr(calls, "within", lambda inner, outer: True)
    refuted(SOLINAS_CURVE, "fe_neg: r may be out of bounds")


def test_a_loose_element_in_the_hands_of_a_template():
    def sabotage(field):
        field.load = giving(field.load, box=field.add.outputs[0].format.box)

    refuted(SOLINAS_CURVE, "does not take every fe", sabotage)


@pytest.mark.parametrize("name", ["load", "mul", "add"])
def test_a_montgomery_result_that_is_not_reduced(name):
    def sabotage(field):
        setattr(field, name, giving(getattr(field, name), canonical=False))

    refuted(MONTGOMERY_CURVE, "(does not take every fe|out of bounds)", sabotage)


def test_a_montgomery_constant_that_is_not_reduced(monkeypatch):
    encode = FiatField.encode

    def zero_as_p(field, value):
        digits = Numbers(field.machine, field.modulus.bit_length()).digits
        return encode(field, value) if value else digits(field.modulus)

    monkeypatch.setattr(FiatField, "encode", zero_as_p)
    refuted(MONTGOMERY_CURVE, "not fully reduced")
