import re
import shutil

import built
import pytest
from tools import require

from eccgen.backends import adx
from eccgen.check.build import BACKEND_FLAGS
from eccgen.check.harness import link_harness
from eccgen.check.memcheck import memcheck
from eccgen.check.secret_calls import list_batch_calls, list_secret_calls
from eccgen.check.trace_comparison import compare_traces
from eccgen.curves.database import find

FAMILIES = (
    "secp256k1",
    "brainpoolP256r1",
    "SM2",
    "id-tc26-gost-3410-2012-256-paramSetA",
    "Curve25519",
    "Ed25519",
    "Ed448",
)
PUBLIC = r"\w*verify\w*|\w+_vartime|check_public_key|compress|decompress|sm2_digest|backend"


def assert_clean(folder, curve, backend, cc, *cflags):
    require("valgrind")
    shutil.copytree(built.build(curve, backend, cc=cc, cflags=cflags), folder, dirs_exist_ok=True)
    harness = link_harness(folder, curve, [built.compiler(cc), *BACKEND_FLAGS[backend]])
    if backend != "adx":  # Valgrind hides it, and would repeat what it does in the place of IFMA.
        memcheck(harness, curve).require_clean(backend.replace("ifma", "portable64"))
    built.require_cpu(backend)
    compare_traces(harness, curve).require_clean(backend)


@pytest.mark.parametrize("backend", built.BACKENDS)
@pytest.mark.parametrize("level", ["-O1", "-O2", "-O3", "-Os"])
@pytest.mark.parametrize("cc", ["gcc", "clang"])
def test_each_compiler_and_level(tmp_path, cc, level, backend):
    assert_clean(tmp_path, find("secp256r1"), backend, cc, level)


@pytest.mark.parametrize("backend", built.backends_at("-O0"))
@pytest.mark.parametrize("cc", ["gcc", "clang"])
def test_without_optimisation(tmp_path, cc, backend):
    assert_clean(tmp_path, find("secp256r1"), backend, cc, "-O0")


@pytest.mark.parametrize(
    ("cc", "backend"), [("gcc", "portable64"), ("clang", "portable64"), ("clang", "portable32")]
)
def test_the_barrier_that_needs_no_assembly(tmp_path, cc, backend):
    assert_clean(tmp_path, find("secp192r1"), backend, cc, "-O3", "-DECCGEN_NO_ASM")


@pytest.mark.parametrize("backend", built.BACKENDS)
@pytest.mark.parametrize("name", FAMILIES)
def test_each_family(tmp_path, name, backend):
    assert_clean(tmp_path, find(name), backend, "gcc", "-O2")


@pytest.mark.parametrize(("name", "cc"), [("secp192r1", "gcc"), ("Curve25519", "clang")])
def test_adx_under_valgrind(tmp_path, name, cc):
    require("valgrind")
    built.require_cpu("adx")
    curve = find(name)
    shutil.copytree(
        built.build(
            curve, "adx", cc=cc, cflags=("-O2", *BACKEND_FLAGS["adx"], *adx.BACKEND.build_rule.valgrind_flags)
        ),
        tmp_path,
        dirs_exist_ok=True,
    )
    memcheck(link_harness(tmp_path, curve, [built.compiler(cc)]), curve).require_clean("adx")


@pytest.mark.parametrize("name", FAMILIES)
def test_every_function_with_a_secret_is_called(name):
    curve = find(name)
    header = (built.source(curve) / "eccgen.h").read_text()
    declared = re.findall(rf"eccgen_{curve.identifier}_(\w+)\(", header)
    called = {
        function
        for steps in (list_secret_calls(curve) | list_batch_calls(curve)).values()
        for function, _ in steps
    }
    assert called == {function for function in declared if not re.fullmatch(PUBLIC, function)}
