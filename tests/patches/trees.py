"""Debian's source trees, patched and built. The builds stay in the user's cache, so later runs are short."""

import fcntl
import filecmp
import os
import re
import shutil
import subprocess
from functools import partial
from pathlib import Path

import pytest
from built import once
from cli.support import PROGRAM
from debian_source import CACHE, debian_source

from eccgen.bench.peers import Peer
from eccgen.check.build import run
from eccgen.targets.gost_engine import CURVES as GOST_CURVES

OPENSSL_CURVES = ("P-384", "secp256k1", "brainpoolP512t1", "SM2", "MDC201601", "Wei25519")
NSS_CURVES = ("P-384", "P-521")
JOBS = f"-j{os.environ.get('JOBS', 1)}"

OPENSSL_OPTIONS = (
    "--strict-warnings -O2 no-shared no-engine no-legacy no-cmp no-cms no-ts no-ct no-srp no-dtls"
)
OPENSSL_PROGRAMS = "ectest ecdsatest ec_internal_test sm2_internal_test evp_test"

# gcc 16 cannot rule out a block size below 1 in this file of gost-engine 3.0.1. No other file is exempt.
GOST_WARNINGS = (
    "set_property(SOURCE gost_omac_acpkm.c PROPERTY COMPILE_OPTIONS -Wno-error=stringop-overflow)\n"
)

# The same for NSS 3.87.1, where two definitions differ from their prototypes by an enum.
NSS_COMPILER = """#!/bin/sh
case "$*" in
*/ssl3exthandle.c* | */sslsnce.c*) exec cc "$@" -Wno-error=enum-int-mismatch ;;
*) exec cc "$@" ;;
esac
"""

needs_long_builds = pytest.mark.skipif(
    not os.environ.get("ECCGEN_ALL_HOSTS"),
    reason="building this host takes minutes; `make test-patches` does it",
)


def copy_of(package, destination):
    with debian_source(package) as source:
        shutil.copytree(source, destination, symlinks=True, ignore=shutil.ignore_patterns(".pc", "*.[oad]"))
    if (destination / "configdata.pm").exists():  # Another test builds in that tree.
        run(["make", "-C", destination, "distclean"])
    return destination


def _renew(source, destination):
    if not (Path(destination).exists() and filecmp.cmp(source, destination, shallow=False)):
        shutil.copy(source, destination)


def _kept(name, package, curves, build):
    """Once in a run, a clean tree is patched. Only the files that differ reach the kept one."""
    kept = (CACHE / name).resolve()

    def renew(scratch):
        tree = copy_of(package, scratch / "tree")
        if curves:
            diff = subprocess.check_output([PROGRAM, "patch", tree, *curves])
            subprocess.run(["patch", "-p1", "--fuzz=0", "--silent"], input=diff, cwd=tree, check=True)
        with (CACHE / f"{name}.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            shutil.copytree(
                tree, kept, copy_function=_renew, dirs_exist_ok=True, ignore_dangling_symlinks=True
            )
            build(kept)

    once(name, renew)
    return kept


def _build_gost_engine(tree):
    (tree / "warnings.cmake").write_text(GOST_WARNINGS)
    settings = {
        "CMAKE_BUILD_TYPE": "Release",
        "CMAKE_POLICY_VERSION_MINIMUM": "3.5",  # libprov asks for 3.0, which CMake 4 refuses.
        "CMAKE_PROJECT_INCLUDE": tree / "warnings.cmake",
        "CMAKE_EXPORT_COMPILE_COMMANDS": "ON",
        "OPENSSL_ENGINES_DIR": "unused",
    }
    run(["cmake", "-S", tree, "-B", tree / "build", *(f"-D{key}={value}" for key, value in settings.items())])
    run(["make", JOBS, "-C", tree / "build"])


def _build_openssl(tree):
    if not (tree / "Makefile").exists():
        subprocess.run(["perl", "Configure", *OPENSSL_OPTIONS.split()], cwd=tree, check=True)
    subprocess.run(["make", "-s", "-C", tree, "Makefile"])  # If it renews that, it stops with an error.
    programs = [f"test/{name}" for name in OPENSSL_PROGRAMS.split()]
    for goals in ["build_generated"], ["apps/openssl", "util/wrap.pl", *programs], ["depend"]:
        run(["make", "-s", JOBS, "-C", tree, *goals])


def _write_script(path, text):
    path.write_text(text)
    path.chmod(0o755)
    return path


def _build_nss(goals, compiler, tree):
    settings = {
        "target_arch": "x64",
        "enable_sslkeylogfile": 0,
        "use_system_sqlite": 1,
        "nspr_include_dir": "/usr/include/nspr",
        "nspr_lib_dir": "",
        "nss_dist_dir": tree / "dist",
        "nss_dist_obj_dir": tree / "dist/Release",
    }
    gyp = [
        "gyp",
        "-f",
        "ninja",
        "--depth=.",
        "--generator-output=.",
        *(f"-D{k}={v}" for k, v in settings.items()),
    ]
    subprocess.run([*gyp, "nss.gyp"], cwd=tree / "nss", env=os.environ | {"CC": compiler}, check=True)
    run(["ninja", JOBS, "-C", tree / "nss/out/Release", *goals.split()])


def gost_engine():
    return _kept("patched-gost-engine", "libengine-gost-openssl", GOST_CURVES, _build_gost_engine)


def openssl():
    return _kept("patched-openssl", "openssl", OPENSSL_CURVES, _build_openssl)


def nss():
    """The folder with bin and lib."""

    def build(tree):
        compiler = _write_script(tree / "compiler", NSS_COMPILER)
        _build_nss("freeblpriv3 freebl3 softokn3 fbectest pk11ectest", str(compiler), tree)

    return _kept("patched-nss", "nss", NSS_CURVES, build) / "dist/Release"


def unpatched_freebl(compiler):
    """With ECCKiila's code tuned for this machine."""
    # gyp takes no flags, so the last words come from a wrapper.
    script = f'#!/bin/sh\nexec {compiler} "$@" -O3 -march=native -w\n'
    tuned = _write_script(CACHE / f"tuned-{compiler}", script)
    return (
        _kept(f"nss-{compiler}", "nss", (), partial(_build_nss, "freeblpriv3", str(tuned))) / "dist/Release"
    )


def corrupt_base_tables(library):
    """Flips a bit in every word of each fixed-base table of a shared library."""
    content = bytearray(library.read_bytes())
    tables = re.findall(r"(?m)^(\w+) (\w+) r [vx]?comb$", run(["nm", "--print-size", library]))
    assert tables
    for address, size in tables:
        start = int(address, 16)  # For read-only data it equals the offset in the file.
        for offset in range(start, start + int(size, 16), 8):
            content[offset] ^= 1
    library.write_bytes(content)


def nss_includes():
    dist, freebl = nss().parent, nss().parents[1] / "nss/lib/freebl"
    folders = "/usr/include/nspr", dist / "public/nss", dist / "private/nss"
    own = (f"-I{freebl / part}" for part in ("", "ecl", "mpi"))
    return "-DUSE_UTIL_DIRECTLY", "-DMP_API_COMPATIBLE", *own, *(f"-I{folder}" for folder in folders)


def freebl_peer(products):
    """A side for the benchmark's harness. It borrows the headers and libnssutil3 of the patched build."""
    libraries = f"-L{nss()}/lib", f"-Wl,-rpath={nss()}/lib,--no-as-needed", "-lnssutil3", "-lnspr4", "-lplc4"
    flags = f'-DFREEBL_PATH="{products}/lib/libfreeblpriv3.so"', *nss_includes(), *libraries
    return Peer("", Path(__file__).with_name("freebl.c"), flags)
