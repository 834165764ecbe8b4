"""The JSON format of the std-curves database (github.com/J08nY/std-curves)."""

from math import gcd

from eccgen import EccgenError
from eccgen.curves.limits import supported_modulus, unsupported_field
from eccgen.curves.model import Curve, Equation, Montgomery, TwistedEdwards, Weierstrass
from eccgen.curves.record import Record, number, oid, one_of, record, text, within

FIELD_TYPES = {"Prime": "prime", "Binary": "binary", "Extension": "extension"}
FORMS: dict[str, tuple[type[Equation], str]] = {
    "Weierstrass": (Weierstrass, "ab"),
    "Montgomery": (Montgomery, "ab"),
    "TwistedEdwards": (TwistedEdwards, "ad"),
    "Edwards": (TwistedEdwards, "cd"),
}


def read(entry: Record, name: str) -> Curve:
    p = entry.read("field", _parse_modulus)
    model, keys = entry.read("form", one_of(FORMS))
    first, second = _read_elements(entry, "params", keys, p)
    x, y = _read_elements(entry, "generator", "xy", p)
    if keys == "cd":
        # Dividing both coordinates by c turns x^2 + y^2 = c^2 (1 + d x^2 y^2) into the twisted form.
        c = first
        if gcd(c, p) != 1:
            raise EccgenError("the curve is singular: c has no inverse modulo p")
        first, second = 1, second * c**4 % p
        x, y = x * pow(c, -1, p) % p, y * pow(c, -1, p) % p
    return Curve(
        name=name,
        equation=model(p, first, second),
        generator=(x, y),
        order=entry.read("order", number),
        cofactor=entry.read("cofactor", number),
        aliases=tuple(alias.rpartition("/")[2] for alias in entry.read_list("aliases", text)),
        oids=entry.read_list("oid", oid),
    )


def _parse_modulus(value: object) -> int:
    field = record(value)
    implied = "extension" if "base" in field else "binary" if "degree" in field else "prime"
    kind = field.read("type", one_of(FIELD_TYPES), implied)
    if kind != "prime":
        raise unsupported_field(kind)
    return supported_modulus(field.read("p", number))


def _read_elements(entry: Record, group: str, keys: str, p: int) -> list[int]:
    elements = entry.read(group, record)
    with within(group):
        return [elements.read(key, _parse_element) % p for key in keys]


def _parse_element(value: object) -> int:
    return value.read("raw", number) if isinstance(value, Record) else number(value)
