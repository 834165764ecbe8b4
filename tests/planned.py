"""Plans, each made once, and copies of them with one thing changed."""

from dataclasses import replace
from functools import cache

from eccgen.curves.database import lookup
from eccgen.ir.listing import with_dependencies
from eccgen.ir.program import Routine
from eccgen.plan.backends import Options
from eccgen.plan.curve_plan import build_plan


@cache
def plan_of(name):
    return build_plan(lookup(name), Options())


def backend_of(planned, name):
    (backend,) = (backend for backend in planned.backends if backend.machine.name == name)
    return backend


def all_routines(backend):
    return [item for item in with_dependencies(backend.routines.values()) if isinstance(item, Routine)]


def with_routine(backend, name, **changes):
    return replace(backend, routines={**backend.routines, name: replace(backend.routines[name], **changes)})
