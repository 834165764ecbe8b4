"""The program that a module's `make check` runs."""

from collections.abc import Mapping

from asn1crypto import algos

from eccgen.targets.key_files import encode_private_key, encode_public_key
from eccgen.targets.known_answers import MESSAGE_BYTES, compute_known_answer
from eccgen.targets.module import ModuleCurve
from eccgen.targets.rendering import Renderer

CASES_PER_CURVE = 4
SIZE_MARGIN = 8  # OpenSSL 1.1.1 overestimates the length of a DER signature, and demands that much room.


def _encode_case(curve: ModuleCurve, oid: str, index: int) -> dict[str, bytes]:
    """The members of check.c's Case."""
    case = compute_known_answer(curve, index)
    case.pop("nonce", None)
    case["priv"] = encode_private_key(curve, oid, case["priv"])
    case |= {name: encode_public_key(curve, oid, case[name]) for name in ("pub", "peer") if name in case}
    if curve.is_sec1:
        case["signature"] = algos.DSASignature.from_p1363(case["signature"]).dump()
    return case


def render_check(oids: Mapping[ModuleCurve, str], renderer: Renderer) -> str:
    """`oids` holds the OID in each curve's key files. Index 0 is the self-test's, so the cases start at 1."""
    indices = range(1, CASES_PER_CURVE + 1)
    cases = [(curve, _encode_case(curve, oid, index)) for curve, oid in oids.items() for index in indices]
    max_output_bytes = max(MESSAGE_BYTES, *(curve.max_size + SIZE_MARGIN for curve in oids))
    return renderer.render("module/check.c", cases=cases, max_output_bytes=max_output_bytes)
