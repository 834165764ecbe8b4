"""Implementations with faults that have shipped. Each passes ordinary cases, and the vectors catch it."""

from functools import cache

import pytest

from eccgen.api.outcome import ACCEPTED, Failure
from eccgen.curves.database import lookup
from eccgen.kat.cases import generate_vectors
from eccgen.reference.encoding import decode_big_endian, decode_little_endian
from eccgen.reference.model import require, require_finite
from eccgen.reference.textbook import TextbookGroup
from eccgen.schemes.ecdsa import ECDSAEquations
from eccgen.schemes.oracle import Oracle

GOST_256_A = "id-tc26-gost-3410-2012-256-paramSetA"


class LadderThatDividesByX(Oracle):
    """The x-only ladder of Brier and Joye, whose sum has the difference's x as a factor of Z."""

    def ecdh(self, priv, peer):
        p, a, b = self.p, self.curve.wire.a, self.curve.wire.b
        k, (x, _) = self.decode_private_key(priv), self.decode_point(peer)
        pair = [(1, 0), (x, 1)]
        for bit in map(int, f"{k:b}"):
            (x1, z1), (x2, z2) = pair[bit], pair[1 - bit]
            pair[1 - bit] = (
                ((x1 * x2 - a * z1 * z2) ** 2 - 4 * b * z1 * z2 * (x1 * z2 + x2 * z1)) % p,
                x * (x1 * z2 - x2 * z1) ** 2 % p,
            )
            pair[bit] = (
                ((x1 * x1 - a * z1 * z1) ** 2 - 8 * b * x1 * z1**3) % p,
                4 * z1 * (x1**3 + a * x1 * z1 * z1 + b * z1**3) % p,
            )
        require(pair[0][1], Failure.BAD_POINT)
        return self.encode.element(pair[0][0] * pow(pair[0][1], -1, p) % p)


class ScalarPaddedWithQ(Oracle):
    """Gives the scalar a fixed length by adding q, where hq was needed."""

    def compute_shared_point(self, k, peer):
        return require_finite(
            self.group.multiply(self.h * k + self.q, self.decode_point(peer)), Failure.BAD_POINT
        )


class CofactorInsideTheReduction(Oracle):
    def gost_vko(self, priv, peer, ukm):
        k = self.h * (decode_little_endian(ukm) or 1) * self.decode_private_key(priv) % self.q
        require(k, Failure.BAD_ARGUMENT)
        return self.encode.point(
            require_finite(self.group.multiply(k, self.decode_point(peer)), Failure.BAD_POINT)
        )


class AdditionWithoutDoubling(Oracle):
    def mixed_add(self, first, second):
        """Jacobian formulas give Z = 0 for equal points."""
        return None if first == second else self.group.add(first, second)

    def combine(self, k_base, k, point):
        # The last step of a signed 5-bit window, which is the only one that can meet its own addend.
        digit = (k + 16) % 32 - 16
        last = self.group.multiply(abs(digit), point if digit > 0 else self.group.negate(point))
        product = self.mixed_add(self.group.multiply(k - digit, point), last)
        return self.mixed_add(self.multiply_base(k_base), product)


class VerifierWithoutReduction(Oracle):
    def ecdsa_verify(self, rs, pub, digest):
        super().ecdsa_verify(rs, pub, digest)
        r, s = divmod(decode_big_endian(rs), 256**self.curve.scalar_bytes)
        x, _ = self.combine(
            *self.ecdsa.compute_multipliers(r, s, self.ecdsa.decode_digest(digest)), self.decode_point(pub)
        )
        require(x == r, Failure.BAD_SIGNATURE)
        return ACCEPTED


class DigestCutByBytes(Oracle):
    class Equations(ECDSAEquations):
        def decode_digest(self, digest):
            return decode_big_endian(digest[: (self.q.bit_length() + 7) // 8]) % self.q

    def __init__(self, curve, group_type):
        super().__init__(curve, group_type)
        self.ecdsa = self.Equations(self.q)


class DigestCutAfterItsZeros(DigestCutByBytes):
    class Equations(ECDSAEquations):
        def decode_digest(self, digest):
            return super().decode_digest(digest.lstrip(b"\0"))


@cache
def cases(name):
    return generate_vectors(lookup(name)).cases


ORDINARY = {
    "ecdh": "the peer is a random point",
    "gost_vko": "the peer is a random point",
    "mul": "k is random",
    "ecdsa_verify": "the digest is random",
}


@pytest.mark.parametrize(
    ("faulty", "name", "operation", "expected_comment"),
    [
        (LadderThatDividesByX, "P-256", "ecdh", "the peer is the point with x = 0"),
        (ScalarPaddedWithQ, GOST_256_A, "ecdh", "a point of order q plus small-order"),
        (CofactorInsideTheReduction, GOST_256_A, "gost_vko", "the peer is small-order"),
        (AdditionWithoutDoubling, "P-256", "mul", "k is q + 30"),
        (AdditionWithoutDoubling, "P-256", "ecdsa_verify", "the two products are equal"),
        (VerifierWithoutReduction, "P-256", "ecdsa_verify", "x(R) is just above q"),
        (DigestCutByBytes, "P-521", "ecdsa_verify", "the digest is 66 random bytes"),
        (DigestCutAfterItsZeros, "P-256", "ecdsa_verify", "the first two zero"),
    ],
)
def test_the_vectors_catch(faulty, name, operation, expected_comment):
    implementation = faulty(lookup(name), TextbookGroup)
    verdicts = {
        case.comment: implementation.compute_expected(operation, *case.arguments) == case.expected
        for case in cases(name)
        if case.operation == operation
    }
    assert verdicts[ORDINARY[operation]]
    assert any(expected_comment in comment for comment, right in verdicts.items() if not right)
