"""TLS servers on loopback, and the CPU time that each connection costs them."""

import os
import shutil
import socket
import ssl
import struct
import subprocess
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from string import Template

from eccgen import EccgenError

TIMEOUT_SECONDS = 60

# A query for the address of "a.test".
_DNS_QUERY = struct.pack(">6H", 1, 0x0100, 1, 0, 0, 0) + b"\x01a\x04test\x00" + struct.pack(">2H", 1, 1)


@dataclass(frozen=True)
class Service:
    program: str
    arguments: tuple[str, ...]
    configuration: str  # It has a $port to fill in, and reads server.crt and server.key.
    request: bytes
    response_suffix: bytes


NGINX = Service(
    "nginx",
    ("-p", ".", "-e", "stderr", "-c"),
    """
    daemon off;
    master_process off;
    pid nginx.pid;
    events {}
    http {
        access_log off;
        client_body_temp_path tmp; proxy_temp_path tmp; fastcgi_temp_path tmp;
        uwsgi_temp_path tmp; scgi_temp_path tmp;
        server {
            listen 127.0.0.1:$port ssl;
            ssl_protocols TLSv1.3;
            ssl_session_tickets off;
            ssl_certificate server.crt;
            ssl_certificate_key server.key;
            return 200 "hello";
        }
    }
    """,
    b"GET / HTTP/1.0\r\n\r\n",
    b"hello",
)

UNBOUND = Service(
    "unbound",
    ("-d", "-c"),
    """
    server:
        interface: 127.0.0.1@$port
        tls-port: $port
        tls-service-pem: server.crt
        tls-service-key: server.key
        do-udp: no
        do-ip6: no
        username: ""
        chroot: ""
        directory: ""
        pidfile: ""
        use-syslog: no
        module-config: "iterator"
        local-zone: "." static
        local-data: "a.test. A 127.0.0.7"
    """,
    struct.pack(">H", len(_DNS_QUERY)) + _DNS_QUERY,
    bytes([127, 0, 0, 7]),
)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


@contextmanager
def listening(
    command: Sequence[str | Path], port: int, directory: Path, variables: Mapping[str, str]
) -> Iterator[int]:
    """Yields the process ID once the port is open. It makes no connection to find that out."""
    log, pipe = directory / f"{port}.log", subprocess.PIPE
    environment = {**os.environ, **variables}
    with (
        log.open("w") as out,
        subprocess.Popen(
            command, cwd=directory, env=environment, stdin=pipe, stdout=out, stderr=out
        ) as server,
    ):
        try:
            deadline = time.monotonic() + TIMEOUT_SECONDS
            while f":{port:04X} 00000000:0000 0A" not in Path("/proc/net/tcp").read_text():
                if server.poll() is not None or time.monotonic() > deadline:
                    raise EccgenError(f"{Path(command[0]).name} did not start:\n{log.read_text()}")
                time.sleep(0.01)
            yield server.pid
        finally:
            server.terminate()


@dataclass(frozen=True)
class Server:
    service: Service
    port: int
    pid: int

    def send_request(self, client: ssl.SSLContext) -> None:
        """Make one full handshake, send the request and check the response."""
        with socket.create_connection(("127.0.0.1", self.port), TIMEOUT_SECONDS) as plain:
            plain.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            with client.wrap_socket(plain, server_hostname="localhost") as tls:
                tls.sendall(self.service.request)
                # unbound delays its response until its session ticket is acknowledged, which takes 40 ms.
                tls.setsockopt(socket.IPPROTO_TCP, socket.TCP_QUICKACK, 1)
                response, expected = tls.recv(4096), self.service.response_suffix
                if not response.endswith(expected):
                    program = self.service.program
                    raise EccgenError(
                        f"{program} responded with {response!r}; expected the suffix {expected!r}"
                    )

    def read_cpu_nanoseconds(self) -> int:
        tasks = Path(f"/proc/{self.pid}/task").glob("*/schedstat")
        return sum(int(task.read_text().split()[0]) for task in tasks)


def find_program(service: Service) -> str | None:
    return shutil.which(service.program, path=f"{os.environ['PATH']}:/usr/sbin")


@contextmanager
def run_server(service: Service, directory: Path, variables: Mapping[str, str]) -> Iterator[Server]:
    port = free_port()
    (directory / f"{port}.conf").write_text(Template(service.configuration).substitute(port=port))
    command = [find_program(service) or service.program, *service.arguments, f"{port}.conf"]
    with listening(command, port, directory, variables) as pid:
        yield Server(service, port, pid)
