from collections import Counter
from dataclasses import replace
from random import Random

import pytest
from planned import plan_of
from programs import random_routine

from eccgen.backends.ifma import IFMA
from eccgen.check.operands import cases
from eccgen.ir.interpreter import run
from eccgen.ir.schedule import schedule


@pytest.mark.parametrize("seed", range(20))
def test_a_schedule_has_the_same_instructions_and_results(seed):
    routine = random_routine(
        Random(seed), "f", IFMA, plan_of("P-256").batch_backend.fe.stored, length=20 * seed + 5
    )
    marked = replace(routine.body, cuts=routine.body.results)
    scheduled = schedule(marked)

    def kinds(program):
        return Counter(replace(instruction, args=()) for instruction in program.instructions)

    assert kinds(scheduled) == kinds(marked)
    assert scheduled.instructions != marked.instructions or seed == 0
    assert scheduled.cuts == scheduled.results
    for case in cases(routine, IFMA, 6):
        assert run(replace(routine, body=scheduled), case.inputs) == run(routine, case.inputs)
