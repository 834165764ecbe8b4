"""Runs fiat-crypto's generator: finds it, picks a strategy, and makes sense of its failures."""

import hashlib
import re
import resource
import shlex
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from eccgen import EccgenError
from eccgen.field.fiat.cache import cached
from eccgen.field.fiat.code import MONTGOMERY, NEEDED_FLAGS, OPERATIONS, SOLINAS, Code, read

ORIGIN = "fiat-crypto's generator, Coq-verified"
# Before v0.1.0 each strategy is a program of its own.
OLDER_PROGRAMS = {strategy: strategy.replace("-", "_") for strategy in OPERATIONS}
PROGRAMS = ("fiat_crypto", OLDER_PROGRAMS[MONTGOMERY])
SMALL_TERM_BITS = 48
LIMB_COUNTS = ("(auto)", "(auto1)")  # The generator's first guess can fail its own bounds check.


class _Refused(EccgenError):
    """The strategy does not suit the prime. Unlike a crash, that will be so every time."""


def solinas_spelling(modulus: int) -> str | None:
    """2^k - c or 2^k - 2^j - c. The generator reduces by the terms as written, so c must be one number."""
    bits = modulus.bit_length()
    high, small = divmod((1 << bits) - modulus, 1 << SMALL_TERM_BITS)
    if not high:
        return f"2^{bits} - {small}"
    power = high.bit_length() - 1 + SMALL_TERM_BITS
    return f"2^{bits} - 2^{power} - {small}" if high.bit_count() == 1 and 2 * power <= bits else None


def _attempts(name: str, modulus: int, word_bits: int) -> Iterator[tuple[str, ...]]:
    """Each a strategy and its arguments, the fastest code first."""
    common = (*NEEDED_FLAGS, name, str(word_bits))
    if spelling := solinas_spelling(modulus):
        for limbs in LIMB_COUNTS:
            yield SOLINAS, *common, limbs, spelling, *OPERATIONS[SOLINAS]
    yield MONTGOMERY, *common, hex(modulus), *OPERATIONS[MONTGOMERY]


def _raise_stack_limit() -> None:
    _, hard = resource.getrlimit(resource.RLIMIT_STACK)
    resource.setrlimit(resource.RLIMIT_STACK, (hard, hard))


def _failure(command: list[str], done: subprocess.CompletedProcess[bytes]) -> EccgenError:
    """The reason is on stdout, amid up to megabytes of partial C. On stderr is the name of an exception."""
    stdout, stderr = done.stdout.decode(errors="replace"), done.stderr.decode(errors="replace")
    reason = re.search(r"^In \w+:\n.*", stdout, re.MULTILINE)
    lines = [*(reason[0] if reason else stdout).strip().splitlines()[-2:], *stderr.strip().splitlines()[-2:]]
    if done.returncode < 0 or re.search("Stack.overflow|Out.of.memory", stderr, re.IGNORECASE):
        lines.append("Large primes on 32-bit words take several GB of memory, and up to 1 GB of stack.")
    status = signal.strsignal(-done.returncode) if done.returncode < 0 else f"status {done.returncode}"
    message = "\n  ".join(
        [f"fiat-crypto's generator failed ({status}): {shlex.join(command)}", *(line[:200] for line in lines)]
    )
    return _Refused(message) if "Synthesis failed" in stderr else EccgenError(message)


@dataclass(frozen=True)
class Generator:
    name: str
    programs: dict[str, Path]  # By strategy. One that is missing is not tried.
    digest: str

    @staticmethod
    def find(command: str) -> Generator:
        if not (found := shutil.which(command)):
            raise EccgenError(f"fiat-crypto's generator {command} is not a program that can be run")
        path = Path(found).absolute()
        programs = dict.fromkeys(OPERATIONS, path)
        if path.name in OLDER_PROGRAMS.values():
            siblings = {strategy: path.with_name(name) for strategy, name in OLDER_PROGRAMS.items()}
            programs = {strategy: sibling for strategy, sibling in siblings.items() if sibling.exists()}
        if MONTGOMERY not in programs:
            raise EccgenError(f"{command} needs the program {OLDER_PROGRAMS[MONTGOMERY]} beside it")
        digest = hashlib.sha256(b"".join(map(Path.read_bytes, dict.fromkeys(programs.values()))))
        return Generator(path.name, programs, digest.hexdigest())

    def _run(self, strategy: str, *arguments: str) -> str:
        program = self.programs[strategy]
        # The C quotes its command line, so the program is not told its own path.
        command = [program.name, *[strategy] * (program.name != OLDER_PROGRAMS[strategy]), *arguments]
        print(f"Running {shlex.join(command[: -len(OPERATIONS[strategy])])}", file=sys.stderr)
        done = subprocess.run(
            command,
            executable=program,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            preexec_fn=_raise_stack_limit,
        )
        if done.returncode != 0:
            raise _failure(command, done)
        return done.stdout.decode(errors="replace")

    def code(self, name: str, modulus: int, word_bits: int) -> Code:
        attempts = [attempt for attempt in _attempts(name, modulus, word_bits) if attempt[0] in self.programs]

        def run(attempt: tuple[str, ...]) -> Code:
            text = self._run(*attempt)
            try:
                code = read(text, ORIGIN)
            except EccgenError as error:
                raise EccgenError(f"the output of {self.name} cannot be used: {error}") from None
            if (code.name, code.modulus, code.word_bits) != (name, modulus, word_bits):
                raise EccgenError(f"{self.name} wrote code for another name, modulus or word size")
            return code

        def first_to_succeed() -> str:
            for attempt in attempts[:-1]:
                with suppress(_Refused):
                    if not (code := run(attempt)).outgrows_its_words:
                        return code.text
                print("  Those limbs do not stay within bounds.", file=sys.stderr)
            return run(attempts[-1]).text

        return read(cached((self.name, self.digest, attempts), first_to_succeed), ORIGIN)
