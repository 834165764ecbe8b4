"""Signatures that reach a verifier's edge cases, built by solving for the key or the digest."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from eccgen.curves.model import Affine
from eccgen.reference.edge_values import MAX_ATTEMPTS, EdgeValues
from eccgen.reference.encoding import Point
from eccgen.reference.equations import Equations
from eccgen.reference.model import ReferenceModel


@dataclass(frozen=True)
class SignatureCase:
    r: int
    s: int
    e: int
    key: bytes


SignatureCases = Iterator[tuple[str, SignatureCase | None]]


class SignatureBuilder:
    def __init__(self, edges: EdgeValues[ReferenceModel], equations: Equations) -> None:
        self.edges, self.equations, self.q = edges, equations, edges.q

    def generate_cases(self) -> Iterator[tuple[str, bytes, bytes, bytes]]:
        """A comment, a signature, a public key and a digest."""
        families = [
            self._generate_altered(),
            self._choose_keys(),
            self._choose_multipliers(),
            self._choose_sums(),
        ]
        for family in families if self.edges.thorough else families[:2]:
            for comment, case in family:
                if case and self.edges.encode.fits_scalar(case.r, case.s):
                    digest = self.equations.encode_digest(case.e)
                    if digest is not None:
                        yield comment, self.edges.encode.scalar(case.r, case.s), case.key, digest

    def _generate_altered(self) -> SignatureCases:
        edges, q = self.edges, self.q
        valid = self._find_valid()
        if valid is None:
            return
        yield "a valid signature", valid
        yield "the key is compressed", replace(valid, key=edges.encode.compressed(edges.public))
        yield "r is changed", replace(valid, r=(valid.r + 1) % q)
        yield "s is changed", replace(valid, s=(valid.s + 1) % q)
        yield "the digest is changed", replace(valid, e=(valid.e + 1) % q)
        yield "r and s are 0", replace(valid, r=0, s=0)
        for name, data in edges.malformed.items():
            if name not in edges.unreduced:
                yield f"the key is {name}", replace(valid, key=data)
        if not edges.thorough:
            return
        yield "the key is negated", replace(valid, key=edges.encode.point(edges.group.negate(edges.public)))
        yield "r is negated", replace(valid, r=q - valid.r)
        yield "s is negated", replace(valid, s=q - valid.s)
        yield "r and s are swapped", replace(valid, r=valid.s, s=valid.r)
        yield "r + s is q", replace(valid, s=q - valid.r)
        yield "r and s are q", replace(valid, r=q, s=q)
        for name, value in edges.bad_scalars.items():
            yield f"r is {name}", replace(valid, r=value)
            yield f"s is {name}", replace(valid, s=value)

    def _find_valid(self) -> SignatureCase | None:
        for _ in range(MAX_ATTEMPTS):
            d, k = self.edges.secret, self.edges.draw_scalar()
            e = self.edges.random.randrange(1, min(self.q, 2**256))
            if self.equations.is_valid_key(d):
                r = self.equations.compute_r(self.edges.multiply_base(k)[0], e)
                s = self.equations.compute_s(d, k, r, e)
                if self.equations.is_valid_signature(r, s):
                    return SignatureCase(r, s, e, self.edges.encode.point(self.edges.public))
        return None

    def _choose_keys(self) -> SignatureCases:
        """The equation holds for each key, so only its validation can refuse it."""
        edges = self.edges
        u1, u2 = edges.draw_scalar(), edges.draw_scalar()
        keys = {name: (point, edges.encode.point(point)) for name, point in edges.points.items()}
        for name, (point, data) in (keys | edges.unreduced).items():
            if total := edges.oracle.combine(u1, u2, point):
                yield f"the key is {name}", SignatureCase(*self.equations.solve(total[0], u1, u2), data)

    def _choose_multipliers(self) -> SignatureCases:
        """The verifier computes [u1]G + [u2]Q with Q = [d]G."""
        q, d, u, v = self.q, self.edges.secret, self.edges.draw_scalar(), self.edges.draw_scalar()
        choices = {
            "the two products are equal": (d, u * d, u),
            "the two products cancel": (d, -u * d, u),
            "u1 is 0": (d, 0, u),
            "u1 is 1": (d, 1, u),
            "u1 is q - 1": (d, -1, u),
            "u2 is 1": (d, u, 1),
            "u2 is q - 1": (d, u, -1),
        }
        for name, multiple in {"G": 1, "-G": -1, "2G": 2}.items():
            choices[f"Q is {name}"] = (multiple, u, v)
            choices[f"Q is {name} and u1 is u2"] = (multiple, u, u)
            choices[f"Q is {name} and u1 is u2 + 1"] = (multiple, u + 1, u)
            choices[f"Q is {name}, u1 is 2 and u2 is 1"] = (multiple, 2, 1)
        for comment, (d, u1, u2) in choices.items():
            key = self.edges.encode.point(self.edges.oracle.multiply_base(d % q))
            total = self.edges.oracle.multiply_base((u1 + u2 * d) % q)
            # A verifier that misses the sum at infinity is likely to see one of the products.
            x, _ = total or self.edges.oracle.multiply_base(u1 % q) or self.edges.public
            yield comment, SignatureCase(*self.equations.solve(x, u1 % q, u2 % q), key)
        # Or it may see x = 0, which SM2 can be made to expect.
        d = self.edges.secret
        at_zero = SignatureCase(
            *self.equations.solve(0, -u * d % q, u), self.edges.encode.point(self.edges.public)
        )
        yield "the two products cancel, and r is that of x = 0", at_zero

    def _choose_sums(self) -> SignatureCases:
        """The verifier's sum is a chosen point R."""
        edges, p, q = self.edges, self.edges.p, self.q
        sums: dict[str, Point] = {
            "x(R) is just above q": edges.find_subgroup_point(q + 1),
            "x(R) is just below p": edges.greatest_x,
            "x(R) is small": edges.least_x,
        }
        for point in map(edges.multiply_base, range(1, min(q, MAX_ATTEMPTS))):
            if (quotient := point[0] // q) and len(sums) < 12:
                sums.setdefault(f"x(R) lies between {quotient}q and {quotient + 1}q", point)
        for name, x in {"0": 0, "q": q}.items():
            if x < p:
                sums[f"x(R) is {name}"] = next(
                    filter(edges.oracle.is_in_subgroup, edges.group.find_points(x)), None
                )
        for comment, total in sums.items():
            if total:
                case = self._build_for_sum(total, total[0], edges.draw_scalar())
                yield comment, case
                yield f"{comment}, and r is not reduced", case and replace(case, r=case.r + q)

        low = edges.least_x or edges.public  # It may be G, for which s = 1 would need the key at infinity.
        for name, modulus in {"p": p, "2^(8F)": 256**edges.curve.field_bytes}.items():
            case = self._build_for_sum(low, low[0] + modulus, min(2, q - 1))
            yield f"r matches x(R) only by wrapping past {name}", case
        yield "s is q - 1", self._build_for_sum(edges.public, edges.public[0], q - 1)
        case = self._build_for_sum(edges.public, edges.public[0], 1)
        yield "s is 1", case
        yield "s is not reduced", case and replace(case, s=1 + q)

    def _build_for_sum(self, total: Affine, expected_x: int, s: int) -> SignatureCase | None:
        e = 1  # Keeps SM2's r as small as x.
        r = self.equations.compute_r(expected_x, e)
        u1, u2 = self.equations.compute_multipliers(r, s, e)
        if u2 == 0:
            return None
        key = self.edges.oracle.combine(self.equations.divide(-u1, u2), self.equations.divide(1, u2), total)
        return key and SignatureCase(r, s, e, self.edges.encode.point(key))
