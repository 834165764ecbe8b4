"""Gets the `fiat-crypto` crate through cargo, for the primes that it covers."""

import functools
import json
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from eccgen import EccgenError
from eccgen.curves.database import lookup
from eccgen.field.fiat import cache
from eccgen.field.fiat.code import Code, read
from eccgen.field.fiat.rust import translate

VERSION = "0.3.0"
CHECKSUM = "64cd1e32ddd350061ae6edb1b082d7c54915b5c672c389143b9a63403a109f24"
ORIGIN = f"the fiat-crypto crate {VERSION}, Coq-verified, though our translation from Rust is only tested"

# For each curve, the modules for p and for the order.
MODULES = {
    "P-224": ("p224", None),
    "P-256": ("p256", "p256_scalar"),
    "P-384": ("p384", "p384_scalar"),
    "P-521": ("p521", None),
    "secp256k1": ("secp256k1_montgomery", "secp256k1_montgomery_scalar"),
    "SM2": ("sm2", "sm2_scalar"),
    "Curve25519": ("curve25519", "curve25519_scalar"),
    "Curve448": ("p448_solinas", None),
}

_MANIFEST = """\
[package]
name = "eccgen"
version = "0.0.0"

[lib]
path = "lib.rs"

[dependencies]
fiat-crypto = "={version}"

[workspace]
"""

_LOCK = """\
version = 3

[[package]]
name = "eccgen"
version = "0.0.0"
dependencies = ["fiat-crypto"]

[[package]]
name = "fiat-crypto"
version = "{version}"
source = "registry+https://github.com/rust-lang/crates.io-index"
checksum = "{checksum}"
"""


def _download() -> str:
    """The text of each Rust file by its stem, as JSON. cargo checks the download against the lock file."""
    if not shutil.which("cargo"):
        raise EccgenError(
            "--field fiat needs fiat-crypto's generator or its crate: put fiat_crypto on PATH, "
            "or install cargo (on Debian 12, the package cargo-web)"
        )
    print(f"Getting the fiat-crypto crate {VERSION} through cargo", file=sys.stderr)
    # Not under /tmp: cargo obeys configuration in every folder above, and anyone may write to that one.
    with tempfile.TemporaryDirectory(dir=cache.directory()) as folder:
        for name, text in (("Cargo.toml", _MANIFEST), ("Cargo.lock", _LOCK), ("lib.rs", "")):
            cache.write(Path(folder, name), text.format(version=VERSION, checksum=CHECKSUM).encode())
        command = ["cargo", "vendor", "--locked", "--respect-source-config"]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
        if done.returncode != 0:
            raise EccgenError(f"cargo could not get fiat-crypto {VERSION}:\n{done.stderr.strip()[-2000:]}")
        files = Path(folder, "vendor/fiat-crypto/src").iterdir()
        return json.dumps({path.stem: path.read_text(encoding="utf-8") for path in files})


def rust_files() -> dict[str, str]:
    files: dict[str, str] = json.loads(cache.cached(("crate", VERSION, CHECKSUM), _download))
    return files


@functools.cache
def _modules() -> dict[int, str]:
    return {
        modulus: module
        for name, modules in MODULES.items()
        for modulus, module in zip((lookup(name).p, lookup(name).order), modules, strict=True)
        if module
    }


@functools.cache
def _translated(module: str, word_bits: int) -> Code:
    return read(translate(rust_files()[f"{module}_{word_bits}"], VERSION), ORIGIN, is_translated=True)


@dataclass(frozen=True)
class Crate:
    def code(self, name: str, modulus: int, word_bits: int) -> Code | None:
        """The crate's functions keep their own names."""
        module = _modules().get(modulus)
        return _translated(module, word_bits) if module else None
