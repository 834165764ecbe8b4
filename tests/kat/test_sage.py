"""SageMath and the textbook model give the same vectors. `make test-sage` installs Sage and runs this."""

import pytest
from toy import toy_curve

from eccgen.curves.database import shipped
from eccgen.curves.model import Montgomery, TwistedEdwards, Weierstrass
from eccgen.kat.cases import generate_vectors

pytest.importorskip("passagemath_schemes", reason="needs the optional extra `sage`: run `make test-sage`")

TOYS = [toy_curve(Weierstrass, zero_x=True), toy_curve(TwistedEdwards, 8), toy_curve(Montgomery, 4)]


@pytest.mark.parametrize("curve", [*shipped(), *TOYS], ids=str)
def test_the_oracles_agree(curve):
    by_sage, by_textbook = generate_vectors(curve, oracle="sage"), generate_vectors(curve)
    assert by_sage.oracle.startswith("SageMath")
    assert by_sage.cases == by_textbook.cases
