"""Two libraries after `make install`, as pkg-config, C++ and CMake find them."""

import os
import shlex
import shutil
import signal
import subprocess
from importlib.metadata import version

import built
import pytest
from platforms.support import HERE, generated
from tools import require

from eccgen import EccgenError
from eccgen.check.build import make, run

QUICK = ("-O0", "-DECCGEN_PORTABLE")
LIBRARIES = {"eccgen": ("P-192",), "other": ("P-192", "--name", "other")}
PREFIX = "a prefix #1"
VERDICTS = "accepted\nrefused\n"


def install_both(root):
    for name, arguments in LIBRARIES.items():
        out = shutil.copytree(generated(*arguments), root / name)
        make(out, "install", f"PREFIX={root / PREFIX}", f"NAME={name}", cflags=QUICK)


@pytest.fixture
def prefix(monkeypatch):
    prefix = built.once("installed", install_both) / PREFIX
    monkeypatch.setenv("PKG_CONFIG_PATH", str(prefix / "lib/pkgconfig"))
    return prefix


def pkg_config(*arguments):
    return shlex.split(run([require("pkg-config"), *arguments]))


def test_destdir_moves_the_files_and_leaves_no_trace_in_them(prefix, tmp_path):
    out, stage = (
        shutil.copytree(prefix.parent / "eccgen", tmp_path / "out"),
        tmp_path / "a \"stage' `touch owned`",
    )
    make(out, "install", f"DESTDIR={stage}", "PREFIX=/opt/ecc", cflags=QUICK)
    files = {str(path.relative_to(stage / "opt/ecc")) for path in stage.rglob("*") if path.is_file()}
    layout = "include/{}.h", "lib/lib{}.a", "lib/lib{}.so", "lib/pkgconfig/{}.pc"
    assert files == {place.format(name) for place in layout for name in ("eccgen", "eccgen_queue")}
    description = stage / "opt/ecc/lib/pkgconfig/eccgen.pc"
    description = shutil.copy(description, tmp_path)  # pkg-config splits its arguments at spaces.
    assert pkg_config("--cflags", "--libs", description) == [
        "-I/opt/ecc/include",
        "-L/opt/ecc/lib",
        "-leccgen",
    ]
    assert pkg_config("--modversion", description) == [version("eccgen")]


@pytest.mark.parametrize("setting", ["PREFIX=here", 'PREFIX=/a"b', "LIBDIR=/a\nLibs: -lb", "NAME=../a"])
def test_what_pkg_config_would_misread_is_refused(setting, prefix, tmp_path):
    out = shutil.copytree(prefix.parent / "eccgen", tmp_path / "out")
    with pytest.raises(EccgenError, match=r"NAME takes|pkg-config needs"):
        make(out, "install", f"DESTDIR={tmp_path / 'stage'}", setting, cflags=QUICK)
    assert not list(tmp_path.glob("stage*"))


def test_a_killed_build_leaves_nothing_that_looks_finished(prefix, tmp_path):
    out = shutil.copytree(prefix.parent / "eccgen", tmp_path / "out")
    # In the place of cc, so that make sees the same flags.
    (tmp_path / "cc").write_text('#!/bin/sh\nwhile [ "$1" != -o ]; do shift; done\n: > "$2"\nkill -KILL 0\n')
    (tmp_path / "cc").chmod(0o755)
    for name in "eccgen_libcrypto.o", "libeccgen.so":
        (out / name).unlink()
        killed = subprocess.run(
            ["make", "-C", out, "CC=cc", f"CFLAGS={' '.join(QUICK)}"],
            env=os.environ | {"PATH": f"{tmp_path}:{os.environ['PATH']}"},
            start_new_session=True,
        )
        assert killed.returncode == -signal.SIGKILL
        make(out, cflags=QUICK)
        assert (out / name).read_bytes() == (prefix.parent / "eccgen" / name).read_bytes()


def test_the_queue_is_installed_under_the_same_name(prefix, tmp_path):
    source = tmp_path / "main.c"
    source.write_text(
        "#include <other_queue.h>\n"
        "int main(void) { eccgen_queue_free(NULL); return !eccgen_other_backend(); }\n"
    )
    run(["cc", "-Werror", source, *pkg_config("--cflags", "--libs", "other_queue"), "-o", tmp_path / "main"])


@pytest.mark.parametrize("linkage", ["shared", "static"])
def test_two_libraries_link_into_one_cxx_program(linkage, prefix, tmp_path):
    program = tmp_path / "main"
    if linkage == "shared":
        libraries = [*pkg_config("--libs", *LIBRARIES), f"-Wl,-rpath,{prefix / 'lib'}"]
    else:
        libraries = ["-Wl,-Bstatic", *pkg_config("--static", "--libs", *LIBRARIES), "-Wl,-Bdynamic"]
    flags = [*built.STRICT[1:], "-std=c++11", *pkg_config("--cflags", *LIBRARIES)]
    run([require("c++"), *flags, HERE / "consumer/main.cpp", *libraries, "-o", program])
    assert run([program]) == VERDICTS
    needed = run(["readelf", "--dynamic", program])
    assert [f"[lib{name}.so]" in needed for name in LIBRARIES] == [linkage == "shared"] * 2


def test_cmake_finds_them(prefix, tmp_path):
    require("pkg-config")
    run([require("cmake"), "-S", HERE / "consumer", "-B", tmp_path])
    run(["cmake", "--build", tmp_path])
    assert run([tmp_path / "main"]) == VERDICTS
