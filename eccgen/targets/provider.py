"""The `provider` target: a module for OpenSSL 3.0 and later."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from asn1crypto import core

from eccgen import EccgenError
from eccgen.curves.database import find, with_parameters_of
from eccgen.curves.model import Curve
from eccgen.targets.key_files import encode_private_key, encode_public_key
from eccgen.targets.module import Family, ModuleCurve, as_builtin, is_gost_curve, refuse_gost_curves
from eccgen.targets.module_files import render_module_files
from eccgen.targets.openssl_objects import name_of, oid_of
from eccgen.targets.profile import MODULE
from eccgen.targets.rendering import Renderer
from eccgen.targets.target import MODULE_HINT, Target

FILES = (
    "provider.h",
    "provider.c",
    "provider_check.c",
    "provider_types.c",
    "provider_key.c",
    "provider_keymgmt.c",
    "provider_signer.h",
    "provider_signer.c",
    "provider_signature.c",
    "provider_exchange.c",
    "provider_forwarded_encoders.c",
)
MAX_FORWARDED_ENCODERS = 40  # The default provider has about 25 for EC and SM2. A multiple of 5.


@dataclass(frozen=True)
class KeyType:
    """A key management algorithm, and the default provider's algorithms that it forwards to."""

    symbol: str
    family: Family
    keymgmt: str
    signature: str | None
    exchange: str | None


@dataclass(frozen=True)
class NewKeyType(KeyType):
    """The type of a curve that OpenSSL lacks. In a file, its keys are EC keys on a named curve."""

    curve: ModuleCurve
    oid: str
    code_point: int | None

    @property
    def private_header(self) -> bytes:
        size = self.curve.private_bytes
        return encode_private_key(self.curve, self.oid, bytes(size))[:-size]

    @property
    def public_header(self) -> bytes:
        size = self.curve.public_bytes
        return encode_public_key(self.curve, self.oid, bytes(size))[:-size]


def _encode_oid(oid: str) -> bytes:
    return bytes(core.ObjectIdentifier(oid).contents)


def _get_builtin_type(curve: ModuleCurve) -> KeyType:
    if curve.family is Family.EC:
        return KeyType("ec", Family.EC, "EC", "ECDSA", "ECDH")
    signature, exchange = (None, curve.name) if curve.family is Family.XDH else (curve.name, None)
    return KeyType(curve.name.lower(), curve.family, curve.name, signature, exchange)


def _choose_oid(curve: Curve, oid: str | None) -> str:
    oid = oid_of(curve) if oid is None else oid
    if not re.fullmatch(r"([01]\.[1-3]?[0-9]|2\.(0|[1-9][0-9]*))(\.(0|[1-9][0-9]*))+", oid):
        raise EccgenError(f"{oid!r} is not an OID in dotted form, such as 1.3.6.1.4.1.32473.1")
    if (owner := find(oid)) and owner is not with_parameters_of(curve):
        raise EccgenError(f"{oid} is the OID of {owner}, so {curve} cannot have it")
    return oid


def _build_new_type(curve: Curve, oid: str | None, code_point: int | None) -> NewKeyType:
    oid = _choose_oid(curve, oid)
    own = ModuleCurve(curve, Family.EC, name_of(curve), None)
    return NewKeyType(f"new_{curve.identifier}", Family.EC, "EC", "ECDSA", "ECDH", own, oid, code_point)


def render_files(
    curves: Sequence[Curve],
    renderer: Renderer,
    oid: str | None = None,
    code_point: int | None = None,
    gost_as_ecdsa: bool = False,
) -> dict[str, str]:
    if not gost_as_ecdsa:
        refuse_gost_curves(curves)
    found = {curve: as_builtin(curve) for curve in curves}
    new = [_build_new_type(curve, oid, code_point) for curve, builtin in found.items() if not builtin]
    # Key files on these curves may carry the OID that the curve has as a new one, so the decoders accept it.
    unshipped = [builtin for curve, builtin in found.items() if builtin and not with_parameters_of(curve)]
    if (oid is not None and len(new or unshipped) != 1) or (code_point is not None and len(new) != 1):
        raise EccgenError(
            f"--oid and --code-point take one curve that OpenSSL lacks, and there are {len(new)}"
        )
    file_oids = [(key_type.curve, key_type.oid) for key_type in new]
    file_oids += [(curve, _choose_oid(curve.curve, None if new else oid)) for curve in unshipped]
    oids = [dotted for _, dotted in file_oids]
    if twice := [curve.name for curve, dotted in file_oids if oids.count(dotted) > 1]:
        raise EccgenError(f"{' and '.join(twice)} need different OIDs, to tell their key files apart")
    type_of = {curve: _get_builtin_type(curve) for curve in found.values() if curve}
    type_of |= {key_type.curve: key_type for key_type in new}
    own = [*FILES, *["provider_decoders.c"] * bool(file_oids), *["provider_encoders.c"] * bool(new)]
    return render_module_files(
        "provider",
        {curve: each.oid if isinstance(each, NewKeyType) else curve.oid for curve, each in type_of.items()},
        own,
        renderer,
        type_of=type_of,
        new_types=new,
        file_oids=file_oids,
        encode_oid=_encode_oid,
        max_forwarded_encoders=MAX_FORWARDED_ENCODERS,
    )


TARGET = Target(
    "provider", render_files, profile=MODULE, accepts=lambda curve: not is_gost_curve(curve), hint=MODULE_HINT
)
