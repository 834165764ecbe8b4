"""The body of a word program, in portable C."""

from collections import Counter
from collections.abc import Sequence

from eccgen.codegen.text import word_literal, wrap
from eccgen.codegen.variables import Variables, limb_places
from eccgen.ir.program import Op, Routine, WordProgram

LONGEST_SUM = 12  # eccgen_wide.h has a macro for each length up to this.

_SCALAR = {
    Op.ADD: "{x} + {1}",
    Op.SUB: "{x} - {1}",
    Op.MUL: "mul_low({x}, {y})",
    Op.SHL: "shl({x}, {k})",
    Op.LOW: "low({x}, {k})",
    Op.SHR: "{0} >> {k}",
    Op.SAR: "sar({x}, {k})",
    Op.MASK: "barrier({x}) & {1}",
    Op.NARROW: "narrow({x})",
}
_INFIX = (Op.ADD, Op.SUB, Op.SHR, Op.MASK)
_WIDE = {
    Op.SHR: "wide_shr({x}, {k})",
    Op.SAR: "wide_sar({x}, {k})",
    Op.WIDEN: "widen({x})",
    Op.MULW: "mul({x}, {y})",
}


def _sum(terms: Sequence[str]) -> str:
    """A sum of double words, for which C may have no operator, or one that branches on the carry."""
    if len(terms) > LONGEST_SUM:
        return _sum([_sum(terms[:LONGEST_SUM]), *terms[LONGEST_SUM:]])
    return f"sum{len(terms)}(" + ",\n".join(terms) + ")"


def scalar_body(routine: Routine, program: WordProgram) -> list[str]:
    """Folds each word that is read once into its reader, so that a column of products is one statement."""
    code, loads = program.instructions, limb_places(routine.inputs)
    results = [index for result in program.results for index in result]
    reads = Counter([arg for instruction in code for arg in instruction.args] + results)
    variables, lines = Variables(), []
    text: list[str] = []
    mentions: list[list[str]] = []
    infix: set[int] = set()
    terms: dict[int, list[str]] = {}
    for index, instruction in enumerate(code):
        op, args = instruction.op, instruction.args
        mentioned = [name for arg in args for name in mentions[arg]]
        if op is Op.LOAD:
            expression = loads[instruction.k]
        elif op is Op.CONST:
            expression = word_literal(instruction.lanes[0])
        elif instruction.wide and op in _WIDE:
            expression = _WIDE[op].format(x=text[args[0]], y=text[args[-1]], k=instruction.k)
        elif instruction.wide:
            last = text[args[1]] if op is Op.ADD else f"minus({text[args[1]]})"
            terms[index] = [*terms.get(args[0], [text[args[0]]]), last]
            expression = _sum(terms[index])
        else:
            closed = [f"({text[arg]})" if arg in infix else text[arg] for arg in args]
            if op in _INFIX and all(code[arg].op is Op.CONST for arg in args):
                closed[0] = f"(word){closed[0]}"  # Or C would compute in the literals' own type.
            loose = op in (Op.ADD, Op.SUB) and code[args[0]].op not in (Op.ADD, Op.SUB)
            x = closed[0] if loose else text[args[0]]
            expression = _SCALAR[op].format(*closed, x=x, y=text[args[-1]], k=instruction.k)
        # Outputs may overlap inputs, so only a routine that works limb by limb stores as it goes.
        stored_late = index in results and op is not Op.CONST and not routine.lazy
        if stored_late or (args and (reads[index] > 1 or op in (Op.SHR, Op.SAR, Op.LOW))):
            for name in mentioned:
                variables.read(name)
            name = variables.take("wide" if instruction.wide else "word", reads[index])
            lines.append(wrap(f"{name} = {expression};"))
            expression, mentioned = name, [name]
            terms.pop(index, None)
        elif op in _INFIX and index not in terms:
            infix.add(index)
        text.append(expression)
        mentions.append(mentioned)
    stores = zip(limb_places(routine.outputs), results, strict=True)
    declarations = variables.declarations()
    lines += [wrap(f"{place} = {text[index]};") for place, index in stores]
    return [*declarations, *[""] * bool(declarations), *lines]
