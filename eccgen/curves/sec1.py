"""EC parameters in DER or PEM, as SEC 1 (section C.2) defines them and `openssl ecparam` writes them."""

import base64
import re
from typing import Any

from asn1crypto.keys import ECDomainParameters

from eccgen import EccgenError
from eccgen.curves import database
from eccgen.curves.affine import lift_x
from eccgen.curves.limits import (
    MAX_FIELD_BITS,
    few_enough,
    refuse_binary_name,
    supported_modulus,
    unsupported_field,
)
from eccgen.curves.model import Affine, Curve, Weierstrass
from eccgen.curves.validation import hasse_interval, require_prime

# Many times what the largest field needs. Decoding is slow on megabytes.
MAX_DER_BYTES = 16_384


def read_pem(document: str, name: str) -> list[Curve]:
    # OpenSSL gives the parameters of SM2 a label of their own.
    blocks = few_enough(re.findall(r"-----BEGIN (?:EC|SM2) PARAMETERS-----([^-]*)(-----END)?", document))
    if not blocks:
        raise EccgenError(
            "the PEM holds no EC PARAMETERS block; `openssl ec -param_out` takes one from a key"
        )
    if not all(end for _, end in blocks):
        raise EccgenError("an EC PARAMETERS block is cut short or damaged: its Base64 leads to no END line")
    try:
        encodings = [base64.b64decode("".join(block.split()), validate=True) for block, _ in blocks]
    except ValueError as error:
        raise EccgenError(f"the PEM block is not valid Base64: {error}") from error
    return [read_der(encoding, name) for encoding in encodings]


def read_der(encoding: bytes, name: str) -> Curve:
    if len(encoding) > MAX_DER_BYTES:
        raise EccgenError(f"the parameters are too long for a p within the limit of {MAX_FIELD_BITS:,} bits")
    try:
        choice = ECDomainParameters.load(encoding, strict=True)
        content = choice.native
    except Exception as error:  # asn1crypto fails on damaged input with errors of many types.
        cause = str(error).partition("\n")[0]
        raise EccgenError(f"not valid EC parameters in DER: {cause:.200}") from error
    match choice.name:
        case "specified":
            return _read_explicit_parameters(content, name)
        case "named":
            return _look_up_oid(choice.chosen.dotted, content)
    raise EccgenError("the parameters are implicit: the file gives no curve")


def _look_up_oid(oid: str, known_as: str) -> Curve:
    if curve := database.find(oid):
        return curve
    refuse_binary_name(known_as)
    raise EccgenError(
        f"the file names the curve {known_as}, which eccgen does not ship; "
        "`openssl ecparam -param_enc explicit` writes its parameters out"
    )


def _read_explicit_parameters(domain: dict[str, Any], name: str) -> Curve:
    field_type = domain["field_id"]["field_type"]
    if field_type != "prime_field":
        raise unsupported_field("binary" if field_type == "characteristic_two_field" else field_type)
    p = supported_modulus(domain["field_id"]["parameters"])
    equation = Weierstrass(p, *(int.from_bytes(domain["curve"][key]) % p for key in "ab"))
    order, cofactor = domain["order"], domain["cofactor"]
    if cofactor is None:
        cofactor = _infer_cofactor(p, order)
    return Curve(name, equation, _decode_point(equation, domain["base"]), order, cofactor)


def _infer_cofactor(p: int, order: int) -> int:
    least, most = hasse_interval(p)
    if order <= 0 or (most // order - 1) * order >= least:
        raise EccgenError("the cofactor is missing, and the order is too small for Hasse's bound to give it")
    return most // order


def _decode_point(equation: Weierstrass, octets: bytes) -> Affine:
    p = equation.p
    size = (p.bit_length() + 7) // 8
    x, y = int.from_bytes(octets[1 : 1 + size]) % p, int.from_bytes(octets[1 + size :]) % p
    if len(octets) == 1 + 2 * size and octets[0] in (4, 6 + y % 2):  # Uncompressed or hybrid.
        return x, y
    if len(octets) == 1 + size and octets[0] in (2, 3):
        require_prime(p, "p")  # The square root relies on it.
        if point := lift_x(equation, x, odd=octets[0] == 3):
            return point
        raise EccgenError("the generator is not on the curve")
    raise EccgenError("the generator is not the SEC 1 encoding of an affine point")
