"""The C program that runs vectors on a generated library: the TAP harness, and all of `make check`."""

from collections.abc import Iterable, Iterator, Sequence

from eccgen.api.operation import Operation
from eccgen.api.outcome import Failure, format_value
from eccgen.api.parameter import Enumeration, FixedBytes, Parameter
from eccgen.curves.model import Curve
from eccgen.kat.export.common import render
from eccgen.kat.model import Case
from eccgen.schemes import OPERATIONS, get_batch_operations, get_vector_operations

# In a smaller group a random key may well be one that a scheme refuses, such as q - 1 in SM2.
_MIN_RANDOM_ORDER_BITS = 64


def lines(curve: Curve, cases: Iterable[Case]) -> str:
    """The cases as the program reads them from its standard input."""
    return "".join(f"{curve.identifier} {' '.join(words(case))} # {case.comment}\n" for case in cases)


def words(case: Case) -> list[str]:
    """The expected outcome, the operation and its arguments, as the harness protocol spells them."""
    return [format_value(value) or "-" for value in (case.expected, case.operation, *case.arguments)]


def source(curves: Sequence[Curve]) -> str:
    operations = {curve: get_vector_operations(curve) for curve in curves}
    pairs = [(curve, operation) for curve in curves for operation in operations[curve].values()]
    types = (parameter.type for _, operation in pairs for parameter in operation.vector_inputs)
    return render(
        "kat.c",
        operations=operations,
        bind_input=_bind_input,
        list_arguments=_list_arguments,
        random_batches=[row for curve in curves for row in _list_random_batches(curve)],
        longest=max(operation.get_output_length(curve) for curve, operation in pairs),
        failures=Failure,
        enumerations=dict.fromkeys(each for each in types if isinstance(each, Enumeration)),
    )


def _list_random_batches(curve: Curve) -> Iterator[tuple[str, str, int, tuple[str, str | None, str]]]:
    """Yield the members of a `random_batch` for each batch operation that draws randomness."""
    if curve.order.bit_length() < _MIN_RANDOM_ORDER_BITS:
        return
    for name, operation in get_batch_operations(curve).items():
        if operation.confirmed_by:
            keypair, sign = ("keypair", name) if operation.inputs else (name, None)
            pub_length = OPERATIONS[keypair].outputs[0].get_length(curve)
            yield curve.identifier, name, pub_length, (keypair, sign, operation.confirmed_by)


def _bind_input(curve: Curve, operation: Operation, parameter: Parameter) -> tuple[str, str]:
    """Return the value and the length in C of `parameter`, one of the operation's vector inputs."""
    word = f"arg[{operation.vector_inputs.index(parameter)}]"
    match parameter.type:
        case FixedBytes():
            return f"fixed(&{word}, {parameter.get_length(curve)})", ""
        case Enumeration(c_type):
            return f"parse_{c_type}(&{word})", ""
    return f"bytes(&{word})", f"{word}.len"


def _list_arguments(curve: Curve, operation: Operation, structure_prefix: str = "") -> list[str]:
    """Return the arguments in C. A structure is the variable of its parameter's name, after the prefix."""

    def bind(parameter: Parameter) -> tuple[str, str]:
        if parameter.is_output:
            return f"output({parameter.get_length(curve)})", ""
        if parameter.name in operation.structures:
            return f"&{structure_prefix}{parameter.name}", ""
        return _bind_input(curve, operation, parameter)

    return operation.list_arguments(bind)
