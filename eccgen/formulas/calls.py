"""Lowers a formula to calls of field routines, with a carry only where a bound asks for one."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from eccgen.field.interface import Field
from eccgen.formulas.graph import Kind, Node, by_level, in_order, signed, sums_of_products, trace
from eccgen.formulas.interleave import interleave
from eccgen.formulas.op3 import Formula
from eccgen.ir.bounds import within
from eccgen.ir.program import Box, Call, CallProgram, Constant, Port, Routine

# Without a routine for it, a factor up to this is built from additions.
DOUBLE_AND_ADD_LIMIT = 8


@dataclass
class _Value:
    """Where a node's value is. A carry moves it, so that later readers find it carried."""

    place: Port | Constant | int
    box: Box


class _Lowering:
    def __init__(self, field: Field, names: Mapping[int, str], routine_name: str) -> None:
        self.field, self.names, self.routine_name = field, dict(names), routine_name
        self.calls: list[Call] = []

    def constant(self, value: int) -> _Value:
        value %= self.field.modulus
        name = self.names.setdefault(value, f"{self.routine_name}_{len(self.names)}")
        constant = self.field.constant(name, f"{name} = {value:#x}", value)
        return _Value(constant, constant.format.box)

    def carry(self, value: _Value) -> None:
        self.calls.append(Call(self.field.carry, len(self.calls), (value.place,)))
        value.place, value.box = len(self.calls) - 1, self.field.carry.outputs[0].format.box

    def _result_box(self, routine: Routine, operands: Sequence[_Value]) -> Box:
        if not routine.lazy:
            return routine.outputs[0].format.box
        limbs = zip(*(operand.box for operand in operands), strict=True)
        return tuple(tuple(routine.spec(*(lanes[0] for lanes in limb))) for limb in limbs)

    def call(self, routine: Routine, *operands: _Value, remark: str = "") -> _Value:
        for operand, port in zip(operands, routine.inputs, strict=True):
            if not within(operand.box, port.format.box):
                self.carry(operand)
        for operand in sorted(operands, key=lambda operand: -operand.box[0][0].magnitude):
            if not within(self._result_box(routine, operands), self.field.carry.inputs[0].format.box):
                self.carry(operand)
        self.calls.append(
            Call(routine, len(self.calls), tuple(operand.place for operand in operands), remark)
        )
        return _Value(len(self.calls) - 1, self._result_box(routine, operands))

    def scale(self, value: _Value, factor: int, remark: str) -> _Value:
        field = self.field
        routine = field.scale(abs(factor)) if abs(factor) > 1 else None
        if not routine and abs(factor) > DOUBLE_AND_ADD_LIMIT:
            return self.call(field.mul, value, self.constant(factor), remark=remark)
        if factor < 0:
            return self.call(field.neg, self.scale(value, -factor, ""), remark=remark)
        if routine:
            return self.call(routine, value, remark=remark)
        if factor == 1:
            return value
        other = value if factor % 2 else self.scale(value, factor // 2, "")
        return self.call(
            field.add, self.scale(value, factor - 1, "") if factor % 2 else other, other, remark=remark
        )

    def lower(self, roots: Sequence[Node], values: dict[Node, _Value]) -> None:
        field = self.field
        fused = sums_of_products(roots) if field.dot else set()
        absorbed = {arg for node in fused for arg in node.args}
        for node in (by_level if field.machine.costs.orders_by_level else in_order)(roots):
            if node in values or node in absorbed:
                continue
            if field.dot and node in fused:
                a, b, c, d = factors = [factor for arg in node.args for factor in arg.args]
                operands = [values[factor] for factor in factors]
                if node.kind is Kind.SUB:
                    operands[2] = self.call(field.neg, operands[2])
                remark = f"{node.name} = {a.name}*{b.name}{'+-'[node.kind is Kind.SUB]}{c.name}*{d.name}"
                values[node] = self.call(field.dot, *operands, remark=remark)
            elif node.kind is Kind.CONSTANT:
                values[node] = self.constant(node.factor)
            elif node.kind is Kind.SCALE:
                values[node] = self.scale(
                    values[node.args[0]], signed(node.factor, field.modulus), node.remark
                )
            elif node.kind is Kind.MUL and node.args[0] is node.args[1]:
                values[node] = self.call(field.sqr, values[node.args[0]], remark=node.remark)
            else:
                routine = {Kind.ADD: field.add, Kind.SUB: field.sub, Kind.MUL: field.mul}[node.kind]
                values[node] = self.call(routine, *(values[arg] for arg in node.args), remark=node.remark)

    def deliver(self, results: Sequence[_Value], ports: Sequence[Port]) -> dict[int, Port]:
        """Finds the calls that write the outputs. An output may be an input, so they must come last."""
        stored = self.field.stored.box
        results = [replace(result) for result in results]
        for i, result in enumerate(results):
            is_fresh = isinstance(result.place, int) and all(
                result.place != other.place for other in results[:i]
            )
            if not is_fresh or not within(result.box, stored):
                self.carry(result)
        reads_input = [
            i for i, call in enumerate(self.calls) if any(isinstance(s, Port) for s in call.sources)
        ]
        targets = {}
        for result, port in zip(results, ports, strict=True):
            assert isinstance(result.place, int)
            if result.place < max(reads_input, default=0):
                self.carry(result)
            targets[result.place] = port
        return targets


def _allocate(calls: Sequence[Call], outputs: Mapping[int, Port]) -> CallProgram:
    """Renames results to outputs and to as few temporaries as possible."""
    reads = Counter(source for call in calls for source in call.sources)
    places: dict[Port | Constant | int, Port | int] = dict(outputs.items())
    busy: set[Port | int] = set()
    allocated = []
    for call in calls:
        reads.subtract(call.sources)
        busy -= {places[source] for source in call.sources if source in places and not reads[source]}
        target = places.setdefault(call.target, min(set(range(len(busy) + 1)) - busy))
        busy.add(target)
        allocated.append(replace(call, target=target, sources=tuple(places.get(s, s) for s in call.sources)))
    return CallProgram(tuple(allocated))


def _cost(program: CallProgram, field: Field) -> str:
    counts = Counter(call.routine for call in program.calls)
    kinds = (field.mul, "M"), (field.sqr, "S"), (field.dot, "D"), (field.carry, "C")
    return " + ".join(f"{counts[routine]}{label}" for routine, label in kinds if routine and counts[routine])


def lower_to_calls(
    field: Field,
    name: str,
    summary: str,
    formula: Formula,
    constants: Mapping[str, int],
    outputs: Mapping[str, Port],
    inputs: Mapping[str, Port],
    shared: Iterable[str] = (),
) -> Routine:
    """A routine from stored elements to stored elements. The mappings give each op3 name its port.

    The `shared` constants are the same in every routine, and so get one name in all.
    """
    p = field.modulus
    nodes = {variable: Node(Kind.INPUT, name=variable) for variable in inputs}
    roots = trace(formula, nodes, list(outputs), constants, p)
    # The `by` keeps a user's name for a constant from being that of a routine.
    stem = name.removeprefix(f"{field.prefix}_")
    names = {value % p: f"{stem}_by_{key}" for key, value in formula.parameters(constants, p).items()}
    names |= {constants[key] % p: f"curve_{key}" for key in shared}
    lowering = _Lowering(field, names, stem)
    values = {nodes[variable]: _Value(port, port.format.box) for variable, port in inputs.items()}
    lowering.lower(roots, values)
    targets = lowering.deliver([values[root] for root in roots], list(outputs.values()))
    calls = interleave(lowering.calls, targets) if field.machine.is_vector else lowering.calls
    program = _allocate(calls, targets)

    def spec(*arguments: Any) -> list[Any]:
        results = formula.run(dict(zip(inputs, arguments, strict=True)), constants, p)
        return [results[variable] for variable in outputs]

    if formula.name.endswith(".op3"):
        assumed = "".join(f", {assumption.text}" for assumption in formula.assumptions)
        summary += f"\nFrom {formula.name}{assumed}. Cost: {_cost(program, field) or 'additions'}."
    return Routine(name, summary, p, tuple(outputs.values()), tuple(inputs.values()), spec, program)
