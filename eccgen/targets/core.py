"""The files that every target shares: the core of each curve, and the headers under it."""

import re
from collections.abc import Mapping, Sequence

from eccgen import EccgenError
from eccgen.backends import CPU_BACKENDS
from eccgen.codegen.definitions import print_constant, print_routine, printed
from eccgen.curves.model import Curve
from eccgen.ir.listing import with_dependencies
from eccgen.ir.program import CallProgram, Constant, Routine
from eccgen.plan.backends import BackendPlan, Options
from eccgen.plan.curve_plan import Plan
from eccgen.plan.stack_use import StackUse
from eccgen.schemes import SCHEMES
from eccgen.targets.profile import WHOLE, Profile
from eccgen.targets.rendering import Renderer

HEADERS = (
    "eccgen.h",
    "eccgen_host.h",
    "eccgen_product.h",
    "eccgen_registers.h",
    "eccgen_wipe.h",
    "eccgen_word.h",
    "eccgen_wide.h",
    "eccgen_number.h",
    "eccgen_divsteps.h",
)


def get_source_path(curve: Curve) -> str:
    """The one file to compile. It includes the rest."""
    return f"curves/{curve.identifier}/{curve.identifier}.c"


def _qualifier(routine: Routine, backend: BackendPlan) -> str:
    """The macro of eccgen_word.h, with the prefix that adds the back end's CPU features."""
    is_formula = isinstance(routine.body, CallProgram) and len(routine.body.calls) > 2
    if routine.lazy or routine in backend.inlined:
        linkage = "INLINE"
    else:
        linkage = "OUTLINE" if is_formula or routine in backend.called else "STATIC"
    return backend.machine.prefix.upper() + linkage


def _refuse_inner_names(plan: Plan, layers: Mapping[str, str]) -> None:
    """Only what a back end lists is proved to compose freely. The rest is for its formulas alone."""
    offered = {name for backend in plan.backends for name in (*backend.routines, *backend.constants)}
    inner = {item.name for backend in plan.backends for item in with_dependencies(backend.named)} - offered
    for name, text in layers.items():
        if named := inner.intersection(re.findall(r"\w+", text)):
            raise EccgenError(f"{name} uses {min(named)}, whose bounds are proved only within formulas")


def _definitions(backend: BackendPlan) -> list[str]:
    return [
        print_constant(item, backend.machine)
        if isinstance(item, Constant)
        else print_routine(item, _qualifier(item, backend))
        for item in printed(backend.named)
    ]


def _render_batch_layers(plan: Plan, renderer: Renderer, context: Mapping[str, object]) -> dict[str, str]:
    templates = {"batch": "curve"} if plan.batches else {}
    if backend := plan.batch_backend:
        templates = {
            "batch_lanes": backend.machine.name,
            "batch_jobs": "curve",
            "batch_steps": "curve",
        } | templates
    return {
        layer: renderer.render(f"{directory}/{layer}.h", backend=backend, **context)
        for layer, directory in templates.items()
    }


def curve_files(
    plan: Plan, stack_use: StackUse, renderer: Renderer, profile: Profile = WHOLE
) -> dict[str, str]:
    curve = plan.curve
    layers = [
        layer for layer in profile.list_layers(curve) if layer != "endomorphism" or plan.model.endomorphism
    ]
    context = {"plan": plan, "curve": curve, "model": plan.model, "api": profile.api(curve)}
    context |= {"profile": profile, "stack_use": stack_use}
    templates = {f"{layer}.h": "schemes" if layer in SCHEMES else "curve" for layer in layers}
    files = {name: renderer.render(f"{directory}/{name}", **context) for name, directory in templates.items()}
    for layer, text in _render_batch_layers(plan, renderer, context).items():
        layers.append(layer)
        files[f"{layer}.h"] = text
    for backend in plan.cpu_backends:
        name = backend.machine.name
        files[f"mul_{name}.h"] = renderer.render(f"{name}/kernels.h", backend=backend, **context)
    _refuse_inner_names(plan, files)
    for backend in plan.backends:
        name, own = backend.machine.name, {**context, "backend": backend}
        files[f"arithmetic_{name}.h"] = renderer.render(
            "curve/arithmetic.h", definitions=_definitions(backend), **own
        )
        files[f"table_{name}.h"] = renderer.render("curve/table.h", **own)
        for field in backend.fields:
            files |= field.files
    source = {get_source_path(curve): renderer.render("curve/curve.c", layers=layers, **context)}
    return source | {f"curves/{curve.identifier}/{name}": text for name, text in files.items()}


def shared_files(
    curves: Sequence[Curve], options: Options, renderer: Renderer, profile: Profile = WHOLE
) -> dict[str, str]:
    backends = CPU_BACKENDS if options.cpu_backends else ()
    templates = {name: f"core/{name}" for name in HEADERS}
    templates |= {f"eccgen_{backend.name}.h": f"{backend.name}/runtime.h" for backend in backends}
    context = {"curves": curves, "batches": options.batches, "profile": profile, "cpu_backends": backends}
    return {name: renderer.render(template, **context) for name, template in templates.items()}
