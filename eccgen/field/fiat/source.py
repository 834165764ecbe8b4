"""Decides where each field's code comes from: the user's files first, then the generator or the crate."""

import shutil
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from eccgen import EccgenError
from eccgen.curves.model import Curve
from eccgen.field.fiat.code import Code, read
from eccgen.field.fiat.crate import MODULES, Crate
from eccgen.field.fiat.field import FiatField
from eccgen.field.fiat.generator import PROGRAMS, Generator
from eccgen.field.interface import Field, Numbers
from eccgen.field.native import native_field
from eccgen.support.input_limits import read_at_most

MAX_FILE_MEGABYTES = 16
WORD_SIZES = (64, 32)
FILE_ORIGIN = "a given file from fiat-crypto's generator, Coq-verified if it has not been altered"


def _note(text: str) -> None:
    print(f"Note: {text}", file=sys.stderr)


@dataclass(frozen=True)
class FiatSource:
    """A value for `Options.field_source`."""

    supplier: Generator | Crate
    files: tuple[Code, ...] = ()

    def _code(self, prefix: str, modulus: int, word_bits: int) -> Code | None:
        given = (code for code in self.files if (code.modulus, code.word_bits) == (modulus, word_bits))
        code = next(given, None) or self.supplier.code(prefix, modulus, word_bits)
        if not code and prefix == "fe":
            raise EccgenError(
                f"the fiat-crypto crate has no code for p = {modulus:#x}, only for the primes of "
                f"{', '.join(MODULES)}. Install fiat-crypto's generator (github.com/mit-plv/fiat-crypto) and "
                "put fiat_crypto on PATH or name it with --fiat-generator, or give its C for "
                f"{word_bits}-bit words with --fiat-file"
            )
        return code

    def __call__(self, prefix: str, modulus: int, numbers: Numbers) -> Field:
        if code := self._code(prefix, modulus, numbers.machine.word_bits):
            return FiatField(prefix, code, numbers)
        own = native_field(prefix, modulus, numbers)
        own.origin += ", as the fiat-crypto crate has no code for this order"
        return own

    def has_files_for(self, curves: Sequence[Curve]) -> bool:
        needed = {(m, bits) for curve in curves for m in (curve.p, curve.order) for bits in WORD_SIZES}
        return needed <= {(code.modulus, code.word_bits) for code in self.files}

    def prepare(self, curve: Curve) -> None:
        """Gets all of the curve's code now, one run at a time, so that parallel workers find it cached."""
        uncovered = []
        for bits in WORD_SIZES:
            fe, sc = self._code("fe", curve.p, bits), self._code("sc", curve.order, bits)
            if fe and fe.outgrows_its_words:
                _note(f"fiat-crypto's 32-bit code for {curve} needs __int128, which 32-bit CPUs lack.")
            if not sc:
                uncovered.append(f"{bits}-bit")
            elif fe and fe.name == sc.name:
                raise EccgenError(f"the code for p and for the order of {curve} are both called {fe.name}")
        if uncovered:
            _note(
                f"the fiat-crypto crate has no code for the order of {curve}. On "
                f"{' and '.join(uncovered)} words, arithmetic modulo the order is eccgen's own."
            )


def _read_files(paths: Sequence[Path], curves: Sequence[Curve]) -> tuple[Code, ...]:
    moduli = {modulus for curve in curves for modulus in (curve.p, curve.order)}
    codes: dict[tuple[int, int], Code] = {}
    for path in paths:
        try:
            code = read(read_at_most(path, MAX_FILE_MEGABYTES, "MB").decode("utf-8-sig"), FILE_ORIGIN)
        except (EccgenError, UnicodeDecodeError) as error:
            raise EccgenError(f"{path} cannot be used as fiat-crypto's C: {error}") from None
        if code.modulus not in moduli:
            names = ", ".join(map(str, curves))
            raise EccgenError(f"{path} is for {code.modulus:#x}, which is not p or the order of {names}")
        if codes.setdefault((code.modulus, code.word_bits), code) is not code:
            raise EccgenError(f"{path} is for the same modulus and word size as another file")
    return tuple(codes.values())


def fiat_source(
    curves: Sequence[Curve], generator: str | None = None, crate: bool = False, files: Sequence[Path] = ()
) -> FiatSource:
    """Unless the generator is named or the crate is asked for, a generator on PATH comes before the crate."""
    command = generator or (None if crate else next(filter(shutil.which, PROGRAMS), None))
    source = FiatSource(Generator.find(command) if command else Crate(), _read_files(files, curves))
    for curve in curves:
        source.prepare(curve)
    return source
