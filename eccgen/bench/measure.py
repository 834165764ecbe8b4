"""Cross-checks the implementations of one curve, then times them in turn."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from eccgen import EccgenError
from eccgen.bench.build import CurveBuild
from eccgen.bench.results import ECCGEN, Cell, CurveResult
from eccgen.bench.runner import Implementation, Runner
from eccgen.bench.workload import BATCH, BATCHES, ROTATION, Workload
from eccgen.check.library import open_library
from eccgen.check.native_process import ProcessCrashError, start_process

BATCH_NANOSECONDS = 2_000_000
CALIBRATION_CALLS = 4
PERCENTILE = 10


def estimate_time(times: Sequence[float]) -> float:
    """Other load only slows a batch, so a low percentile is steadier than the median."""
    return sorted(times)[len(times) * PERCENTILE // 100]


def _is_result_correct(
    runner: Runner, implementation: Implementation, operation: str, slot: int, workload: Workload
) -> bool:
    values, result = workload.inputs[slot], runner.run_operation(implementation, operation, slot)
    if result is None:
        return False
    if operation in BATCHES:
        return result == workload.compute_batch_result(BATCHES[operation], values)
    if operation == "keygen":
        return result[: len(values.pub)] == workload.compute_public_key(result[len(values.pub) :])
    if operation == "derive":
        return result == runner.hash_vko_secret(workload.compute_secret(values))
    return operation == "verify" or workload.verify_signature(values, result)


def _cross_check(runner: Runner, implementation: Implementation, workload: Workload) -> None:
    for operation in implementation.operations:
        if not all(
            _is_result_correct(runner, implementation, operation, slot, workload) for slot in range(ROTATION)
        ):
            raise EccgenError(
                f"{workload.curve}: {implementation.name} and the generated library disagree on {operation}"
            )
        if (
            operation.endswith("verify")
            and runner.run_operation(implementation, operation, ROTATION) is not None
        ):
            raise EccgenError(
                f"{workload.curve}: {implementation.name} accepts the signature of another message"
            )


def _time_operation(
    runner: Runner, implementations: Sequence[Implementation], operation: str, rounds: int
) -> dict[str, float]:
    """Return microseconds by name. A round runs one short batch of each, so load affects all alike."""
    calibration_calls = {
        implementation: CALIBRATION_CALLS
        for implementation in implementations
        if operation in implementation.operations
    }
    calibration = runner.time_rounds(operation, calibration_calls, 1)
    call_counts = {
        implementation: 1 + BATCH_NANOSECONDS * CALIBRATION_CALLS // elapsed
        for implementation, (elapsed,) in calibration.items()
    }
    item_count = BATCH if operation in BATCHES else 1
    return {
        implementation.name: round(
            estimate_time(samples) / call_counts[implementation] / item_count / 1000, 3
        )
        for implementation, samples in runner.time_rounds(operation, call_counts, rounds).items()
    }


def _measure_cells(
    runner: Runner, adapters: Mapping[str, Path], workload: Workload, rounds: int
) -> dict[str, Cell]:
    for slot, values in enumerate([*workload.inputs, workload.forged]):
        runner.set_input(slot, values)
    implementations = [runner.open_side(name, path) for name, path in adapters.items()]
    for implementation in implementations:
        if implementation.operations and not runner.load_inputs(implementation):
            raise EccgenError(f"{workload.curve}: {implementation.name} rejects the generated library's keys")
    for implementation in implementations:  # After all are open, since they share VKO's hash.
        _cross_check(runner, implementation, workload)
    return {
        operation: Cell(
            _time_operation(runner, implementations, operation, rounds),
            runner.measure_stack(implementations[0], operation),
        )
        for operation in implementations[0].operations
    }


def measure_curve(
    runner_program: Path, built: CurveBuild, peers: Mapping[str, Path], rounds: int
) -> CurveResult:
    """Each curve gets a new process, since an adapter serves one curve and an engine cannot be unloaded."""
    curve = built.curve
    try:
        with open_library(built.call_server, curve) as library, start_process(runner_program) as process:
            workload, runner = Workload(curve, library), Runner(process, curve)
            cells = _measure_cells(runner, {ECCGEN: built.adapter, **peers}, workload, rounds)
    except ProcessCrashError as crash:
        raise EccgenError(crash.describe("the benchmark process", f"on {curve}")) from crash
    batches = {BATCHES[operation]: cells.pop(operation) for operation in BATCHES if operation in cells}
    return CurveResult(curve.name, workload.scheme, library.backend, *built.measure_sizes(), cells, batches)
