"""Operations as C declarations."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence

from eccgen.api.operation import Operation
from eccgen.api.parameter import Enumeration, FixedBytes, Parameter, Structure, VariableBytes
from eccgen.curves.model import Curve

MAX_LINE_LENGTH = 118


def format_signature(head: str, declarations: Sequence[str]) -> str:
    """Return `head(declarations)`. A long one is broken between declarations."""
    if len(line := f"{head}({', '.join(declarations)})") <= MAX_LINE_LENGTH:
        return line
    lines = [f"    {declarations[0]}"]
    for declaration in declarations[1:]:
        if len(joined := f"{lines[-1]}, {declaration}") < MAX_LINE_LENGTH:
            lines[-1] = joined
        else:
            lines.append(f"    {declaration}")
    return f"{head}(\n" + ",\n".join(lines) + ")"


def list_declarations(operation: Operation, api: str, curve: Curve | None = None) -> list[str]:
    """Return the C parameters. Array lengths are numbers for `curve`, or macros if it is None."""
    return operation.list_arguments(lambda each: (_declare(each, api, curve), f"size_t {each.name}_len"))


def format_prototypes(operations: Iterable[Operation], api: str, curve: Curve) -> str:
    """Return the text of eccgen.h for `operations`, whose names start with `api`."""
    return "\n".join(line for operation in operations for line in _format_operation(operation, api, curve))


def format_typedef(enumeration: Enumeration) -> str:
    first, *others = map(enumeration.format_enumerator, enumeration.words)
    first += f" = {enumeration.first_value}" if enumeration.first_value else ""
    return f"typedef enum {{ {', '.join([first, *others])} }} {enumeration.c_type};"


def _declare(parameter: Parameter, api: str, curve: Curve | None) -> str:
    qualifier = "" if parameter.is_output else "const "
    match parameter.type:
        case FixedBytes(expression, get_length):
            return f"{qualifier}uint8_t {parameter.name}[{get_length(curve) if curve else expression}]"
        case VariableBytes():
            return f"{qualifier}uint8_t *{parameter.name}"
        case Enumeration(c_type):
            return f"{c_type} {parameter.name}"
        case Structure(name):
            return f"{qualifier}{api}_{name} *{parameter.name}"


def _format_operation(operation: Operation, api: str, curve: Curve) -> Iterator[str]:
    for structure in (each.type for each in operation.outputs if isinstance(each.type, Structure)):
        members = ", ".join(f"{name}[{type.get_length(curve)}]" for name, type in structure.members.items())
        yield _format_comment(structure.comment)
        yield f"typedef struct {{\n    uint8_t {members};\n}} {api}_{structure.name};\n"
    if operation.comment:
        yield _format_comment(operation.comment)
    head = f"ECCGEN_API int {api}_{operation.name}"
    yield format_signature(head, list_declarations(operation, api, curve)) + ";"


def _format_comment(text: str) -> str:
    lines = textwrap.wrap(text, MAX_LINE_LENGTH - len("/*  */"), break_on_hyphens=False)
    return "\n/* " + "\n * ".join(lines) + " */"
