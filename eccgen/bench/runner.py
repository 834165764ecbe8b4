"""The client of templates/bench/runner.c, the process that holds every implementation of one curve."""

from dataclasses import astuple, dataclass
from enum import IntEnum
from pathlib import Path

from eccgen import EccgenError
from eccgen.bench.workload import BATCHES, OPERATIONS, SCHEMES, Input, select_scheme
from eccgen.check.native_process import NativeProcess
from eccgen.curves.database import shipped
from eccgen.curves.model import Curve
from eccgen.reference.encoding import Encoder

ALL_OPERATIONS = (*OPERATIONS, *BATCHES)


class Request(IntEnum):
    SET_CURVE = 0
    SET_INPUT = 1
    OPEN_SIDE = 2
    LOAD_INPUTS = 3
    RUN_OPERATION = 4
    HASH_VKO_SECRET = 5
    TIME_ROUNDS = 6
    MEASURE_STACK = 7


@dataclass(frozen=True)
class Implementation:
    name: str
    index: int
    operations: tuple[str, ...]  # The subset of ALL_OPERATIONS that it has on the runner's curve.

    def encode_operation(self, operation: str) -> tuple[int, int]:
        return self.index, ALL_OPERATIONS.index(operation)


def _encode_curve(curve: Curve) -> tuple[int | bytes, ...]:
    """Return the fields of a bench_curve. Peers know a curve by its standard name, not by the user's."""
    matches = (c for c in shipped() if (c.equation, c.generator) == (curve.equation, curve.generator))
    name, oid = next(((c.name, c.oids[0]) for c in matches if c.oids), ("", ""))
    encode = Encoder(curve)
    return (
        name.encode(),
        oid.encode(),
        list(SCHEMES).index(select_scheme(curve)),
        *map(encode.element, (curve.p, curve.wire.a, curve.wire.b)),
        encode.point(curve.wire_generator),
        encode.scalar(curve.order),
        encode.element(curve.cofactor),
    )


class Runner:
    def __init__(self, process: NativeProcess, curve: Curve) -> None:
        self._process = process
        process.send(Request.SET_CURVE, *_encode_curve(curve))

    def set_input(self, slot: int, values: Input) -> None:
        self._process.send(Request.SET_INPUT, slot, *astuple(values))

    def open_side(self, name: str, adapter: Path) -> Implementation:
        self._process.send(Request.OPEN_SIDE, bytes(adapter.absolute()))
        index = self._process.read_number()
        return Implementation(
            name, index, tuple(each for each in ALL_OPERATIONS if self._process.read_number())
        )

    def load_inputs(self, implementation: Implementation) -> bool:
        """Return whether `implementation` accepts every input."""
        self._process.send(Request.LOAD_INPUTS, implementation.index)
        return bool(self._process.read_number())

    def run_operation(self, implementation: Implementation, operation: str, slot: int) -> bytes | None:
        """Return the output, or None if the call fails."""
        self._process.send(Request.RUN_OPERATION, *implementation.encode_operation(operation), slot)
        succeeded, output = self._process.read_number(), self._process.read_bytes()
        return output if succeeded else None

    def hash_vko_secret(self, secret: bytes) -> bytes:
        """Apply the final hash of a peer's VKO. Without such a peer, return `secret` unchanged."""
        self._process.send(Request.HASH_VKO_SECRET, secret)
        return self._process.read_bytes()

    def time_rounds(
        self, operation: str, call_counts: dict[Implementation, int], rounds: int
    ) -> dict[Implementation, list[int]]:
        """Return the nanoseconds of each batch. A round runs one batch of each in turn."""
        fields = (
            n
            for implementation, count in call_counts.items()
            for n in (*implementation.encode_operation(operation), count)
        )
        self._process.send(Request.TIME_ROUNDS, rounds, len(call_counts), *fields)
        samples: dict[Implementation, list[int]] = {implementation: [] for implementation in call_counts}
        for implementation in [*call_counts] * rounds:
            if (nanoseconds := self._process.read_number()) < 0:
                raise EccgenError(f"{implementation.name} failed in a timed {operation}")
            samples[implementation].append(nanoseconds)
        return samples

    def measure_stack(self, implementation: Implementation, operation: str) -> int:
        """Return the most bytes of stack that a call writes to."""
        self._process.send(Request.MEASURE_STACK, *implementation.encode_operation(operation))
        return self._process.read_number()
