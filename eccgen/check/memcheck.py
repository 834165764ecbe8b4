"""Runs the harness under valgrind, which follows poisoned secrets to any branch or address."""

from pathlib import Path
from xml.etree import ElementTree

from eccgen import EccgenError
from eccgen.check.build import run
from eccgen.check.harness import Leak, Observation, observed, reported
from eccgen.check.instrumentation import Kind
from eccgen.check.secret_calls import list_secret_calls
from eccgen.curves.model import Curve

REASONS: dict[str, str] = {"UninitCondition": Kind.BRANCH, "UninitValue": Kind.ADDRESS}

# Only these options apply: a suppression in a .valgrindrc could hide a leak.
OPTIONS = ("--command-line-only=yes", "--tool=memcheck", "--error-limit=no", "--num-callers=50", "--xml=yes")


def _parse_leak(error: ElementTree.Element) -> Leak:
    functions = [frame.findtext("fn", "?") for frame in error.iterfind("stack[1]/frame")]
    call = next((name.removeprefix("call_") for name in functions if name.startswith("call_")), functions[-1])
    reason = REASONS.get(error.findtext("kind", ""), error.findtext("what", "a memory error"))
    return Leak(call, reason, functions[0])


def memcheck(harness: Path, curve: Curve) -> Observation:
    log = harness.with_suffix(".xml")
    try:
        output = run(["valgrind", *OPTIONS, f"--xml-file={str(log).replace('%', '%%')}", harness, "memcheck"])
    except EccgenError as error:
        if log.exists() and "SIGILL" in log.read_text():
            raise EccgenError(
                "valgrind cannot run an instruction of this build; leave out flags such as -march=native"
            ) from error
        raise
    try:
        errors = ElementTree.parse(log).findall("error") if log.exists() else []
    except ElementTree.ParseError as error:
        raise EccgenError(
            f"valgrind's report is incomplete ({error}); leave out flags such as -fsanitize=address"
        ) from error
    observation = observed("valgrind", output, map(_parse_leak, errors))
    missed = [call for call in list_secret_calls(curve) if call not in reported(output, "poisoned")]
    if missed and not observation.leaks:
        raise EccgenError(f"valgrind did not follow a secret to the result of {', '.join(missed)}")
    return observation
