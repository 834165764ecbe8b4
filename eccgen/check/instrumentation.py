"""Copies a program's machine code, with a probe wherever a value could affect the timing.

The copy runs at nearly full speed, where single steps would take minutes. Instructions keep their bytes,
apart from jumps, calls and displacements from rip. Each probe keeps a count and a CRC of the values that it
records. Two runs that diverge must diverge first at a probe, so equal probes mean equal traces.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

import iced_x86
from iced_x86 import Decoder, MemorySizeExt, OpKind, Register, RegisterExt

from eccgen import EccgenError
from eccgen.check.build import run
from eccgen.check.disassembly import FORMATTER, Instruction
from eccgen.targets.rendering import Renderer

# Within reach of a 32-bit displacement from a program that is not position-independent, and above its heap.
SHADOW_ADDRESS, SLOTS_ADDRESS, REGION_BYTES = 0x6000_0000, 0x7000_0000, 0x1000_0000


class Kind(StrEnum):
    BRANCH = "a branch depends on a secret"
    ADDRESS = "an address depends on a secret"
    DIVISION = "a division depends on a secret"
    MASK = "memory is accessed under a secret mask"
    OPCODE = "an instruction may take variable time"
    CALL = "a call leaves the code that is checked"


FORBIDDEN = (Kind.OPCODE, Kind.CALL)  # These may not run at all.

_VARIABLE_TIME_PREFIXES = (
    *("maskmov", "vmaskmov", "vpmaskmov", "fdiv", "fidiv", "fsqrt", "fprem", "xlat"),
    *("divp", "divs", "vdivp", "vdivs", "sqrt", "vsqrt"),
)
_ALLOWED_IMPORTS = {"memcpy", "memmove", "memset", "__memcpy_chk", "__memmove_chk", "__memset_chk"}
_STRING_OPERAND_REGISTERS = {
    OpKind.MEMORY_SEG_RSI: "%rsi",
    OpKind.MEMORY_SEG_ESI: "%esi",
    OpKind.MEMORY_ESRDI: "%rdi",
    OpKind.MEMORY_ESEDI: "%edi",
}
# By the size of the operand in bytes.
_DIVIDENDS = {1: ("%al", "%ah"), 2: ("%ax", "%dx"), 4: ("%eax", "%edx"), 8: ("%rax", "%rdx")}
_LOADS = {1: "movzbl {}, %eax", 2: "movzwl {}, %eax", 4: "mov {}, %eax", 8: "mov {}, %rax"}


@dataclass(frozen=True)
class Probe:
    kind: Kind
    location: Instruction | str


def _is_variable_time(instruction: Instruction) -> bool:
    mnemonic, decoded = instruction.mnemonic, instruction.decoded
    return (
        decoded.is_vsib  # A gather or a scatter.
        or mnemonic.startswith(_VARIABLE_TIME_PREFIXES)
        or mnemonic in ("pdep", "pext")
        or (decoded.is_string_instruction and mnemonic.startswith(("cmps", "scas")))
    )


def _is_direct_branch(decoded: iced_x86.Instruction) -> bool:
    return decoded.is_jcc_short_or_near or decoded.is_jmp_short_or_near or decoded.is_call_near


def _is_indirect_branch(decoded: iced_x86.Instruction) -> bool:
    return decoded.is_jmp_near_indirect or decoded.is_call_near_indirect


def _is_forbidden_call(instruction: Instruction) -> bool:
    target = instruction.target
    if instruction.is_in_plt or not target or not target.is_imported or target.name in _ALLOWED_IMPORTS:
        return False
    return _is_direct_branch(instruction.decoded) or _is_indirect_branch(instruction.decoded)


def _format_only_operand(decoded: iced_x86.Instruction) -> str:
    return FORMATTER.format_all_operands(decoded).removeprefix("*")


def _list_addresses(decoded: iced_x86.Instruction) -> Iterator[str]:
    """Yield the registers of each memory operand as an address, or "" if it is fixed from rip or rsp."""
    for kind in map(decoded.op_kind, range(decoded.op_count)):
        if kind in _STRING_OPERAND_REGISTERS:
            yield f"({_STRING_OPERAND_REGISTERS[kind]})"
        elif kind == OpKind.MEMORY:
            base, index = decoded.memory_base, decoded.memory_index
            base_name = "" if base == Register.NONE else FORMATTER.format_register(base)
            if index != Register.NONE:
                yield f"({base_name},{FORMATTER.format_register(index)},{decoded.memory_index_scale})"
            else:
                yield "" if base in (Register.NONE, Register.RIP, Register.RSP) else f"({base_name})"


def _list_memory_probes(instruction: Instruction) -> Iterator[tuple[Kind, str]]:
    mnemonic, decoded = instruction.mnemonic, instruction.decoded
    addresses = list(_list_addresses(decoded))
    if not addresses or mnemonic in ("lea", "nop"):
        return
    for address in filter(None, addresses):
        yield Kind.ADDRESS, f"lea {address}, %rax"
    if decoded.is_string_instruction and (decoded.has_rep_prefix or decoded.has_repne_prefix):
        yield Kind.ADDRESS, "mov %rcx, %rax"
    if mnemonic in ("bt", "btc", "btr", "bts") and decoded.op1_kind == OpKind.REGISTER:
        bit_index = decoded.op1_register  # It may lie beyond the word that is addressed.
        yield Kind.ADDRESS, _LOADS[RegisterExt.size(bit_index)].format(FORMATTER.format_register(bit_index))
    if decoded.op_mask != Register.NONE:
        yield Kind.MASK, f"kmovq {FORMATTER.format_register(decoded.op_mask)}, %rax"


def list_probes(instruction: Instruction) -> Iterator[tuple[Kind, str]]:
    """Yield each value to record before `instruction` runs, as assembly that loads it into rax."""
    mnemonic, decoded = instruction.mnemonic, instruction.decoded
    if _is_variable_time(instruction):
        yield Kind.OPCODE, "mov $0, %eax"
        return
    if _is_forbidden_call(instruction):
        yield Kind.CALL, "mov $0, %eax"
    if _is_indirect_branch(decoded):
        yield Kind.BRANCH, f"mov {_format_only_operand(decoded)}, %rax"
    elif decoded.is_jcc_short_or_near:
        yield Kind.BRANCH, f"condition {mnemonic.removeprefix('j')}"
    elif mnemonic in ("div", "idiv"):
        is_register = decoded.op0_kind == OpKind.REGISTER
        size = (
            RegisterExt.size(decoded.op0_register) if is_register else MemorySizeExt.size(decoded.memory_size)
        )
        for operand in (_format_only_operand(decoded), *_DIVIDENDS[size]):
            yield Kind.DIVISION, _LOADS[size].format(operand)
    yield from _list_memory_probes(instruction)


def _format_bytes(data: bytes) -> str:
    return f".byte {','.join(map(str, data))}"


def _relocate(instruction: Instruction) -> list[str]:
    """Return assembly that has the effect of `instruction` at another address."""
    mnemonic, decoded, encoding = instruction.mnemonic, instruction.decoded, instruction.encoding
    if decoded.is_loop or decoded.is_loopcc or decoded.is_jcx_short:
        raise EccgenError(f"the trace cannot follow {instruction}")
    if _is_indirect_branch(decoded):
        return [f"indirect {mnemonic}, {_format_only_operand(decoded)}"]
    if _is_direct_branch(decoded):
        return [f"{mnemonic} .L{decoded.near_branch_target:x}"]
    if not decoded.is_ip_rel_memory_operand:
        return [_format_bytes(encoding)]
    decoder = Decoder(64, encoding)
    offset = decoder.get_constant_offsets(decoder.decode()).displacement_offset
    displacement = f".long {decoded.ip_rel_memory_address - (len(encoding) - offset)} - ."
    return [_format_bytes(encoding[:offset]), displacement, _format_bytes(encoding[offset + 4 :])]


def write_instrumented_copy(instructions: Sequence[Instruction], path: Path) -> list[Probe]:
    """Write code to be mapped at SHADOW_ADDRESS to `path`. Return the probe of each slot."""
    probes: list[Probe] = []

    def add_probe(kind: Kind, location: Instruction | str, load: str) -> str:
        probes.append(Probe(kind, location))
        return f"probe {len(probes) - 1}, {load}"

    argument_probes = [
        add_probe(Kind.ADDRESS, "an argument of memcpy or memset", f"mov %{register}, %rax")
        for register in ("rdi", "rsi", "rdx")
    ]
    code = {}
    for instruction in instructions:
        lines = [add_probe(kind, instruction, load) for kind, load in list_probes(instruction)]
        lines += _relocate(instruction)
        # This covers every operand at a fixed offset from rsp.
        if instruction.decoded.op_count > 1 and instruction.decoded.op0_register == Register.RSP:
            lines.append(add_probe(Kind.ADDRESS, instruction, "mov %rsp, %rax"))
        code[instruction.address] = lines
    source = Renderer([]).render(
        "check/shadow.s",
        code=code,
        start=min(code),
        end=max(code) + 1,
        slots_address=SLOTS_ADDRESS,
        probe_count=len(probes),
        argument_probes=argument_probes,
    )
    source_path, object_path = path.with_suffix(".s"), path.with_suffix(".o")
    source_path.write_text(source)
    run(["as", "--64", "-o", object_path, source_path])
    origin = hex(SHADOW_ADDRESS)
    run(["ld", "--oformat=binary", f"-Ttext={origin}", f"--entry={origin}", "-o", path, object_path])
    return probes
