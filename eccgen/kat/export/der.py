"""Keys and signatures in DER. Nothing is validated, since a test may need an invalid key."""

from asn1crypto import algos, core, keys, pem

from eccgen.curves.model import Curve
from eccgen.reference.encoding import Encoder

EC_PUBLIC_KEY = "1.2.840.10045.2.1"


def sequence(*members: bytes) -> bytes:
    return bytes(core.Sequence(contents=b"".join(members)).dump())


def oid(dotted: str) -> bytes:
    return bytes(core.ObjectIdentifier(dotted).dump())


def octets(data: bytes) -> bytes:
    return bytes(core.OctetString(data).dump())


def ec_algorithm(curve: Curve) -> bytes:
    """With explicit parameters, which OpenSSL maps to its own code for every curve that it knows."""
    encode = Encoder(curve)
    domain = {
        "version": 1,
        "field_id": {"field_type": "prime_field", "parameters": curve.p},
        "curve": {"a": encode.element(curve.wire.a), "b": encode.element(curve.wire.b)},
        "base": encode.point(curve.wire_generator),
        "order": curve.order,
        "cofactor": curve.cofactor,
    }
    return sequence(oid(EC_PUBLIC_KEY), keys.SpecifiedECDomain(domain).dump())


def ec_private_key(scalar: bytes) -> bytes:
    """Without the public key, so that the reader has to compute it."""
    return sequence(core.Integer(1).dump(), octets(scalar))


def private_key_info(algorithm: bytes, key: bytes) -> bytes:
    return sequence(core.Integer(0).dump(), algorithm, octets(key))


def public_key_info(algorithm: bytes, key: bytes) -> bytes:
    return sequence(algorithm, core.OctetBitString(key).dump())


def signature(rs: bytes) -> bytes:
    return bytes(algos.DSASignature.from_p1363(rs).dump())


def armor(label: str, der: bytes) -> str:
    return str(pem.armor(label, der).decode()).strip()
