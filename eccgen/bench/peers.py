"""The other implementations: where each is installed, and how its adapter is built."""

import json
import shutil
import subprocess
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from eccgen.bench.build import SOURCES, compile_adapter, compile_program
from eccgen.check.build import run


@dataclass(frozen=True)
class Peer:
    version: str
    adapter: Path
    flags: tuple[str, ...]

    def build(self, cc: Sequence[str], output: Path) -> Path:
        return compile_adapter(cc, self.adapter, output, self.flags)


Peers = dict[str, Peer | None]  # By name. None where it is not installed.


def engine(version: str, path: Path) -> Peer:
    literal = json.dumps(str(path), ensure_ascii=False)
    return Peer(version, SOURCES / "gost_engine.c", (f"-DENGINE_PATH={literal}", "-lcrypto"))


def _describe_installed_engine(version: str, prefix: Path) -> Peer:
    return engine(version, prefix / "lib/engines-3/gost.so")


def _make_library_factory(adapter: str, *flags: str) -> Callable[[str, Path], Peer]:
    def describe_library(version: str, prefix: Path) -> Peer:
        # The older kind of run path also serves the library's own dependencies.
        paths = f"-I{prefix}/include", f"-L{prefix}/lib", "-Xlinker", f"-rpath={prefix}/lib"
        return Peer(version, SOURCES / adapter, (*paths, "-Wl,--disable-new-dtags", *flags))

    return describe_library


def _describe_crypto_mb(version: str, prefix: Path) -> Peer:
    flags = f"-I{prefix}/include/aggregator", "-lcrypto_mb", "-lcrypto"
    return _make_library_factory("crypto_mb.c", *flags)(version, prefix)


# Each peer's prefix, as templates/bench/install/Makefile fills it, and the function that describes its peer.
INSTALLABLE = {
    "gost-engine": ("gost-engine", _describe_installed_engine),
    "ECCKiila-gcc": ("ecckiila-gcc", _describe_installed_engine),
    "ECCKiila-clang": ("ecckiila-clang", _describe_installed_engine),
    "AWS-LC": ("aws-lc", _make_library_factory("aws_lc.c", "-lawslc")),
    "libsecp256k1": ("libsecp256k1", _make_library_factory("libsecp256k1.c", "-lsecp256k1", "-lcrypto")),
    "libsodium": ("libsodium", _make_library_factory("libsodium.c", "-lsodium", "-lcrypto")),
    "nettle": ("nettle", _make_library_factory("nettle.c", "-lhogweed", "-lnettle", "-lgmp", "-lcrypto")),
    "ippcp": ("ippcp", _make_library_factory("ippcp.c", "-lippcp", "-lcrypto")),
    "crypto_mb": ("ippcp", _describe_crypto_mb),
    "dalek": ("dalek", _make_library_factory("dalek.c", "-ldalek", "-lcrypto")),
}


def _query_package_version(package: str) -> str:
    query = ["dpkg-query", "--show", "--showformat=${Version}", package]
    return subprocess.run(query, capture_output=True, text=True).stdout if shutil.which(query[0]) else ""


def system(cc: Sequence[str]) -> Peers:
    """The OpenSSL that `cc` links, and the engine that gives it GOST."""
    with TemporaryDirectory(prefix="eccgen-bench-") as directory:
        program = compile_program(cc, "openssl_info.c", Path(directory, "openssl_info"), "-lcrypto")
        version, engines_directory = run([program]).splitlines()[-2:]
    path = Path(engines_directory, "gost.so")
    engine_version = _query_package_version("libengine-gost-openssl") or "of unknown version"
    return {
        "OpenSSL": Peer(version, SOURCES / "openssl.c", ("-lcrypto",)),
        "gost-engine": engine(engine_version, path) if engines_directory and path.exists() else None,
    }


def with_installed(cc: Sequence[str], directory: Path) -> Peers:
    """The system's, and those that `make peers` has put in the directory."""
    peers = system(cc)
    for name, (prefix, describe) in INSTALLABLE.items():
        version_file = directory.absolute() / prefix / "VERSION"
        peers[name] = (
            describe(version_file.read_text().strip(), version_file.parent)
            if version_file.exists()
            else peers.get(name)
        )
    return peers
