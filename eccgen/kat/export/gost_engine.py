"""A Perl test for gost-engine's suite, around a `%derives` table in the layout of its 04-pkey.t."""

from collections import defaultdict
from collections.abc import Sequence
from hashlib import sha256

from eccgen.api.outcome import Failure, Outcome
from eccgen.kat.export import der
from eccgen.kat.export.common import Export, Inexpressible, render
from eccgen.kat.model import Case, VectorSet
from eccgen.reference.encoding import decode_big_endian, decode_little_endian
from eccgen.schemes.gost import UKM_ONE
from eccgen.schemes.oracle import build_oracle

# The OIDs of the key type and of its hash, by the length of a coordinate.
KEY_TYPES = {32: ("1.2.643.7.1.1.1.1", "1.2.643.7.1.1.2.2"), 64: ("1.2.643.7.1.1.1.2", "1.2.643.7.1.1.2.3")}
# The parameter sets whose keys name their hash, as the engine writes them.
WITH_HASH = ("1.2.643.2.2.", "1.2.643.7.1.2.1.2.0", "1.2.643.7.1.2.1.2.1", "1.2.643.7.1.2.1.2.2")

Row = tuple[str, list[str]]  # A table's name, and Perl expressions.


def export(sets: Sequence[VectorSet]) -> Export:
    result = Export()
    for vectors in sets:
        tables: dict[str, dict[str, list[str]]] = defaultdict(dict)
        for i, (case, (table, row)) in enumerate(result.translate(vectors, Translator(vectors).row), 1):
            tables[table][_quote_string(f"{i:04} {case}")] = row
        if tables:
            text = render("gost-engine.t", vectors=vectors, tables=tables)
            result.files[f"kat-{vectors.curve.identifier}.t"] = text
    return result


class Translator:
    def __init__(self, vectors: VectorSet) -> None:
        self._curve, self._oracle = vectors.curve, build_oracle(vectors.curve)
        self._size = vectors.curve.field_bytes
        self._private_keys = {
            c.expected: c.arguments[0] for c in vectors.cases if c.operation == "public_key"
        }

    def row(self, case: Case) -> Row:
        curve = self._curve
        if not (curve.oids and curve.oids[0].startswith("1.2.643.") and self._size in KEY_TYPES):
            raise Inexpressible("not a GOST parameter set")
        if not hasattr(self, case.operation):
            raise Inexpressible(f"no test for {case.operation}")
        if case.expected == Failure.BAD_KEY:
            raise Inexpressible("the engine takes any private key")
        row: Row = getattr(self, case.operation)(*case.arguments, case.expected)
        return row

    def public_key(self, priv: bytes, pub: bytes) -> Row:
        return "keys", self._format_key_pair(priv, pub)

    def gost_vko(self, priv: bytes, peer: bytes, ukm: bytes, shared: Outcome) -> Row:
        if len(ukm) != 8 or not decode_little_endian(ukm):
            raise Inexpressible("the engine takes a ukm of 8 bytes that is not 0")
        if isinstance(shared, Failure):
            secret = "undef"
        else:
            secret = f"secret_hash('{self._encode_little_endian(shared).hex()}')"
            if ukm == UKM_ONE and isinstance(bob := self._private_keys.get(peer), bytes):
                alice = self._format_key_pair(priv, self._oracle.compute_output("public_key", priv))
                return "derives", [*alice, *self._format_key_pair(bob, peer), secret]
        return "agreements", [
            self._format_private_key(priv),
            self._format_public_key(peer),
            _quote_string(ukm.hex()),
            secret,
        ]

    def gost_verify(self, rs: bytes, pub: bytes, digest: bytes, expected: Outcome) -> Row:
        if len(digest) != self._size:
            raise Inexpressible("the engine takes a digest as long as a coordinate")
        if expected == Failure.BAD_POINT and isinstance(
            self._oracle.compute_expected("decompress", pub), bytes
        ):
            raise Inexpressible("the engine does not check the order of a verifying key")
        half = len(rs) // 2
        sr = b"".join(part.rjust(self._size, b"\0") for part in (rs[half:], rs[:half]))
        valid = "0" if isinstance(expected, Failure) else "1"
        return "signatures", [
            self._format_public_key(pub),
            _quote_string(digest.hex()),
            _quote_string(sr.hex()),
            valid,
        ]

    def _format_key_pair(self, priv: bytes, pub: bytes) -> list[str]:
        return [
            self._format_private_key(priv),
            _quote_string(sha256(self._encode_public_info(pub)).hexdigest()),
        ]

    def _format_private_key(self, priv: bytes) -> str:
        info = der.private_key_info(self._encode_algorithm(), priv[::-1].ljust(self._size, b"\0"))
        return _quote_string(der.armor("PRIVATE KEY", info))

    def _format_public_key(self, point: bytes) -> str:
        return _quote_string(der.armor("PUBLIC KEY", self._encode_public_info(point)))

    def _encode_public_info(self, point: bytes) -> bytes:
        return der.public_key_info(self._encode_algorithm(), der.octets(self._encode_little_endian(point)))

    def _encode_little_endian(self, point: bytes) -> bytes:
        if len(point) != 1 + 2 * self._size or point[0] != 4:
            raise Inexpressible("a point is x and y, and has no other encoding")
        x, y = point[1 : 1 + self._size], point[1 + self._size :]
        if max(decode_big_endian(x), decode_big_endian(y)) >= self._curve.p:
            raise Inexpressible("the engine reduces a coordinate modulo p")
        return x[::-1] + y[::-1]

    def _encode_algorithm(self) -> bytes:
        key_type, digest = KEY_TYPES[self._size]
        curve = self._curve.oids[0]
        parameters = [curve, digest] if curve.startswith(WITH_HASH) else [curve]
        return der.sequence(der.oid(key_type), der.sequence(*map(der.oid, parameters)))


def _quote_string(text: str) -> str:
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'"
