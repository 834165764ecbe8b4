"""The cases that ECDSA, GOST and SM2 signatures share."""

from collections.abc import Iterator
from itertools import islice

from eccgen.api.outcome import Failure
from eccgen.reference.edge_values import MAX_ATTEMPTS, CaseInput, EdgeValues
from eccgen.reference.equations import Equations
from eccgen.reference.model import ReferenceModel
from eccgen.reference.signature_builder import SignatureBuilder


def draw_digests(edges: EdgeValues[ReferenceModel], *lengths: int) -> dict[str, bytes]:
    return {f"{length} random bytes": edges.random.randbytes(length) for length in lengths}


def list_edge_digests(edges: EdgeValues[ReferenceModel], equations: Equations, size: int) -> dict[str, bytes]:
    digests = {"random": edges.random.randbytes(size), "all zeros": bytes(size)}
    if edges.thorough:
        digests["all ones"] = b"\xff" * size
        digests["random after a zero byte"] = b"\0" + edges.random.randbytes(size - 1)
        for name, e in edges.list_neighbors("q", edges.q, 1).items():
            if e.bit_length() <= edges.q.bit_length() and (digest := equations.encode_digest(e)):
                digests[name] = digest
    return digests


def generate_signature_cases(
    edges: EdgeValues[ReferenceModel], equations: Equations, digests: dict[str, bytes]
) -> Iterator[CaseInput]:
    sign, verify = f"{equations.name}_sign_with_nonce", f"{equations.name}_verify"
    priv, public = edges.encode.scalar(edges.secret), edges.encode.point(edges.public)
    nonce = edges.encode.scalar(edges.draw_scalar())
    for name, digest in digests.items():
        yield sign, f"the digest is {name}", priv, digest, nonce
        rs = edges.oracle.compute_expected(sign, priv, digest, nonce)
        if not isinstance(rs, Failure):
            yield verify, f"the digest is {name}", rs, public, digest

    digest = digests["random"]
    neighbors = edges.list_neighbors("0", 0, 2) | edges.list_neighbors("q", edges.q, 2)
    for name, k in (neighbors | edges.bad_scalars).items():
        if edges.encode.fits_scalar(k):
            yield sign, f"the key is {name}", edges.encode.scalar(k), digest, nonce
            yield sign, f"the nonce is {name}", priv, digest, edges.encode.scalar(k)
    if edges.thorough:
        yield from ((sign, *attempt) for attempt in _generate_degenerate_inputs(edges, equations, digest))
    yield from ((verify, *case) for case in SignatureBuilder(edges, equations).generate_cases())


def _generate_degenerate_inputs(
    edges: EdgeValues[ReferenceModel], equations: Equations, digest: bytes
) -> Iterator[tuple[str, bytes, bytes, bytes]]:
    """Keys, digests and nonces that are in range, and yet give no signature."""
    scalar, k = edges.encode.scalar, edges.draw_scalar()
    x, e = edges.multiply_base(k)[0], equations.decode_digest(digest)
    if r := equations.compute_r(x, e):
        d = equations.solve_key(k, r, e)
        yield "s comes out as 0", scalar(d), digest, scalar(k)
    if equations.r_depends_on_digest:
        for comment, r in {"r comes out as 0": 0, "r + k comes out as q": -k}.items():
            if crafted := equations.encode_digest((r - x) % edges.q):
                yield comment, scalar(edges.secret), crafted, scalar(k)
    else:
        nonces = range(1, min(edges.q, MAX_ATTEMPTS))
        for k in islice((k for k in nonces if edges.multiply_base(k)[0] % edges.q == 0), 1):
            yield "r comes out as 0", scalar(edges.secret), digest, scalar(k)
