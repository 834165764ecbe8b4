"""Builds and runs the libFuzzer targets. As a program, runs those that are named for SECONDS each."""

import os
import re
import resource
import shutil
import subprocess
import sys
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import built
from modules import hosts

from eccgen.check.build import C23_FLAG, cpu_lacks, run
from eccgen.curves.database import lookup
from eccgen.curves.model import Montgomery, TwistedEdwards
from eccgen.targets.module import as_builtin
from eccgen.targets.openssl_objects import oid_of

HERE = Path(__file__).parent
GOST = lookup("id-tc26-gost-3410-2012-256-paramSetA")
NAMES = ("P-224", "P-256", "P-521", "secp256k1", "SM2", "Curve25519", "Curve448", "Ed25519", "Ed448")
CURVES = (*map(lookup, NAMES), GOST)
CORE_TARGETS = ("decoders", "verifiers", "batches")
SANITIZED = ("-O1", "-gline-tables-only", "-fsanitize=address,undefined", "-fno-sanitize-recover=all")
# Counters alone. Tracing comparisons would slow the arithmetic, and lead nowhere in it.
INSTRUMENTED = (*SANITIZED, "-fsanitize-coverage=inline-8bit-counters,pc-table")


def _row(curve):
    """An initializer of fuzz.h's Curve."""
    builtin, equation = as_builtin(curve), curve.equation
    s = t = 0
    if isinstance(equation, TwistedEdwards):
        s, t = equation.s, equation.t
    elif isinstance(equation, Montgomery):
        t, _ = equation.to_weierstrass((0, 0))
    numbers = curve.p, curve.wire.a, curve.wire.b, *curve.wire_generator, curve.order, curve.cofactor, s, t
    digits = ", ".join(f'"{number:x}"' for number in numbers)
    name, size = (builtin.name, builtin.private_bytes) if builtin else (curve.name, 0)
    scheme = curve.schemes[0].upper() if curve.schemes else "ECDSA"
    return (
        f'{{"{curve.identifier}", "{name}", "{oid_of(curve)}", {scheme}, {size}, .numbers = {{{digits}}}}},\n'
    )


def program(name):
    """It has no counters of its own, so only the code under test guides the search."""
    sources = [HERE / f"{part}.c" for part in ("input", "material", name)]
    # Its calls through untyped pointers are on purpose.
    flags = [*SANITIZED, "-O0", "-fno-sanitize=function", "-Wall", "-Wextra", "-Werror"]
    flags += [C23_FLAG, f"-I{built.source(lookup('P-256'))}", "-I."]

    def create(out):
        (out / "curves.inc").write_text("".join(map(_row, (*CURVES, lookup(hosts.NEW)))))
        clang, objects = built.compiler("clang"), [out / f"{source.stem}.o" for source in sources]
        for source, target in zip(sources, objects, strict=True):
            run([clang, *flags, f"-I{out}", "-c", source, "-o", target])
        run([clang, *SANITIZED, "-fsanitize=fuzzer", *objects, "-lcrypto", "-o", out / name])

    return built.once(("fuzz", name), create) / name


def add_library(folder, curve, backend, build):
    link = folder / f"{curve.identifier}-{backend}.so"
    link.unlink(missing_ok=True)
    link.symlink_to(build / "libeccgen.so")


def add_libraries(folder, curves=CURVES, backends=built.BACKENDS, **how):
    for backend in backends:
        for curve in () if cpu_lacks(backend) else curves:
            add_library(folder, curve, backend, built.build(curve, backend, **how))


def add_provider(folder):
    """Only its own code is instrumented. The core's is in the other targets."""
    module = hosts.build(
        "provider", hosts.SYSTEM, cc="clang", cflags=(*SANITIZED, "-fsanitize=fuzzer-no-link")
    )
    shutil.copy(module / "openssl.cnf", folder)


@dataclass
class Outcome:
    has_failed: bool
    log: str
    verdicts: dict  # Accepted and rejected, by operation and curve.

    @property
    def report(self):
        """The log without its lines of progress."""
        return re.sub(r"(?m)^(#\d|INFO:|\tNEW_FUNC).*\n", "", self.log)

    def by_operation(self):
        totals = defaultdict(lambda: [0, 0])
        for (operation, _), counts in self.verdicts.items():
            totals[operation] = [sum(pair) for pair in zip(totals[operation], counts, strict=True)]
        return dict(sorted(totals.items()))


def fuzz(target, folder, seeds, *options):
    """Runs in `folder`, which holds the code under test. The corpus starts as `seeds` inputs of noise."""
    corpus, rng = folder / target, Random(target)
    corpus.mkdir(exist_ok=True)
    for index in range(seeds):
        (corpus / f"seed-{index}").write_bytes(rng.randbytes(512 if target == "batches" else 128))
    command = [program("core" if target in CORE_TARGETS else target), "-timeout=60", *options, corpus]
    variables = os.environ | {"FUZZ_TARGET": target, "ECCGEN_FORCE": "1"}
    done = subprocess.run(
        command, cwd=folder, env=variables, capture_output=True, text=True, errors="replace"
    )
    rows = re.findall(r"^(\S+) (\S+) (\d+) (\d+)$", done.stdout, re.MULTILINE)
    verdicts = {(operation, curve): (int(yes), int(no)) for operation, curve, yes, no in rows}
    return Outcome(done.returncode != 0, done.stderr, verdicts)


def _cpu_seconds():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def campaign(folder, seconds, targets):
    folder.mkdir(parents=True, exist_ok=True)
    for target in targets:
        if target in CORE_TARGETS:
            add_libraries(folder, cc="clang", cflags=INSTRUMENTED)
        else:
            add_provider(folder)
        before = _cpu_seconds()
        outcome = fuzz(target, folder, 1000, f"-max_total_time={seconds}")
        (folder / f"{target}.log").write_text(outcome.log)
        if outcome.has_failed:
            sys.exit(f"{target} failed. Its input and its log are in {folder}.\n{outcome.report}")
        runs, edges = re.search(r"#(\d+)\s+DONE\s+cov: (\d+)", outcome.log).groups()
        print(f"{target}: {runs} inputs and {edges} edges in {_cpu_seconds() - before:.0f} s of CPU time")
        for operation, (accepted, rejected) in outcome.by_operation().items():
            print(f"  {operation}: {accepted} accepted, {rejected} rejected", flush=True)


if __name__ == "__main__":
    with TemporaryDirectory() as builds:
        os.environ["ECCGEN_TEST_BUILDS"] = builds
        campaign(
            Path("build/fuzz-c").resolve(), int(sys.argv[1]), sys.argv[2:] or (*CORE_TARGETS, "provider")
        )
