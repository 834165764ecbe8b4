"""The `engine` target: a module for OpenSSL 1.1.1 and 3.x."""

from collections.abc import Sequence

from eccgen import EccgenError
from eccgen.curves.model import Curve
from eccgen.targets.module import as_builtin, refuse_gost_curves
from eccgen.targets.module_files import render_module_files
from eccgen.targets.profile import MODULE
from eccgen.targets.rendering import Renderer
from eccgen.targets.target import MODULE_HINT, Target

FILES = "engine.h", "engine.c", "engine_ec.c", "engine_ecx.c", "engine_sodium.c"


def render_files(curves: Sequence[Curve], renderer: Renderer) -> dict[str, str]:
    refuse_gost_curves(curves)
    found = {curve: as_builtin(curve) for curve in curves}
    if unknown := [curve.name for curve, builtin in found.items() if not builtin]:
        raise EccgenError(f"OpenSSL lacks {', '.join(unknown)}, and only --target provider can add a curve")
    oids = {curve: curve.oid for curve in found.values() if curve}
    return render_module_files("engine", oids, FILES, renderer, new_types=[])


TARGET = Target(
    "engine",
    render_files,
    profile=MODULE,
    accepts=lambda curve: as_builtin(curve) is not None,
    hint=MODULE_HINT,
)
