"""The speedup from a provider or an ENGINE: through EVP, and in unmodified servers."""

import ssl
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from eccgen import EccgenError
from eccgen.bench import servers
from eccgen.bench.build import compile_program
from eccgen.bench.measure import estimate_time
from eccgen.bench.run import Setup
from eccgen.check import module_trace
from eccgen.check.build import run
from eccgen.check.doctor import EC_GROUPS, keygen_arguments
from eccgen.curves.model import Curve
from eccgen.targets.module import as_builtin

CONNECTIONS_PER_BATCH = 20
SERVICES = {"handshake": servers.NGINX, "DNS over TLS": servers.UNBOUND}

# The curve of the key exchange, and that of the certificate.
TLS_SUITES = [
    *((curve, curve) for curve in ("prime256v1", "secp384r1", "secp521r1")),
    ("X25519", "ED25519"),
    ("X448", "ED448"),
]


@dataclass(frozen=True)
class Speedup:
    """Microseconds of CPU time."""

    without_module: float
    with_module: float

    @classmethod
    def from_samples(cls, *nanoseconds: Sequence[float]) -> Speedup:
        return cls(*(estimate_time(side) / 1000 for side in nanoseconds))

    @property
    def saved(self) -> float:
        return self.without_module - self.with_module

    @property
    def ratio(self) -> float:
        return self.without_module / self.with_module


@dataclass(frozen=True)
class ModuleBenchmark:
    """A directory with a built module and the timing program."""

    directory: Path
    rounds: int

    def get_environment(self, with_module: bool) -> dict[str, str]:
        return {"OPENSSL_CONF": str(self.directory / "openssl.cnf") if with_module else "/dev/null"}

    def _run_with_module(self, *command: str | Path, **variables: str) -> str:
        return run(
            [
                "env",
                *(f"{name}={value}" for name, value in (self.get_environment(True) | variables).items()),
                *command,
            ]
        )

    def measure_operations(self, curve: str) -> Iterator[tuple[str, str, Speedup]]:
        """Yield each operation of `curve`, the back end that served it, and its times."""
        command = self.directory / "timer", *(("EC", curve) if curve in EC_GROUPS else (curve, "-"))
        self._run_with_module(*command, "1", ECCGEN_TRACE=str(self.directory / "trace"))
        trace = module_trace.take(self.directory / "trace")
        samples: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
        for operation, side, time in map(
            str.split, self._run_with_module(*command, str(self.rounds)).splitlines()
        ):
            samples[operation][side].append(float(time))
        for operation, sides in samples.items():
            code = trace.plan[curve, operation] if trace.calls[curve, operation] else module_trace.FORWARDED
            yield operation, code, Speedup.from_samples(sides["OpenSSL"], sides["module"])

    def measure_connections(self, service: servers.Service, group: str, signer: str) -> Speedup:
        key, certificate = self.directory / "server.key", self.directory / "server.crt"
        run(["openssl", *keygen_arguments(signer), "-out", key])
        run(["openssl", "req", "-x509", "-subj", "/CN=localhost", "-key", key, "-out", certificate])
        client = ssl.create_default_context(cafile=certificate)
        client.set_ecdh_curve(group)
        with ExitStack() as stack:
            server_pair = [
                stack.enter_context(
                    servers.run_server(service, self.directory, self.get_environment(with_module))
                )
                for with_module in (False, True)
            ]
            batches = [
                [_time_connections(server, client) for server in server_pair] for _ in range(self.rounds)
            ]
        return Speedup.from_samples(*zip(*batches, strict=True))


def _time_connections(server: servers.Server, client: ssl.SSLContext) -> float:
    start = server.read_cpu_nanoseconds()
    for _ in range(CONNECTIONS_PER_BATCH):
        server.send_request(client)
    return (server.read_cpu_nanoseconds() - start) / CONNECTIONS_PER_BATCH


def _format_row(*cells: object) -> str:
    return f"| {' | '.join(map(str, cells))} |"


def _format_header(*cells: str) -> str:
    return f"\n{_format_row(*cells)}\n{'|---' * len(cells)}|"


def generate_report(benchmark: ModuleBenchmark, curves: Sequence[str]) -> Iterator[str]:
    """Yield Markdown, line by line as it is measured."""
    speedups = {}
    yield _format_header("Through EVP", "Operation", "Code", "OpenSSL, µs", "Module, µs", "Ratio")
    for curve in curves:
        for operation, code, speedup in benchmark.measure_operations(curve):
            speedups[curve, operation] = speedup
            yield _format_row(
                curve,
                operation,
                code,
                f"{speedup.without_module:.1f}",
                f"{speedup.with_module:.1f}",
                f"{speedup.ratio:.2f}",
            )

    suites = [suite for suite in TLS_SUITES if set(suite) <= set(curves)]
    columns = "Per second of server CPU", "Curves", "OpenSSL", "Module", "Gain", "Saved, of what EVP saves"
    yield (
        _format_header(*columns)
        if suites
        else "\nNo server was timed, since these curves make up no TLS suite."
    )
    for group, signer in suites:
        names = " and ".join(dict.fromkeys((group, signer)))
        evp_saved = (
            speedups[group, "keygen"].saved + speedups[group, "derive"].saved + speedups[signer, "sign"].saved
        )
        for label, service in SERVICES.items():
            if not servers.find_program(service):
                yield _format_row(label, names, f"{service.program} is not installed", "", "", "")
                continue
            speedup = benchmark.measure_connections(service, group, signer)
            rates = (f"{1e6 / time:.0f}" for time in (speedup.without_module, speedup.with_module))
            share = f"{speedup.saved / evp_saved:.0%}" if evp_saved > 1 else "-"
            yield _format_row(
                f"{label} ({service.program})", names, *rates, f"{speedup.ratio - 1:+.0%}", share
            )


def build_timer(cc: Sequence[str], output: Path) -> None:
    compile_program(cc, "module.c", output, "-lcrypto")


def bench_module(kind: str, curves: Sequence[Curve], setup: Setup) -> Iterator[str]:
    builtins = [builtin.name for builtin in map(as_builtin, curves) if builtin]
    if len(builtins) < len(curves):
        raise EccgenError("--module compares with OpenSSL, so it takes only curves that OpenSSL has")
    with setup.build_target(curves, kind, "EDDSA=1") as directory:
        build_timer(setup.cc, directory / "timer")
        yield f"The {kind}, on {run(['openssl', 'version']).strip()}"
        yield from generate_report(ModuleBenchmark(directory, setup.rounds), builtins)
