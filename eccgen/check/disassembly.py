"""Decodes the executable sections of a linked x86-64 ELF file, and names each instruction's function."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import iced_x86
from elftools.elf.constants import SH_FLAGS
from elftools.elf.elffile import ELFFile
from elftools.elf.relocation import RelocationSection
from elftools.elf.sections import Section, SymbolTableSection
from iced_x86 import Decoder, FlowControl, Formatter, FormatterSyntax, Mnemonic, OpKind

from eccgen import EccgenError

MNEMONIC_NAMES = {value: name.lower() for name, value in vars(Mnemonic).items() if name.isupper()}

# GNU as accepts its output. An operand relative to rip is printed as an absolute address.
FORMATTER = Formatter(FormatterSyntax.GAS)
FORMATTER.uppercase_hex = FORMATTER.branch_leading_zeros = FORMATTER.gas_show_mnemonic_size_suffix = False


@dataclass(frozen=True)
class Symbol:
    name: str
    is_imported: bool = False  # The address is that of its PLT entry or GOT slot.

    def __str__(self) -> str:
        return self.name + "@plt" * self.is_imported


@dataclass(frozen=True, eq=False)
class Instruction:
    function: str
    encoding: bytes
    decoded: iced_x86.Instruction
    target: Symbol | None  # The symbol at the branch target, or at the operand that is relative to rip.
    is_in_plt: bool

    @property
    def address(self) -> int:
        return self.decoded.ip

    @property
    def mnemonic(self) -> str:
        """Intel's name in lower case, without prefixes or a size suffix."""
        return MNEMONIC_NAMES[self.decoded.mnemonic]

    def __str__(self) -> str:
        target = f" <{self.target}>" if self.target else ""
        return f"`{FORMATTER.format(self.decoded)}{target}` in {self.function}"


def is_x86_64(program: Path) -> bool:
    with ELFFile.load_from_path(str(program)) as elf:
        return elf["e_machine"] == "EM_X86_64" and elf.elfclass == 64


def _read_functions(elf: ELFFile) -> dict[int, Symbol]:
    """Return the defined functions and assembly labels by address. Of aliases, a global one is preferred."""
    symbols = [
        symbol
        for table in elf.iter_sections()
        if isinstance(table, SymbolTableSection)
        for symbol in table.iter_symbols()
        if symbol["st_info"]["type"] in ("STT_FUNC", "STT_NOTYPE") and isinstance(symbol["st_shndx"], int)
    ]
    symbols.sort(key=lambda symbol: (symbol["st_info"]["bind"] == "STB_LOCAL", symbol.name), reverse=True)
    return {symbol["st_value"]: Symbol(symbol.name) for symbol in symbols}


def _read_got_slots(elf: ELFFile) -> Iterator[tuple[int, Symbol]]:
    """Yield each address that the dynamic linker fills with the address of a symbol."""
    for section in elf.iter_sections():
        if isinstance(section, RelocationSection) and section["sh_flags"] & SH_FLAGS.SHF_ALLOC:
            table = elf.get_section(section["sh_link"])
            for relocation in section.iter_relocations():
                if relocation["r_info_sym"] and isinstance(table, SymbolTableSection):
                    name = table.get_symbol(relocation["r_info_sym"]).name
                    yield relocation["r_offset"], Symbol(name, is_imported=True)


def _is_plt(section: Section) -> bool:
    return section.name.startswith((".plt", ".iplt"))


def _get_target_address(decoded: iced_x86.Instruction) -> int | None:
    if decoded.op0_kind == OpKind.NEAR_BRANCH64:
        return decoded.near_branch_target
    return decoded.ip_rel_memory_address if decoded.is_ip_rel_memory_operand else None


def _find_plt_entries(section: Section, got_slots: Mapping[int, Symbol]) -> Iterator[tuple[int, Symbol]]:
    """Yield each address from which the next branch is a jump through a GOT slot, with the slot's symbol."""
    symbol = None
    for decoded in reversed(list(Decoder(64, section.data(), ip=section["sh_addr"]))):
        if decoded.flow_control != FlowControl.NEXT:
            symbol = got_slots.get(decoded.ip_rel_memory_address) if decoded.is_jmp_near_indirect else None
        if symbol:
            yield decoded.ip, symbol


def _decode_section(
    section: Section, functions: Mapping[int, Symbol], symbols: Mapping[int, Symbol]
) -> Iterator[Instruction]:
    """Decoding restarts at each function, so the padding before one cannot shift its instructions."""
    data, base = section.data(), section["sh_addr"]
    starts = {base, *(address for address in functions if base <= address < base + len(data))}
    for start, end in pairwise([*sorted(starts), base + len(data)]):
        function = functions[start].name if start in functions else section.name
        for decoded in Decoder(64, data[start - base : end - base], ip=start):
            encoding = data[decoded.ip - base : decoded.next_ip - base]
            if decoded.is_invalid and any(encoding):  # Zeros are padding.
                raise EccgenError(
                    f"cannot decode the bytes {encoding.hex(' ')} at {decoded.ip:#x} in {function}"
                )
            address = _get_target_address(decoded)
            target = None if address is None else symbols.get(address)
            yield Instruction(function, encoding, decoded, target, _is_plt(section))


def disassemble(program: Path) -> list[Instruction]:
    with ELFFile.load_from_path(str(program)) as elf:
        sections = [each for each in elf.iter_sections() if each["sh_flags"] & SH_FLAGS.SHF_EXECINSTR]
        functions, got_slots = _read_functions(elf), dict(_read_got_slots(elf))
        symbols = functions | got_slots
        for section in filter(_is_plt, sections):
            symbols.update(_find_plt_entries(section, got_slots))
        return [each for section in sections for each in _decode_section(section, functions, symbols)]
