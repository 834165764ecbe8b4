"""Interval tracking for whole words and elements, lane by lane."""

from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from operator import or_

from eccgen.ir.interval import Interval
from eccgen.ir.program import Box, Lanes


def spread[T](values: Sequence[T], lanes: int) -> Sequence[T]:
    """One value for each lane, from one for all lanes or one for each."""
    return values if len(values) == lanes else tuple(values) * lanes


def lanewise(function: Callable[..., Interval], *words: Lanes) -> Lanes:
    lanes = max(map(len, words))
    return tuple(map(function, *(spread(word, lanes) for word in words), strict=True))


def hull(intervals: Iterable[Interval]) -> Interval:
    return reduce(or_, intervals)


def uniform(intervals: Iterable[Interval]) -> Box:
    return tuple((interval,) for interval in intervals)


def join(*boxes: Box) -> Box:
    """The smallest box that holds all the given ones."""
    return tuple(lanewise(lambda *ranges: hull(ranges), *limbs) for limbs in zip(*boxes, strict=True))


def within(inner: Box, outer: Box) -> bool:
    return all(
        lanewise(or_, small, large) == lanewise(lambda _, kept: kept, small, large)
        for small, large in zip(inner, outer, strict=True)
    )


def symmetric(box: Box, factor: int = 1) -> Box:
    """A box that holds every signed sum of `factor` elements of the given one."""
    return tuple(tuple((lane | -lane) * factor for lane in limb) for limb in box)


def value_range(box: Box, radix: int) -> Lanes:
    """The range of the number that the limbs add up to."""
    total: Lanes = (Interval(0, 0),)
    for limb in reversed(box):
        total = lanewise(lambda high, low: high * (1 << radix) + low, total, limb)
    return total
