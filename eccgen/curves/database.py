"""The curves that eccgen ships."""

from difflib import get_close_matches
from functools import cache

from eccgen import DATA, EccgenError
from eccgen.curves import native
from eccgen.curves.limits import refuse_binary_name
from eccgen.curves.model import Curve
from eccgen.curves.record import parse_json, record, spelling, text


@cache
def shipped() -> tuple[Curve, ...]:
    document = record(parse_json((DATA / "curves.json").read_text(encoding="utf-8")))
    return tuple(native.read(entry, entry.read("name", text)) for entry in native.entries(document))


def find(name: str) -> Curve | None:
    """The curve with this name, alias or OID, in any letter case."""
    query = name.strip().lower()
    return next((curve for curve in shipped() if query in map(str.lower, _list_labels(curve))), None)


def lookup(name: str) -> Curve:
    """Like `find`, but an unknown name is an error that offers the nearest ones."""
    if curve := find(name):
        return curve
    refuse_binary_name(name)
    nearest = _find_nearest_names(name)
    offer = f" The nearest {'are' if nearest[1:] else 'is'} {', '.join(nearest)}." if nearest else ""
    raise EccgenError(f"unknown curve {name!r:.80}.{offer} `eccgen list` shows them all.")


def with_parameters_of(curve: Curve) -> Curve | None:
    """The shipped curve that differs at most in its labels and schemes."""
    return next((other for other in shipped() if other.parameters == curve.parameters), None)


def _find_nearest_names(name: str) -> list[str]:
    labels = {spelling(label): label for curve in shipped() for label in _list_labels(curve)}
    query = spelling(name)
    # A fragment such as "gost" is too unlike the long names that hold it to count as close.
    holders = [label for label in labels if query and query in label]
    nearest = get_close_matches(query, holders, cutoff=0) or get_close_matches(query, labels)
    return [labels[label] for label in nearest]


def _list_labels(curve: Curve) -> tuple[str, ...]:
    return curve.name, *curve.aliases, *curve.oids
