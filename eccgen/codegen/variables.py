"""Where the words of a printed routine live: in its parameters, and in local variables."""

from collections.abc import Iterable

from eccgen.codegen.text import wrap
from eccgen.ir.program import Port


def limb_places(ports: Iterable[Port]) -> list[str]:
    return [
        f"{port.name}->{port.member + '.' if port.member else ''}{at}" for port in ports for at in port.limbs
    ]


class Variables:
    """Names for the words that need one. A name is reused once its word has been read for the last time."""

    def __init__(self) -> None:
        self.declared: dict[str, list[str]] = {}
        self._free: dict[str, list[str]] = {}
        self._held: dict[str, tuple[str, int]] = {}

    def take(self, type_name: str, reads: int) -> str:
        declared, free = self.declared.setdefault(type_name, []), self._free.setdefault(type_name, [])
        if not free:
            declared.append(f"{'w' if type_name == 'wide' else 't'}{len(declared)}")
            free.append(declared[-1])
        name = free.pop()
        self._held[name] = type_name, reads
        return name

    def read(self, name: str) -> None:
        if name in self._held:
            type_name, reads = self._held[name]
            self._held[name] = type_name, reads - 1
            if reads == 1:
                self._free[type_name].append(name)

    def declarations(self) -> list[str]:
        return [wrap(f"{type_name} {', '.join(names)};") for type_name, names in self.declared.items()]
