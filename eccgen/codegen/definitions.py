"""Whole definitions of routines and constants, each under its contract."""

import math
import re
import textwrap
from collections.abc import Iterable

from eccgen.codegen.assembly import assembly
from eccgen.codegen.scalar import scalar_body
from eccgen.codegen.text import INDENT, WIDTH, comment, vector_literal, word_literal, wrap
from eccgen.codegen.vector import vector_body
from eccgen.ir.bounds import hull
from eccgen.ir.inline import Inlined, inlined
from eccgen.ir.interval import Interval
from eccgen.ir.listing import with_dependencies
from eccgen.ir.program import CallProgram, Constant, Foreign, Format, Machine, Port, Routine, WordProgram


def _call_body(program: CallProgram) -> list[str]:
    def address(place: Port | Constant | int) -> str:
        if isinstance(place, Port):
            return f"&{place.name}->{place.member}" if place.member else place.name
        return f"&t{place}" if isinstance(place, int) else f"&{place.name}"

    calls = [
        f"{INDENT}{call.routine.name}({', '.join(map(address, (call.target, *call.sources)))});"
        for call in program.calls
    ]
    column = max(map(len, calls))
    lines = [
        f"{text:{column}} /* {call.remark} */" if call.remark and len(calls) > 1 else text
        for text, call in zip(calls, program.calls, strict=True)
    ]
    temporaries = sorted({call.target for call in program.calls if isinstance(call.target, int)})
    if not temporaries:
        return lines
    type_name = program.calls[0].routine.outputs[0].format.type_name
    return [wrap(f"{type_name} {', '.join(f't{number}' for number in temporaries)};"), "", *lines]


def _describe(format: Format) -> str:
    def power(bound: int) -> str:
        return "0" if bound == 0 else f"{'-' * (bound < 0)}2^{round(math.log2(abs(bound)), 1):g}"

    if format.canonical:
        return "fully reduced"
    limbs, ranges = hull(map(hull, format.box)), enumerate(map(hull, format.box))
    value = sum((limb * (1 << format.shift(i)) for i, limb in ranges), Interval(0, 0))
    return f"limbs in [{power(limbs.lo)}, {power(limbs.hi)}], value in [{power(value.lo)}, {power(value.hi)}]"


def _contract(routine: Routine) -> str:
    if routine.lazy:
        return comment(f"{routine.summary} Limb by limb, with no carries: only for the generated formulas.")
    names: dict[str, dict[str, None]] = {}
    for port in (*routine.inputs, *routine.outputs):
        names.setdefault(_describe(port.format), {})[port.name] = None
    return comment(routine.summary, *(f"{', '.join(ports)}: {bounds}." for bounds, ports in names.items()))


def parameters(routine: Routine) -> dict[str, str]:
    """The C type of each parameter, in order. A parameter that is read and written appears once."""
    written = {port.name: port.owner_type or port.format.type_name for port in routine.outputs}
    read = {port.name: f"const {port.owner_type or port.format.type_name}" for port in routine.inputs}
    return written | {name: type_name for name, type_name in read.items() if name not in written}


def _as_assembly(routine: Routine) -> Inlined | None:
    """A short formula becomes one piece of assembly too."""
    body = routine.body
    first = body.calls[0].routine.body if isinstance(body, CallProgram) else body
    if not (isinstance(first, WordProgram) and first.machine.is_saturated):
        return None
    whole = inlined(routine)
    is_short = whole and len(whole.program.instructions) <= first.machine.costs.max_inlined_formula
    return whole if body is first or is_short else None


def printed(roots: Iterable[Routine | Constant]) -> list[Routine | Constant]:
    """The roots and all that their C names, in an order in which a compiler can read them."""
    return with_dependencies(roots, stands_alone=_as_assembly)


def _format_signature(routine: Routine, qualifier: str, suffix: str = "") -> str:
    declared = ", ".join(f"{type_name} *{name}" for name, type_name in parameters(routine).items())
    return wrap(f"{qualifier} void {routine.name}({declared}){suffix}", "", INDENT)


def _print_assembly(routine: Routine, whole: Inlined) -> str:
    """A declaration, and the function that contains its code. Its runtime header has the macros."""
    name = routine.name
    text = [f"ENTRY({name})", *assembly(routine, whole, list(parameters(routine))), f"END({name})"]
    statements = ["__asm__(", *(INDENT + line for line in text), ");"]
    declaration = _format_signature(routine, "ASSEMBLY", f" SYMBOL({name});")
    lines = (INDENT + line for line in statements)
    return "\n".join([_contract(routine), declaration, f"CONTAINER({name})", "{", *lines, "}"])


def print_routine(routine: Routine, qualifier: str) -> str:
    """The C definition, under its contract. `qualifier` is a macro for linkage, inlining and target."""
    body = routine.body
    if whole := _as_assembly(routine):
        return _print_assembly(routine, whole)
    if isinstance(body, Foreign):
        lines = textwrap.indent(body.source, INDENT).splitlines()
    elif isinstance(body, CallProgram):
        lines = _call_body(body)
    else:
        lines = (vector_body if body.machine.is_vector else scalar_body)(routine, body)
    unused = (name for name in parameters(routine) if not re.search(rf"\b{name}\b", "\n".join(lines)))
    lines += [f"{INDENT}(void){name};" for name in unused]
    return "\n".join([_contract(routine), _format_signature(routine, qualifier), "{", *lines, "}"])


def print_constant(constant: Constant, machine: Machine) -> str:
    head = f"static const {constant.format.type_name} {constant.name} MAYBE_UNUSED = {{{{"
    if machine.is_vector:
        rows = [
            wrap(f"{vector_literal(limb, machine.prefix)},", INDENT, INDENT + " ") for limb in constant.limbs
        ]
    else:
        rows = [wrap(", ".join(word_literal(limb[0]) for limb in constant.limbs), INDENT, INDENT)]
    one_line = f"{head}{rows[0].lstrip()}}}}};"
    lines = [one_line] if not machine.is_vector and len(one_line) <= WIDTH else [head, *rows, "}};"]
    return "\n".join([comment(constant.summary), *lines])
