"""Orders vector code for an out-of-order core whose window is shorter than a field multiplication."""

from bisect import insort
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from eccgen.ir.program import ZERO_LANE, CostModel, Instruction, Op, WordProgram

_FREE = (Op.LOAD, Op.CONST, Op.TRIM)
_ANY_UNIT = "any"


def is_pair_swap(instruction: Instruction) -> bool:
    return all(source in (lane ^ 1, ZERO_LANE) for lane, source in enumerate(instruction.lanes))


def is_blend(instruction: Instruction) -> bool:
    width = len(instruction.lanes)
    return all(source in (lane, lane + width) for lane, source in enumerate(instruction.lanes))


def _get_unit_and_latency(instruction: Instruction, costs: CostModel) -> tuple[str, int]:
    is_within_pairs = instruction.op is Op.PERMUTE and (is_pair_swap(instruction) or is_blend(instruction))
    return (not is_within_pairs and costs.units_and_latencies.get(instruction.op)) or (_ANY_UNIT, 2)


def _get_unit_counts(costs: CostModel) -> dict[str, int]:
    return {**costs.unit_counts, _ANY_UNIT: costs.issue_width}


def get_latency(instruction: Instruction, costs: CostModel) -> int:
    return 0 if instruction.op in _FREE else _get_unit_and_latency(instruction, costs)[1]


def count_cycles(program: WordProgram) -> tuple[float, int]:
    """How long a program keeps the units busy, and its longest chain of latencies."""
    costs, code = program.machine.costs, program.instructions
    ready: list[int] = []
    for instruction in code:
        ready.append(
            max((ready[arg] for arg in instruction.args), default=0) + get_latency(instruction, costs)
        )
    used = Counter(_get_unit_and_latency(each, costs)[0] for each in code if each.op not in _FREE)
    busy_cycles = (count / _get_unit_counts(costs)[unit] for unit, count in used.items())
    return max(used.total() / costs.issue_width, *busy_cycles), max(ready)


def reorder(program: WordProgram, order: Sequence[int]) -> WordProgram:
    """The program with just the given instructions, in the given order."""
    moved = {old: new for new, old in enumerate(order)}

    def follow(indices: tuple[int, ...]) -> tuple[int, ...]:
        return tuple([moved[index] for index in indices])

    kept = (program.instructions[old] for old in order)
    return replace(
        program,
        instructions=tuple(Instruction(i.op, follow(i.args), i.k, i.lanes, i.wide) for i in kept),
        results=tuple(map(follow, program.results)),
        cuts=tuple(map(follow, program.cuts)),
    )


class _Pressure:
    """Counts the live registers, and knows by how much each instruction would change that count."""

    def __init__(self, program: WordProgram) -> None:
        code, owner = program.instructions, list(range(len(program.instructions)))
        self._reads: list[set[int]] = []
        self._readers: list[list[int]] = [[] for _ in code]
        for index, instruction in enumerate(code):
            if instruction.op is Op.TRIM:  # A trimmed word lives in its source's register.
                owner[index] = owner[instruction.args[0]]
            args = () if instruction.op in _FREE else instruction.args
            self._reads.append({owner[arg] for arg in args if code[owner[arg]].op not in _FREE})
            for register in self._reads[index]:
                self._readers[register].append(index)
        self._reads_left = Counter(
            register for reads in (*self._reads, *program.results) for register in reads
        )
        self.growth = [1 - sum(self._reads_left[each] == 1 for each in reads) for reads in self._reads]
        self.live = 0

    def issue(self, index: int) -> None:
        self.live += self.growth[index]
        for register in self._reads[index]:
            self._reads_left[register] -= 1
            if self._reads_left[register] == 1:
                for reader in self._readers[register]:
                    self.growth[reader] -= 1


class _ListScheduler:
    """Fills each cycle with the ready instructions that have the longest way to go, while registers last."""

    def __init__(self, program: WordProgram) -> None:
        self.code = code = program.instructions
        self.pressure = _Pressure(program)
        self.costs = program.machine.costs
        self.units = [_get_unit_and_latency(instruction, self.costs)[0] for instruction in code]
        self.latencies = [get_latency(instruction, self.costs) for instruction in code]
        self.users: list[list[int]] = [[] for _ in code]
        self.height = [0] * len(code)
        for index, instruction in enumerate(code):
            for arg in set(instruction.args):
                self.users[arg].append(index)
        for index in reversed(range(len(code))):
            below = max((self.height[user] for user in self.users[index]), default=0)
            self.height[index] = self.latencies[index] + below
        self.missing = [len(set(instruction.args)) for instruction in code]
        self.earliest = [0] * len(code)
        self.waiting: dict[int, list[int]] = {}  # By the cycle in which their operands arrive.
        self.ready: list[int] = []  # The most urgent first.
        self.order: list[int] = []

    def issue(self, index: int, cycle: int) -> None:
        self.order.append(index)
        if self.code[index].op not in _FREE:
            self.ready.remove(index)
            self.pressure.issue(index)
        for user in self.users[index]:
            self.earliest[user] = max(self.earliest[user], cycle + self.latencies[index])
            self.missing[user] -= 1
            if self.missing[user] == 0:
                if self.code[user].op in _FREE:
                    self.issue(user, self.earliest[user])
                else:
                    self.waiting.setdefault(self.earliest[user], []).append(user)

    def fill(self, cycle: int) -> None:
        for index in self.waiting.pop(cycle, ()):
            insort(self.ready, index, key=lambda index: (-self.height[index], index))
        pressure, costs, issued = self.pressure, self.costs, 0
        idle = _get_unit_counts(costs)
        for index in self.ready.copy():
            if (pressure.growth[index] <= 0 or pressure.live < costs.register_count) and idle[
                self.units[index]
            ]:
                self.issue(index, cycle)
                idle[self.units[index]] -= 1
                if (issued := issued + 1) == costs.issue_width:
                    return
        if not issued and not self.waiting:
            self.issue(min(self.ready), cycle)  # Something has to spill; the source order is frugal.

    def run(self) -> list[int]:
        for index, instruction in enumerate(self.code):
            if not instruction.args:
                self.issue(index, 0)
        cycle = 0
        while self.ready or self.waiting:
            self.fill(cycle)
            cycle += 1
        return self.order


def schedule(program: WordProgram) -> WordProgram:
    return replace(reorder(program, _ListScheduler(program).run()), is_scheduled=True)
