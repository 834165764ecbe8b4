"""A call leaves nothing of its secrets in the registers or on the stack, under any compiler and flags."""

import re
import shutil

import built
import pytest
from stack.test_wiping import BUILDS

from eccgen.check.build import BACKEND_FLAGS, run
from eccgen.check.harness import link_harness, reported
from eccgen.check.residue import IN_REGISTERS, ON_THE_STACK, find_residue
from eccgen.check.secret_calls import list_secret_calls
from eccgen.curves.database import lookup
from eccgen.plan.curve_plan import build_plan
from eccgen.plan.stack_use import estimate_stack_use, get_kernel


@pytest.fixture(autouse=True)
def change_directory(tmp_path, monkeypatch):
    """A program that was built with -pg writes to its working directory."""
    monkeypatch.chdir(tmp_path)


def build_harness(directory, curve, backend, cc="gcc", cflags=("-O2",)):
    built.require_cpu(backend)
    shutil.copytree(built.build(curve, backend, cc=cc, cflags=cflags), directory, dirs_exist_ok=True)
    return link_harness(directory, curve, [built.compiler(cc), *BACKEND_FLAGS[backend], *cflags])


@pytest.mark.parametrize(
    ("name", "cc", "level", "backend"),
    [(*build, backend) for build in BUILDS for backend in built.backends_at(build[-1])],
)
def test_each_build_leaves_nothing(name, cc, level, backend, tmp_path):
    find_residue(build_harness(tmp_path, lookup(name), backend, cc, (level,))).require_clean(backend)


@pytest.mark.parametrize("cc", ["gcc", "clang"])
@pytest.mark.parametrize(
    "flags",
    [
        "-pg -Wno-unused-command-line-argument",
        "-fstack-protector-strong",
        "-fstack-protector-all -fstack-clash-protection -fcf-protection -fno-omit-frame-pointer",
        "-finstrument-functions",
        "-O3 -mavx2 -masm=intel",
        "-DECCGEN_NO_ASM",
    ],
)
def test_flags_that_change_frames_leave_nothing(flags, cc, tmp_path):
    backend = "portable64" if "NO_ASM" in flags else "adx"
    harness = build_harness(tmp_path, lookup("P-192"), backend, cc, ("-O2", *flags.split()))
    find_residue(harness).require_clean(backend)


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("    eccgen_wipe_registers();\n    return status;", "    return status;", IN_REGISTERS),
        ("eccgen_wipe(area, sizeof area)", "eccgen_wipe(area + 2048, sizeof area - 2048)", ON_THE_STACK),
        ("eccgen_wipe(area, sizeof area)", "eccgen_wipe(area, sizeof area - 1024)", ON_THE_STACK),
    ],
    ids=["no register wipe", "the bottom is missed", "the top is missed"],
)
def test_a_planted_fault_is_found(old, new, reason, tmp_path):
    curve, header = lookup("P-192"), tmp_path / "eccgen_wipe.h"
    shutil.copytree(built.source(curve), tmp_path, dirs_exist_ok=True)
    assert old in header.read_text()
    header.write_text(header.read_text().replace(old, new))
    built.make_code(tmp_path, curve, "portable64")
    leaks = find_residue(link_harness(tmp_path, curve, ["gcc"])).leaks
    assert {leak.reason for leak in leaks} == {reason}
    assert "keypair" in {leak.call for leak in leaks}


@pytest.mark.parametrize("backend", built.BACKENDS)
@pytest.mark.parametrize("name", ["P-521", "Ed25519"])
def test_a_call_takes_no_more_stack_than_is_documented(name, backend, tmp_path):
    curve = lookup(name)
    documented = estimate_stack_use(build_plan(curve, built.DEFAULTS)).get_total_bytes(backend == "ifma")
    rows = map(str.split, reported(run([build_harness(tmp_path, curve, backend), "residue"]), "residue"))
    used = {call: int(used_bytes) for call, *_, used_bytes in rows}
    for call, steps in list_secret_calls(curve).items():
        assert 0 <= documented[get_kernel(steps[-1][0])] - used[call] <= 512, call


@pytest.mark.parametrize("cc", ["gcc", "clang"])
@pytest.mark.parametrize("flags", [(), ("-DECCGEN_NO_ASM",)], ids=str)
def test_the_machine_code_zeroes_each_register_of_avx512(flags, cc, tmp_path):
    """Where the CPU has those registers, the tests above see them too."""
    (tmp_path / "wipe.c").write_text(
        '#include "eccgen_wipe.h"\nvoid wipe(void) { eccgen_wipe_registers(); }\n'
    )
    run([built.compiler(cc), "-O2", *flags, "-I", built.source(lookup("P-192")), "-c", tmp_path / "wipe.c"])
    listing = run(["objdump", "--disassemble=eccgen_wipe_avx512vl_registers", "wipe.o"])
    zeroed = {target for _, target in re.findall(r"xor\w* +%(\w+),%\1,%(\w+)", listing)}
    assert zeroed >= {f"xmm{index}" for index in range(16, 32)} | {f"k{index}" for index in range(8)}
