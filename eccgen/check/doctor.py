"""Finds out, by running `openssl`, which code serves each operation, and whether its results are right."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from eccgen import EccgenError
from eccgen.check import module_trace
from eccgen.check.build import run
from eccgen.targets.module import BUILTINS
from eccgen.targets.openssl_curves import UNSHIPPED_CURVES

TOOLS = {
    "cc": "builds generated code",
    "make": "builds generated code",
    "valgrind": "checks constant time in `eccgen test`",
}
EDDSA_KEY_TYPES = {"ED25519", "ED448"}
OWN_KEY_TYPES = {"SM2", "X25519", "X448", *EDDSA_KEY_TYPES}
EC_GROUPS = {builtin.name for builtin in BUILTINS.values()} - OWN_KEY_TYPES
EC_GROUPS |= {curve.name for curve in UNSHIPPED_CURVES.values()}


def tool_versions() -> dict[str, str | None]:
    return {tool: run([tool, "--version"]).splitlines()[0] if shutil.which(tool) else None for tool in TOOLS}


def keygen_arguments(curve: str) -> list[str]:
    if curve in EC_GROUPS:
        return ["genpkey", "-algorithm", "EC", "-pkeyopt", f"ec_paramgen_curve:{curve}"]
    return ["genpkey", "-algorithm", curve]


@dataclass(frozen=True)
class Finding:
    planned: str
    was_served: bool
    is_wrong: bool = False  # The result differs from OpenSSL's own, or the module's self-test failed.

    @property
    def is_bypassed(self) -> bool:
        return self.planned != module_trace.FORWARDED and not self.was_served and not self.is_wrong


@dataclass(frozen=True)
class OpenSSL:
    """The `openssl` program under one configuration. Commands run in the caller's working directory."""

    program: str
    scratch: Path
    config_file: str | None = None  # Replaces OPENSSL_CONF.

    @property
    def environment(self) -> dict[str, str]:
        override = {} if self.config_file is None else {"OPENSSL_CONF": self.config_file}
        return os.environ | {"ECCGEN_TRACE": str(self.scratch / "trace")} | override

    def with_config(self, config_file: str) -> OpenSSL:
        return replace(self, config_file=config_file)

    def try_command(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            [self.program, *arguments],
            env=self.environment,
            input="",
            capture_output=True,
            text=True,
            errors="replace",
        )

    def accepts(self, *arguments: str) -> bool:
        done = self.try_command(*arguments)
        # Some versions of `req -verify` exit with 0 after a failure.
        return done.returncode == 0 and "verify failure" not in done.stderr

    def run(self, *arguments: str) -> str:
        done = self.try_command(*arguments)
        if done.returncode != 0:
            raise EccgenError(f"`openssl {arguments[0]}` fails under this configuration:\n{done.stderr}")
        return done.stdout.strip()

    def take_trace(self) -> module_trace.Trace:
        return module_trace.take(self.scratch / "trace")

    def find_default_config(self) -> str:
        return self.run("version", "-d").removeprefix("OPENSSLDIR: ").strip('"') + "/openssl.cnf"

    def read_plan(self) -> module_trace.Trace:
        self.take_trace()
        self.run("rand", "-hex", "1")
        return self.take_trace()


@dataclass(frozen=True)
class CurveDiagnosis:
    """Runs a curve's operations under `active`, and checks each result with `reference`.

    Keys come from files, as a server's do. Each method returns whether the result is right.
    """

    curve: str
    active: OpenSSL
    reference: OpenSSL

    def _get_path(self, name: str) -> str:
        return str(self.active.scratch / name)

    def _read_file(self, name: str) -> bytes:
        return Path(self._get_path(name)).read_bytes()

    def _generate_key(self, openssl: OpenSSL, name: str) -> bool:
        key, public = self._get_path(f"{name}.key"), self._get_path(f"{name}.pub")
        return openssl.accepts(*keygen_arguments(self.curve), "-out", key) and openssl.accepts(
            "pkey", "-in", key, "-pubout", "-out", public
        )

    def _derive_secret(self, openssl: OpenSSL, own: str, peer: str) -> bytes | None:
        keys = "-inkey", self._get_path(f"{own}.key"), "-peerkey", self._get_path(f"{peer}.pub")
        is_derived = openssl.accepts("pkeyutl", "-derive", *keys, "-out", self._get_path("secret"))
        return self._read_file("secret") if is_derived else None

    def _run_signature(self, openssl: OpenSSL, operation: str) -> bool:
        """Writes the file `signature` if `operation` is "sign", and verifies that file if it is "verify"."""
        key, signature, digest, config = map(self._get_path, ("own.key", "signature", "digest", "req.cnf"))
        if self.curve in EDDSA_KEY_TYPES:
            # This is the one command that signs with EdDSA in every version from 1.1.1.
            Path(config).write_text("[req]\ndistinguished_name = name\n[name]\n")
            options = ["-verify", "-noout", "-inform", "DER", "-in", signature]
            if operation == "sign":
                options = ["-new", "-subj", "/CN=doctor", "-key", key, "-outform", "DER", "-out", signature]
            return openssl.accepts("req", "-config", config, *options)
        Path(digest).write_bytes(bytes(range(32)))
        option = "-out" if operation == "sign" else "-sigfile"
        return openssl.accepts("pkeyutl", f"-{operation}", "-inkey", key, "-in", digest, option, signature)

    def check_keygen(self) -> bool:
        if not self._generate_key(self.active, "new"):
            return False
        # An X or Ed key file has no public key to check. The module's self-test covers its computation.
        is_raw = self.curve in OWN_KEY_TYPES - {"SM2"}
        return is_raw or self.reference.accepts("pkey", "-check", "-noout", "-in", self._get_path("new.key"))

    def check_derive(self) -> bool:
        actual = self._derive_secret(self.active, "own", "peer")
        return actual is not None and actual == self._derive_secret(self.reference, "peer", "own")

    def check_sign(self) -> bool:
        return self._run_signature(self.active, "sign") and self._run_signature(self.reference, "verify")

    def check_verify(self) -> bool:
        if not (self._run_signature(self.reference, "sign") and self._run_signature(self.active, "verify")):
            return False
        corrupted = bytearray(self._read_file("signature"))
        corrupted[-2] ^= 1
        Path(self._get_path("signature")).write_bytes(corrupted)
        return not self._run_signature(self.active, "verify")

    def diagnose_operations(self, planned: dict[str, str]) -> dict[str, Finding]:
        """`planned` holds the code that is meant to serve each operation."""
        checks = {
            "keygen": self.check_keygen,
            "derive": self.check_derive,
            "sign": self.check_sign,
            "verify": self.check_verify,
        }
        findings = {operation: Finding(code, False) for operation, code in planned.items()}
        served = [operation for operation, code in planned.items() if code != module_trace.FORWARDED]
        has_keys = bool(served) and all(self._generate_key(self.reference, name) for name in ("own", "peer"))
        for operation in served:
            self.active.take_trace()
            is_right = has_keys and checks[operation]()
            trace = self.active.take_trace()
            is_wrong = not is_right or any(curve == self.curve for curve, _ in trace.failures)
            findings[operation] = Finding(
                planned[operation], (self.curve, operation) in trace.calls, is_wrong
            )
        return findings


def diagnose_curves(
    active: OpenSSL, plan: dict[module_trace.Operation, str]
) -> Iterator[tuple[str, dict[str, Finding]]]:
    """The reference is OpenSSL without a module. A curve that OpenSSL lacks is compared with itself."""
    for curve in dict.fromkeys(curve for curve, _ in plan):
        planned = {operation: code for (name, operation), code in plan.items() if name == curve}
        reference = active.with_config(os.devnull) if curve in EC_GROUPS | OWN_KEY_TYPES else active
        yield curve, CurveDiagnosis(curve, active, reference).diagnose_operations(planned)
