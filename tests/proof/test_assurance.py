"""The report, and the rule that keeps hand-written templates to what was proved for them."""

from dataclasses import replace

import pytest
from built import source
from planned import all_routines, backend_of, plan_of, with_routine

from eccgen import EccgenError
from eccgen.curves.database import lookup
from eccgen.ir.program import Foreign
from eccgen.obligations import prove
from eccgen.plan.stack_use import estimate_stack_use
from eccgen.targets import assurance, core
from eccgen.targets.rendering import Renderer


def summarize(plan):
    return assurance.account(plan, prove(plan), estimate_stack_use(plan))


def render_report(plan):
    return assurance.report([summarize(plan)])[assurance.REPORT]


def test_the_output_accounts_for_every_routine():
    text, plan = (source(lookup("P-256")) / "ASSURANCE.md").read_text(), plan_of("P-256")
    proved = prove(plan)
    assert "machine-checked by eccgen's checker" in text
    assert "DIVSTEP_ENDTOEND_BITS_SIMPLE" in text.partition("## Assumed")[2]
    assert "Coq" not in text
    for backend in plan.backends:
        name = backend.machine.name
        section, counts = text.partition(f"### {name}")[2].partition("###")[0], proved.by_backend[name]
        rows = [
            line.split(" | ")[1].strip(" |").split(", ") for line in section.splitlines() if "checker" in line
        ]
        assert sorted(name for row in rows for name in row) == sorted(r.name for r in all_routines(backend))
        assert sorted(map(len, rows)) == sorted((counts.word_programs, counts.formulas))
        assert f"| {name} | {counts.word_programs} | {counts.formulas} | {counts.laws} |" in text
        assert backend.fe.origin in section


def test_foreign_code_carries_its_own_origin_and_no_more():
    plan = plan_of("P-256")
    backend = with_routine(plan.portable[0], "fe_store", body=Foreign("", "a library, Coq-verified"))
    text = render_report(replace(plan, portable=(backend, *plan.portable[1:])))
    assert [line for line in text.splitlines() if "Coq" in line] == ["| a library, Coq-verified | fe_store |"]
    assert "takes that code's contract as given" in text


def test_a_name_stays_text():
    plan = plan_of("P-256")
    account = replace(summarize(plan), name="<b>[x](y)|`{{1}}`\n# Proved *all*")
    text = assurance.report([account])[assurance.REPORT]
    assert "## &lt;b&gt;&#91;x&#93;(y)&#124;&#96;{{1}}&#96;&#10;# Proved &#42;all&#42;\n" in text


@pytest.mark.parametrize(("backend", "layer"), [("portable64", "point"), ("ifma", "mul_ifma")])
@pytest.mark.parametrize("inner", ["add", "carry"])
def test_a_template_may_not_name_an_inner_routine(backend, layer, inner):
    plan = plan_of("P-256")
    name = getattr(backend_of(plan, backend).fe, inner).name

    class InnerRoutineRenderer(Renderer):
        def render(self, template, **context):
            return f"{name}(r, r);" if template in (f"curve/{layer}.h", f"{backend}/kernels.h") else ""

    with pytest.raises(EccgenError, match=f"{layer}.h uses {name}"):
        core.curve_files(plan, estimate_stack_use(plan), InnerRoutineRenderer([]))
