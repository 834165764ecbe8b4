"""Finds what the system's OpenSSL configuration sets and the active one loses, by comparing their effects."""

import io
import os
import re
import socket
import subprocess
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import batched

from eccgen.check.doctor import OpenSSL

TIMEOUT_SECONDS = 10
# By extension type (RFC 8446, section 4.2): what it lists, and the size of the list's length in bytes.
HELLO_LISTS = {10: ("TLS group", 2), 13: ("signature scheme", 2), 43: ("protocol version", 1)}
# Default properties and the choice of providers decide which of these succeed.
ALGORITHM_PROBES = ("dgst -md5", "dgst -md4", "dgst -sha256", "genpkey -algorithm X25519", "rand -hex 1")


def _capture_client_hello(openssl: OpenSSL) -> bytes:
    """The first record that `s_client` sends to a listener on loopback, or nothing."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(TIMEOUT_SECONDS)
        command = [openssl.program, "s_client", "-connect", f"127.0.0.1:{server.getsockname()[1]}"]
        null = subprocess.DEVNULL
        with (
            subprocess.Popen(command, env=openssl.environment, stdin=null, stdout=null, stderr=null),
            suppress(TimeoutError),
            server.accept()[0] as connection,
            connection.makefile("rb") as stream,
        ):
            header = stream.read(5)
            return stream.read(int.from_bytes(header[3:])) if header.startswith(b"\x16") else b""
    return b""


def _read_vector(stream: io.BytesIO, length_bytes: int) -> bytes:
    return stream.read(int.from_bytes(stream.read(length_bytes)))


def _list_tls_offers(openssl: OpenSSL) -> set[str]:
    ciphers = re.findall(r"[^:\s]+", openssl.try_command("ciphers", "-s").stdout)
    offers = {f"cipher suite {name}" for name in ciphers}
    hello = io.BytesIO(_capture_client_hello(openssl)[38:])  # After the header, the version and the random.
    for length_bytes in (1, 2, 1):  # The session ID, the cipher suites and the compression methods.
        _read_vector(hello, length_bytes)
    extensions = io.BytesIO(_read_vector(hello, 2))
    while extension_type := extensions.read(2):
        body = _read_vector(extensions, 2)
        if listed := HELLO_LISTS.get(int.from_bytes(extension_type)):
            label, length_bytes = listed
            offers |= {
                f"{label} 0x{bytes(code).hex()}" for code in batched(body[length_bytes:], 2, strict=True)
            }
    return offers


def _list_components(openssl: OpenSSL) -> set[str]:
    def find_names(label: str, command: str, pattern: str) -> set[str]:
        names = re.findall(pattern, openssl.try_command(*command.split()).stdout, re.MULTILINE)
        return {f"{label} {name}" for name in names}

    return (
        find_names("provider", "list -providers", r"^  (\S+)$")
        | find_names("ENGINE", "engine", r"^\((\S+)\)")
        | find_names("random generator", "list -random-instances", r"^ *(\S+ @ \S+|\w+: '.*')$")
        | {f"`openssl {probe}`" for probe in ALGORITHM_PROBES if openssl.accepts(*probe.split())}
    )


def _compare_effects(
    active: OpenSSL, system_config: str, list_effects: Callable[[OpenSSL], set[str]]
) -> tuple[list[str], list[str]]:
    """What the system disables and `active` has, and what the system adds and `active` lacks."""
    actual = list_effects(active)
    default, expected = (list_effects(active.with_config(path)) for path in (os.devnull, system_config))
    return sorted((default - expected) & actual), sorted(expected - default - actual)


def find_lost_settings(active: OpenSSL, system_config: str) -> list[str]:
    """A description of each loss. A TLS policy that is stricter than the system's is none."""
    compare = partial(_compare_effects, active, system_config)
    offered, _ = compare(_list_tls_offers)
    enabled, missing = compare(_list_components)
    return [f"{name} is enabled again" for name in offered + enabled] + [
        f"{name} is missing" for name in missing
    ]
