"""Each curve of a provider or an ENGINE, as OpenSSL sees it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from asn1crypto import algos

from eccgen import EccgenError
from eccgen.curves.database import shipped as shipped_curves
from eccgen.curves.database import with_parameters_of
from eccgen.curves.model import Curve
from eccgen.schemes.eddsa import ENCODED
from eccgen.targets.openssl_curves import UNSHIPPED_CURVES
from eccgen.targets.openssl_objects import compute_fingerprint


class Family(StrEnum):
    EC = "EC"
    SM2 = "SM2"
    XDH = "XDH"
    EDDSA = "EDDSA"

    @property
    def operations(self) -> tuple[str, ...]:
        derives, signs = self in (Family.EC, Family.XDH), self is not Family.XDH
        return "keygen", *["derive"] * derives, *["sign", "verify"] * signs


@dataclass(frozen=True, eq=False)
class Rival:
    """Dedicated code in OpenSSL, and for each operation the weakest back end that beats it."""

    present: str | None  # A condition for the C preprocessor, unless every build has the code.
    beaten_by: Mapping[str, str]


@dataclass(frozen=True)
class Builtin:
    """A curve that OpenSSL has."""

    name: str
    alias: str | None = None
    rival: Rival | None = None
    bits: int | None = None  # Where OpenSSL does not report the length of the order.


def _rival(present: str | None, weakest: str, **others: str) -> Rival:
    return Rival(present, dict.fromkeys(Family.EC.operations, weakest) | others)


_NISTZ256 = _rival("OPENSSL_HAS_ASSEMBLY || OPENSSL_HAS_NISTP", "ifma", sign="adx", verify="adx")
_BRAINPOOL = [f"brainpoolP{bits}{kind}1" for bits in (192, 224, 256, 320, 384, 512) for kind in "rt"]

# By the name of the shipped curve. docs/openssl-modules.md has the measurements behind the rivals.
BUILTINS = {
    "secp192r1": Builtin("prime192v1", "P-192"),
    "secp224r1": Builtin("secp224r1", "P-224", _rival("OPENSSL_HAS_NISTP", "portable64", derive="adx")),
    "secp256r1": Builtin("prime256v1", "P-256", _NISTZ256),
    "secp384r1": Builtin(
        "secp384r1", "P-384", _rival("OPENSSL_HAS_NISTP && OPENSSL_FROM(3, 2)", "portable64")
    ),
    "secp521r1": Builtin("secp521r1", "P-521", _rival("OPENSSL_HAS_NISTP", "portable64", derive="ifma")),
    **{name: Builtin(name) for name in ("secp256k1", *_BRAINPOOL)},
    "SM2": Builtin("SM2", rival=_rival("OPENSSL_HAS_SM2_ASSEMBLY", "ifma")),
    "Curve25519": Builtin("X25519", rival=_rival(None, "portable32", derive="adx")),
    "Curve448": Builtin("X448", rival=_rival(None, "portable32", derive="portable64"), bits=448),
    "Ed25519": Builtin("ED25519", rival=_rival(None, "portable32", verify="portable64"), bits=256),
    "Ed448": Builtin("ED448", rival=_rival(None, "portable32", verify="adx"), bits=456),
}


@dataclass(frozen=True)
class ModuleCurve:
    curve: Curve
    family: Family
    name: str  # In OpenSSL.
    builtin: Builtin | None

    @property
    def is_sec1(self) -> bool:
        return self.family in (Family.EC, Family.SM2)

    @property
    def operations(self) -> tuple[str, ...]:
        """OpenSSL keeps ECDH on its curves with a cofactor, by which only the core always multiplies."""
        is_ecdh_different = self.family is Family.EC and self.builtin and self.curve.cofactor > 1
        return tuple(name for name in self.family.operations if name != "derive" or not is_ecdh_different)

    @property
    def oid(self) -> str:
        """The OID under which OpenSSL knows the curve, if `builtin` is set."""
        shipped = with_parameters_of(self.curve)
        return shipped.oids[0] if shipped else UNSHIPPED_CURVES[compute_fingerprint(self.curve)].oid

    @property
    def private_bytes(self) -> int:
        if self.is_sec1:
            return self.curve.scalar_bytes
        return ENCODED.get_length(self.curve) if self.family is Family.EDDSA else self.curve.field_bytes

    @property
    def public_bytes(self) -> int:
        return 1 + 2 * self.curve.field_bytes if self.is_sec1 else self.private_bytes

    @property
    def bits(self) -> int:
        return (self.builtin and self.builtin.bits) or self.curve.order.bit_length()

    @property
    def security_bits(self) -> int:
        """In the steps that OpenSSL reports, and by which it admits keys and TLS groups."""
        steps = (256, 192, 128, 112, 80) if self.is_sec1 else (224, 128)
        bits = self.bits if self.is_sec1 else 8 * self.curve.field_bytes
        return next((step for step in steps if bits >= 2 * step), bits // 2)

    @property
    def max_size(self) -> int:
        """Of a signature, or of a shared secret if the curve does not sign."""
        if self.is_sec1:
            return len(algos.DSASignature({"r": self.curve.order, "s": self.curve.order}).dump())
        return self.private_bytes * (2 if self.family is Family.EDDSA else 1)

    @property
    def beats_generic_code(self) -> Mapping[str, str]:
        """The weakest back end for each operation. Above 384 bits, 32-bit limbs need a table to win."""
        slow = "portable64" if self.builtin and self.bits > 384 else "portable32"
        return {"keygen": "portable32", "derive": slow, "sign": "portable32", "verify": slow}

    @property
    def key_limit(self) -> bytes:
        """The smallest number that is too large for a private key."""
        return (self.curve.order - (self.family is Family.SM2)).to_bytes(self.private_bytes)

    @property
    def sm2_domain(self) -> bytes:
        """The part of Z_A that comes from the curve."""
        numbers = self.curve.wire.a, self.curve.wire.b, *self.curve.wire_generator
        return b"".join(number.to_bytes(self.curve.field_bytes) for number in numbers)


def as_builtin(curve: Curve) -> ModuleCurve | None:
    """Parameters decide, not names: a look-alike with another generator must not serve P-256 keys."""
    if unshipped := UNSHIPPED_CURVES.get(compute_fingerprint(curve)):
        return ModuleCurve(curve, Family.EC, unshipped.name, Builtin(unshipped.name))
    shipped = with_parameters_of(curve)
    if not shipped or shipped.name not in BUILTINS:
        return None
    scheme = next((s for s in ("sm2", "xdh", "eddsa") if s in shipped.schemes), None)
    if scheme and scheme not in curve.schemes:
        raise EccgenError(f"{curve} is {shipped} without its scheme, {scheme}. Name {shipped} instead.")
    builtin = BUILTINS[shipped.name]
    return ModuleCurve(curve, Family[scheme.upper()] if scheme else Family.EC, builtin.name, builtin)


def is_gost_curve(curve: Curve) -> bool:
    """Whether `curve` has the GOST scheme, or the parameters of a shipped curve that has it."""
    fingerprint = compute_fingerprint(curve)
    gost_curves = (other for other in shipped_curves() if "gost" in other.schemes)
    return "gost" in curve.schemes or fingerprint in map(compute_fingerprint, gost_curves)


def refuse_gost_curves(curves: Sequence[Curve]) -> None:
    if names := [curve.name for curve in curves if is_gost_curve(curve)]:
        raise EccgenError(
            f"a module has no GOST signatures or VKO, so it would use {', '.join(names)} for ECDSA and ECDH. "
            "For GOST, run `eccgen patch gost-engine`, which serves gost-engine's ENGINE and its provider. "
            "For ECDSA, pass --target provider --gost-as-ecdsa."
        )
