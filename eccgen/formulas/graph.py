"""A formula as a graph of field operations, with its constants folded."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from eccgen.formulas.op3 import Formula, Statement

MUL_LATENCY = 3  # In additions.


class Kind(Enum):
    INPUT = auto()
    CONSTANT = auto()
    ADD = auto()
    SUB = auto()
    SCALE = auto()  # By `factor`.
    MUL = auto()


@dataclass(eq=False)
class Node:
    kind: Kind
    args: tuple[Node, ...] = ()
    factor: int = 0  # Also a constant's value.
    name: str = ""
    remark: str = ""

    def __add__(self, other: Node | int) -> Node:
        return self if other == 0 else Node(Kind.ADD, (self, as_node(other)))

    def __sub__(self, other: Node | int) -> Node:
        return self if other == 0 else Node(Kind.SUB, (self, as_node(other)))

    def __rsub__(self, other: int) -> Node:
        return -self if other == 0 else Node(Kind.SUB, (as_node(other), self))

    def __neg__(self) -> Node:
        return Node(Kind.SCALE, (self,), -1)

    def __mul__(self, other: Node | int) -> Node | int:
        if isinstance(other, Node):
            return Node(Kind.MUL, (self, other))
        if other == 0:
            return 0
        return self if other == 1 else Node(Kind.SCALE, (self,), other)

    def __pow__(self, exponent: int) -> Node:
        if exponent == 1:
            return self
        if exponent % 2:
            return Node(Kind.MUL, (self ** (exponent - 1), self))
        root = self ** (exponent // 2)
        return Node(Kind.MUL, (root, root))

    __radd__ = __add__
    __rmul__ = __mul__


def as_node(value: Node | int) -> Node:
    return value if isinstance(value, Node) else Node(Kind.CONSTANT, factor=value)


def signed(value: int, p: int) -> int:
    """The representative that is closest to 0."""
    return (value + p // 2) % p - p // 2


def trace(
    formula: Formula, inputs: Mapping[str, Node], outputs: Sequence[str], constants: Mapping[str, int], p: int
) -> list[Node]:
    def annotate(statement: Statement, value: Any) -> None:
        if isinstance(value, Node) and not value.name:
            value.name, value.remark = statement.target, statement.text

    values = formula.run(inputs, constants, p, annotate)
    return [as_node(values[name]) for name in outputs]


def in_order(roots: Iterable[Node]) -> list[Node]:
    """Every node that the roots need, each after its arguments."""
    seen: dict[Node, None] = {}
    stack = [(root, False) for root in reversed(list(roots))]
    while stack:
        node, expanded = stack.pop()
        if expanded:
            seen.setdefault(node)
        elif node not in seen:
            stack += [(node, True), *((arg, False) for arg in reversed(node.args))]
    return list(seen)


def by_level(roots: Iterable[Node]) -> list[Node]:
    """The same, with independent nodes side by side, where a CPU can overlap them."""
    start: dict[Node, int] = {}
    for node in in_order(roots):
        ends = (start[arg] + (MUL_LATENCY if arg.kind is Kind.MUL else 1) for arg in node.args)
        start[node] = max(ends, default=0)
    return sorted(start, key=start.__getitem__)


def sums_of_products(roots: Sequence[Node]) -> set[Node]:
    """The sums and differences of two products that nothing else reads. One reduction serves both."""
    nodes = in_order(roots)
    reads = Counter([*roots, *(arg for node in nodes for arg in node.args)])
    return {
        node
        for node in nodes
        if node.kind in (Kind.ADD, Kind.SUB)
        and all(arg.kind is Kind.MUL and reads[arg] == 1 for arg in node.args)
    }


def evaluate(roots: Sequence[Node], inputs: Mapping[Node, Any]) -> list[Any]:
    """The roots' values, over any ring."""
    values = dict(inputs)
    for node in in_order(roots):
        match node.kind, [values[arg] for arg in node.args]:
            case Kind.CONSTANT, []:
                values[node] = node.factor
            case Kind.SCALE, [x]:
                values[node] = x * node.factor
            case Kind.ADD, [x, y]:
                values[node] = x + y
            case Kind.SUB, [x, y]:
                values[node] = x - y
            case Kind.MUL, [x, y]:
                values[node] = x * y
    return [values[root] for root in roots]


class Multiples:
    """Pushes multiplications by one factor down to the inputs, whose multiples are given.

    That takes more products, and fewer levels of them.
    """

    def __init__(self, factor: Node, given: Mapping[Node, Node]) -> None:
        self._factor, self._multiples = factor, dict(given)

    def of(self, node: Node) -> Node:
        if node not in self._multiples:
            self._multiples[node] = self._push(node)
        return self._multiples[node]

    def _push(self, node: Node) -> Node:
        if node.kind is Kind.MUL:
            taker, other = sorted(node.args, key=lambda arg: arg in self._multiples.values())
            return Node(Kind.MUL, (self.of(taker), other))
        if node.args:
            return Node(node.kind, tuple(map(self.of, node.args)), node.factor)
        return Node(Kind.MUL, (self._factor, node))

    def without_factor(self, roots: Sequence[Node]) -> list[Node]:
        """The same values, with the factor's own multiplications pushed down."""
        rewritten: dict[Node, Node] = {}
        for node in in_order(roots):
            args = tuple(rewritten[arg] for arg in node.args)
            if node.kind is Kind.MUL and self._factor in args:
                rewritten[node] = self.of(args[args[0] is self._factor])
            else:
                rewritten[node] = node if args == node.args else Node(node.kind, args, node.factor)
        return [rewritten[root] for root in roots]
