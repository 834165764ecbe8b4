"""The printer and the compiler against the interpreter, and that check against planted faults."""

import shutil
from dataclasses import replace
from random import Random

import pytest
from built import BACKENDS, STRICT, compiler, needs_model, require_cpu, source, source_with_ifma_model
from ifma_model.substitution import FLAGS, substitute_model
from planned import backend_of, plan_of
from programs import random_chains, random_routine

from eccgen import EccgenError
from eccgen.backends.adx import ADX
from eccgen.check.routines import check_routines
from eccgen.curves.database import lookup
from eccgen.ir.program import Foreign
from eccgen.plan.backends import Options
from eccgen.plan.stack_use import estimate_stack_use
from eccgen.support import output_directory
from eccgen.targets import core
from eccgen.targets.rendering import Renderer


@pytest.fixture(params=BACKENDS)
def backend(request):
    if not needs_model(request.param):
        require_cpu(request.param)
    return request.param


def check_printed(planned, changed, directory, cc="gcc"):
    """Prints the plan with one back end changed, and checks just the routines that changed."""
    original = backend_of(planned, changed.machine.name)
    new = {name: r for name, r in changed.routines.items() if original.routines.get(name) is not r}
    only = replace(changed, routines=new)
    files = core.shared_files([planned.curve], Options(), Renderer([])) | core.curve_files(
        swapped(planned, changed), estimate_stack_use(planned), Renderer([])
    )
    output_directory.write(directory, files)
    if needs_model(only.machine.name):
        substitute_model(directory)
    return check_routines(
        swapped(planned, only), directory, only.machine.name, compiler(cc), ["-O1", "-Wno-psabi"]
    )


def swapped(planned, backend):
    def swap(backends):
        return tuple(backend if each.machine == backend.machine else each for each in backends)

    return replace(planned, portable=swap(planned.portable), cpu_backends=swap(planned.cpu_backends))


@pytest.mark.parametrize(("curve", "cc"), [("P-256", "gcc"), ("Curve25519", "clang")])
def test_every_routine(curve, cc, backend):
    planned = plan_of(curve)
    get_source, flags = (source_with_ifma_model, FLAGS) if needs_model(backend) else (source, ["-O2"])
    checked = check_routines(planned, get_source(lookup(curve)), backend, compiler(cc), [*STRICT, *flags])
    (header,) = source(planned.curve).glob(f"curves/*/arithmetic_{backend}.h")
    assert checked == header.read_text().count("\n{\n")


def test_random_programs(backend, tmp_path):
    planned, rng = plan_of("Curve25519"), Random(backend)
    own = backend_of(planned, backend)
    draw = random_chains if own.machine == ADX else random_routine
    added = {f"f{i}": draw(rng, f"f{i}", own.machine, own.fe.stored) for i in range(60)}
    assert check_printed(planned, replace(own, routines={**own.routines, **added}), tmp_path) == len(added)


FAULTS = {
    "a wrong operator": (
        "r->v[0] = a->v[0] + b->v[0];",
        "r->v[0] = a->v[0] - b->v[0];",
        "fe_lazy_add: the C",
    ),
    "a read of the output": (
        "r->v[0] = a->v[0] + b->v[0];",
        "r->v[0] += a->v[0] + b->v[0];",
        "fe_lazy_add: the C",
    ),
    "an early store": (
        "r->v[0] = a->v[0] + b->v[0];",
        "r->v[0] = a->v[0]; r->v[0] += b->v[0];",
        "fe_lazy_add with r = b: the C",
    ),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_in_the_c_is_found(fault, tmp_path):
    right, wrong, message = FAULTS[fault]
    planned = plan_of("Curve25519")
    shutil.copytree(source(planned.curve), tmp_path, dirs_exist_ok=True)
    (header,) = tmp_path.glob("curves/*/arithmetic_portable64.h")
    header.write_text(header.read_text().replace(right, wrong, 1))
    with pytest.raises(EccgenError, match=message):
        check_routines(planned, tmp_path, "portable64", "gcc", ["-O0"])


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("fe_mul(r, a, a);", None),
        ("fe_mul(r, a, a); r->v[0] ^= 1;", "not what the specification says"),
        ("fe_mul(r, a, a); r->v[0] += (word)1 << 62;", "out of bounds"),
    ],
)
def test_foreign_code_is_held_to_its_contract(body, message, tmp_path):
    planned = plan_of("Curve25519")
    own = planned.portable[0]
    square = replace(own.routines["fe_sqr"], name="foreign_sqr", body=Foreign(body, "a test"))
    changed = replace(own, routines={**own.routines, square.name: square})
    if message is None:
        assert check_printed(planned, changed, tmp_path) == 1
    else:
        with pytest.raises(EccgenError, match=message):
            check_printed(planned, changed, tmp_path)
