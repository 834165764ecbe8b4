"""One run: build everything on all cores, then measure one curve at a time."""

import platform
import re
import shlex
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from eccgen.bench.build import build_curve, compile_runner
from eccgen.bench.measure import measure_curve
from eccgen.bench.peers import Peers
from eccgen.bench.results import ECCGEN, Results
from eccgen.check.build import make, run
from eccgen.curves.model import Curve
from eccgen.plan.backends import Options
from eccgen.support import output_directory
from eccgen.support.process_pool import map_parallel
from eccgen.targets.generate import generate
from eccgen.targets.rendering import Renderer


@dataclass(frozen=True)
class Setup:
    options: Options
    arguments: Sequence[str]  # The command-line arguments that select the curves and the options.
    cc: Sequence[str]
    cflags: Sequence[str]
    peers: Peers
    rounds: int

    @contextmanager
    def build_target(self, curves: Sequence[Curve], target: str, *goals: str) -> Iterator[Path]:
        """Yield a temporary directory in which `target` has been generated, and `goals` made."""
        with TemporaryDirectory(prefix="eccgen-bench-") as directory:
            output_directory.write(
                Path(directory), generate(curves, self.options, Renderer(["bench"]), target)
            )
            make(Path(directory), *goals, cc=shlex.join(self.cc), cflags=[shlex.join(self.cflags)])
            yield Path(directory)


def _describe_cpu() -> str:
    """A virtual machine's model name may be as short as "AMD EPYC", so add the family and model."""
    cpu_info = dict(re.findall(r"^(.+?)\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE))
    if "model name" not in cpu_info or "cpu family" not in cpu_info:
        return platform.machine()
    return f"{cpu_info['model name']} (family {cpu_info['cpu family']}, model {cpu_info['model']})"


def _redact_directories(text: str) -> str:
    return re.sub(r"/\S*/", ".../", text)


def bench(curves: Sequence[Curve], setup: Setup, report: Callable[[Curve, str], None]) -> Results:
    compiler = run([*setup.cc, "--version"]).splitlines()[0]
    with TemporaryDirectory(prefix="eccgen-bench-") as directory:
        present = {name: peer for name, peer in setup.peers.items() if peer}
        adapters = {
            name: peer.build(setup.cc, Path(directory, f"{name}.so")) for name, peer in present.items()
        }
        runner = compile_runner(setup.cc, Path(directory))
        builds, measured = [], []
        for built in map_parallel(
            partial(build_curve, Path(directory), setup.options, setup.cc, setup.cflags), curves
        ):
            builds.append(built)
            report(built.curve, "built")
        for built in builds:
            measured.append(measure_curve(runner, built, adapters, setup.rounds))
            report(built.curve, "checked and timed")
    return Results(
        cpu=_describe_cpu(),
        compiler=_redact_directories(compiler),
        cflags=_redact_directories(shlex.join(setup.cflags)),
        arguments=list(setup.arguments),
        rounds=setup.rounds,
        versions={ECCGEN: version("eccgen")}
        | {n: peer.version if peer else None for n, peer in setup.peers.items()},
        curves=measured,
    )
