"""eccgen's own JSON format, in which the database is kept too. See docs/curves.md."""

import json
from collections.abc import Iterable
from dataclasses import asdict, fields

from eccgen import EccgenError
from eccgen.curves.limits import supported_modulus
from eccgen.curves.model import Curve, Equation, Montgomery, TwistedEdwards, Weierstrass
from eccgen.curves.record import Record, number, oid, one_of, record, spelling, text

FORMAT = 1
MODELS: dict[str, type[Equation]] = {
    "weierstrass": Weierstrass,
    "twisted-edwards": TwistedEdwards,
    "montgomery": Montgomery,
}


def check_format(document: Record) -> None:
    if document.read("format", number, FORMAT) != FORMAT:
        raise EccgenError(f'"format" is not {FORMAT}, the only version that this eccgen reads')


def entries(document: Record) -> tuple[Record, ...]:
    """The curves that a document lists, or else the document itself."""
    return document.read_list("curves", record) if "curves" in document else (document,)


def read(entry: Record, name: str) -> Curve:
    model = entry.read("model", one_of(MODELS))
    p = supported_modulus(entry.read("p", number))
    coefficients = [entry.read(field.name, number) % p for field in fields(model)[1:]]
    return Curve(
        name=name,
        equation=model(p, *coefficients),
        generator=(entry.read("gx", number) % p, entry.read("gy", number) % p),
        order=entry.read("order", number),
        cofactor=entry.read("cofactor", number),
        aliases=entry.read_list("aliases", text) or entry.read_list("alias", text),
        oids=entry.read_list("oids", oid) or entry.read_list("oid", oid),
        standard=entry.read("standard", text, ""),
        schemes=tuple(map(spelling, entry.read_list("schemes", text) or entry.read_list("scheme", text))),
    )


def dumps(curves: Iterable[Curve]) -> str:
    return json.dumps({"format": FORMAT, "curves": [to_entry(curve) for curve in curves]}, indent=2)


def model_name(curve: Curve) -> str:
    return next(name for name, model in MODELS.items() if isinstance(curve.equation, model))


def parameters(curve: Curve) -> dict[str, int]:
    """The curve's numbers under their keys. A coefficient just below p appears as a negative number."""
    p, (gx, gy) = curve.p, curve.generator
    coefficients = {
        key: value - p if p - value < min(value, 2**32) else value
        for key, value in asdict(curve.equation).items()
        if key != "p"
    }
    return {"p": p, **coefficients, "gx": gx, "gy": gy, "order": curve.order, "cofactor": curve.cofactor}


def literal(value: int) -> int | str:
    """Small numbers as they are, and large ones in hexadecimal strings, which no JSON tool rounds."""
    return value if abs(value) < 2**32 else hex(value)


def to_entry(curve: Curve) -> dict[str, object]:
    labels = {
        "name": curve.name,
        "aliases": curve.aliases,
        "oids": curve.oids,
        "standard": curve.standard,
        "schemes": curve.schemes,
        "model": model_name(curve),
    }
    numbers = {key: literal(value) for key, value in parameters(curve).items()}
    return {**{key: label for key, label in labels.items() if label}, **numbers}
