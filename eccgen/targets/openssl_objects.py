"""A new curve's name and OID in OpenSSL, and the tables of a tree that `make update` derives from them."""

import re
import subprocess
import uuid
from pathlib import Path
from tempfile import TemporaryDirectory
from textwrap import wrap

from eccgen import EccgenError
from eccgen.curves.model import Curve
from eccgen.targets.tree import Tree

OBJECTS, NUMBERS, TABLES = (f"crypto/objects/{name}" for name in ("objects.txt", "obj_mac.num", "obj_dat.h"))
MACROS, DICTIONARY = "include/openssl/obj_mac.h", "fuzz/oids.txt"
MAX_NAME = 49  # OpenSSL keeps the names of groups and algorithms in buffers of 50 bytes.

# Microsoft leaves this arc to anyone with a GUID. Under 2.25 it would be one arc, too large for OpenSSL.
GUID_ARC = "1.2.840.113556.1.8000.2554"


def compute_fingerprint(curve: Curve) -> str:
    """A UUID, in hexadecimal, of the short Weierstrass equation and the generator."""
    numbers = curve.p, curve.wire.a, curve.wire.b, *curve.wire_generator
    return uuid.uuid5(uuid.NAMESPACE_OID, ",".join(map(str, numbers))).hex


def oid_of(curve: Curve) -> str:
    """The curve's own, or else one that its parameters determine."""
    if curve.oids:
        return curve.oids[0]
    digits = compute_fingerprint(curve)
    return ".".join([GUID_ARC, *(str(int(arc, 16)) for arc in wrap(digits[:20], 4) + wrap(digits[20:], 6))])


def name_of(curve: Curve) -> str:
    """The curve's name, with nothing in it that C, a list of names or a configuration would act on."""
    name = re.sub(r"^-|[^A-Za-z0-9-]", "_", curve.name)
    if len(name) > MAX_NAME:
        raise EccgenError(f"OpenSSL takes names of at most {MAX_NAME} characters. Give {curve} a --name.")
    return name


def object_of(tree: Tree, curve: Curve) -> tuple[str, str]:
    """What follows NID_, and the short name. The object is added unless OpenSSL has the OID."""
    arcs = oid_of(curve).split(".")
    if known := re.search(rf"/\* OBJ_(\w+) +{' '.join(arcs)} \*/", tree.read(TABLES)):
        return known[1], tree.find(MACROS, rf'define [SL]N_{known[1]}\s+"([^"]*)"', f"SN_{known[1]}")[1]
    name = name_of(curve)
    symbol = name.replace("-", "_")
    if not name[0].isalpha():
        raise EccgenError(f"OpenSSL needs a letter first in a name. Give {curve} a --name.")
    if re.search(rf'(?i)"{name}"|\b(?:NID|OBJ)_{symbol}\b', tree.read(MACROS)):
        raise EccgenError(f"OpenSSL has another object called {name}. Give {curve} a --name.")
    if max(map(int, arcs)) >> 31:
        raise EccgenError(f"OpenSSL's tables cannot hold the OID of {curve}: an arc is above 2^31")
    tree.write(OBJECTS, f"{tree.read(OBJECTS)}\n{' '.join(arcs)} : {name}\n")
    _update(tree)
    return symbol, name


def _update(tree: Tree) -> None:
    compatibility = "".join(tree.read("crypto/objects/obj_compat.h").splitlines(keepends=True)[8:])
    _derive(tree, NUMBERS, ["crypto/objects/objects.pl", "-n"], OBJECTS, NUMBERS)
    _derive(tree, MACROS, ["crypto/objects/objects.pl"], OBJECTS, NUMBERS)
    _derive(tree, TABLES, ["crypto/objects/obj_dat.pl"], MACROS)
    tree.write(MACROS, tree.read(MACROS) + compatibility)
    _derive(tree, DICTIONARY, ["fuzz/mkfuzzoids.pl"], TABLES)


def _derive(tree: Tree, output: str, command: list[str], *inputs: str) -> None:
    """Runs one of the tree's scripts on copies of its inputs."""
    script, *options = command
    tree.accessed_names.add(script)
    with TemporaryDirectory() as scratch:
        copies = [Path(scratch, Path(name).name) for name in inputs]
        for copy, name in zip(copies, inputs, strict=True):
            copy.write_bytes(tree.read(name).encode())
        perl = ["perl", str(tree.root.resolve() / script), *options, *map(str, copies)]
        done = subprocess.run(perl, cwd=scratch, capture_output=True, encoding="utf-8")
    if done.returncode:
        raise EccgenError(f"OpenSSL's {script} failed: {done.stderr.strip()}")
    # The scripts take the year from the clock, and the patch should not.
    years = r"Copyright \d{4}-\d{4}"
    former = re.search(years, tree.read(output))
    tree.write(output, re.sub(years, former[0], done.stdout, count=1) if former else done.stdout)
