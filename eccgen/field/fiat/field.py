"""Puts fiat-crypto's functions behind the field interface, each in a thin wrapper with its contract."""

from dataclasses import replace

from eccgen import DATA
from eccgen.field.fiat.code import MONTGOMERY, Code
from eccgen.field.interface import Field, Numbers, Spec
from eccgen.ir.program import Foreign, Format, Port, Routine

LICENCE = "LICENSE-fiat-crypto"
COPY = "eccgen, a plain copy, only tested"


class FiatField(Field):
    """Solinas elements are stored within the tight bounds, and Montgomery elements fully reduced."""

    def __init__(self, prefix: str, code: Code, numbers: Numbers) -> None:
        self.prefix, self.modulus, self.machine, self.code = prefix, code.modulus, numbers.machine, code
        self.origin = f"{code.origin}; {code.strategy}, {len(code.shifts)} limbs"
        self.header = f"fiat_{prefix}_{code.word_bits}.h"
        self.files = {self.header: code.text, LICENCE: (DATA / "templates/fiat" / LICENCE).read_text()}
        number = numbers.reduced(code.modulus)
        if code.strategy == MONTGOMERY:
            self._wrap_montgomery(number)
        else:
            self._wrap_solinas(number)
        self.add = self._call("fiat_add", "add", "r = a + b.", lambda a, b: [a + b])
        self.sub = self._call("fiat_sub", "sub", "r = a - b.", lambda a, b: [a - b])
        self.neg = self._call("fiat_opp", "opp", "r = -a.", lambda a: [-a])

    def _wrap_montgomery(self, number: Format) -> None:
        code = self.code
        bits = code.word_bits * len(code.shifts)
        scale = pow(2, -bits, self.modulus)
        self.stored = stored = Format(self.prefix, code.word_bits, scale, code.bounds["mul"][0], True)
        self._wrap_products("mul", "square")
        copy = Foreign("*r = *a;", COPY)
        self.carry = self._routine("copy", "r = a.", lambda a: [a], copy, stored, stored)
        load = Foreign("memcpy(r->v, a->v, sizeof r->v);", COPY)
        summary = f"r = a / 2^{bits}: the same words."
        self.load = self._routine("load", summary, lambda a: [a * scale], load, stored, number)
        store = f"memset(r, 0, sizeof *r);\n{self._function('from_montgomery')}(r->v, a->v);"
        self.store = self._store(Foreign(store, code.origin), number, "from_montgomery")

    def _wrap_solinas(self, number: Format) -> None:
        code = self.code
        tight = code.bounds["carry"][0]
        self.stored = Format(self.prefix, 0, 1, tight, shifts=code.shifts)
        self._wrap_products("carry_mul", "carry_square")
        self.carry = self._call("carry", "carry", "r = a, within the tight bounds.", lambda a: [a])

        def through_bytes(*statements: str) -> Foreign:
            declaration = f"uint8_t bytes[{-(-self.modulus.bit_length() // 8)}];"
            origin = f"{code.origin}; the order of bytes in words is eccgen's, only tested"
            return Foreign("\n".join([declaration, "", *statements]), origin)

        load = through_bytes(
            "num_to_little_endian(bytes, sizeof bytes, a);", f"{self._function('from_bytes')}(r->v, bytes);"
        )
        self.load = self._routine("load", "r = a.", lambda a: [a], load, *self._formats("from_bytes"), number)
        store = through_bytes(
            f"{self._function('to_bytes')}(bytes, a->v);", "num_from_little_endian(r, bytes, sizeof bytes);"
        )
        self.store = self._store(store, number, "to_bytes")

    def _wrap_products(self, mul: str, square: str) -> None:
        self.mul = self._call("mul", mul, "r = a b.", lambda a, b: [a * b])
        self.sqr = self._call("sqr", square, "r = a^2.", lambda a: [a * a])

    def _store(self, body: Foreign, number: Format, operation: str) -> Routine:
        element = self._formats(operation)[-1]
        return self._routine("store", "r = a, as a plain number.", lambda a: [a], body, number, element)

    def _function(self, operation: str) -> str:
        return f"fiat_{self.code.name}_{operation}"

    def _formats(self, operation: str) -> list[Format]:
        return [replace(self.stored, box=box) for box in self.code.bounds[operation]]

    def _call(self, name: str, operation: str, summary: str, spec: Spec) -> Routine:
        formats = self._formats(operation)
        arguments = ", ".join(f"{parameter}->v" for parameter in "rab"[: len(formats)])
        body = Foreign(f"{self._function(operation)}({arguments});", self.code.origin)
        return self._routine(name, summary, spec, body, *formats)

    def _routine(
        self, name: str, summary: str, spec: Spec, body: Foreign, output: Format, *inputs: Format
    ) -> Routine:
        ports = tuple(map(Port, "ab", inputs, strict=False))
        return Routine(
            f"{self.prefix}_{name}", summary, self.modulus, (Port("r", output),), ports, spec, body
        )

    def encode(self, value: int) -> tuple[int, ...]:
        rest = value * pow(self.stored.scale, -1, self.modulus) % self.modulus
        limbs = []
        for shift in reversed(self.code.shifts):
            limb, rest = divmod(rest, 1 << shift)
            limbs.append(limb)
        return tuple(reversed(limbs))
