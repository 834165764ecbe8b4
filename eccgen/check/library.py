"""Calls one curve of a generated libeccgen.so in a process of its own, and checks each call's contract."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from eccgen import EccgenError
from eccgen.api.outcome import Argument, Failure, Outcome
from eccgen.api.parameter import ENUMERATIONS, FixedBytes, Parameter
from eccgen.check.build import C23_FLAG, run
from eccgen.check.native_process import PROTOCOL_INCLUDE_FLAG, NativeProcess, ProcessCrashError, start_process
from eccgen.curves.model import Curve
from eccgen.schemes import get_vector_operations
from eccgen.targets.rendering import Renderer

POISON = b"\xa5"
GUARD = 16  # Poisoned bytes after each output, which must survive the call.
STATUSES = dict(enumerate(Failure, 1))
ENUMERATORS = {word: value for each in ENUMERATIONS for word, value in each.values.items()}


class BrokenContract(EccgenError):
    """A call wrote past its output, left something in it after failing, or returned an unknown status."""


def encode_argument(curve: Curve, parameter: Parameter, value: Argument) -> bytes | int:
    """Convert the name of an enumerator to its value, and check the length of a fixed-size byte string."""
    if isinstance(value, str):
        return ENUMERATORS[value]
    if isinstance(parameter.type, FixedBytes) and len(value) != parameter.get_length(curve):
        raise EccgenError(f"{len(value)} bytes were given where C reads {parameter.get_length(curve)}")
    return value


def decode_outcome(name: str, status: int, buffers: Sequence[bytes]) -> Outcome:
    """Return the result of the function `name`. Each of `buffers` is an output followed by its guard."""
    output = b"".join(buffer[:-GUARD] for buffer in buffers)
    if any(buffer[-GUARD:] != POISON * GUARD for buffer in buffers):
        raise BrokenContract(f"{name} wrote past the end of its output")
    if status == 0:
        return output
    if status not in STATUSES:
        raise BrokenContract(f"{name} returned the unknown status {status}")
    if any(output):
        raise BrokenContract(f"{name} failed with {STATUSES[status]} and left the output {output.hex()}")
    return STATUSES[status]


class LibraryProcess:
    """The client of templates/check/call_server.c.mako."""

    def __init__(self, process: NativeProcess, curve: Curve) -> None:
        self._process, self._curve, self._operations = process, curve, get_vector_operations(curve)
        try:
            self.backend = process.read_bytes().decode()
        except ProcessCrashError as crash:
            raise EccgenError(crash.describe("the library", "before the first call")) from crash

    def run(self, name: str, *arguments: Argument) -> Outcome:
        """Call the operation `name`. Return its output, which is empty for a check, or its Failure."""
        operation = self._operations[name]
        pairs = zip(operation.vector_inputs, arguments, strict=True)
        self._process.send(
            list(self._operations).index(name),
            POISON * (operation.get_output_length(self._curve) + GUARD),
            *(encode_argument(self._curve, parameter, value) for parameter, value in pairs),
        )
        return decode_outcome(name, self._process.read_number(), [self._process.read_bytes()])


def link_call_server(directory: Path, curve: Curve, compiler: Sequence[str]) -> Path:
    """Link a program against the libeccgen.so in `directory`, which `compiler` (with its flags) has built."""
    source, program = directory / "call_server.c", directory / "call_server"
    context = {"api": f"eccgen_{curve.identifier}", "operations": get_vector_operations(curve)}
    source.write_text(Renderer([]).render("check/call_server.c", **context))
    flags = C23_FLAG, "-w", "-I", directory, PROTOCOL_INCLUDE_FLAG
    run([*compiler, *flags, "-o", program, source, directory.absolute() / "libeccgen.so"])
    return program


@contextmanager
def open_library(call_server: Path, curve: Curve) -> Iterator[LibraryProcess]:
    with start_process(call_server) as process:
        yield LibraryProcess(process, curve)
