"""The constants that the schemes' templates print. The reference models state them independently."""

from dataclasses import dataclass

from eccgen.curves.model import Curve
from eccgen.schemes.eddsa import ENCODED


@dataclass(frozen=True)
class EdDSAInstance:
    """An instance of RFC 8032, with the choices of OpenSSL 3.0 where the RFC leaves one."""

    hash: str  # Its name in the host interface.
    label: str  # The start of the domain prefix.
    pure_has_prefix: bool
    # Whether points must be canonical with x other than 0, and the equation holds only up to the cofactor.
    is_cofactored: bool


_EDDSA_BY_SIZE = {
    32: EdDSAInstance(
        "SHA512", "SigEd25519 no Ed25519 collisions", pure_has_prefix=False, is_cofactored=False
    ),
    57: EdDSAInstance("SHAKE256", "SigEd448", pure_has_prefix=True, is_cofactored=True),
}


def get_eddsa_instance(curve: Curve) -> EdDSAInstance:
    return _EDDSA_BY_SIZE[ENCODED.get_length(curve)]


def get_clamping_masks(curve: Curve) -> tuple[int, int]:
    """The bit that is set in a scalar's top byte, and the bits that are kept of its lowest."""
    return 1 << (curve.p.bit_length() - 1) % 8, 0x100 - curve.cofactor


def encode_sm2_parameters(curve: Curve) -> bytes:
    """a, b and the base point, as they are hashed into Z_A."""
    elements = curve.wire.a, curve.wire.b, *curve.wire_generator
    return b"".join(element.to_bytes(curve.field_bytes, "big") for element in elements)
