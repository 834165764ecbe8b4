"""The cases that cofactor ECDH and GOST's VKO share."""

from collections.abc import Iterator

from eccgen.reference.edge_values import EdgeValues
from eccgen.reference.model import ReferenceModel


def generate_exchanges(edges: EdgeValues[ReferenceModel], factor: int) -> Iterator[tuple[str, bytes, bytes]]:
    """Keys and peers for an agreement that computes [h (factor priv mod q)]peer."""
    scalar, public = edges.encode.scalar, edges.encode.point(edges.public)
    for name, data in edges.encodings.items():
        yield f"the peer is {name}", scalar(edges.secret), data
    for name, d in edges.bad_scalars.items():
        yield f"the key is {name}", scalar(d), public
    if not edges.thorough:
        return

    for name, point in {"a random point": edges.public, **edges.outside_subgroup}.items():
        for key_name, d in {"1": 1, "q - 1": edges.q - 1}.items():
            yield f"the key is {key_name} and the peer is {name}", scalar(d), edges.encode.point(point)

    results = {"a small x": edges.least_x, "x near p": edges.greatest_x}
    results["x = 0"] = next(filter(edges.oracle.is_in_subgroup, edges.group.find_points(0)), None)
    for name, result in results.items():
        if result and edges.h % edges.q:
            peer = edges.group.multiply(pow(edges.h * factor * edges.secret, -1, edges.q), result)
            yield f"the shared point has {name}", scalar(edges.secret), edges.encode.point(peer)
