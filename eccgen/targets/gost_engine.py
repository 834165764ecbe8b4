"""The `gost-engine` target: drop-in replacements for the engine's curve files."""

import re
from collections.abc import Sequence

from eccgen.curves.model import Curve
from eccgen.kat.cases import generate_short_vectors
from eccgen.kat.export import FORMATS
from eccgen.targets.core import get_source_path
from eccgen.targets.host import Host, map_host_names
from eccgen.targets.profile import OPENSSL_CORE_STACK_BYTES, Profile
from eccgen.targets.rendering import Renderer
from eccgen.targets.target import PATCH_HINT, Target
from eccgen.targets.tree import Tree

CURVES = (
    "id-GostR3410-2001-CryptoPro-A-ParamSet",
    "id-GostR3410-2001-CryptoPro-B-ParamSet",
    "id-GostR3410-2001-CryptoPro-C-ParamSet",
    "id-GostR3410-2001-TestParamSet",
    "id-tc26-gost-3410-2012-256-paramSetA",
    "id-tc26-gost-3410-2012-512-paramSetA",
    "id-tc26-gost-3410-2012-512-paramSetB",
    "id-tc26-gost-3410-2012-512-paramSetC",
)
PROFILE = Profile(
    "gost_eccgen",
    schemes=("group",),
    draws_secrets=False,
    small_frames=True,
    max_stack_bytes=OPENSSL_CORE_STACK_BYTES,
)


def _accepts(curve: Curve) -> bool:
    return curve.name in CURVES


def _name_curves(curves: Sequence[Curve]) -> dict[str, Curve]:
    return map_host_names("gost-engine", curves, {name: name.replace("-", "_") for name in CURVES})


def _render_files(curves: Sequence[Curve], renderer: Renderer) -> dict[str, str]:
    files = {
        f"ecp_{name}.c": renderer.render(
            "gost-engine/ecp.c", name=name, curve=curve, api=PROFILE.api(curve), source=get_source_path(curve)
        )
        for name, curve in _name_curves(curves).items()
    }
    return files | {
        "eccgen/bignum.h": renderer.render("patch/bignum.h", curves=curves),
        "eccgen/rigging.h": renderer.render("gost-engine/rigging.h"),
    }


def _edit_tree(tree: Tree, curves: Sequence[Curve]) -> None:
    """Nothing needs an edit, as long as the engine still calls the files as they expect."""
    for name in _name_curves(curves):
        tree.find("CMakeLists.txt", rf"\becp_{name}\.c\b", f"ecp_{name}.c")
        tree.find("gost_lcl.h", rf"^CURVEDEF\({name}\)", f"CURVEDEF({name})")
        tree.supersede(f"ecp_{name}.c")
    # An engine that cleared the cofactor itself would do so twice, and agree with nobody.
    live = re.sub(r"(?ms)^#if 0$.*?^#endif", "", tree.read("gost_ec_keyx.c"))
    if "gost_ec_point_mul(" not in live or re.search(r"BN_lshift|_cofactor\(", live):
        raise tree.unknown("a VKO that leaves the cofactor to gost_ec_point_mul in gost_ec_keyx.c")


def _render_checks(curves: Sequence[Curve], renderer: Renderer) -> dict[str, str]:
    scripts = FORMATS["gost-engine"](generate_short_vectors(curves)).files
    return {f"test/{name}": renderer.headed(text) for name, text in scripts.items()}


HOST = Host("gost-engine", "gost_lcl.h", "eccgen", _edit_tree)
TARGET = Target(
    "gost-engine", _render_files, _render_checks, PROFILE, accepts=_accepts, hint=PATCH_HINT, host=HOST
)
