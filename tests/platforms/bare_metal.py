"""Compiles the core for CPUs that have no C library here."""

import built
from platforms.support import HERE
from tools import require

from eccgen.check.build import run

ARM_GCC = "arm-linux-gnueabihf-gcc -mfloat-abi=soft -mthumb"
COMPILERS = {
    "gcc cortex-m0": f"{ARM_GCC} -mcpu=cortex-m0",
    "gcc cortex-m23": f"{ARM_GCC} -mcpu=cortex-m23",
    "gcc armv5te": f"{ARM_GCC} -march=armv5te",
    "gcc cortex-m3": f"{ARM_GCC} -mcpu=cortex-m3",
    "gcc cortex-m4": f"{ARM_GCC} -mcpu=cortex-m4",
    "clang cortex-m0": "clang --target=thumbv6m-none-eabi",
    "clang cortex-m23": "clang --target=thumbv8m.base-none-eabi",
    "clang cortex-m3": "clang --target=thumbv7m-none-eabi",
    "clang rv32i": "clang --target=riscv32 -march=rv32i",
    "clang rv32im": "clang --target=riscv32 -march=rv32im",
    "clang rv64i": "clang --target=riscv64 -march=rv64i",
    "clang rv64im": "clang --target=riscv64 -march=rv64im",
    "clang mips32": "clang --target=mips-none-elf",
    "clang mips64": "clang --target=mips64-none-elf -mno-abicalls",
    "clang powerpc": "clang --target=powerpc-none-elf",
    "clang powerpc64": "clang --target=powerpc64le-none-elf",
    "clang loongarch64": "clang --target=loongarch64",
    "clang sparc64": "clang --target=sparcv9-none-elf",
    "clang xtensa": "clang --target=xtensa",
    "clang msp430": "clang --target=msp430",
}


def compile_object(compiler_name, source, object_path, *flags):
    program, *target_flags = COMPILERS[compiler_name].split()
    command = built.compiler(program) if program == "clang" else require(program)
    environment_flags = (
        "-ffreestanding",
        "-fno-pic",
        "-ffunction-sections",
        "-fdata-sections",
        "-I",
        HERE / "include",
    )
    run([command, *target_flags, *environment_flags, *flags, "-c", source, "-o", object_path])
    return object_path
