"""Symbolic execution of a word program, over the integers: every lane of every word becomes a node."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, product

from flint import fmpq

from eccgen.ir.interval import Interval
from eccgen.ir.program import FACTOR_BITS, ZERO_LANE, Box, Instruction, Op, Routine, WordProgram
from eccgen.proof import make_error
from eccgen.proof.graph import ONE, Graph, LinearForm, Node

FLAGS = Op.CARRY, Op.BORROW
CHAINED = Op.ADC, Op.SBB, *FLAGS


def _get_chain_step(instruction: Instruction) -> tuple[bool, tuple[int, ...]]:
    """Return the key that a sum and its flag share: whether they subtract, and their arguments."""
    return instruction.op in (Op.SBB, Op.BORROW), instruction.args


class Execution:
    """One execution of a well-formed program. `words[i][lane]` is the node of instruction i.

    `cases` fixes each mask selector to -1 or 0, and each flag that selects to its negative. `reduced` has
    the limb indices of each input that is below `modulus`.
    """

    def __init__(
        self,
        program: WordProgram,
        inputs: Sequence[Sequence[Interval]],
        lane_count: int,
        cases: Mapping[int, int],
        reduced: Sequence[range] = (),
        modulus: int = 1,
    ) -> None:
        self.graph = graph = Graph()
        self.program, self.lane_count, self.cases = program, lane_count, cases
        self.inputs = [
            [graph.add_node(Node(limb[lane % len(limb)])) for lane in range(lane_count)] for limb in inputs
        ]
        self.words: list[Sequence[int]] = []
        self.is_feasible = True
        self._zero = graph.add_constant(0)
        self.zero_forms: list[LinearForm] = []  # Sums that are 0 in this case, though not term by term.
        self._sums: dict[tuple[bool, tuple[int, ...]], int] = {}
        self._flags = {
            _get_chain_step(each): i for i, each in enumerate(program.instructions) if each.op in FLAGS
        }
        numbers = [[self.inputs[limb][0] for limb in limbs] for limbs in reduced]
        graph.assume_reduced(numbers, program.machine.word_bits, modulus)
        cut_points = {max(words): words for words in program.cuts}
        for index, instruction in enumerate(program.instructions):
            self.words.append(self._execute_instruction(index, instruction))
            if not self.is_feasible:
                return
            if index in cut_points:
                for node in self.words[cut_points[index][-1]]:
                    graph.nodes[node].range = graph.bound({node: fmpq(1)})
                graph.boundary.update(node for limb in cut_points[index] for node in self.words[limb])

    def _execute_instruction(self, index: int, instruction: Instruction) -> Sequence[int]:
        args = [self.words[arg] for arg in instruction.args]
        match instruction.op:
            case Op.LOAD:
                return self.inputs[instruction.k]
            case Op.CONST:
                values = instruction.lanes
                return [
                    self.graph.add_constant(values[lane % len(values)]) for lane in range(self.lane_count)
                ]
            case Op.PERMUTE:
                sources = [node for arg in args for node in arg]
                return [
                    self._zero if source == ZERO_LANE else sources[source] for source in instruction.lanes
                ]
        return [self._execute_lane(index, instruction, *nodes) for nodes in zip(*args, strict=True)]

    def _execute_lane(self, index: int, instruction: Instruction, x: int, y: int = ONE, z: int = ONE) -> int:
        graph, k = self.graph, instruction.k
        bits = self.program.machine.word_bits << self.program.instructions[instruction.args[0]].wide

        def check_range(allowed: Interval, *nodes: int) -> None:
            for node in nodes:
                if not graph.is_within(node, allowed):
                    subject = f"word {index} ({instruction.op.name}): argument"
                    raise make_error(subject, f"within {allowed}", graph.nodes[node].range)

        match instruction.op:
            case Op.ADD:
                return graph.add(x, y)
            case Op.SUB:
                return graph.add(x, graph.scale(y, -1))
            case Op.MUL:
                return graph.multiply(x, y)
            case Op.SHL:
                return graph.scale(x, 1 << k)
            case Op.LOW:
                return graph.take_remainder(x, k)
            case Op.TRIM:
                return graph.take_remainder(x, FACTOR_BITS)
            case Op.NARROW:
                return x
            case Op.WIDEN:
                check_range(Interval.signed(bits), x)
                return x
            case Op.MULW:
                check_range(Interval.signed(bits), x, y)
                return graph.multiply(x, y)
            case Op.MADLO | Op.MADHI:
                check_range(Interval.unsigned(FACTOR_BITS), y, z)
                take_half = graph.take_remainder if instruction.op is Op.MADLO else graph.take_quotient
                return graph.add(x, take_half(graph.multiply(y, z), FACTOR_BITS))
            case Op.SHR | Op.SAR:
                check_range(Interval.unsigned(bits) if instruction.op is Op.SHR else Interval.signed(bits), x)
                if index not in self.cases:
                    return graph.take_quotient(x, k)
                check_range(Interval.signed(k + 1), x)  # The selector of a mask is -1 or 0.
                return self._assume_quotient(x, k, self.cases[index])
            case Op.MASK if instruction.args[0] in self.cases:
                check_range(Interval(-1, 0), x)
                return y if self.cases[instruction.args[0]] else self._zero
            case Op.MULLO | Op.MULHI:
                check_range(Interval.unsigned(bits), x, y)
                take_half = graph.take_remainder if instruction.op is Op.MULLO else graph.take_quotient
                return take_half(graph.multiply(x, y), bits)
            case Op.ADC | Op.SBB | Op.CARRY | Op.BORROW:
                check_range(Interval.unsigned(bits), x, y)
                total = self._sum_chain_step(instruction, bits)
                if instruction.op in FLAGS:
                    return graph.scale(
                        graph.take_quotient(total, bits), 1 if instruction.op is Op.CARRY else -1
                    )
                return graph.take_remainder(total, bits)
            case Op.SELECT:
                check_range(Interval(-self.cases[instruction.args[0]], -self.cases[instruction.args[0]]), x)
                return y if self.cases[instruction.args[0]] else z
        raise make_error(f"word {index}", "an operation with a rule in the checker", instruction.op.name)

    def _sum_chain_step(self, instruction: Instruction, bits: int) -> int:
        """Return the unreduced sum of one step of a carry chain. The last carry is derived or assumed."""
        graph, step = self.graph, _get_chain_step(instruction)
        if step in self._sums:
            return self._sums[step]
        sign, word = -1 if step[0] else 1, Interval.unsigned(bits)
        terms = [(self.words[arg][0], sign if i else 1) for i, arg in enumerate(instruction.args)]
        spans = [graph.nodes[term].range * factor for term, factor in terms]
        self._sums[step] = total = graph.add_node(node := Node(sum(spans[1:], spans[0]), terms))
        flag, weight = self._flags.get(step), 1
        while len(instruction.args) == 3:
            weight, instruction = weight << bits, self.program.instructions[instruction.args[2]]
        if flag is None:
            node.range = graph.bound_in_case({total: fmpq(1)}, word, weight)
        elif flag in self.cases:
            carry = -sign * self.cases[flag] << bits
            in_case = word + Interval(carry, carry)
            node.range = graph.bound_in_case({total: fmpq(1)}, Interval(0, 0), weight) & in_case
            graph.assumed[total] = weight
            others = sum(spans[2:], spans[1])
            for each, span in ((total, node.range), (terms[0][0], spans[0] & node.range - others)):
                if span.lo == span.hi:
                    self.zero_forms.append({graph.add(each, graph.add_constant(-span.lo)): fmpq(weight)})
        self.is_feasible = node.range.lo <= node.range.hi
        return total

    def _assume_quotient(self, x: int, bits: int, quotient: int) -> int:
        """Restrict `x` to the case floor(x / 2^bits) = `quotient`."""
        node = self.graph.nodes[x]
        node.range &= Interval(quotient << bits, ((quotient + 1) << bits) - 1)
        self.is_feasible = node.range.lo <= node.range.hi
        return self.graph.add_constant(quotient)


def execute_cases(routine: Routine, program: WordProgram, input_bounds: Sequence[Box]) -> Iterator[Execution]:
    """Execute `program` on inputs within `input_bounds`, once for each feasible value of its selectors."""
    lane_count = len(routine.outputs[0].format.layout) or 1  # Without a layout, all lanes are alike.
    selectors = sorted({i.args[0] for i in program.instructions if i.op in (Op.MASK, Op.SELECT)})
    machine, ends = program.machine, accumulate(len(box) for box in input_bounds)
    reduced = [
        range(end - len(port.format.box), end)
        for port, end in zip(routine.inputs, ends, strict=True)
        if machine.is_saturated and port.format.canonical and port.format.radix == machine.word_bits
    ]
    limb_bounds = [limb for box in input_bounds for limb in box]
    for values in product((-1, 0), repeat=len(selectors)):
        cases = dict(zip(selectors, values, strict=True))
        execution = Execution(program, limb_bounds, lane_count, cases, reduced, routine.modulus)
        if execution.is_feasible:
            yield execution
