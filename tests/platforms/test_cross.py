"""Other CPUs under qemu, and other systems as far as the compiler. `make test-platforms` runs these."""

import hashlib
import hmac
import os
import random
import shutil
import socket
import subprocess
import sys

import built
import pytest
from constant_time.test_real_output import FAMILIES
from platforms.bare_metal import compile_object
from platforms.support import HERE, assert_all_pass, generated
from tools import require

from eccgen.check.build import make, run
from eccgen.check.harness import link_harness
from eccgen.check.residue import find_residue
from eccgen.curves.database import lookup
from eccgen.schemes.oracle import build_oracle
from eccgen.targets.core import get_source_path

pytest.importorskip("ziglang", reason="needs the extra `platforms`; run `make test-platforms`")

SMALL = ("P-192",)
HASHES = (None, "sha1", "sha224", "sha256", "sha384", "sha512", "sm3", "shake256")

# Debian's name for the toolchain, and qemu's for the CPU.
MACHINES = {
    "i386": "i686-linux-gnu",
    "arm": "arm-linux-gnueabihf",
    "aarch64": "aarch64-linux-gnu",
    "s390x": "s390x-linux-gnu",
}
RESIDUE_MACHINES = MACHINES | {"ppc64le": "powerpc64le-linux-gnu"}


def answer(question):
    kind, number, first, message = question.rstrip("\n").split(" ")
    name, data = HASHES[int(number)], bytes.fromhex(message)
    if kind == "hmac":
        return hmac.digest(bytes.fromhex(first), data, name)
    return (
        hashlib.shake_256(data).digest(int(first)) if name == "shake256" else hashlib.new(name, data).digest()
    )


def run_with_host(command, vectors, log):
    """Runs a program that was linked with remote_host.c, and computes its hashes."""
    ours, theirs = socket.socketpair()
    with vectors.open() as stdin, log.open("w") as stdout, theirs:
        environment = os.environ | {"HOST_SOCKET": str(theirs.fileno())}
        program = subprocess.Popen(
            command, stdin=stdin, stdout=stdout, stderr=stdout, pass_fds=[theirs.fileno()], env=environment
        )
    with program, ours, ours.makefile() as questions:
        for digest in map(answer, questions):
            ours.sendall(bytes([len(digest)]) + digest)
    return log.read_text()


def assert_vectors_pass(out, machine, names, *flags):
    cc, qemu = require(f"{MACHINES[machine]}-gcc"), require(f"qemu-{machine}")
    shutil.copytree(generated(*names), out, dirs_exist_ok=True)
    shutil.copy(HERE / "remote_host.c", out / "eccgen_libcrypto.c")
    cflags = (*built.STRICT, "-D_POSIX_C_SOURCE=200809L", *flags)
    make(out, "check/kat", "LDFLAGS=-static", "LIBS=", cc=cc, cflags=cflags)
    assert_all_pass(run_with_host([qemu, out / "check/kat"], out / "check/vectors.txt", out / "log"))


@pytest.mark.parametrize("machine", MACHINES)
def test_a_curve_of_each_family(machine, tmp_path):
    assert_vectors_pass(tmp_path, machine, ("P-256", *FAMILIES))


@pytest.mark.parametrize(
    ("machine", "flag"),
    [("s390x", "-DECCGEN_WORD_BITS=32"), ("s390x", "-DECCGEN_NO_INT128"), ("arm", "-DECCGEN_WORD_BITS=64")],
)
def test_the_other_kinds_of_word(machine, flag, tmp_path):
    assert_vectors_pass(tmp_path, machine, SMALL, flag)


def link_freestanding_program(directory, compiler_name, *flags):
    sources = generated("P-256", "Curve25519")
    objects = [
        compile_object(
            compiler_name,
            sources / get_source_path(lookup(name)),
            directory / f"{name}.o",
            *flags,
        )
        for name in ("P-256", "Curve25519")
    ]
    driver_compiler = compiler_name.replace("gcc", "clang")  # The cross gcc is too old for C23.
    driver_flags = "-std=c23", "-O1", "-fomit-frame-pointer", "-I", sources
    objects.append(
        compile_object(driver_compiler, HERE / "freestanding.c", directory / "main.o", *driver_flags)
    )
    run([sys.executable, "-m", "ziglang", "ld.lld", "--gc-sections", *objects, "-o", directory / "program"])
    return directory / "program"


def collect_operand_hashes(qemu, program):
    """Checks the results for two sets of secrets. Returns the distinct hashes of the helper's operands."""
    p256, x25519 = build_oracle(lookup("P-256")), build_oracle(lookup("Curve25519"))
    digest, peer_u = bytes(range(32)), (9).to_bytes(32, "little")
    peer_point = p256.compute_expected("public_key", digest)
    operand_hashes = set()
    for generator in map(random.Random, (1, 2)):
        key, nonce = generator.randbytes(32), generator.randbytes(32)
        response = subprocess.check_output(
            [require(qemu), program], input=key + nonce + digest + peer_point + peer_u
        )
        assert response[:-4] == (
            p256.compute_expected("public_key", key)
            + p256.compute_expected("ecdh", key, peer_point)
            + p256.compute_expected("ecdsa_sign_with_nonce", key, digest, nonce)
            + x25519.compute_expected("xdh", key, peer_u)
        )
        operand_hashes.add(response[-4:])
    return operand_hashes


@pytest.mark.parametrize(
    ("compiler_name", "qemu", "level"),
    [
        ("gcc cortex-m0", "qemu-arm", "-Os"),
        *(("clang rv32i", "qemu-riscv32", level) for level in ("-O0", "-O2", "-Oz")),
    ],
)
def test_no_secret_reaches_a_helper(compiler_name, qemu, level, tmp_path):
    assert len(collect_operand_hashes(qemu, link_freestanding_program(tmp_path, compiler_name, level))) == 1


def test_a_secret_that_reaches_a_helper_is_found(tmp_path):
    program = link_freestanding_program(tmp_path, "clang rv32i", "-O1", "-DECCGEN_PRODUCT_BITS=32")
    assert len(collect_operand_hashes("qemu-riscv32", program)) == 2


@pytest.mark.parametrize(
    ("machine", "flags"),
    [
        *((machine, "") for machine in MACHINES),
        ("aarch64", "-O3 -march=armv8.2-a+sve"),
        ("arm", "-O3 -mfpu=neon -marm"),
        ("s390x", "-O3 -march=z13"),
        ("ppc64le", "-O3"),
        ("aarch64", "-DECCGEN_NO_ASM"),
        ("s390x", "-DECCGEN_NO_ASM"),
    ],
)
def test_no_secret_stays_on_the_stack_or_in_a_register(machine, flags, tmp_path):
    cc, qemu = require(f"{RESIDUE_MACHINES[machine]}-gcc"), require(f"qemu-{machine}")
    curve = lookup("P-192")
    shutil.copytree(generated(*SMALL), tmp_path, dirs_exist_ok=True)
    make(tmp_path, get_source_path(curve).replace(".c", ".o"), cc=cc, cflags=(*built.STRICT, flags))
    harness = link_harness(tmp_path, curve, [cc, *flags.split(), "-static", "-idirafter", "/usr/include"])
    find_residue(harness, [qemu]).require_clean("portable32", "portable64")


@pytest.mark.parametrize("machine", ["arm", "s390x"])
def test_registers_that_only_the_host_uses_are_wiped(machine, tmp_path):
    cc, qemu = require(f"{MACHINES[machine]}-gcc"), require(f"qemu-{machine}")
    run([cc, "-O2", "-static", "-I", generated(*SMALL), HERE / "host_register.c", "-o", tmp_path / "program"])
    assert run([qemu, tmp_path / "program"]).split() == ["5a5a5a5a", "0"]


@pytest.mark.parametrize(
    ("target", "register"),
    [
        ("x86_64-pc-windows-msvc", "%xmm5"),
        ("i686-pc-windows-msvc -msse2", "%xmm7"),
        ("powerpc64le-linux-gnu", "xxlxor"),
        ("riscv64-linux-gnu", "ft7"),
        ("armv7-linux-gnueabihf -mfpu=neon", "d31"),
        ("armv6-none-eabi -mthumb -mfpu=vfp -mfloat-abi=softfp", "r12"),
    ],
)
def test_clang_wipes_more_than_the_general_registers(target, register, tmp_path):
    (tmp_path / "wipe.c").write_text(
        '#include "eccgen_registers.h"\nvoid wipe(void) { eccgen_wipe_registers(); }\n'
    )
    flags = *f"--target={target}".split(), "-O2", "-nostdlibinc", "-I", generated(*SMALL), "-S", "-o", "-"
    hosted = ["-ffreestanding"] * ("riscv" not in target)
    assert register in run([built.compiler("clang"), *flags, *hosted, tmp_path / "wipe.c"])


def native_programs(out):
    shutil.copytree(generated("P-256", "Ed25519"), out, dirs_exist_ok=True)
    make(out, "check/kat", cflags=built.STRICT)
    run(["cc", "-I", out, HERE / "backend.c", out / "libeccgen.a", "-lcrypto", "-o", out / "backend"])


@pytest.mark.parametrize(
    ("cpu", "backend"),
    [("max", "adx"), *((cpu, "portable64") for cpu in ("max,-adx", "max,-bmi2", "max,-avx2", "qemu64"))],
)
def test_one_binary_picks_a_back_end_that_the_cpu_runs(cpu, backend):
    """qemu has no AVX-512, and stops at an instruction that the chosen CPU lacks."""
    qemu, out = [require("qemu-x86_64"), "-cpu", cpu], built.once("emulated x86-64", native_programs)
    assert run([*qemu, out / "backend"]).split() == [backend, backend]
    with (out / "check/vectors.txt").open() as vectors:
        assert_all_pass(subprocess.check_output([*qemu, out / "check/kat"], stdin=vectors, text=True))


def assert_compiles(compiler, out, *allowances):
    source = generated("P-256", "Ed25519")
    for name in ("P-256", "Ed25519"):
        flags = [*built.STRICT, *allowances, "-O1", "-I", source]
        assert (
            run([*compiler, *flags, "-c", source / get_source_path(lookup(name)), "-o", out / "curve.o"])
            == ""
        )


@pytest.mark.parametrize("target", ["x86_64-windows-gnu", "x86_64-macos", "aarch64-macos"])
def test_the_core_compiles_for_windows_and_macos(target, tmp_path, monkeypatch):
    for variable in ("ZIG_GLOBAL_CACHE_DIR", "ZIG_LOCAL_CACHE_DIR"):
        monkeypatch.setenv(variable, str(tmp_path))
    assert_compiles([sys.executable, "-m", "ziglang", "cc", "-target", target], tmp_path)


@pytest.mark.parametrize(("cpu", "word_bits"), [("x86_64", 64), ("aarch64", 32), ("i686", 32)])
def test_the_core_compiles_in_msvcs_dialect(cpu, word_bits, tmp_path):
    """clang stands in for MSVC, and two declarations for its C library."""
    target = f"--target={cpu}-pc-windows-msvc"
    clang = [built.compiler("clang"), target, "-ffreestanding", "-I", HERE / "include"]
    allowances = "-Wno-unused-function", "-Wno-language-extension-token"
    assert_compiles([*clang, "-U__SIZEOF_INT128__"], tmp_path, *allowances)
    assert f"portable{word_bits}".encode() in (tmp_path / "curve.o").read_bytes()
