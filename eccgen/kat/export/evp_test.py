"""Stanzas for OpenSSL's evp_test, in the dialect that 3.0 reads."""

from collections.abc import Sequence

from eccgen.api.outcome import Failure, Outcome
from eccgen.curves.model import Curve
from eccgen.kat.export import der
from eccgen.kat.export.common import Export, Inexpressible, is_sm2_curve, render
from eccgen.kat.model import Case, VectorSet
from eccgen.schemes.oracle import build_oracle

MAX_VALUE_BYTES = 2000  # A line has under 4096 characters.

Stanza = dict[str, str]


def export(sets: Sequence[VectorSet]) -> Export:
    result = Export()
    for vectors in sets:
        translator = Translator(vectors.curve)
        if stanzas := list(result.translate(vectors, translator.stanza)):
            text = render("evp_test.txt", vectors=vectors, keys=translator.keys, stanzas=stanzas)
            result.files[f"evppkey_{vectors.curve.identifier}.txt"] = text
    return result


class Translator:
    """Has a method for each operation that evp_test can run, and gathers the keys that they name."""

    def __init__(self, curve: Curve) -> None:
        self.keys: dict[tuple[str, str], str] = {}
        self._curve, self._oracle, self._algorithm = curve, build_oracle(curve), der.ec_algorithm(curve)
        self._bits = {255: "25519", 448: "448"}.get(curve.p.bit_length())
        self._is_sm2 = is_sm2_curve(curve)

    def stanza(self, case: Case) -> Stanza:
        if not hasattr(self, case.operation):
            raise Inexpressible(f"no test for {case.operation}")
        if case.operation in (("ecdh", "ecdsa_verify") if self._is_sm2 else ("sm2_verify",)):
            raise Inexpressible(f"OpenSSL has no {case.operation} on this curve")
        refuses_key = case.operation.endswith("public_key") and isinstance(case.expected, Failure)
        if refuses_key or case.expected in (Failure.BAD_KEY, Failure.BAD_ARGUMENT):
            raise Inexpressible("no test for an invalid private key or argument")
        if any(len(argument) > MAX_VALUE_BYTES for argument in case.arguments):
            raise Inexpressible("too long for a line")
        stanza: Stanza = getattr(self, case.operation)(*case.arguments, case.expected)
        return stanza

    def public_key(self, priv: bytes, pub: bytes) -> Stanza:
        return {"PrivPubKeyPair": f"{self._add_private_key(priv)}:{self._add_public_key(pub)}"}

    def ecdh(self, priv: bytes, peer: bytes, expected: Outcome) -> Stanza:
        keys = {"PeerKey": self._add_public_key(peer), "Ctrl": "ecdh_cofactor_mode:1"}
        return {"Derive": self._add_private_key(priv), **keys, **_build_derive_stanza(expected)}

    def ecdsa_verify(self, rs: bytes, pub: bytes, digest: bytes, expected: Outcome) -> Stanza:
        if expected == Failure.BAD_POINT:
            raise Inexpressible("a verification does not validate its key")
        return {
            "Verify": self._add_public_key(pub),
            **_build_verify_stanza(digest, der.signature(rs), expected),
        }

    sm2_verify = ecdsa_verify

    def xdh_public_key(self, priv: bytes, pub: bytes) -> Stanza:
        return self._build_raw_pair_stanza("X", priv, pub)

    def xdh(self, priv: bytes, peer: bytes, expected: Outcome) -> Stanza:
        keys = {
            "Derive": self._add_raw_key("Private", "X", priv),
            "PeerKey": self._add_raw_key("Public", "X", peer),
        }
        return keys | _build_derive_stanza(expected)

    def eddsa_public_key(self, seed: bytes, pub: bytes) -> Stanza:
        return self._build_raw_pair_stanza("ED", seed, pub)

    def eddsa_sign(self, seed: bytes, msg: bytes, form: str, context: bytes, sig: bytes) -> Stanza:
        _require_pure(form, context)
        return {
            "OneShotDigestSign": "NULL",
            "Key": self._add_raw_key("Private", "ED", seed),
            **_build_verify_stanza(msg, sig, sig),
        }

    def eddsa_verify(
        self, sig: bytes, pub: bytes, msg: bytes, form: str, context: bytes, expected: Outcome
    ) -> Stanza:
        _require_pure(form, context)
        key = self._add_raw_key("Public", "ED", pub)
        return {"OneShotDigestVerify": "NULL", "Key": key, **_build_verify_stanza(msg, sig, expected)}

    def _build_raw_pair_stanza(self, family: str, priv: bytes, pub: bytes) -> Stanza:
        names = self._add_raw_key("Private", family, priv), self._add_raw_key("Public", family, pub)
        return {"PrivPubKeyPair": ":".join(names)}

    def _add_private_key(self, scalar: bytes) -> str:
        info = der.private_key_info(self._algorithm, der.ec_private_key(scalar))
        return self._register_key("PrivateKey", "\n" + der.armor("PRIVATE KEY", info))

    def _add_public_key(self, point: bytes) -> str:
        if isinstance(self._oracle.compute_expected("decompress", point), Failure):
            raise Inexpressible("a key that is no point ends the run")
        return self._register_key(
            "PublicKey", "\n" + der.armor("PUBLIC KEY", der.public_key_info(self._algorithm, point))
        )

    def _add_raw_key(self, part: str, family: str, key: bytes) -> str:
        return self._register_key(f"{part}KeyRaw", f":{family}{self._bits}:{key.hex()}")

    def _register_key(self, keyword: str, content: str) -> str:
        return self.keys.setdefault((keyword, content), f"{self._curve.identifier}-{len(self.keys) + 1}")


def _require_pure(form: str, context: bytes) -> None:
    if form != "pure" or context:
        raise Inexpressible("OpenSSL 3.0 has only pure EdDSA")


def _build_derive_stanza(expected: Outcome) -> Stanza:
    return {"Result": "DERIVE_ERROR"} if isinstance(expected, Failure) else {"SharedSecret": expected.hex()}


def _build_verify_stanza(data: bytes, signature: bytes, expected: Outcome) -> Stanza:
    verdict = {"Result": "VERIFY_ERROR"} if isinstance(expected, Failure) else {}
    return {"Input": data.hex() or '""', "Output": signature.hex(), **verdict}
