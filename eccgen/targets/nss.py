"""The `nss` target: the NIST curves of freebl, as an ECMethod and, before NSS 3.101, as an ECGroup."""

import re
from collections.abc import Sequence

from eccgen.curves.model import Curve
from eccgen.kat.cases import generate_short_vectors
from eccgen.targets.core import get_source_path
from eccgen.targets.host import Host, map_host_names
from eccgen.targets.nss_check import render_check_files
from eccgen.targets.profile import Profile
from eccgen.targets.rendering import Renderer
from eccgen.targets.target import PATCH_HINT, Target
from eccgen.targets.tree import Tree

BITS = {"secp256r1": 256, "secp384r1": 384, "secp521r1": 521}
PROFILE = Profile("ec_eccgen", draws_secrets=False)
FREEBL = "lib/freebl"
EC, MANIFEST, GYP = (f"{FREEBL}/{name}" for name in ("ec.c", "manifest.mn", "freebl_base.gypi"))
ECL, PUBLIC, PRIVATE = (f"{FREEBL}/ecl/{name}" for name in ("ecl.c", "ecl.h", "ecl-priv.h"))

_SIGN = """\
    /* What the generated code refuses, such as a key above the order, takes the generic path. */
    if (ecParams->name == ECCurve_NIST_P{bits} && (unsigned)kblen <= olen &&
        ec_{name}_sign_digest(key, signature, digest, kb, kblen) == SECSuccess) {{
        return SECSuccess;
    }}

"""
_VERIFY = """\
    if (ecParams->name == ECCurve_NIST_P{bits}) {{
        return ec_{name}_verify_digest(key, signature, digest);
    }}
"""
_PROTOTYPES = """\
SECStatus ec_{name}_sign_digest(ECPrivateKey *key, SECItem *signature,
                                   const SECItem *digest, const unsigned char *kb,
                                   const unsigned int kblen);
SECStatus ec_{name}_verify_digest(ECPublicKey *key, const SECItem *signature,
                                     const SECItem *digest);

"""


def _accepts(curve: Curve) -> bool:
    return curve.name in BITS


def _name_curves(curves: Sequence[Curve]) -> dict[str, Curve]:
    return map_host_names("NSS", curves, {name: name for name in BITS})


def _render_files(curves: Sequence[Curve], renderer: Renderer) -> dict[str, str]:
    files = {f"eccgen/{name}": renderer.render(f"nss/{name}") for name in ("ecmethod.h", "ecgroup.h")}
    for name, curve in _name_curves(curves).items():
        context = {"name": name, "curve": curve, "api": PROFILE.api(curve), "source": get_source_path(curve)}
        files[f"ecp_{name}.c"] = renderer.render("nss/ecp.c", **context)
    return {f"{FREEBL}/ecl/{name}": text for name, text in files.items()}


def _edit_tree(tree: Tree, curves: Sequence[Curve]) -> None:
    has_groups = "#define ECL_BITS" in tree.read(PRIVATE)  # The rigging asks the same.
    for name in _name_curves(curves):
        if f"ecp_{name}.c" in tree.read(MANIFEST):  # Otherwise a file of that name is the user's.
            tree.supersede(f"{FREEBL}/ecl/ecp_{name}.c")
        if has_groups:
            _list_source(tree, name)
            _edit_group(tree, name)
            _edit_ecdsa(tree, name)
        else:
            _check_method(tree, name)


def _check_method(tree: Tree, name: str) -> None:
    """The file takes the place of NSS's own, so there is nothing to edit."""
    slots = ("pt_mul", "pt_validate", "scalar_validate", "sign_digest", "verify_digest")
    row = r",\s*".join([f"ECCurve_NIST_P{BITS[name]}", *(f"ec_{name}_{slot}" for slot in slots)])
    tree.find(EC, rf"{row},?\s*\}}", f"the row of {name} in kMethods")
    for listing in MANIFEST, GYP:
        tree.find(listing, rf"\becp_{name}\.c\b", f"ecp_{name}.c")


def _list_source(tree: Tree, name: str) -> None:
    if f"ecp_{name}.c" not in tree.read(MANIFEST):
        tree.insert(MANIFEST, r"^ECL_SRCS =(?:[^\n]*\\\n)*[^\n]*()", "ECL_SRCS", f" ecp_{name}.c")
    tree.insert(GYP, r"^ *'ecl/ecp_mont\.c',\n()", "ecl/ecp_mont.c", f"    'ecl/ecp_{name}.c',\n")
    # NSS 3.98 moved the glue around ECCKiila's code into files of its own.
    if tree.has(f"{FREEBL}/ecl/ecp_{name}_wrap.c"):
        tree.replace(MANIFEST, rf"((?:\s|\\\n)+ecp_{name}_wrap\.c)", f"ecp_{name}_wrap.c", "")
        tree.replace(GYP, rf"^( *'ecl/ecp_{name}_wrap\.c',\n)", f"ecp_{name}_wrap.c", "")
        for ending in "_wrap.c", ".h":
            tree.supersede(f"{FREEBL}/ecl/ecp_{name}{ending}")
            tree.write(f"{FREEBL}/ecl/ecp_{name}{ending}", None)


def _edit_group(tree: Tree, name: str) -> None:
    """Last in its case, so that it overrides what the other setters chose."""
    setter, case = f"ec_group_set_{name}", f"ECCurve_SECG_PRIME_{BITS[name]}R1"
    prototype = f"mp_err {setter}(ECGroup *group, ECCurveName name);\n"
    tree.insert(PRIVATE, r"^mp_err ec_group_set_gfp256_32\([^;]*;\n()", "ec_group_set_gfp256_32", prototype)
    plain_group = rf"case {case}:\s*group =\s*ECGroup_consGFp\(.*?^() *break;"
    tree.insert(ECL, plain_group, f"case {case}", f"{' ' * 16}MP_CHECKOK({setter}(group, name));\n")


def _edit_ecdsa(tree: Tree, name: str) -> None:
    """An ECGroup only multiplies points, and would leave the nonce's arithmetic to variable-time bignums."""
    values = {"name": name, "bits": BITS[name]}
    if f"ec_{name}_sign_digest" not in tree.read(PUBLIC):
        tree.insert(PUBLIC, r"^()#endif /\* __ecl_h_ \*/", "the last line", _PROTOTYPES.format(**values))
    # The last versions with an ECGroup define this function of the rigging in ec.c.
    tree.write(EC, re.sub(rf"(?ms)^SECStatus\nec_{name}_scalar_validate\(.*?^\}}\n\n", "", tree.read(EC)))
    if re.search(rf"\bec_{name}_sign_digest,", tree.read(EC)):
        return  # kMethods has it.
    inside = r"\((?:(?!^\}).)*?"
    signing = rf"^(?:ec|ECDSA)_SignDigestWithSeed{inside}^()    CHECK_MPI_OK\(mp_init\(&x1\)\);"
    tree.insert(EC, signing, "the start of signing", _SIGN.format(**values))
    verifying = rf"^ECDSA_VerifyDigest{inside}^    ecParams = &\(key->ecParams\);\n()"
    tree.insert(EC, verifying, "the start of ECDSA_VerifyDigest", _VERIFY.format(**values))


def _render_checks(curves: Sequence[Curve], renderer: Renderer) -> dict[str, str]:
    return render_check_files(HOST.core_directory, generate_short_vectors(curves), renderer)


HOST = Host("NSS", f"{FREEBL}/blapi.h", f"{FREEBL}/ecl/eccgen", _edit_tree)
TARGET = Target("nss", _render_files, _render_checks, PROFILE, accepts=_accepts, hint=PATCH_HINT, host=HOST)
