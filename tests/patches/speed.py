"""Prints each host's times before and after its patch, through its own API. `make patch-speed` runs it."""

import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from patches import trees

from eccgen.bench import peers
from eccgen.bench.build import SOURCES
from eccgen.bench.run import Setup, bench
from eccgen.curves.database import lookup
from eccgen.plan.backends import Options

ROUNDS = 60
COMPILERS = {"gcc": "gcc", "clang": "clang-22"}


def gost_engine():
    installed = peers.with_installed(["cc"], Path("build/peers"))
    before = {name: installed[f"ECCKiila-{name}"] or sys.exit("run `make peers` first") for name in COMPILERS}
    return trees.GOST_CURVES, before, peers.engine("", trees.gost_engine() / "build/bin/gost.so")


def nss():
    before = {name: trees.freebl_peer(trees.unpatched_freebl(cc)) for name, cc in COMPILERS.items()}
    return trees.NSS_CURVES, before, trees.freebl_peer(trees.nss())


def openssl():
    tree = trees.openssl()
    after = peers.Peer("", SOURCES / "openssl.c", (f"-I{tree}/include", f"{tree}/libcrypto.a"))
    return trees.OPENSSL_CURVES, {"system": peers.system(["cc"])["OpenSSL"]}, after


def rows(names, before, after):
    """The stand-alone library only checks the sides, so it is built in a hurry."""
    setup = Setup(Options(cpu_backends=False), [], ["cc"], ["-O0"], before | {"after": after}, ROUNDS)
    for curve in bench([lookup(name) for name in names], setup, lambda curve, step: None).curves:
        cells = []
        for times in (cell.microseconds for cell in curve.cells.values()):
            best = min((times[name] for name in before if name in times), default=None)
            cells.append(f"{best:.1f} → {times['after']:.1f} ({best / times['after']:.1f}x)" if best else "")
        yield f"| {curve.name} | {' | '.join(cells)} |"


if __name__ == "__main__":
    hosts = {"gost-engine": gost_engine, "nss": nss, "openssl": openssl}
    with TemporaryDirectory() as os.environ["ECCGEN_TEST_BUILDS"]:
        for host in sys.argv[1:] or hosts:
            print(f"\n| {host} | keygen | derive | sign | verify |\n|---|--:|--:|--:|--:|")
            print(*rows(*hosts[host]()), sep="\n", flush=True)
