"""Orders the calls of a vector formula so that each has other work to do while it waits for its operands.

The CPU looks ahead by about one multiplication, so it cannot find that work by itself.
"""

from collections.abc import Container, Sequence
from functools import cache

from eccgen.ir.program import Call, Port, Routine, WordProgram
from eccgen.ir.schedule import count_cycles

THROUGH_MEMORY = 10  # Cycles from a store to the load that reads it.


@cache
def _timing(routine: Routine) -> tuple[float, float]:
    assert isinstance(routine.body, WordProgram)
    busy, latency = count_cycles(routine.body)
    return busy, max(busy, latency) + THROUGH_MEMORY * (not routine.lazy)


def interleave(calls: Sequence[Call], outputs: Container[int]) -> list[Call]:
    """Each call's target is its position. An output may be an input, so it waits for all that read those."""
    readers = {i for i, call in enumerate(calls) if any(isinstance(source, Port) for source in call.sources)}
    needs = [{source for source in call.sources if isinstance(source, int)} for call in calls]
    timings = [_timing(call.routine) for call in calls]
    height = [latency for _, latency in timings]
    for i in reversed(range(len(calls))):
        for source in needs[i]:
            height[source] = max(height[source], timings[source][1] + height[i])
    done: dict[int, float] = {}
    now = 0.0
    while len(done) < len(calls):
        starts = {
            i: max([now, *(done[source] for source in needs[i])])
            for i in range(len(calls))
            if i not in done
            and needs[i] <= done.keys()
            and (i not in outputs or readers - {i} <= done.keys())
        }
        chosen = min(starts, key=lambda i: (starts[i], -height[i]))
        now, done[chosen] = (starts[chosen] + span for span in timings[chosen])
    return [calls[i] for i in done]
