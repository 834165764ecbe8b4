"""The DER of a module's key files (RFC 5480, RFC 5915 and RFC 8410)."""

from asn1crypto import core

from eccgen.targets.module import ModuleCurve

EC_PUBLIC_KEY = "1.2.840.10045.2.1"


def _encode_sequence(*members: bytes) -> bytes:
    return bytes(core.Sequence(contents=b"".join(members)).dump())


def _encode_algorithm(curve: ModuleCurve, oid: str) -> bytes:
    oids = (EC_PUBLIC_KEY, oid) if curve.is_sec1 else (oid,)
    return _encode_sequence(*(core.ObjectIdentifier(each).dump() for each in oids))


def encode_private_key(curve: ModuleCurve, oid: str, priv: bytes) -> bytes:
    """PKCS #8, which ends in `priv`."""
    key = core.OctetString(priv).dump()
    if curve.is_sec1:
        key = _encode_sequence(core.Integer(1).dump(), key)
    return _encode_sequence(
        core.Integer(0).dump(), _encode_algorithm(curve, oid), core.OctetString(key).dump()
    )


def encode_public_key(curve: ModuleCurve, oid: str, pub: bytes) -> bytes:
    """SubjectPublicKeyInfo, which ends in `pub`."""
    return _encode_sequence(_encode_algorithm(curve, oid), core.OctetBitString(pub).dump())
