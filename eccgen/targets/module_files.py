"""The files that the provider and the ENGINE share."""

from collections.abc import Mapping, Sequence

from eccgen import EccgenError
from eccgen.targets.core import get_source_path
from eccgen.targets.known_answers import compute_known_answer
from eccgen.targets.module import Family, ModuleCurve
from eccgen.targets.module_check import render_check
from eccgen.targets.rendering import Renderer

SHARED = "Makefile", "module.h", "module.c", "module_curves.c", "module_host.c", "module_self_test.c"


def render_module_files(
    kind: str, oids: Mapping[ModuleCurve, str], own: Sequence[str], renderer: Renderer, **context: object
) -> dict[str, str]:
    """The shared files, and those of templates/`kind` that `own` names. `oids` has each curve's OID."""
    curves = list(oids)
    checked = {
        curve: oid for curve, oid in oids.items() if kind == "provider" or curve.family is not Family.SM2
    }
    names = [curve.name.lower() for curve in curves]
    if twice := [curve.name for curve in curves if names.count(curve.name.lower()) > 1]:
        raise EccgenError(f"two curves would be called {twice[0]} in OpenSSL")
    templates = {name: f"module/{name}" for name in SHARED} | {name: f"{kind}/{name}" for name in own}
    sources = [name for name in templates if name.endswith(".c")] + [get_source_path(c.curve) for c in curves]
    templates["tools/write_config.c"] = "module/write_config.c"
    context["known_answers"] = {curve: compute_known_answer(curve) for curve in curves}
    return {"check/check.c": render_check(checked or oids, renderer)} | {
        name: renderer.render(template, kind=kind, curves=curves, sources=sources, **context)
        for name, template in templates.items()
    }
