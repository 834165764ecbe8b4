"""Known answers for a module's self-test and `make check`, computed by the oracle."""

import hashlib

from eccgen.schemes.oracle import build_oracle
from eccgen.targets.module import Family, ModuleCurve

MESSAGE_BYTES = 32


def compute_known_answer(curve: ModuleCurve, index: int = 0) -> dict[str, bytes]:
    """The members of module.h's KnownAnswer that `curve` has. `index` selects the pseudorandom inputs."""
    compute = build_oracle(curve.curve).compute_output

    def derive_bytes(label: str, size: int) -> bytes:
        return hashlib.shake_256(f"{label} {index}".encode()).digest(size)

    def derive_key(label: str) -> bytes:
        key = derive_bytes(label, curve.private_bytes)
        if not curve.is_sec1:
            return key
        return (int.from_bytes(key) % (int.from_bytes(curve.key_limit) - 1) + 1).to_bytes(len(key))

    priv, other, message = derive_key("priv"), derive_key("peer"), derive_bytes("message", MESSAGE_BYTES)
    if curve.family is Family.XDH:
        peer = compute("xdh_public_key", other)
        shared = compute("xdh", priv, peer)
        return {"priv": priv, "pub": compute("xdh_public_key", priv), "peer": peer, "shared": shared}
    if curve.family is Family.EDDSA:
        signature = compute("eddsa_sign", priv, message, "pure", b"")
        return {
            "priv": priv,
            "pub": compute("eddsa_public_key", priv),
            "message": message,
            "signature": signature,
        }
    sign = "sm2_sign_with_nonce" if curve.family is Family.SM2 else "ecdsa_sign_with_nonce"
    nonce = derive_key("nonce")
    answer = {"priv": priv, "pub": compute("public_key", priv), "message": message, "nonce": nonce}
    answer["signature"] = compute(sign, priv, message, nonce)
    if "derive" in curve.operations:
        answer["peer"] = compute("public_key", other)
        answer["shared"] = compute("ecdh", priv, answer["peer"])
    return answer
