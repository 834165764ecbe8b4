"""The obligations of one back end. Each routine and constant that templates may name must have one."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from eccgen.ir.listing import with_dependencies
from eccgen.ir.program import Constant, Routine, WordProgram
from eccgen.plan.backends import BackendPlan
from eccgen.proof import ProofError, check_congruent, check_equal, make_error, prefix_errors
from eccgen.proof.formats import evaluate_constant
from eccgen.proof.law import X1, X2
from eccgen.proof.routines import Checker
from eccgen.proof.specification import PolynomialMap, get_specification

Parameter = str | tuple[str, Sequence[str]]  # A C type: that of an element, or a struct with its members.


def _describe_prototype(routine: Routine) -> list[tuple[int, str, str, tuple[str, ...]]]:
    """Return, for each port, its parameter's index and type, its member, and its limb expressions."""
    ports = (*routine.outputs, *routine.inputs)
    names = list(dict.fromkeys(port.name for port in ports))
    return [(names.index(p.name), p.owner_type or p.format.type_name, p.member, p.places) for p in ports]


class ObligationSet:
    def __init__(self, backend: BackendPlan) -> None:
        self.backend, self.checker = backend, Checker()
        self.counts: Counter[str] = Counter()
        self._uncovered = {*backend.routines, *backend.constants}

    @contextmanager
    def record(self, subject: str, kind: str) -> Iterator[None]:
        """Count the enclosed checks as one obligation of `kind`, and name `subject` in their errors."""
        with prefix_errors(subject):
            yield
        self.counts[kind] += 1

    def prove_contracts(self) -> None:
        """Check that each C name has one definition, and prove each routine's own contract."""
        machine = self.backend.machine
        try:
            definitions = with_dependencies(self.backend.named)
        except ValueError as error:
            raise ProofError(str(error)) from None
        for item in definitions:
            if isinstance(item, Constant):
                self.check_lane_count(item)
                continue
            if isinstance(item.body, WordProgram):
                check_equal(item.body.machine, machine, f"{item.name}: machine")
            self.checker.prove(item)

    def check_lane_count(self, constant: Constant) -> None:
        actual, expected = {*map(len, constant.limbs)}, {1, self.backend.machine.lane_count}
        if not actual <= expected:
            raise make_error(f"{constant.name} does not fill its lanes", f"counts in {expected}", actual)

    def get_routine(self, name: str, modulus: int | None = None) -> Routine:
        """Return the routine that templates call `name`. The caller must check its specification."""
        routine = self.backend.routines.get(name)
        if routine is None or routine.name != name:
            raise make_error(f"{name} is missing", "a routine of that name", routine and routine.name)
        if routine.lazy:
            raise make_error(name, "a routine that templates may call", "a lazy routine")
        if modulus is not None:
            check_equal(routine.modulus, modulus, f"{name}: modulus")
        for port in (*routine.inputs, *routine.outputs):
            check_equal(bool(port.format.layout), name.startswith("pk_"), f"{name}: {port.name} has a layout")
        self._uncovered.discard(name)
        return routine

    def check_prototype(
        self, name: str, modulus: int, *parameters: Parameter, output_count: int = 1
    ) -> Routine:
        """Return the routine `name`, after checking that its ports are `parameters`, in that order."""
        routine = self.get_routine(name, modulus)
        structs = [(each, [""]) if isinstance(each, str) else each for each in parameters]
        expected = [(i, type_name, m, ()) for i, (type_name, members) in enumerate(structs) for m in members]
        check_equal(_describe_prototype(routine), expected, f"{name}: prototype")
        expected_count = sum(len(members) for _, members in structs[:output_count])
        check_equal(len(routine.outputs), expected_count, f"{name}: output element count")
        return routine

    def get_map(
        self, name: str, modulus: int, *parameters: Parameter, output_count: int = 1
    ) -> PolynomialMap:
        """Return the specification of the routine `name`, after checking its prototype."""
        return get_specification(self.check_prototype(name, modulus, *parameters, output_count=output_count))

    def check_function(self, name: str, modulus: int, function: Callable[..., Any], *types: str) -> Routine:
        """Check that the routine `name` computes `function` of one or two elements, in each lane."""
        routine, variables = self.check_prototype(name, modulus, *types), (X1, X2)[: len(types) - 1]
        actual = get_specification(routine)(*variables)
        check_congruent(actual, [function(*variables)], modulus, f"{name}: specification")
        return routine

    def get_constant(self, name: str, type_name: str) -> Constant:
        """Return the constant that templates call `name`. The caller must check its value."""
        constant = self.backend.constants.get(name)
        if constant is None or (constant.name, constant.format.type_name) != (name, type_name):
            actual = constant and f"{constant.format.type_name} {constant.name}"
            raise make_error(f"{name} is missing", f"{type_name} {name}", actual)
        self._uncovered.discard(name)
        self.counts["constants"] += 1
        return constant

    def get_element(self, name: str, modulus: int) -> int:
        """Return the value of a constant whose `name` starts with its C type."""
        return evaluate_constant(self.get_constant(name, name.partition("_")[0]), modulus)

    def check_constant(self, name: str, modulus: int, expected: int) -> None:
        check_equal(self.get_element(name, modulus), expected % modulus, name)

    def check_coverage(self) -> None:
        if self._uncovered:
            raise ProofError(f"no obligation covers {', '.join(sorted(self._uncovered))}")
