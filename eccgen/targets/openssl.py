"""The `openssl` target: an EC_METHOD in libcrypto, for OpenSSL 3."""

import re
from collections.abc import Sequence
from textwrap import fill

from eccgen import EccgenError
from eccgen.curves.model import Curve
from eccgen.kat.cases import generate_short_vectors
from eccgen.kat.export import FORMATS
from eccgen.kat.export.common import is_sm2_curve
from eccgen.targets.core import get_source_path
from eccgen.targets.host import Host
from eccgen.targets.openssl_objects import object_of
from eccgen.targets.profile import OPENSSL_CORE_STACK_BYTES, Profile
from eccgen.targets.rendering import Renderer
from eccgen.targets.target import PATCH_HINT, Target
from eccgen.targets.tree import Tree

PROFILE = Profile(
    "ossl_eccgen",
    schemes=("group", "ecdsa", "inverse"),
    draws_secrets=False,
    max_stack_bytes=OPENSSL_CORE_STACK_BYTES,
)
METHOD = "ossl_ec_GFp_eccgen_method"
CURVES, LOCAL, BUILD = (f"crypto/ec/{name}" for name in ("ec_curve.c", "ec_local.h", "build.info"))
NAMES = "crypto/evp/ec_support.c"

_DEFINITION = """\
static const struct {{
    EC_CURVE_DATA h;
    unsigned char data[0 + {size} * 6];
}} {data} = {{
    {{ NID_X9_62_prime_field, 0, {size}, {h} }},
    {{
{body} }}
}};

"""
_ROW = """\
    {{ NID_{symbol}, &{data}.h, 0,
        "{name} curve over a {bits} bit prime field" }},
"""


def _build_slots(prefix: str, names: str) -> dict[str, str]:
    return {name: prefix + name for name in names.split()}


def _build_empty_slots(names: str) -> dict[str, str]:
    return dict.fromkeys(names.split(), "0")


_MONT, _SIMPLE = "ossl_ec_GFp_mont_", "ossl_ec_GFp_simple_"

# The functions of an EC_METHOD, in order. All but four are those of EC_GFp_mont_method.
SLOTS = {
    **_build_slots(_MONT, "group_init group_finish group_clear_finish group_copy group_set_curve"),
    **_build_slots(_SIMPLE, "group_get_curve group_get_degree"),
    "group_order_bits": "ossl_ec_group_simple_order_bits",
    **_build_slots(_SIMPLE, "group_check_discriminant point_init point_finish point_clear_finish point_copy"),
    **_build_slots(
        _SIMPLE, "point_set_to_infinity point_set_affine_coordinates point_get_affine_coordinates"
    ),
    **_build_empty_slots("point_set_compressed_coordinates point2oct oct2point"),
    **_build_slots(_SIMPLE, "add dbl invert is_at_infinity is_on_curve"),
    "point_cmp": f"{_SIMPLE}cmp",
    **_build_slots(_SIMPLE, "make_affine points_make_affine"),
    "mul": "eccgen_points_mul",
    **_build_empty_slots("precompute_mult have_precompute_mult"),
    **_build_slots(_MONT, "field_mul field_sqr"),
    **_build_empty_slots("field_div"),
    **_build_slots(_MONT, "field_inv field_encode field_decode field_set_to_one"),
    **_build_slots("ossl_ec_key_simple_", "priv2oct oct2priv"),
    **_build_empty_slots("set_private"),
    "keygen": "ossl_ec_key_simple_generate_key",
    "keycheck": "ossl_ec_key_simple_check_key",
    "keygenpub": "ossl_ec_key_simple_generate_public_key",
    **_build_empty_slots("keycopy keyfinish"),
    "ecdh_compute_key": "ossl_ecdh_simple_compute_key",
    "ecdsa_sign_setup": "ossl_ecdsa_simple_sign_setup",
    **_build_slots("eccgen_", "ecdsa_sign_sig ecdsa_verify_sig field_inverse_mod_ord"),
    **_build_slots(_SIMPLE, "blind_coordinates ladder_pre ladder_step ladder_post"),
}


def _get_parameter_length(curve: Curve) -> int:
    return max(curve.field_bytes, curve.scalar_bytes)


def _encode_parameters(curve: Curve) -> dict[str, bytes]:
    """As ec_curve.c lists them."""
    x, y = curve.wire_generator
    numbers = {"p": curve.p, "a": curve.wire.a, "b": curve.wire.b, "x": x, "y": y, "order": curve.order}
    return {name: number.to_bytes(_get_parameter_length(curve)) for name, number in numbers.items()}


def _format_initializer(curve: Curve, indent: str) -> str:
    lines = []
    for name, value in _encode_parameters(curve).items():
        literals = " ".join(f"0x{byte:02X}," for byte in value)
        lines += [
            f"{indent}/* {name} */",
            fill(literals, 80, initial_indent=indent, subsequent_indent=indent),
        ]
    return "\n".join(lines).removesuffix(",")


def _accepts(curve: Curve) -> bool:
    return not {"xdh", "eddsa"} & set(curve.schemes)


def _refuse_unfit(curves: Sequence[Curve]) -> None:
    for curve in curves:
        if not _accepts(curve):
            raise EccgenError(f"{curve} is no EC_GROUP in OpenSSL. It gets there by --target provider.")
        if curve.cofactor >> 32:
            raise EccgenError(f"OpenSSL's list of curves cannot hold the cofactor of {curve}")


def _render_files(curves: Sequence[Curve], renderer: Renderer) -> dict[str, str]:
    _refuse_unfit(curves)
    tables = {curve: (_get_parameter_length(curve), _format_initializer(curve, "    ")) for curve in curves}
    return {
        "crypto/ec/ecp_eccgen.c": renderer.render("openssl/ecp_eccgen.c", method=METHOD, slots=SLOTS),
        "crypto/ec/eccgen/bignum.h": renderer.render("patch/bignum.h", curves=curves),
        "crypto/ec/eccgen/curves.h": renderer.render("openssl/curves.h", tables=tables, profile=PROFILE),
        "crypto/ec/eccgen/build.info": renderer.render(
            "openssl/build.info", sources=map(get_source_path, curves)
        ),
    }


def _edit_tree(tree: Tree, curves: Sequence[Curve]) -> None:
    _refuse_unfit(curves)
    members = tree.find(LOCAL, r"^struct ec_method_st \{(.*?)^\};", "struct ec_method_st")[1]
    if re.findall(r"\(\*(\w+)\)", members)[: len(SLOTS)] != list(SLOTS):
        raise tree.unknown(f"the expected members of struct ec_method_st in {LOCAL}")
    tree.find(
        "include/crypto/bn.h", r"\bossl_bn_gen_dsa_nonce_fixed_top\(", "ossl_bn_gen_dsa_nonce_fixed_top"
    )
    prototype = f"const EC_METHOD *{METHOD}(void);\n"
    tree.insert(
        LOCAL, r"^()int ossl_ec_group_simple_order_bits\(", "ossl_ec_group_simple_order_bits", prototype
    )
    # Not in $COMMON, which also feeds the FIPS module.
    sources = "SUBDIRS=eccgen\nSOURCE[../../libcrypto]=ecp_eccgen.c\n"
    tree.insert(BUILD, r"^()SOURCE\[\.\./\.\./libcrypto\]=", "libcrypto's sources", sources)
    for curve in curves:
        _use_method(tree, _find_curve_data(tree, curve) or _add_curve(tree, curve))
    names = ", ".join(re.sub(r"[^A-Za-z0-9-]", "_", curve.name) for curve in curves)  # It is Markdown.
    entry = fill(
        f"Added constant-time code generated by eccgen for: {names}.",
        79,
        initial_indent=" * ",
        subsequent_indent="   ",
        break_on_hyphens=False,
    )
    earlier = r"( \* Added constant-time code generated by eccgen.*?\n\n|)"
    tree.replace(
        "CHANGES.md", rf"^### Changes between [^\n]*\n\n{earlier}", "a list of changes", f"{entry}\n\n"
    )


def _find_curve_data(tree: Tree, curve: Curve) -> str | None:
    """The variable of ec_curve.c that holds these parameters, after a seed perhaps."""
    expected = b"".join(_encode_parameters(curve).values())
    for name, body in re.findall(r"^\} (_EC_\w+) = \{(.*?)^\};", tree.read(CURVES), re.MULTILINE | re.DOTALL):
        if bytes(int(byte, 16) for byte in re.findall(r"\b0x([0-9A-Fa-f]{2})\b", body)).endswith(expected):
            return str(name)
    return None


def _find_general_list(tree: Tree) -> re.Match[str]:
    """The FIPS module's list comes before it."""
    pattern = r".*^(static const ec_list_element curve_list\[\] = \{\n.*?)^\};\n# ?endif /\* FIPS_MODULE \*/"
    return tree.find(CURVES, rf"\A{pattern}", "the curve_list outside the FIPS module")


def _add_curve(tree: Tree, curve: Curve) -> str:
    symbol, name = object_of(tree, curve)
    if re.search(rf"\bNID_{symbol},", _find_general_list(tree)[1]):
        raise EccgenError(f"OpenSSL has other parameters under the OID of {curve}, as {name}")
    data, size = f"_EC_{symbol}", _get_parameter_length(curve)
    definition = _DEFINITION.format(
        data=data, size=size, h=curve.cofactor, body=_format_initializer(curve, " " * 8)
    )
    row = _ROW.format(symbol=symbol, data=data, name=name, bits=curve.p.bit_length())
    found = _find_general_list(tree)
    tree.splice(CURVES, found, definition + found[1] + row)
    entry = f'    {{ "{name}", NID_{symbol} }},\n'
    tree.insert(NAMES, r"^static const EC_NAME2NID curve_list\[\] = \{.*?^()\};", "curve_list", entry)
    return data


def _use_method(tree: Tree, data: str) -> None:
    """In each row with this data. The instructions that s390x has for a curve stay in use."""

    def method(row: re.Match[str]) -> str:
        if hardware := re.search(r"\bEC_GFp_s390x_\w+", row[2]):
            choice = (
                "#if defined(S390X_EC_ASM)",
                f"        {hardware[0]},",
                "#else",
                f"        {METHOD},",
                "#endif",
            )
            return "\n".join([row[1], *choice, ""])
        return f"{row[1]} {METHOD},\n"

    found = _find_general_list(tree)
    edited, count = re.subn(rf'(&{data}\.h,)([^"]*\n)(?= *")', method, found[1])
    if not count:
        raise tree.unknown(f"the row of {data} in {CURVES}")
    tree.splice(CURVES, found, edited)


def _render_checks(curves: Sequence[Curve], renderer: Renderer) -> dict[str, str]:
    recipe = "test/recipes/30-test_evp_eccgen"
    stanzas = FORMATS["evp_test"](generate_short_vectors(curves)).files
    needs_sm2 = dict(zip(stanzas, map(is_sm2_curve, curves), strict=True))
    files = {f"{recipe}_data/{name}": text for name, text in stanzas.items()}
    files[f"{recipe}.t"] = renderer.render("openssl/test_evp_eccgen.t", files=needs_sm2)
    return {name: renderer.headed(text) for name, text in files.items()}


HOST = Host("OpenSSL", "crypto/ec/ec_curve.c", "crypto/ec/eccgen", _edit_tree)
TARGET = Target(
    "openssl", _render_files, _render_checks, PROFILE, accepts=_accepts, hint=PATCH_HINT, host=HOST
)
