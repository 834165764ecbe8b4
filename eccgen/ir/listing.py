"""Puts routines and constants in an order in which C can read them."""

from collections.abc import Callable, Iterable

from eccgen.ir.program import CallProgram, Constant, Routine


def with_dependencies(
    roots: Iterable[Routine | Constant], stands_alone: Callable[[Routine], object] = lambda routine: False
) -> list[Routine | Constant]:
    """Each item once, after everything that it uses. A routine that stands alone has its own copy of that."""
    listed: dict[str, Routine | Constant] = {}

    def visit(item: Routine | Constant) -> None:
        if item.name not in listed and isinstance(item, Routine) and isinstance(item.body, CallProgram):
            for call in () if stands_alone(item) else item.body.calls:
                for used in (call.routine, *call.sources):
                    if isinstance(used, Routine | Constant):
                        visit(used)
        if listed.setdefault(item.name, item) != item:
            raise ValueError(f"two things are called {item.name}")

    for root in roots:
        visit(root)
    return list(listed.values())
