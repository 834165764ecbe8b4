"""Unmodified programs from Debian, which know of the module only through OPENSSL_CONF."""

import shutil
import ssl
from collections import Counter
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import batched
from pathlib import Path

import pytest
from modules.hosts import SYSTEM, Host

from eccgen.bench import modules, servers
from eccgen.check import module_trace

PYTHON = Path("/usr/bin/python3")
CLIENT = """
import socket, ssl, sys
with socket.create_connection(("127.0.0.1", int(sys.argv[1]))) as plain:
    ssl.create_default_context(cafile="server.crt").wrap_socket(plain, server_hostname="localhost")
"""
WITH_WORKERS = replace(
    servers.NGINX, configuration=servers.NGINX.configuration.replace("master_process off;", "")
)
# What each kind of module leaves to OpenSSL. This ENGINE is built without EDDSA=1.
FORWARDED_OPERATIONS = {
    "provider": set(),
    "engine": {("X25519", "keygen"), ("ED25519", "keygen"), ("ED25519", "sign"), ("ED25519", "verify")},
}

pytestmark = pytest.mark.parametrize("kind", FORWARDED_OPERATIONS)


@pytest.fixture
def host(kind, tmp_path):
    if not (
        servers.find_program(servers.NGINX) and servers.find_program(servers.UNBOUND) and PYTHON.exists()
    ):
        pytest.skip("needs Debian's nginx, unbound and python3")
    host = Host.of(kind, SYSTEM, tmp_path)
    host.without_module().make_certificate("prime256v1", "server")
    return host


def count_server_calls(kind, group, signer, handshake_count):
    """The calls that the module serves for the server's side of `handshake_count` TLS 1.3 handshakes."""
    calls = {(group, "keygen"), (group, "derive"), (signer, "sign")} - FORWARDED_OPERATIONS[kind]
    return Counter(dict.fromkeys(calls, handshake_count))


@pytest.mark.parametrize("service", [WITH_WORKERS, servers.UNBOUND], ids=lambda service: service.program)
def test_servers_use_the_module(kind, host, service):
    client = ssl.create_default_context(cafile=host.directory / "server.crt")
    client.set_ecdh_curve("X25519")
    with servers.run_server(service, host.directory, host.variables) as server:
        for _ in range(3):
            server.send_request(client)
    assert host.calls() == count_server_calls(kind, "X25519", "prime256v1", 3)


def test_python_uses_the_module(host):
    with servers.run_server(servers.NGINX, host.directory, host.without_module().variables) as server:
        host.run(PYTHON, "-c", CLIENT, server.port)
    assert {("X25519", "derive"), ("prime256v1", "verify")} <= set(host.calls())


@dataclass
class ServerRecord:
    program: str
    trace_path: Path
    pid: int


@pytest.fixture
def server_records(monkeypatch, tmp_path):
    """Each server that the benchmark starts, in order, with a trace file of its own."""
    records, run_server = [], servers.run_server

    @contextmanager
    def serve_with_trace(service, directory, variables):
        trace_path = tmp_path / f"server-{len(records)}.trace"
        with run_server(service, directory, variables | {"ECCGEN_TRACE": str(trace_path)}) as server:
            records.append(ServerRecord(service.program, trace_path, server.pid))
            yield server

    monkeypatch.setattr(servers, "run_server", serve_with_trace)
    return records


@pytest.fixture
def cpu_readings(monkeypatch):
    """Each CPU time that the benchmark reads, in nanoseconds, by the server's process ID."""
    readings, read_cpu_time = {}, servers.Server.read_cpu_nanoseconds

    def read_and_record(server):
        readings.setdefault(server.pid, []).append(read_cpu_time(server))
        return readings[server.pid][-1]

    monkeypatch.setattr(servers.Server, "read_cpu_nanoseconds", read_and_record)
    return readings


def parse_tables(lines):
    """The cells of each Markdown table, without its header."""
    tables = "\n".join(lines).strip().split("\n\n")
    return [[line.strip("| ").split(" | ") for line in table.splitlines()[2:]] for table in tables]


def test_the_benchmark_reports_what_each_server_did(kind, host, server_records, cpu_readings, monkeypatch):
    monkeypatch.setenv("ECCGEN_FORCE", "1")
    shutil.copy(host.configuration, host.directory)
    modules.build_timer(["cc"], host.directory / "timer")
    report = modules.generate_report(
        modules.ModuleBenchmark(host.directory, rounds=1), ["prime256v1", "X25519", "ED25519"]
    )
    evp_rows, server_rows = parse_tables(report)

    operations = {
        "prime256v1": ["keygen", "derive", "sign", "verify"],
        "X25519": ["keygen", "derive"],
        "ED25519": ["keygen", "sign", "verify"],
    }
    assert [row[:2] for row in evp_rows] == [
        [curve, name] for curve in operations for name in operations[curve]
    ]
    forwarded = {(curve, name) for curve, name, code, *_ in evp_rows if code == module_trace.FORWARDED}
    assert forwarded == FORWARDED_OPERATIONS[kind]

    expected_rows = [
        ("handshake (nginx)", "prime256v1", "nginx", "prime256v1", "prime256v1"),
        ("DNS over TLS (unbound)", "prime256v1", "unbound", "prime256v1", "prime256v1"),
        ("handshake (nginx)", "X25519 and ED25519", "nginx", "X25519", "ED25519"),
        ("DNS over TLS (unbound)", "X25519 and ED25519", "unbound", "X25519", "ED25519"),
    ]
    handshake_count = modules.CONNECTIONS_PER_BATCH
    pairs = batched(server_records, 2, strict=True)
    for row, pair, expected in zip(server_rows, pairs, expected_rows, strict=True):
        label, curves, program, group, signer = expected
        assert row[:2] == [label, curves]
        assert [record.program for record in pair] == [program, program]
        baseline_trace, trace = (module_trace.take(record.trace_path) for record in pair)
        assert not baseline_trace.kinds and not baseline_trace.calls
        assert trace.calls == count_server_calls(kind, group, signer, handshake_count)
        for rate, record in zip(row[2:4], pair, strict=True):
            start, end = cpu_readings[record.pid]
            assert int(rate) == pytest.approx(handshake_count * 1e9 / (end - start), abs=1)
