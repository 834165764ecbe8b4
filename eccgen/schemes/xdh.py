"""X25519 and X448 (RFC 7748)."""

from collections.abc import Iterator
from itertools import count, islice

from eccgen.api.operation import Operation
from eccgen.api.outcome import Failure
from eccgen.api.parameter import FIELD, Parameter, Usage, make_public
from eccgen.curves.model import Montgomery
from eccgen.reference.clamping import clamp
from eccgen.reference.edge_values import CaseInput, EdgeValues
from eccgen.reference.encoding import decode_little_endian
from eccgen.reference.group import Group
from eccgen.reference.model import ReferenceModel, require
from eccgen.schemes.scheme import Availability, Scheme

_PRIVATE_KEY, _OUTPUT_KEY = Parameter("priv", FIELD, Usage.PRIV), make_public("pub", FIELD, Usage.OUT)

OPERATIONS = (
    Operation(
        "xdh_keypair",
        (_OUTPUT_KEY, Parameter("priv", FIELD, Usage.OUT_PRIV)),
        "Key agreement by RFC 7748, whose numbers are little-endian. Any bytes make a private key or a "
        "peer. An all-zero result is ECCGEN_BAD_POINT.",
        draws_secrets=True,
        confirmed_by="xdh_public_key",
        batch_finish="xdh_public_key",
    ),
    Operation("xdh_public_key", (_OUTPUT_KEY, _PRIVATE_KEY), batch_finish="xdh_public_key"),
    # The ladder takes less stack than a fixed-base multiplication.
    Operation(
        "xdh",
        (Parameter("shared", FIELD, Usage.OUT), _PRIVATE_KEY, make_public("peer", FIELD, Usage.PUB)),
        batch_finish="xdh",
    ),
)


class XDHReference(ReferenceModel):
    """Multiplies whole points, without a ladder."""

    def xdh_public_key(self, priv: bytes) -> bytes:
        return self.xdh(priv, self.encode_u(self.curve.generator[0]))

    def xdh(self, priv: bytes, peer: bytes) -> bytes:
        u = self.multiply_u(
            clamp(self.curve, priv), decode_little_endian(peer) % 2 ** self.p.bit_length() % self.p
        )
        require(u, Failure.BAD_POINT)
        return self.encode_u(u)

    def encode_u(self, u: int) -> bytes:
        return u.to_bytes(self.curve.field_bytes, "little")

    def build_montgomery_group(self, b: int) -> Group:
        """b v^2 = u^3 + A u^2 + u, in the coordinates x = b u and y = b^2 v."""
        assert isinstance(self.curve.equation, Montgomery)
        return self.group_type(self.p, self.curve.equation.a * b, b * b, 0)

    def multiply_u(self, k: int, u: int) -> int:
        """u([k]P) for an even k. The result for infinity is 0."""
        # With this b, (u, 1) is a point, whether u is on the curve or on its twist.
        b = self.build_montgomery_group(1).compute_y_squared(u)
        if b == 0:
            return 0
        product = self.build_montgomery_group(b).multiply(k, (b * u % self.p, b * b % self.p))
        return product[0] * pow(b, -1, self.p) % self.p if product else 0


def generate_cases(edges: EdgeValues[XDHReference]) -> Iterator[CaseInput]:
    size, encode = edges.curve.field_bytes, edges.oracle.encode_u
    priv = edges.random.randbytes(size)
    peer = edges.oracle.xdh_public_key(edges.random.randbytes(size))
    keys = {"random": priv, "all ones": b"\xff" * size}
    peers = {"a public key": decode_little_endian(peer), "0": 0, "all ones": 256**size - 1}
    if edges.thorough:
        keys |= {"all zeros": bytes(size), **_list_keys_near_multiples_of_q(edges)}
        peers |= _list_edge_peers(edges)
        peers["a public key with its top bit flipped"] = decode_little_endian(peer) ^ 256**size // 2
    for name, key in keys.items():
        if clamp(edges.curve, key) % edges.q:  # RFC 7748 does not say whether a public key of 0 is a failure.
            yield "xdh_public_key", f"the key is {name}", key
        yield "xdh", f"the key is {name}", key, peer
    for name, u in peers.items():
        if u < 256**size:
            yield "xdh", f"u is {name}", priv, encode(u)
    if edges.thorough:
        yield from _generate_small_result(edges, priv)


def _list_keys_near_multiples_of_q(edges: EdgeValues[XDHReference]) -> dict[str, bytes]:
    """Keys that clamping leaves alone. X448 has one that is a multiple of q."""
    keys = {}
    for multiple in range(1, edges.h + 1):
        for name, k in edges.list_neighbors(f"{multiple}q", multiple * edges.q, edges.h).items():
            if k.bit_length() == edges.p.bit_length() and k % edges.h == 0:
                keys[name] = edges.oracle.encode_u(k)
    return keys


def _list_edge_peers(edges: EdgeValues[XDHReference]) -> dict[str, int]:
    group = edges.oracle.build_montgomery_group(1)
    shift = group.a2 * pow(3, -1, edges.p)  # From the wire form's x to u.
    small = {(x - shift) % edges.p for x, _ in edges.small_order} | {
        1,
        edges.p - 1,
    }  # One of these is on the twist.
    peers = {}
    for i, u in enumerate(sorted(small), 1):
        peers[f"small-order value {i}"] = u
        peers[f"small-order value {i} plus p"] = u + edges.p
        peers[f"small-order value {i} with the top bit set"] = u | 256**edges.curve.field_bytes // 2
    peers |= {f"that of {name}": (x - shift) % edges.p for name, (x, _) in edges.outside_subgroup.items()}
    twist = (u for u in count(edges.random.randrange(edges.p // 2)) if not group.find_points(u))
    peers |= {f"value {i} of the twist": u for i, u in enumerate(islice(twist, 2), 1)}
    return (
        peers
        | edges.list_neighbors("0", 0, 9)
        | edges.list_neighbors("p", edges.p, 9)
        | edges.list_limb_patterns()
    )


def _generate_small_result(edges: EdgeValues[XDHReference], priv: bytes) -> Iterator[CaseInput]:
    """The base point's u is small enough that u + p fits too, so an unreduced output shows."""
    group = edges.oracle.build_montgomery_group(1)
    peer = group.multiply(pow(clamp(edges.curve, priv), -1, edges.q), edges.curve.generator)
    assert peer is not None
    yield "xdh", "the shared u is small", priv, edges.oracle.encode_u(peer[0])


SCHEME = Scheme(
    "xdh",
    Availability.SHIPPED_CURVES,
    OPERATIONS,
    XDHReference,
    generate_cases,
    includes=("little", "seed", "ladder"),
    benchmark={"keygen": ("xdh_keypair", "xdh_public_key"), "derive": ("xdh", "xdh")},
)
