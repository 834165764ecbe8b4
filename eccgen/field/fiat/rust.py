"""Translates the crate's Rust to C89, in the layout of fiat-crypto's own C. Anything unforeseen is an error.

The Rust is straight-line and fully parenthesised. Both operands of an operator have one type, and no result
overflows it. So C, which only ever computes in a wider type, gets the same values.
"""

import ast
import re
from collections import defaultdict

from eccgen import EccgenError
from eccgen.codegen.text import INDENT, wrap
from eccgen.field.fiat.code import MONTGOMERY, OPERATIONS, SOLINAS

_TYPES = {"u128": "fiat_uint128", "i128": "fiat_int128"} | {
    f"{letter}{bits}": f"{kind}{max(bits, 8)}_t"
    for letter, kind in (("u", "uint"), ("i", "int"))
    for bits in (1, 2, 8, 32, 64)
}
_INT128 = """\
#ifndef FIAT_INT128
#define FIAT_INT128
__extension__ typedef unsigned __int128 fiat_uint128;
__extension__ typedef signed __int128 fiat_int128;
#endif"""
_OPERATORS = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.BitAnd: "&",
    ast.BitOr: "|",
    ast.LShift: "<<",
    ast.RShift: ">>",
}
_FUNCTION = re.compile(r"((?:^///.*\n)+)#\[inline\]\npub const fn (\w+)\((.*)\) \{\n((?:  .*\n)+)\}", re.M)
_ELEMENT = re.compile(
    r"^/\*\* (.*) \*/\n/\*\* (Bounds: .*) \*/\n.*\npub struct (\w+)\(pub \[(\w+); (\d+)\]", re.M
)
_SELECTION = "x3 = (x2 & arg3) | (~x2 & arg2);"
_HIDDEN_SELECTION = "x3 = (barrier(x2) & arg3) | (barrier(~x2) & arg2);"


def _unforeseen(rust: str) -> EccgenError:
    return EccgenError(f"cannot translate this Rust of fiat-crypto's: {rust[:200]}")


def _type(rust: str) -> str:
    if not (found := _TYPES.get(rust.rpartition("_")[2])):
        raise _unforeseen(rust)
    return found


def _print(node: ast.expr, is_operand: bool = False) -> str:
    match node:
        case ast.Name(name):
            return name
        case ast.Constant(int(value)):
            return f"UINT64_C({value:#x})" if value >> 32 else hex(value) if value > 128 else str(value)
        case ast.Subscript(ast.Name(name), ast.Constant(int(index))):
            return f"{name}[{index}]"
        case ast.UnaryOp(ast.UAdd(), ast.Name(name)):
            return f"&{name}"
        case ast.UnaryOp(ast.Invert(), operand):
            return f"~{_print(operand, True)}"
        case ast.BinOp(value, ast.MatMult(), ast.Name(type_name)):
            return f"({_type(type_name)}){_print(value, True)}"
        case ast.BinOp(left, operator, right) if type(operator) in _OPERATORS:
            text = f"{_print(left, True)} {_OPERATORS[type(operator)]} {_print(right, True)}"
            return f"({text})" if is_operand else text
        case ast.Call(ast.Name(name), arguments, []):
            return f"{name}({', '.join(map(_print, arguments))})"
    raise _unforeseen(ast.unparse(node))


def _expression(rust: str) -> str:
    """Python's parser reads it, with @ standing for a cast and + for an address."""
    text = re.sub(r"\*IndexConst\((\w+)\)\.index\((\d+)\)", r"\1[\2]", rust)
    text = text.replace(" as ", " @ ").replace("&mut ", "+").replace("!", "~")
    try:
        return _print(ast.parse(text, mode="eval").body)
    except SyntaxError:
        raise _unforeseen(rust) from None


def _parameter(rust: str) -> str:
    name, _, kind = rust.removeprefix("mut ").partition(": ")
    qualifier, held = "" if kind.startswith("&mut ") else "const ", re.sub("^&(mut )?", "", kind)
    if array := re.fullmatch(r"\[(\w+); (\d+)\]", held):
        return f"{qualifier}{_type(array[1])} {name}[{array[2]}]"
    if held.endswith("_field_element"):
        return f"{qualifier}{held} {name}"
    return f"{_type(held)} {name}" if held == kind else f"{qualifier}{_type(held)} *{name}"


def _body(rust: str) -> list[str]:
    variables, statements = defaultdict(list), []
    for line in map(str.strip, rust.splitlines()):
        if found := re.fullmatch(r"let mut (\w+): (\w+) = 0;", line):
            variables[_type(found[2])].append(f"{found[1]}=0")
        elif found := re.fullmatch(r"let (\w+): (\w+) = (.*);", line):
            variables[_type(found[2])].append(found[1])
            statements.append(f"{found[1]} = {_expression(found[3])};")
        elif found := re.fullmatch(r"\*IndexConst\(&mut (\w+)\)\.index_mut\((\d+)\) = (.*);", line):
            statements.append(f"{found[1]}[{found[2]}] = {_expression(found[3])};")
        elif found := re.fullmatch(r"(\*out\d = )?(.*);", line):
            statements.append(f"{found[1] or ''}{_expression(found[2])};")
        else:
            raise _unforeseen(line)
    declarations = [wrap(f"{kind} {', '.join(names)};") for kind, names in variables.items()]
    return [*declarations, "", *(INDENT + statement for statement in statements)]


def _function(documentation: str, name: str, parameters: str, rust: str, is_primitive: bool) -> str:
    body = "\n".join(_body(rust))
    if "_cmovznz_" in name:
        if _SELECTION not in body:
            raise _unforeseen(rust)
        body = body.replace(_SELECTION, _HIDDEN_SELECTION)
    comment = re.sub("^///", " *", documentation, flags=re.M)
    signature = f"void {name}({', '.join(map(_parameter, parameters.split(', ')))})"
    return f"/*\n{comment} */\n{'INLINE' if is_primitive else 'static'} {signature} {{\n{body}\n}}"


def translate(rust: str, version: str) -> str:
    """The operations that a field needs, and the primitives that they call. It needs eccgen_word.h."""
    header = re.findall("^//! ?(.*)", rust, re.M)
    name = header[1].removeprefix("curve description: ")
    strategy = SOLINAS if any(line.startswith("s-c = ") for line in header) else MONTGOMERY
    operations = {f"fiat_{name}_{operation}" for operation in OPERATIONS[strategy]}
    functions = _FUNCTION.findall(rust)
    called = {
        callee
        for _, caller, _, body in functions
        if caller in operations
        for callee in re.findall(r"(\w+)\(", body)
    }
    notice = f"Translated to C by eccgen, from the fiat-crypto crate {version}, with a value barrier added."
    parts = ["\n".join(f"/* {line} */" for line in (notice, *header))]
    parts += [
        f"/* {summary} */\n/* {bounds} */\ntypedef {_type(word)} {type_name}[{limbs}];"
        for summary, bounds, type_name, word, limbs in _ELEMENT.findall(rust)
    ]
    parts += [
        _function(documentation, function, parameters, body, function in called)
        for documentation, function, parameters, body in functions
        if function in operations | called
    ]
    if any("int128" in part for part in parts):
        parts.insert(1, _INT128)
    return "\n\n".join(parts) + "\n"
