"""The NaCl target against libsodium, and the queue against the batch call. Each is timed by a C program."""

from collections.abc import Sequence

from eccgen.bench.build import SOURCES
from eccgen.bench.run import Setup
from eccgen.bench.tables import Table, format_number
from eccgen.check.build import C23_FLAG, run
from eccgen.curves.model import Curve


def _measure_minimum_times(
    source: str,
    curves: Sequence[Curve],
    setup: Setup,
    target: str,
    archives: Sequence[str],
    flags: Sequence[str],
) -> dict[tuple[str, str], float]:
    """Return the minimum over the rounds, by the two labels that the program prints."""
    with setup.build_target(curves, target, *archives) as directory:
        program = directory / "timer"
        inputs = [SOURCES / source, *(directory / name for name in archives)]
        run([*setup.cc, *setup.cflags, C23_FLAG, "-w", "-I", directory, "-o", program, *inputs, *flags])
        minimum_times: dict[tuple[str, str], float] = {}
        for line in run([program, str(setup.rounds)]).splitlines():
            operation, implementation, time = line.split("\t")
            minimum_times[operation, implementation] = min(
                float(time), minimum_times.get((operation, implementation), float(time))
            )
        return minimum_times


def bench_nacl(curves: Sequence[Curve], setup: Setup) -> Table:
    minimum_times = _measure_minimum_times(
        "nacl.c", curves, setup, "nacl", ["libeccgen_nacl.a"], ["-lsodium"]
    )
    rows = [
        [
            operation,
            format_number(time),
            format_number(minimum_times[operation, "libsodium"]),
            f"{minimum_times[operation, 'libsodium'] / time:.2f}x",
        ]
        for (operation, implementation), time in minimum_times.items()
        if implementation == "eccgen"
    ]
    title = "Microseconds per operation, at best; a ratio above 1 means that eccgen is faster"
    return Table(title, ["Operation", "eccgen", "libsodium", "Ratio"], "<>>>", rows)


def bench_queue(curve: Curve, setup: Setup) -> Table:
    macros = f"-DAPI(name)=eccgen_{curve.identifier}_##name", f"-DFIELD_BYTES={curve.field_bytes}"
    archives = "libeccgen_queue.a", "libeccgen.a"
    minimum_times = _measure_minimum_times(
        "queue.c", [curve], setup, "c", archives, [*macros, "-lcrypto", "-pthread"]
    )
    rows = [
        [*labels, format_number(time), f"{minimum_times['batch call', '1'] / time:.3f}x"]
        for labels, time in minimum_times.items()
    ]
    title = f"{curve.identifier}: microseconds per ECDH, at best, with 256 outstanding"
    return Table(title, ["Through", "Cores", "Time", "Throughput"], "<>>>", rows)
