"""A ctypes binding for one curve of a generated libeccgen.so, for tests that control buffers or hosts."""

import ctypes
from functools import partial

from eccgen import EccgenError
from eccgen.api.outcome import Failure
from eccgen.api.parameter import Structure
from eccgen.check.library import GUARD, POISON, decode_outcome, encode_argument
from eccgen.schemes import OPERATIONS

STRUCTURE_BYTES = 1024  # A structure is opaque, and far smaller than this.


class Library:
    """One method for each C function. It returns the output, which is empty for a check, or the Failure."""

    def __init__(self, path, curve):
        self._library, self._curve = ctypes.CDLL(str(path.absolute())), curve

    def run(self, name, *arguments):
        """Call `name` with the arguments of a test vector. A key pair is returned as a tuple."""
        operation, inputs = OPERATIONS[name], []
        for parameter, source, value in zip(
            operation.inputs, operation.vector_inputs, arguments, strict=True
        ):
            argument = encode_argument(self._curve, source, value)
            if isinstance(parameter.type, Structure):
                structure = (ctypes.c_uint64 * (STRUCTURE_BYTES // 8))()
                if failure := self._call(parameter.type.constructor, [], [structure, argument]):
                    return failure
                argument = structure
            inputs += parameter.select_arguments(argument, ctypes.c_size_t(len(value)))
        lengths = [output.get_length(self._curve) for output in operation.outputs]
        outcome = self._call(name, lengths, inputs)
        if len(lengths) < 2 or isinstance(outcome, Failure):
            return outcome
        return outcome[: lengths[0]], outcome[lengths[0] :]

    def __getattr__(self, name):
        if name not in OPERATIONS:
            raise AttributeError(name)
        return partial(self.run, name)

    def backend(self):
        function = self._function("backend")
        function.restype = ctypes.c_char_p
        return str(function().decode())

    def _function(self, name):
        symbol = f"eccgen_{self._curve.identifier}_{name}"
        try:
            return self._library[symbol]
        except AttributeError as error:
            raise EccgenError(f"the library has no function {symbol}") from error

    def _call(self, name, outputs, inputs):
        lengths = [length + GUARD for length in outputs]
        buffers = [ctypes.create_string_buffer(POISON * length, length) for length in lengths]
        status = self._function(name)(*buffers, *inputs)
        return decode_outcome(name, status, [buffer.raw for buffer in buffers])
