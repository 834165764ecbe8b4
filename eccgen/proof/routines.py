"""Proves that a routine satisfies its contract: no overflow, and outputs in bounds and as specified."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

from flint import fmpz_mpoly

from eccgen.ir.interval import Interval
from eccgen.ir.program import Box, Call, CallProgram, Constant, Format, Port, Routine, WordProgram
from eccgen.proof import check_congruent, check_equal, make_error, prefix_errors
from eccgen.proof.algebra import LimbAlgebra, weigh_limbs
from eccgen.proof.formats import check_encoding, check_format, evaluate_constant
from eccgen.proof.specification import get_specification
from eccgen.proof.syntax import check_ports, check_word_program
from eccgen.proof.words import Execution, execute_cases


def _compute_lane_values(
    format: Format, coordinates: Sequence[fmpz_mpoly], lane_count: int
) -> list[fmpz_mpoly]:
    if not format.layout:
        return [coordinates[0]] * lane_count
    zero = coordinates[0] * 0
    return [sum((c * k for c, k in zip(coordinates, row, strict=True)), zero) for row in format.layout]


def _group_by_port(ports: Sequence[Port], values: Sequence[fmpz_mpoly]) -> list[list[fmpz_mpoly]]:
    check_equal(len(values), sum(port.format.coordinates for port in ports), "specified coordinate count")
    remaining = iter(values)
    return [[next(remaining) for _ in range(port.format.coordinates)] for port in ports]


def _define_elements(routine: Routine, execution: Execution) -> LimbAlgebra:
    """Define each lane of each input as a variable, and each cut point as a polynomial in those."""
    ring, lane_count = get_specification(routine).ring, execution.lane_count
    algebra, loaded = LimbAlgebra(execution.graph, ring, routine.modulus), iter(execution.inputs)
    for port, coordinates in zip(routine.inputs, _group_by_port(routine.inputs, ring.gens()), strict=True):
        limbs = [next(loaded) for _ in port.format.box]
        inverse_scale = pow(port.format.scale, -1, routine.modulus)
        for lane, value in enumerate(_compute_lane_values(port.format, coordinates, lane_count)):
            algebra.define_element([limb[lane] for limb in limbs], port.format.radix, value * inverse_scale)
    for (index, words), lane in product(enumerate(execution.program.cuts), range(lane_count)):
        nodes, radix = [execution.words[word][lane] for word in words], routine.inputs[0].format.radix
        value = algebra.evaluate(weigh_limbs(nodes, radix), f"cut point {index}, lane {lane}")
        algebra.define_element(nodes, radix, value)
    return algebra


def _prove_word_program(routine: Routine, program: WordProgram, input_bounds: Sequence[Box]) -> list[Box]:
    """Prove the contract for inputs within `input_bounds`, and return the derived bounds of the outputs."""
    expected = _group_by_port(routine.outputs, get_specification(routine).polynomials)
    reduced = Interval(0, routine.modulus - 1)
    output_bounds: list[Box] = []
    for execution in execute_cases(routine, program, input_bounds):
        graph, algebra = execution.graph, _define_elements(routine, execution)
        output_bounds = []
        for port, words, coordinates in zip(routine.outputs, program.results, expected, strict=True):
            format, inverse_scale = port.format, pow(port.format.scale, -1, routine.modulus)
            for lane, value in enumerate(_compute_lane_values(format, coordinates, execution.lane_count)):
                nodes, subject = [execution.words[word][lane] for word in words], f"{port.name}, lane {lane}"
                for i, (node, limb_bounds) in enumerate(zip(nodes, format.box, strict=True)):
                    if not graph.is_within(node, allowed := limb_bounds[lane % len(limb_bounds)]):
                        raise make_error(f"{subject}, limb {i}", f"within {allowed}", graph.nodes[node].range)
                total = weigh_limbs(nodes, format.radix)
                if format.canonical and not (actual := graph.bound_in_case(total, reduced)) <= reduced:
                    raise make_error(f"{subject} may not be fully reduced", f"within {reduced}", actual)
                algebra.check_value(total, value * inverse_scale, execution.zero_forms, f"value of {subject}")
            output_bounds.append(
                tuple(tuple(graph.nodes[node].range for node in execution.words[word]) for word in words)
            )
    return output_bounds


def _check_element_ports(ports: Sequence[Port], expected: Format) -> None:
    """Check that each of `ports` is a plain element with the encoding of `expected`."""
    for port in ports:
        check_encoding(port.format, expected, port.name)
        if port.format.layout or port.places:
            actual = port.format.layout or port.places
            raise make_error(port.name, "no lane layout and no limb expressions", actual)


def _check_call_signature(caller: Routine, call: Call) -> None:
    callee = call.routine
    ports = (*callee.outputs, *callee.inputs)
    _check_element_ports(ports, caller.outputs[0].format)
    check_equal(callee.modulus, caller.modulus, "modulus")
    check_equal(len(callee.outputs), 1, "output count")
    check_equal(len({port.name for port in ports if not port.member}), len(ports), "distinct parameter count")
    check_equal(len(call.sources), len(callee.inputs), "argument count")
    if isinstance(call.target, Port) and call.target not in caller.outputs:
        raise make_error("target", "an output or a temporary", call.target.name)


class Checker:
    """Caches what it has proved, because formulas share their field routines."""

    def __init__(self) -> None:
        self.proved: set[Routine] = set()
        self._lazy_bounds: dict[tuple[Routine, tuple[Box, ...]], Box] = {}

    def prove(self, routine: Routine) -> None:
        """Prove `routine` and its callees. The contract of a body in external C is assumed."""
        if routine in self.proved:
            return
        with prefix_errors(routine.name):
            check_ports(routine)
            if isinstance(routine.body, WordProgram):
                check_word_program(routine, routine.body)
                _prove_word_program(routine, routine.body, [port.format.box for port in routine.inputs])
            elif isinstance(routine.body, CallProgram):
                self._prove_call_program(routine, routine.body)
            else:
                return
        self.proved.add(routine)

    def _derive_result_format(self, callee: Routine, operands: Sequence[Format]) -> Format:
        """Return the format of a call's result. A lazy `callee` is proved again, for tighter bounds."""
        declared, bounds = callee.outputs[0].format, tuple(format.box for format in operands)
        if not (callee.lazy and isinstance(callee.body, WordProgram)):
            return declared
        if (callee, bounds) not in self._lazy_bounds:
            (self._lazy_bounds[callee, bounds],) = _prove_word_program(callee, callee.body, bounds)
        return replace(declared, box=self._lazy_bounds[callee, bounds])

    def _prove_call_program(self, routine: Routine, program: CallProgram) -> None:
        def read_source(source: Port | Constant | int) -> tuple[Format, fmpz_mpoly]:
            if isinstance(source, Constant):
                if any(len(limb) != 1 for limb in source.limbs):
                    raise make_error(source.name, "one value for all lanes of each limb", source.limbs)
                return source.format, ring.constant(evaluate_constant(source, routine.modulus))
            if source not in memory:
                name = source.name if isinstance(source, Port) else f"temporary {source}"
                raise make_error(name, "a live element", "one that is unset or may be overwritten")
            return memory[source]

        _check_element_ports((*routine.inputs, *routine.outputs), routine.outputs[0].format)
        specification = get_specification(routine)
        ring = specification.ring
        memory: dict[Port | int, tuple[Format, fmpz_mpoly]] = {
            port: (port.format, value) for port, value in zip(routine.inputs, ring.gens(), strict=True)
        }
        for index, call in enumerate(program.calls):
            callee = call.routine
            self.prove(callee)
            with prefix_errors(f"call {index} to {callee.name} ({call.remark})"):
                _check_call_signature(routine, call)
                formats, values = zip(*map(read_source, call.sources), strict=True)
                for format, port in zip(formats, callee.inputs, strict=True):
                    check_format(format, port.format, f"operand {port.name} may be out of bounds")
                if isinstance(call.target, Port):  # An output may alias any input.
                    memory = {key: element for key, element in memory.items() if key not in routine.inputs}
                (value,) = get_specification(callee)(*values)
                memory[call.target] = self._derive_result_format(callee, formats), value
        expected_values = _group_by_port(routine.outputs, specification.polynomials)
        for port, expected in zip(routine.outputs, expected_values, strict=True):
            format, value = read_source(port)
            check_format(format, port.format, f"{port.name} may be out of bounds")
            check_congruent([value], expected, routine.modulus, f"value of {port.name}")
