"""The depth of each wipe covers the machine code, also where this CPU cannot run it."""

import re
from dataclasses import replace

import built
import pytest
from ctypes_binding import Library
from docs.manual import PAGES
from ifma_model.substitution import FLAGS, substitute_model
from planned import plan_of
from stack.checks import assert_passes, brief
from stack.test_user_curves import supersingular
from stack.test_wiping import BUILDS

from eccgen import EccgenError
from eccgen.check.build import make, run
from eccgen.check.stack_depth import check_stack_depths, measure_stack_depths
from eccgen.curves.database import lookup
from eccgen.plan.backends import Options
from eccgen.plan.curve_plan import build_plan
from eccgen.plan.stack_use import Kernel, estimate_stack_use
from eccgen.support import output_directory
from eccgen.targets import c
from eccgen.targets.generate import generate_core
from eccgen.targets.profile import MODULE, WHOLE
from eccgen.targets.rendering import Renderer

WITHOUT_BATCHES = Options(batches=False)


def get_largest_curve():
    return supersingular(0, 1, 6, 3**644)


def check_library(directory, curve, stack_use):
    return check_stack_depths(directory / "libeccgen.so", WHOLE.api(curve), stack_use)


@pytest.mark.parametrize(("name", "cc", "level"), BUILDS)
def test_the_wipe_covers_each_back_end(name, cc, level):
    curve = lookup(name)
    for backend in ("ifma", "portable32"):
        directory = built.build(curve, backend, cc=cc, cflags=(level,))
        assert check_library(directory, curve, estimate_stack_use(plan_of(name))) >= 14


def test_the_wipe_covers_ifma_at_1024_bits_under_clang():
    curve = get_largest_curve()
    assert curve.p.bit_length() == 1024
    directory = built.build(curve, "ifma", cc="clang")
    assert check_library(directory, curve, estimate_stack_use(build_plan(curve, built.DEFAULTS))) >= 14


@pytest.mark.parametrize("kernel", Kernel)
def test_a_depth_that_falls_short_is_found(kernel):
    curve, stack_use = lookup("P-256"), estimate_stack_use(plan_of("P-256"))
    short = replace(stack_use, vector={**stack_use.vector, kernel: stack_use.vector[kernel] * 2 // 3})
    with pytest.raises(
        EccgenError, match=r"takes \d+ bytes of stack in .* > (pk|lanes)_\w+.*; expected at most"
    ):
        check_library(built.build(curve, "ifma"), curve, short)


@pytest.mark.parametrize("cc", ["gcc", "clang"])
@pytest.mark.parametrize("flags", [(), ("-fstack-clash-protection",)], ids=str)
def test_frames_are_read_as_the_compiler_reports_them(cc, flags, tmp_path):
    (tmp_path / "frames.c").write_text("""
        void sink(void *);
        __attribute__((noinline)) static void inner(void) { _Alignas(64) char area[50000]; sink(area); }
        void api_ecdh(void) { char area[3000]; inner(); sink(area); }
    """)
    compiler = [built.compiler(cc), "-O2", "-fPIC", *flags]
    run([*compiler, "-fstack-usage", "-c", tmp_path / "frames.c", "-o", tmp_path / "frames.o"])
    run([*compiler, "-shared", tmp_path / "frames.o", "-o", tmp_path / "frames.so"])
    expected = sum(map(int, re.findall(r"\t(\d+)\t", (tmp_path / "frames.su").read_text())))
    ((_, _, chain),) = measure_stack_depths(tmp_path / "frames.so", "api")
    assert expected <= chain.depth <= expected + 4096 * len(flags) + 256


def write_module_core(curve):
    def create(directory):
        files, _ = generate_core([curve], WITHOUT_BATCHES, Renderer([]), MODULE, lambda curve: None)
        output_directory.write(directory, files | c.render_files([curve], Renderer([]), has_queue=False))

    return built.once(("a module's core", curve), create)


@pytest.mark.parametrize("cc", ["gcc", "clang"])
def test_p521_keeps_ifma_within_a_modules_limit(cc, tmp_path):
    curve = lookup("P-521")
    stack_use = estimate_stack_use(build_plan(curve, WITHOUT_BATCHES), MODULE.max_stack_bytes)
    assert not stack_use.folds_lanes
    assert max(stack_use.get_total_bytes(is_vector=True).values()) <= MODULE.max_stack_bytes
    directory = write_module_core(curve).copy(tmp_path / "core")
    make(directory, cc=built.compiler(cc), cflags=built.STRICT)
    assert check_library(directory, curve, stack_use) == 2 * 14


def test_the_comb_that_folds_no_lanes_is_right(tmp_path):
    curve = lookup("P-521")
    directory = write_module_core(curve).copy(tmp_path / "core")
    substitute_model(directory)
    make(directory, "libeccgen.so", cflags=FLAGS)
    library = Library(directory / "libeccgen.so", curve)
    assert library.backend() == "ifma"
    assert_passes(brief(curve), library)


def test_a_module_leaves_out_a_back_end_that_passes_its_limit():
    curve = get_largest_curve()
    stack_use = estimate_stack_use(build_plan(curve, WITHOUT_BATCHES), MODULE.max_stack_bytes)
    assert max(stack_use.get_total_bytes(is_vector=False).values()) <= MODULE.max_stack_bytes
    assert not stack_use.vector
    assert not list(write_module_core(curve).glob("curves/*/*ifma*"))


def test_the_manual_gives_the_stack_of_each_call():
    rows = re.findall(r"^\| (\S+) \|((?: [\d,]+ \|){6})$", PAGES["c-api.md"].read_text(), re.MULTILINE)
    assert len(rows) >= 4
    for name, cells in rows:
        stack_use = estimate_stack_use(plan_of(name))
        expected = [
            depth for is_vector in (False, True) for depth in stack_use.get_total_bytes(is_vector).values()
        ]
        assert [int(cell.replace(",", "")) for cell in cells.split("|")[:-1]] == expected, name
