"""ASSURANCE.md: what is proved of an output and by what, what is tested, and what is assumed."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from eccgen import DATA
from eccgen.ir.listing import with_dependencies
from eccgen.ir.program import CallProgram, Foreign, Routine
from eccgen.obligations import Counts, ProofStatistics
from eccgen.plan.backends import BackendPlan
from eccgen.plan.curve_plan import Plan
from eccgen.plan.stack_use import Kernel, StackUse

REPORT = "ASSURANCE.md"
WORD_PROGRAM = "eccgen's word programs, machine-checked by eccgen's checker"
FORMULA = "eccgen's formulas, machine-checked by eccgen's checker from the contracts of what they call"


@dataclass(frozen=True)
class BackendAccount:
    name: str
    fields: dict[str, str]  # The origin of each, by its C type.
    routines: dict[str, list[str]]  # Their names, by origin.
    counts: Counts


@dataclass(frozen=True)
class Account:
    """What the report says of one curve."""

    name: str
    model: str
    has_exceptions: bool
    has_foreign_code: bool
    backends: tuple[BackendAccount, ...]
    stack_bytes: dict[str, dict[Kernel, int]]  # By the name of the back end.


def _origin(routine: Routine) -> str:
    if isinstance(routine.body, Foreign):
        return routine.body.origin
    return FORMULA if isinstance(routine.body, CallProgram) else WORD_PROGRAM


def _backend_account(backend: BackendPlan, counts: Counts) -> BackendAccount:
    routines: dict[str, list[str]] = {}
    for item in with_dependencies(backend.routines.values()):
        if isinstance(item, Routine):
            routines.setdefault(_origin(item), []).append(item.name)
    fields = {field.prefix: field.origin for field in backend.fields}
    return BackendAccount(backend.machine.name, fields, routines, counts)


def account(plan: Plan, proved: ProofStatistics, stack_use: StackUse) -> Account:
    backends = tuple(_backend_account(each, proved.by_backend[each.machine.name]) for each in plan.backends)
    is_foreign = any(set(backend.routines) - {WORD_PROGRAM, FORMULA} for backend in backends)
    stack_bytes = {
        each.machine.name: stack_use.get_total_bytes(each.machine.is_vector) for each in plan.backends
    }
    model = plan.model
    return Account(plan.curve.name, model.name, model.has_exceptions, is_foreign, backends, stack_bytes)


def _as_markdown(value: object) -> Markup:
    """Jinja's escaping keeps out HTML. Markdown has more that is not text, and no use for escaped quotes."""
    text = str(escape(value)).replace("&#39;", "'")
    return Markup(re.sub(r"[\\`*\[\]|~$\r\n]|\b_|_\b", lambda found: f"&#{ord(found[0])};", text))


def markdown(template: str, **context: object) -> str:
    environment = Environment(
        loader=FileSystemLoader(DATA / "templates/report"),
        autoescape=True,
        finalize=_as_markdown,
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    return environment.get_template(f"{template}.j2").render(**context)


def report(accounts: Sequence[Account]) -> dict[str, str]:
    return {REPORT: markdown(REPORT, accounts=accounts)}
