"""The program behind the `nacl` target's `make check`."""

from collections.abc import Sequence

from eccgen.api.outcome import Failure
from eccgen.curves.model import Curve
from eccgen.kat.cases import generate_vectors
from eccgen.kat.export.c_table import format_row
from eccgen.kat.model import Case
from eccgen.schemes.oracle import build_oracle
from eccgen.targets.rendering import Renderer

_NEUTRAL_POINT = (1).to_bytes(32, "little")
# It satisfies the verification equation, so only this layer's check for small order refuses it.
_SMALL_ORDER_CASE = Case(
    "eddsa_verify",
    "A and R are the neutral point",
    (_NEUTRAL_POINT + bytes(32), _NEUTRAL_POINT, b"message", "pure", b""),
    Failure.BAD_SIGNATURE,
)


def render_checks(curves: Sequence[Curve], renderer: Renderer) -> dict[str, str]:
    montgomery, edwards = curves
    cases = [case for curve in curves for case in generate_vectors(curve, thorough=False).cases] + [
        _SMALL_ORDER_CASE
    ]
    x25519, ed25519 = build_oracle(montgomery), build_oracle(edwards)
    rows: dict[str, list[str]] = {"scalarmult": [], "sign": [], "verify": []}
    for case in cases:
        match case.operation, case.arguments:
            case "xdh", (bytes(secret_key), peer):
                rows["scalarmult"].append(
                    format_row(case, secret_key, peer, x25519.compute_output("xdh_public_key", secret_key))
                )
            case "eddsa_sign", (bytes(seed), message, "pure", b""):
                rows["sign"].append(
                    format_row(case, seed, ed25519.compute_output("eddsa_public_key", seed), message)
                )
            case "eddsa_verify", (signature, public_key, message, "pure", b""):
                rows["verify"].append(format_row(case, signature, public_key, message))
    max_message_bytes = max(len(case.named_arguments.get("msg", b"")) for case in cases)
    return {"check/kat.c": renderer.render("kat/nacl.c", rows=rows, max_message_bytes=max_message_bytes)}
