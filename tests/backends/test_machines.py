"""The checker holds each back end to what its machine declares."""

from dataclasses import replace

import pytest
from planned import backend_of, plan_of

from eccgen import EccgenError
from eccgen.backends import BACKENDS
from eccgen.backends.backend import Kernel
from eccgen.curves.database import lookup
from eccgen.ir.program import Op
from eccgen.obligations import prove_backend
from eccgen.plan.backends import Options, build_cpu_plan


def prove_on_machine(name, **changes):
    """Plans P-192 for the back end `name` on a changed machine, which the passes do not notice."""
    plan, backend = plan_of("P-192"), BACKENDS[name]
    changed = replace(backend, machine=replace(backend.machine, **changes))
    prove_backend(plan, build_cpu_plan(lookup("P-192"), plan.model, changed, Options()))


@pytest.mark.parametrize(
    ("name", "operation"), [("ifma", Op.MADHI), ("ifma", Op.PERMUTE), ("adx", Op.SELECT)]
)
def test_an_operation_that_the_machine_lacks_is_rejected(name, operation):
    with pytest.raises(EccgenError, match=f"{name} lacks {operation.name}"):
        prove_on_machine(name, operations=BACKENDS[name].machine.operations - {operation})


def test_a_carry_flag_that_the_machine_lacks_is_rejected():
    with pytest.raises(EccgenError, match="needs OF, but adx has 1 carry flags"):
        prove_on_machine("adx", carry_flag_count=1)


def test_a_constant_with_too_few_lanes_is_rejected():
    plan = plan_of("P-192")
    backend = backend_of(plan, "ifma")
    identity = backend.constants["pk_identity"]
    short = replace(identity, limbs=tuple(limb[:4] for limb in identity.limbs))
    with pytest.raises(EccgenError, match="pk_identity does not fill its lanes"):
        prove_backend(plan, replace(backend, constants={"pk_identity": short}))


def test_a_table_with_too_few_lanes_is_rejected():
    plan = plan_of("P-192")
    backend = backend_of(plan, "ifma")
    ((member, *members), *entries), *steps = backend.comb.table
    short = replace(member, limbs=tuple(limb[:4] for limb in member.limbs))
    comb = replace(backend.comb, table=(((short, *members), *entries), *steps))
    with pytest.raises(EccgenError, match="does not fill its lanes"):
        prove_backend(plan, replace(backend, comb=comb))


def test_a_back_end_gets_only_the_routines_of_its_kernels():
    plan = plan_of("Curve25519")
    comb_only = replace(BACKENDS["ifma"], kernels=frozenset({Kernel.MUL_BASE}))
    backend = build_cpu_plan(plan.curve, plan.model, comb_only, Options())
    prove_backend(plan, backend)
    assert "vpt_add_affine" in backend.routines
    assert not [name for name in backend.routines if name.startswith("pk_") or "ladder" in name]
