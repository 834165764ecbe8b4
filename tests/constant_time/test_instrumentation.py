"""The probes that each instruction gets. The code is only decoded, so the CPU needs no AVX-512."""

import platform

import pytest
from iced_x86 import Decoder

from eccgen import EccgenError
from eccgen.check.build import run
from eccgen.check.disassembly import disassemble, is_x86_64
from eccgen.check.instrumentation import SHADOW_ADDRESS, Kind, list_probes, write_instrumented_copy

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="needs an x86-64 assembler")

FORBIDDEN_OPCODE = [(Kind.OPCODE, "mov $0, %eax")]
MASK_K2 = (Kind.MASK, "kmovq %k2, %rax")


def build_address_probes(*addresses):
    return [(Kind.ADDRESS, f"lea {address}, %rax") for address in addresses]


def build_division_probes(load, *operands):
    return [(Kind.DIVISION, load.format(operand)) for operand in operands]


EXPECTED_PROBES = {
    "vpmadd52luq %zmm1, %zmm2, %zmm3{%k2}": [],
    "vpmadd52huq 0x40(%rsi){1to8}, %zmm2, %zmm3": build_address_probes("(%rsi)"),
    "vmovdqu64 %zmm17, 0x80(%rdi,%r9,8){%k2}": [*build_address_probes("(%rdi,%r9,8)"), MASK_K2],
    "vmovdqa64 0x40(%rsp), %zmm0{%k2}{z}": [MASK_K2],
    "vpblendmq data(%rip), %zmm1, %zmm0{%k2}": [MASK_K2],
    "vpcompressq %zmm1, (%rax){%k2}": [*build_address_probes("(%rax)"), MASK_K2],
    "vpcmpeqq (%rax), %zmm1, %k2": build_address_probes("(%rax)"),
    "vpgatherqq (%rax,%zmm1,8), %zmm0{%k1}": FORBIDDEN_OPCODE,
    "vpscatterqq %zmm0, (%rax,%zmm1,8){%k1}": FORBIDDEN_OPCODE,
    "vpgatherdd %ymm2, (%rax,%ymm1,4), %ymm0": FORBIDDEN_OPCODE,
    "vpmaskmovq (%rax), %ymm1, %ymm0": FORBIDDEN_OPCODE,
    "vmaskmovpd (%rax), %ymm1, %ymm0": FORBIDDEN_OPCODE,
    "maskmovdqu %xmm1, %xmm0": FORBIDDEN_OPCODE,
    "divsd %xmm1, %xmm0": FORBIDDEN_OPCODE,
    "vdivpd %zmm2, %zmm1, %zmm0": FORBIDDEN_OPCODE,
    "vsqrtss %xmm2, %xmm1, %xmm0": FORBIDDEN_OPCODE,
    "fidivl (%rax)": FORBIDDEN_OPCODE,
    "pdep %rax, %rbx, %rcx": FORBIDDEN_OPCODE,
    "pext %eax, %ebx, %ecx": FORBIDDEN_OPCODE,
    "xlat": FORBIDDEN_OPCODE,
    "repe cmpsl": FORBIDDEN_OPCODE,
    "repne scasb": FORBIDDEN_OPCODE,
    "pextrq $1, %xmm0, %rax": [],
    "cmpsd $1, %xmm1, %xmm0": [],
    "lea (%rax,%rbx), %rcx": [],
    "nopw (%rax,%rax)": [],
    "mov %fs:0x28, %rax": [],
    "mov (%rsp,%rax), %al": build_address_probes("(%rsp,%rax,1)"),
    "mov data(,%rcx,4), %eax": build_address_probes("(,%rcx,4)"),
    "prefetcht0 (%rdx)": build_address_probes("(%rdx)"),
    "rep movsq": [*build_address_probes("(%rdi)", "(%rsi)"), (Kind.ADDRESS, "mov %rcx, %rax")],
    "bt %ecx, (%rdx)": [*build_address_probes("(%rdx)"), (Kind.ADDRESS, "mov %ecx, %eax")],
    "bt %ecx, %edx": [],
    "div %r9": build_division_probes("mov {}, %rax", "%r9", "%rax", "%rdx"),
    "div %sil": build_division_probes("movzbl {}, %eax", "%sil", "%al", "%ah"),
    "idivw 0x10(%rsp)": build_division_probes("movzwl {}, %eax", "0x10(%rsp)", "%ax", "%dx"),
    "jae .": [(Kind.BRANCH, "condition ae")],
    "jmp .": [],
    "notrack jmp *%rdx": [(Kind.BRANCH, "mov %rdx, %rax")],
    "call *0x10(%rbx)": [(Kind.BRANCH, "mov 0x10(%rbx), %rax"), *build_address_probes("(%rbx)")],
}


def link_function(directory, *lines, flags=()):
    source, program = directory / "program.s", directory / "program"
    header = '.section .note.GNU-stack, ""', ".data", "data: .zero 64", ".text", ".globl main", "main:"
    source.write_text("\n".join([*header, *lines, ""]))
    run(["gcc", "-no-pie", *flags, source, "-o", program])
    assert is_x86_64(program)
    return program


def decode_main(program):
    return [instruction for instruction in disassemble(program) if instruction.function == "main"]


def test_each_instruction_gets_its_probes(tmp_path):
    program = link_function(tmp_path, *EXPECTED_PROBES)
    actual = [list(list_probes(instruction)) for instruction in decode_main(program)]
    assert dict(zip(EXPECTED_PROBES, actual, strict=True)) == EXPECTED_PROBES
    probes = write_instrumented_copy(disassemble(program), tmp_path / "copy")
    assert {probe.kind for probe in probes} == set(Kind)


@pytest.mark.parametrize("flags", [("-Wl,-z,lazy",), ("-Wl,-z,now",), ("-Wl,-z,ibtplt",)], ids=str)
def test_only_calls_of_the_allowed_imports_are_permitted(tmp_path, flags):
    calls = {
        "call memcmp@PLT": True,
        "jmp strlen@PLT": True,
        "call *bcmp@GOTPCREL(%rip)": True,
        "call memcpy@PLT": False,
        "call *memset@GOTPCREL(%rip)": False,
        "call main": False,
    }
    instructions = decode_main(link_function(tmp_path, *calls, flags=flags))
    assert [Kind.CALL in dict(list_probes(each)) for each in instructions] == list(calls.values())
    assert str(instructions[0]).endswith(" <memcmp@plt>` in main")


def test_a_copied_operand_relative_to_rip_keeps_its_address_and_immediate(tmp_path):
    instructions = disassemble(link_function(tmp_path, "vpternlogq $0x96, data(%rip), %zmm1, %zmm0"))
    (original,) = (each for each in instructions if each.mnemonic == "vpternlogq")
    write_instrumented_copy(instructions, tmp_path / "copy")
    code = (tmp_path / "copy").read_bytes()
    offset = code.index(original.encoding[:6])
    copy = Decoder(64, code[offset:], ip=SHADOW_ADDRESS + offset).decode()
    assert (copy.ip_rel_memory_address, copy.immediate8) == (original.decoded.ip_rel_memory_address, 0x96)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (".byte 0x06, 0x90", "cannot decode the bytes 06.* in main"),
        ("loop .", "the trace cannot follow `loop .*` in main"),
        ("jrcxz .", "the trace cannot follow `jrcxz .*` in main"),
    ],
)
def test_an_instruction_that_cannot_be_copied_is_an_error(tmp_path, line, message):
    with pytest.raises(EccgenError, match=message):
        write_instrumented_copy(disassemble(link_function(tmp_path, line)), tmp_path / "copy")
