"""The `nacl` target: NaCl's public-key functions over the core, with libsodium as the host."""

import re
from collections.abc import Sequence

from eccgen.curves.affine import square_root
from eccgen.curves.model import Curve, TwistedEdwards
from eccgen.targets.core import get_source_path
from eccgen.targets.nacl_check import render_checks
from eccgen.targets.profile import Profile
from eccgen.targets.rendering import Renderer
from eccgen.targets.target import Target

CURVES = ("Curve25519", "Ed25519")
# The prefix lets a program link libeccgen.a too.
PROFILE = Profile(prefix="eccgen_nacl", batched_scheme="eddsa")
SOURCES = ("nacl_box.c", "nacl_sign.c", "nacl_host.c")

_M, _C, _MAC = "unsigned char *m", "unsigned char *c", "unsigned char *mac"
_SEAL = _C, f"const {_M}", "unsigned long long mlen"
_OPEN = _M, f"const {_C}", "unsigned long long clen"
# Each form of crypto_box, with the parameters before the nonce. crypto_secretbox has the same forms.
BOXES = {
    "NaCl's form: m starts with ZEROBYTES zeros and c with BOXZEROBYTES, and both have the same length.": {
        "": _SEAL,
        "_open": _OPEN,
    },
    "c is the tag of MACBYTES and then the ciphertext. It may overlap m.": {
        "_easy": _SEAL,
        "_open_easy": _OPEN,
    },
    "The tag is apart, in mac. c may overlap m.": {
        "_detached": (_SEAL[0], _MAC, *_SEAL[1:]),
        "_open_detached": (*_OPEN[:2], f"const {_MAC}", _OPEN[2]),
    },
}


def small_order_ys(curve: Curve) -> list[int]:
    """The y of each point whose order divides 8, on -x^2 + y^2 = 1 + d x^2 y^2.

    A point of order 8 doubles to one with y = 0. So x^2 = -y^2, and d y^4 + 2 y^2 - 1 = 0.
    """
    assert isinstance(curve.equation, TwistedEdwards)
    p, d = curve.p, curve.equation.d
    root = square_root((1 + d) % p, p)
    assert root is not None
    (y,) = filter(None, (square_root((r - 1) * pow(d, -1, p) % p, p) for r in (root, -root)))
    return sorted([0, 1, p - 1, y, p - y])


def render_files(curves: Sequence[Curve], renderer: Renderer) -> dict[str, str]:
    montgomery, edwards = curves
    header = renderer.render("nacl/eccgen_nacl.h", boxes=BOXES)
    context = {
        "sources": [*SOURCES, *map(get_source_path, curves)],
        "xdh": f"{PROFILE.api(montgomery)}_xdh",
        "eddsa": f"{PROFILE.api(edwards)}_eddsa",
        "boxes": BOXES,
        "curve": edwards,
        "small_order_ys": small_order_ys(edwards),
        "names": re.findall(r"(?:#define|int) eccgen_(crypto_\w+)", header),
    }
    files = ("Makefile", "eccgen_nacl_names.h", "eccgen_nacl_wipe.h", *SOURCES)
    return {"eccgen_nacl.h": header} | {name: renderer.render(f"nacl/{name}", **context) for name in files}


TARGET = Target("nacl", render_files, render_checks, PROFILE, has_batches=True, curve_names=CURVES)
