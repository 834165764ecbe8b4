"""The deepest stack of each exported function, from x86-64 machine code. The code need not run here."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from ctypes import c_int64
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

from iced_x86 import OpKind, Register

from eccgen import EccgenError
from eccgen.backends import CPU_BACKENDS
from eccgen.check.disassembly import Instruction, disassemble
from eccgen.plan.stack_use import HOST_BYTES, Kernel, StackUse, get_kernel
from eccgen.schemes import OPERATIONS

RED_ZONE_BYTES = 128  # A function that calls nothing may use these without moving the stack pointer.
PAGE_BYTES = 4096
_IMMEDIATE_KINDS = (OpKind.IMMEDIATE8TO64, OpKind.IMMEDIATE32TO64)

_WIPES = r"wipe_(scalar|vector|fixed|variable)_\w+"
_VECTOR_KERNELS = "|".join(rf"{each.name}_\w+" for each in CPU_BACKENDS if each.machine.is_vector)


@dataclass
class _Function:
    frame_bytes: int = 8  # The return address.
    callees: set[str] = field(default_factory=set)  # With the functions whose addresses it takes.
    tail_callees: set[str] = field(default_factory=set)


@dataclass(frozen=True)
class CallChain:
    depth: int
    functions: tuple[str, ...] = ()


def _get_source_name(symbol: str) -> str:
    """Without the suffix that a compiler gives to a copy, such as `.constprop.0`."""
    return symbol.partition(".")[0]


def _get_added_constant(instruction: Instruction, register: int) -> int:
    """Return what `instruction` adds to `register`. For an alignment, return the bound of that."""
    decoded = instruction.decoded
    if decoded.op0_register != register or decoded.op1_kind not in _IMMEDIATE_KINDS:
        return 0
    sign = {"add": 1, "and": 1, "sub": -1}.get(instruction.mnemonic, 0)
    return sign * c_int64(decoded.immediate(1)).value


def _get_probe_loop_bytes(instruction: Instruction) -> int:
    """Return how far below the stack pointer `instruction` sets r11, or 0."""
    decoded = instruction.decoded
    if (instruction.mnemonic, decoded.op0_register, decoded.memory_base) == (
        "lea",
        Register.R11,
        Register.RSP,
    ):
        return -c_int64(decoded.memory_displacement).value
    return -_get_added_constant(instruction, Register.R11)


def _get_frame_growth(previous: Instruction, instruction: Instruction) -> int:
    if instruction.mnemonic == "push":
        return 8
    growth = max(0, -_get_added_constant(instruction, Register.RSP))
    # Under -fstack-clash-protection, a loop moves the stack pointer down to r11, a page at a time.
    return max(growth, _get_probe_loop_bytes(previous)) if growth == PAGE_BYTES else growth


def _build_call_graph(instructions: Iterable[Instruction]) -> dict[str, _Function]:
    functions: dict[str, _Function] = defaultdict(_Function)
    for previous, instruction in pairwise(instructions):
        function = functions[instruction.function]
        function.frame_bytes += _get_frame_growth(previous, instruction)
        target = instruction.target
        if target and not target.is_imported and target.name != instruction.function:
            if instruction.mnemonic in ("call", "lea") or target.name.endswith(".cold"):
                function.callees.add(target.name)
            elif instruction.mnemonic.startswith("j"):
                function.tail_callees.add(target.name)
    return dict(functions)


def _find_deepest_chain(
    functions: Mapping[str, _Function], root: str, indirect_calls: Mapping[str, str], excluded: str
) -> CallChain:
    """`indirect_calls` gives the targets of the calls through a structure. Names are regular expressions."""
    chains: dict[str, CallChain] = {}

    def find_deepest(symbols: Iterable[str], default: int) -> CallChain:
        included = [s for s in symbols if s in functions and not re.fullmatch(excluded, _get_source_name(s))]
        return max([CallChain(default), *map(visit, included)], key=lambda chain: chain.depth)

    def visit(symbol: str) -> CallChain:
        if symbol.startswith("eccgen_host_"):
            return CallChain(HOST_BYTES * (symbol != "eccgen_host_declassify"), (symbol,))
        if symbol not in chains:
            function, callees = functions[symbol], set(functions[symbol].callees)
            for caller, targets in indirect_calls.items():
                if re.fullmatch(caller, _get_source_name(symbol)):
                    callees |= {name for name in functions if re.fullmatch(targets, _get_source_name(name))}
            below, tail = find_deepest(callees, RED_ZONE_BYTES), find_deepest(function.tail_callees, 0)
            own = CallChain(function.frame_bytes + below.depth, (symbol, *below.functions))
            chains[symbol] = max(own, tail, key=lambda chain: chain.depth)
        return chains[symbol]

    return visit(root)


def measure_stack_depths(program: Path, api: str) -> Iterator[tuple[str, bool, CallChain]]:
    """Each operation of `api`, whether lanes run, and its deepest chain of calls apart from the wipe."""
    functions = _build_call_graph(disassemble(program))
    has_vector_code = any(re.match(_VECTOR_KERNELS, name) for name in functions)
    for symbol in functions:
        if not (found := re.fullmatch(rf"{api}_([a-z]\w*)", symbol)):
            continue
        operation, single = found[1], found[1].removesuffix("_batch")
        indirect_calls = {
            "sign_(hedged|rfc6979|with_nonce)": f"{operation.partition('_')[0]}_sign",
        }
        if operation != single:
            indirect_calls["batch_in_lanes"] = f"{single}_start|{OPERATIONS[single].batch_finish}_finish"
        excluded = _WIPES + "|lanes_mul" * (get_kernel(operation) is Kernel.FIXED_BASE_BATCH)
        if operation == single:
            scalar_only = f"{excluded}|{_VECTOR_KERNELS}|run_in_lanes"
            yield operation, False, _find_deepest_chain(functions, symbol, indirect_calls, scalar_only)
        if has_vector_code:
            yield operation, True, _find_deepest_chain(functions, symbol, indirect_calls, excluded)


def check_stack_depths(program: Path, api: str, stack_use: StackUse) -> int:
    """Fails if a call goes deeper than `stack_use`, and so than its wipe. Returns the number of chains."""
    chains = list(measure_stack_depths(program, api))
    if not chains:
        raise EccgenError(f"{program.name} has no function whose name starts with {api}_")
    faults = [
        f"{operation} takes {chain.depth} bytes of stack in {' > '.join(chain.functions)}; "
        f"expected at most {expected}, the depth of the wipe"
        for operation, is_vector, chain in chains
        if chain.depth > (expected := stack_use.get_depths(is_vector)[get_kernel(operation)])
    ]
    if faults:
        raise EccgenError("\n".join(faults))
    return len(chains)
