"""What the exports share."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from mako.lookup import TemplateLookup

from eccgen import DATA
from eccgen.curves.database import lookup, with_parameters_of
from eccgen.curves.model import Curve
from eccgen.kat.model import Case, VectorSet

_TEMPLATES = TemplateLookup([str(DATA / "templates" / "kat")], strict_undefined=True, input_encoding="utf-8")


class Inexpressible(Exception):
    """The format has no way to state a case. The message says what it lacks."""


@dataclass
class Export:
    files: dict[str, str] = field(default_factory=dict)
    omitted: dict[Curve, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))

    def translate[T](self, vectors: VectorSet, translator: Callable[[Case], T]) -> Iterator[tuple[Case, T]]:
        """Each case that the format can express. The others are counted, by reason."""
        for case in vectors.cases:
            try:
                yield case, translator(case)
            except Inexpressible as reason:
                self.omitted[vectors.curve][str(reason)] += 1


def is_sm2_curve(curve: Curve) -> bool:
    """OpenSSL gives keys on this curve a type of their own, which does SM2 and neither ECDSA nor ECDH."""
    return with_parameters_of(curve) == lookup("SM2")


def render(name: str, **context: object) -> str:
    return str(_TEMPLATES.get_template(f"{name}.mako").render(**context))
