"""The registers that a callee need not preserve, on each CPU, and the instructions that zero them."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class RegisterBank:
    lines: tuple[str, ...]  # Of a template of GNU C's extended asm.
    clobbers: tuple[str, ...]
    condition: str = ""  # For the preprocessor: whether the bank exists.


def _build_bank(instruction: str, clobber: str, names: Iterable[object], condition: str = "") -> RegisterBank:
    """In `instruction` and `clobber`, @ stands for each of `names`."""
    texts = [*map(str, names)]
    lines = f".irp i, {','.join(texts)}", instruction.replace("@", r"\\i"), ".endr"
    return RegisterBank(lines, (*(clobber.replace("@", text) for text in texts), "cc"), condition)


def _build_x86_bank(
    mnemonic: str, operand_count: int, clobber: str, names: Iterable[object], condition: str = ""
) -> RegisterBank:
    """Every operand is the register itself, so AT&T and Intel syntax differ only in its prefix."""
    operands = ", ".join([f"{{%%|}}{clobber}"] * operand_count)
    return _build_bank(f"{mnemonic} {operands}", clobber, names, condition)


_IS_X86_64 = "defined(__x86_64__)"

# The registers of each extension, by its name in __builtin_cpu_supports and in the target attribute.
X86_EXTENSIONS = {
    "avx512vl": (
        _build_x86_bank("vpxord", 3, "xmm@", range(16, 32), _IS_X86_64),
        _build_x86_bank("kxorw", 3, "k@", range(8)),
    ),
    "avx": (RegisterBank(("vzeroupper",), ("memory",)),),
    "sse": (
        _build_x86_bank("xorps", 2, "xmm@", range(8)),
        _build_x86_bank("xorps", 2, "xmm@", range(8, 16), _IS_X86_64),
    ),
}
X86_BASE = (
    # The x87 registers are also those of MMX, which libcrypto's SHA-512 uses on i386. On x86-64 they hold
    # nothing but values of type long double.
    RegisterBank(
        (".rept 8", "fldz", ".endr", ".rept 4", "fcompp", ".endr"),
        ("st", *(f"st({index})" for index in range(1, 8))),
        "defined(__i386__) && __STDC_HOSTED__ && !defined(_SOFT_FLOAT)",
    ),
    _build_x86_bank("xor", 2, "r@", range(16, 32), "defined(__APX_F__)"),
    _build_x86_bank("xor", 2, "r@", ("si", "di", 8, 9, 10, 11), _IS_X86_64),
    _build_x86_bank("xor", 2, "e@", ("ax", "cx", "dx")),
)


@dataclass(frozen=True)
class LinuxExtension:
    """Registers that libc or libcrypto uses if the kernel reports them, whatever the build's target."""

    hwcap_bit: int
    gcc_target: str
    clang_target: str
    bank: RegisterBank  # Its condition says whether the build's own target has the registers.


@dataclass(frozen=True)
class CpuRegisters:
    """A register of which a callee must preserve a part is a clobber, and the compiler restores that part."""

    condition: str
    banks: tuple[RegisterBank, ...]  # The last one sets the flags too.
    extension: LinuxExtension | None = None


def _build_vfp_bank(indices: range, condition: str) -> RegisterBank:
    bank = _build_bank("vmov d@, r0, r0", "d@", indices, condition)
    return RegisterBank(("mov r0, #0", *bank.lines), ("r0", *bank.clobbers), condition)


_ARM_CORE = RegisterBank(
    (".syntax unified", *(f"subs r{index}, r0, r0" for index in range(4)), "mov r12, r0"),
    ("r0", "r1", "r2", "r3", "r12", "cc"),
)
_CAN_ENCODE_VFP = "defined(__ARM_FP) && (!defined(__thumb__) || defined(__thumb2__))"

OTHER_CPUS = (
    CpuRegisters(
        "defined(__aarch64__)",
        (
            _build_bank("movi d@, #0", "v@", range(32), "defined(__ARM_NEON)"),
            _build_bank(r"pfalse p@\\().b", "p@", range(16), "defined(__ARM_FEATURE_SVE)"),
            _build_bank("ands x@, xzr, xzr", "x@", range(18)),
        ),
    ),
    CpuRegisters(
        f"defined(__arm__) && {_CAN_ENCODE_VFP}",
        (_build_vfp_bank(range(8), ""), _ARM_CORE),
        LinuxExtension(19, "fpu=vfpv3", "d32", _build_vfp_bank(range(16, 32), "defined(__ARM_NEON)")),
    ),
    CpuRegisters("defined(__arm__)", (_ARM_CORE,)),
    CpuRegisters(
        "defined(__s390x__)",
        (
            _build_bank("lzdr %%f@", "f@", range(8), "__STDC_HOSTED__"),
            _build_bank("xgr %%r@, %%r@", "r@", range(6)),
        ),
        LinuxExtension(
            11, "arch=z13", "arch=z13", _build_bank("vzero %%v@", "v@", range(32), "defined(__VX__)")
        ),
    ),
    CpuRegisters(
        "defined(__powerpc64__) && defined(__VSX__)",
        (
            _build_bank("xxlxor @, @, @", "vs@", range(52)),
            _build_bank("li @, 0", "r@", (0, *range(3, 13))),
            RegisterBank(
                ("li 0, 0", "mtctr 0", "mtxer 0", "mtcrf 0xc7, 0"),
                ("r0", "ctr", "xer", "cr0", "cr1", "cr5", "cr6", "cr7"),
            ),
        ),
    ),
)
