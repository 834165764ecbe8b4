"""Reads NIST's CAVP files as published: KeyPair, PKV, SigGen, SigVer and ECC CDH."""

import hashlib
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from eccgen import EccgenError
from eccgen.api.outcome import ACCEPTED, Argument, Failure, Outcome
from eccgen.curves.database import lookup
from eccgen.curves.model import Curve
from eccgen.curves.record import one_of, ungrouped, within
from eccgen.kat.model import Case
from eccgen.reference.encoding import Encoder
from eccgen.support.input_limits import read_text

MAX_FILE_MEGABYTES = 32
MAX_LINES = 250_000
MAX_LINE = 4096

# Every kind of record lists its fields in this order, so a step back starts the next record.
FIELDS = "N COUNT QCAVSx QCAVSy dIUT QIUTx QIUTy ZIUT Msg d Qx Qy k R S Result".split()  # noqa: SIM905
HASHES = {f"SHA-{bits}": f"sha{bits}" for bits in (1, 224, 256, 384, 512)}
HASHES |= {f"SHA-512{slash}{bits}": f"sha512_{bits}" for slash in ("", "/") for bits in (224, 256)}


@dataclass
class Collection:
    cases: dict[Curve, list[Case]] = field(default_factory=dict)
    binary_sections: int = 0  # Skipped.


@dataclass
class Section:
    curve: Curve | None  # None for a binary curve.
    hash_name: str | None
    records: list[Record] = field(default_factory=list)


@dataclass
class Record:
    line: int
    fields: dict[str, str] = field(default_factory=dict)


def read(path: Path) -> Collection:
    collection = Collection()
    with within(str(path)):
        sections = _parse_sections(read_text(path, MAX_FILE_MEGABYTES, "MB"))
        layout = _detect_layout([record for section in sections for record in section.records])
        for section in sections:
            if section.curve is None:
                collection.binary_sections += 1
                continue
            for record in section.records:
                with within(f"line {record.line}"):
                    values = Values(Encoder(section.curve), section.hash_name, record.fields)
                    comment = f"CAVP {path.name!a}, line {record.line}"
                    collection.cases.setdefault(section.curve, []).extend(
                        Case(operation, comment, arguments, expected)
                        for operation, arguments, expected in layout(values)
                    )
    return collection


def _parse_sections(text: str) -> list[Section]:
    if text.count("\n") > MAX_LINES:
        raise EccgenError(f"the file has more than the limit of {MAX_LINES:,} lines")
    sections: list[Section] = []
    last_rank = len(FIELDS)
    for line_number, line in enumerate(text.split("\n"), 1):
        with within(f"line {line_number}"):
            content = line.partition("#")[0].strip()
            if not content or content.upper().startswith("[B.4."):  # How the keys were drawn.
                continue
            if len(content) > MAX_LINE:
                raise EccgenError(f"the line is longer than the limit of {MAX_LINE:,} characters")
            if header := re.fullmatch(r"\[([^,]*)(?:,(.*))?]", content):
                sections.append(_start_section(*header.groups()))
                last_rank = len(FIELDS)
                continue
            name, value = _parse_field(content)
            if not sections:
                raise EccgenError(f"{name} comes before any section such as [P-256]")
            if name != "N":  # A count of records, which an excerpt may not have kept true.
                if FIELDS.index(name) <= last_rank:
                    sections[-1].records.append(Record(line_number))
                last_rank = FIELDS.index(name)
                sections[-1].records[-1].fields[name] = value
    return sections


def _start_section(curve_name: str, hash_name: str | None) -> Section:
    if re.fullmatch(r"[BK]-[0-9]+", curve_name.strip().upper()):
        return Section(None, None)
    return Section(lookup(curve_name), None if hash_name is None else one_of(HASHES)(hash_name))


def _parse_field(content: str) -> tuple[str, str]:
    key, equals, value = (part.strip() for part in content.partition("="))
    if not equals:
        raise EccgenError(f"{content!r:.80} is neither a [section] nor `name = value`")
    name = next((name for name in FIELDS if name.lower() == key.lower()), None)
    if name is None:
        raise EccgenError(f"{key!r:.80} is not a field of a KeyPair, PKV, SigGen, SigVer or ECC CDH file")
    pattern, meaning = {
        "Result": (r"[pf]\b.*", "P or F"),
        "Msg": (r"([0-9a-f]{2})*", "whole bytes in hexadecimal"),
    }.get(name, (r"[0-9a-f]+", "a hexadecimal number"))
    plain = value.lower() if name == "Result" else ungrouped(value).removeprefix("0x")
    if not re.fullmatch(pattern, plain):
        raise EccgenError(f"{name} is {value!r:.80}, which is not {meaning}")
    return name, plain


@dataclass(frozen=True)
class Values:
    """A record's fields as the arguments of a case."""

    encode: Encoder
    hash_name: str | None
    fields: dict[str, str]

    def number(self, name: str) -> int:
        return int(self.fields[name], 16)

    def scalar(self, *names: str) -> bytes:
        for name in names:
            if not self.encode.fits_scalar(self.number(name)):
                raise EccgenError(f"{name} is too long for {self.encode.curve}")
        return self.encode.scalar(*map(self.number, names))

    def point(self, name: str) -> bytes:
        return self.encode.point((self.number(f"{name}x"), self.number(f"{name}y")))

    @property
    def digest(self) -> bytes:
        if self.hash_name is None:
            raise EccgenError("the section names no hash, as [P-256,SHA-256] would")
        return hashlib.new(self.hash_name, bytes.fromhex(self.fields["Msg"])).digest()

    @property
    def passes(self) -> bool:
        return self.fields.get("Result", "p").startswith("p")


Cases = Iterator[tuple[str, tuple[Argument, ...], Outcome]]
Layout = Callable[[Values], Cases]


def _read_key_pair(v: Values) -> Cases:
    yield "public_key", (v.scalar("d"),), v.point("Q")


def _read_key_validation(v: Values) -> Cases:
    yield "check_public_key", (v.point("Q"),), ACCEPTED if v.passes else Failure.BAD_POINT


def _read_verification(v: Values) -> Cases:
    curve, key = v.encode.curve, (v.number("Qx"), v.number("Qy"))
    # NIST says only that a case fails, and a changed key may or may not be a point.
    failure = Failure.BAD_SIGNATURE if max(key) < curve.p and curve.wire.contains(key) else Failure.BAD_POINT
    yield "ecdsa_verify", (v.scalar("R", "S"), v.point("Q"), v.digest), ACCEPTED if v.passes else failure


def _read_signing(v: Values) -> Cases:
    yield "ecdsa_sign_with_nonce", (v.scalar("d"), v.digest, v.scalar("k")), v.scalar("R", "S")
    yield from _read_verification(v)


def _read_agreement(v: Values) -> Cases:
    yield "public_key", (v.scalar("dIUT"),), v.point("QIUT")
    yield "ecdh", (v.scalar("dIUT"), v.point("QCAVS")), v.encode.element(v.number("ZIUT"))


LAYOUTS: dict[str, Layout] = {
    "d Qx Qy": _read_key_pair,
    "Qx Qy Result": _read_key_validation,
    "Msg Qx Qy R S Result": _read_verification,
    "Msg Qx Qy R S": _read_verification,  # SigGen.rsp, which leaves out the secrets.
    "Msg d Qx Qy k R S": _read_signing,
    "COUNT QCAVSx QCAVSy dIUT QIUTx QIUTy ZIUT": _read_agreement,
}


def _detect_layout(records: list[Record]) -> Layout:
    """The kind of record that the file holds throughout."""
    if not records:
        raise EccgenError("the file holds no CAVP records")
    present = {name for record in records for name in record.fields}
    nearest = min(LAYOUTS, key=lambda names: len(present.symmetric_difference(names.split())))
    for record in records:
        if " ".join(record.fields) != nearest:
            raise EccgenError(
                f"line {record.line}: the record that starts here has the fields "
                f"{' '.join(record.fields)}, and needs {nearest}"
            )
    return LAYOUTS[nearest]
