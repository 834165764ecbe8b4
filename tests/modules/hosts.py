"""Versions of OpenSSL, modules built for them, and programs run with and without a module."""

import fcntl
import os
import shutil
import subprocess
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pytest
from built import DEFAULTS, STRICT, compiler, once
from click.testing import CliRunner
from debian_source import CACHE
from tools import require

from eccgen import EccgenError
from eccgen.bench.servers import free_port, listening
from eccgen.check import module_trace
from eccgen.check.build import run
from eccgen.check.doctor import keygen_arguments
from eccgen.cli import main
from eccgen.curves.database import lookup
from eccgen.support import output_directory
from eccgen.targets.core import get_source_path
from eccgen.targets.generate import generate
from eccgen.targets.registry import TARGETS
from eccgen.targets.rendering import Renderer

SYSTEM = "3.0"
KNOWN = ("P-256", "P-384", "P-521", "secp256k1", "SM2", "X25519", "X448", "Ed25519", "Ed448")
NEW = "MDC201601"
GOST = "id-GostR3410-2001-CryptoPro-A-ParamSet"
CURVES = {"provider": [*map(lookup, (*KNOWN, NEW))], "engine": [*map(lookup, KNOWN)]}
SETTINGS = {"provider": {"code_point": 0xFE42}, "engine": {}}
PROVIDERS = [("provider", version) for version in (SYSTEM, "3.6", "4.0")]
ENGINES = [("engine", version) for version in ("1.1.1", SYSTEM, "3.6")]
SECONDS = 120
# Python verifies with X509_STRICT, under which a trusted certificate needs these extensions.
PLAIN_CONFIG = """[req]
distinguished_name = name
x509_extensions = authority
[name]
[authority]
subjectKeyIdentifier = hash
basicConstraints = critical, CA:true
keyUsage = critical, digitalSignature, keyCertSign, cRLSign
"""
NO_SYSTEM_CONF = "SYSTEM_CONF=/dev/null"  # Makes the tests independent of the machine's policy.


@cache
def _install(version, home):
    """Why it failed, if it did. A process tries each version once."""
    require("micromamba")
    channel = "--override-channels", "--channel", "conda-forge"
    try:
        run(["micromamba", "create", "--quiet", "--yes", "--prefix", home, *channel, f"openssl={version}"])
    except EccgenError as error:
        shutil.rmtree(home, ignore_errors=True)
        return " ".join(str(error).split())[:300]
    return None


def prefix(version):
    """Where that OpenSSL is installed. Skips the test if it cannot be."""
    if version == SYSTEM:
        return Path("/usr")
    home = CACHE / f"openssl-{version}"
    CACHE.mkdir(parents=True, exist_ok=True)
    with (CACHE / "conda.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (home / "bin/openssl").exists() and (failure := _install(version, home)):
            pytest.skip(f"needs OpenSSL {version} from conda-forge: {failure}")
    return home


def flags_for(version):
    home = prefix(version)
    return [] if version == SYSTEM else [f"-I{home}/include", f"-L{home}/lib", f"-Wl,-rpath,{home}/lib"]


def _core():
    """The provider for the system's OpenSSL. Its curves' objects serve every other module too."""

    def create(out):
        files = generate(CURVES["provider"], DEFAULTS, Renderer([]), "provider", **SETTINGS["provider"])
        output_directory.write(out, files)
        run(["make", "-C", out, f"CFLAGS={' '.join(STRICT)}", NO_SYSTEM_CONF])

    return once("modules", create)


def build(kind, version, *variables, cc="gcc", cflags=(), curves=None, edit=("", ""), **settings):
    """`edit` replaces one text by another in the rigging."""
    curves, settings = curves or CURVES[kind], SETTINGS[kind] | settings

    def create(out):
        shutil.copytree(_core() / "curves", out / "curves")
        for header in _core().glob("eccgen*.h"):
            shutil.copy(header, out)
        for path, text in TARGETS[kind].render_files(curves, Renderer([]), **settings).items():
            (out / path).parent.mkdir(exist_ok=True)
            (out / path).write_text(text.replace(*edit))
        kept = [f"--old-file={Path(get_source_path(curve)).with_suffix('.o')}" for curve in curves]
        flags = flags_for(version)
        options = f"CFLAGS={' '.join([*STRICT, *cflags, *flags[:1]])}", f"LDFLAGS={' '.join(flags[1:])}"
        run(["make", "-C", out, f"CC={compiler(cc)}", *kept, *options, NO_SYSTEM_CONF, *variables])

    return once((kind, version, variables, cc, cflags, curves, edit, settings), create)


def program(name, version, cc="gcc", cflags=()):
    """One of the C programs beside this file."""
    source = Path(__file__).with_name(f"{name}.c")
    command = [compiler(cc), "-O1", "-Wall", "-Werror", *cflags, source, *flags_for(version), "-lcrypto"]
    return once((name, version, cc, cflags), lambda out: run([*command, "-o", out / name])) / name


@dataclass
class Host:
    """An OpenSSL under one configuration. Programs run in `directory`."""

    version: str
    directory: Path
    configuration: Path
    force: bool = True  # So that tests reach the generated code on any CPU.

    @classmethod
    def of(cls, kind, version, directory):
        return cls(version, directory, build(kind, version) / "openssl.cnf")

    def without_module(self):
        (self.directory / "plain.cnf").write_text(PLAIN_CONFIG)
        return Host(self.version, self.directory, self.directory / "plain.cnf")

    @property
    def binary(self):
        return prefix(self.version) / "bin/openssl"

    @property
    def variables(self):
        return {
            "OPENSSL_CONF": str(self.configuration),
            "ECCGEN_TRACE": str(self.directory / "trace"),
            "ECCGEN_FORCE": str(int(self.force)),
        }

    def run(self, *command, check=True, **more):
        done = subprocess.run(
            [*map(str, command)],
            cwd=self.directory,
            env=os.environ | self.variables | more,
            input="",
            capture_output=True,
            text=True,
            errors="replace",
            timeout=SECONDS,
        )
        assert not check or done.returncode == 0, done.stdout[-3000:] + done.stderr[-6000:]
        return done

    def openssl(self, words, *more, check=True):
        return self.run(self.binary, *words.split(), *more, check=check)

    def make_key(self, curve, name):
        self.openssl(f"{' '.join(keygen_arguments(curve))} -out {name}.key")
        self.openssl(f"pkey -in {name}.key -pubout -out {name}.pub")

    def make_certificate(self, curve, name):
        self.make_key(curve, name)
        self.openssl(f"req -x509 -new -subj /CN=localhost -key {name}.key -out {name}.crt")

    def calls(self):
        """Those that the generated code has served since the last look."""
        return module_trace.take(self.directory / "trace").calls

    def tls_server(self, port, certificate, *options):
        serve = f"s_server -www -accept 127.0.0.1:{port} -cert {certificate}.crt -key {certificate}.key"
        return listening([self.binary, *serve.split(), *options], port, self.directory, self.variables)


def run_doctor(host, *options, system_conf=os.devnull):
    arguments = ["doctor", "--openssl", str(host.binary), "--system-conf", str(system_conf), *options]
    return CliRunner().invoke(main, arguments, env=host.variables)


def handshake(server, client, certificate, *options):
    """What the client prints. Both ends take the options."""
    port = free_port()
    with server.tls_server(port, certificate, *options):
        connect = f"s_client -connect 127.0.0.1:{port} -verify_return_error -CAfile {certificate}.crt"
        return client.openssl(connect, *options).stdout
