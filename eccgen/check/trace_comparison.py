"""Runs the harness with each secret, on the real CPU, and compares what the probes recorded."""

import struct
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from eccgen import EccgenError
from eccgen.backends import BACKENDS
from eccgen.check.build import run
from eccgen.check.disassembly import Instruction, disassemble
from eccgen.check.harness import CANARY, Leak, Observation, observed, reported
from eccgen.check.instrumentation import FORBIDDEN, Kind, Probe, write_instrumented_copy
from eccgen.check.secret_calls import generate_secrets, list_batch_calls, list_secret_calls
from eccgen.curves.model import Curve

MIN_COMPARED_RUNS = 3
OUTCOME = struct.Struct("<II")


@dataclass(frozen=True)
class Trace:
    status: int
    declassified: int
    slots: memoryview  # For each probe, 2^32 times its count, plus its CRC.


def _find_differing_probes(probes: Sequence[Probe], first: Trace, second: Trace) -> list[Probe]:
    """After a branch diverges, the probes that follow it differ too. Return only the likeliest causes."""
    if first.slots == second.slots:
        return []
    differing = [(p, a, b) for p, a, b in zip(probes, first.slots, second.slots, strict=True) if a != b]
    equal_counts = [probe for probe, a, b in differing if a >> 32 == b >> 32]
    branches = [probe for probe, a, b in differing if probe.kind is Kind.BRANCH and a and b]
    if not branches:
        return [probe for probe, _, _ in differing]
    return [probe for probe in equal_counts if probe.kind is Kind.BRANCH] or branches


def _find_leaks(call: str, probes: Sequence[Probe], traces: Sequence[Trace]) -> Iterator[Probe]:
    # Control flow may depend on declassified values, so only runs with equal ones are compared.
    groups: dict[int, list[Trace]] = {}
    for trace in traces:
        groups.setdefault(trace.declassified, []).append(trace)
    if all(sum(trace.status == 0 for trace in group) < MIN_COMPARED_RUNS for group in groups.values()):
        raise EccgenError(
            f"fewer than {MIN_COMPARED_RUNS} runs of {call} succeeded and declassified the same"
        )
    for first, *others in groups.values():
        for other in others:
            yield from _find_differing_probes(probes, first, other)
    for slot, probe in enumerate(probes):
        if probe.kind in FORBIDDEN and any(trace.slots[slot] for trace in traces):
            yield probe


def _was_executed(
    mnemonic: str, instructions: Sequence[Instruction], probes: Sequence[Probe], traces: Sequence[Trace]
) -> bool:
    functions = {i.function for i in instructions if i.mnemonic.startswith(mnemonic)}
    return any(
        trace.slots[slot]
        for slot, probe in enumerate(probes)
        if isinstance(probe.location, Instruction) and probe.location.function in functions
        for trace in traces
    )


def compare_traces(harness: Path, curve: Curve) -> Observation:
    instructions = disassemble(harness)
    shadow, records = harness.with_name("shadow"), harness.with_name("records")
    probes = write_instrumented_copy(instructions, shadow)
    output = run([harness, "trace", shadow, str(len(probes)), records])
    data, size = memoryview(records.read_bytes()), OUTCOME.size + 8 * len(probes)
    records.unlink()
    traces = []
    for start in range(0, len(data), size):
        status, declassified = OUTCOME.unpack_from(data, start)
        traces.append(Trace(status, declassified, data[start + OUTCOME.size : start + size].cast("Q")))
    count = len(generate_secrets(curve))
    batches = list_batch_calls(curve) if BACKENDS[reported(output, "backend")[0]].has_batches else {}
    leaks = (
        Leak(call, probe.kind, str(probe.location))
        for i, call in enumerate([CANARY, *list_secret_calls(curve), *batches])
        for probe in _find_leaks(call, probes, traces[i * count : (i + 1) * count])
    )
    observation = observed("the trace", output, leaks)
    backend = observation.backend
    marker = BACKENDS[backend].build_rule.marker_instruction
    if marker and not _was_executed(marker, instructions, probes, traces):
        raise EccgenError(f"the library says that it uses {backend}, but no {backend.upper()} code ran")
    return observation
