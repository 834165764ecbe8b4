"""Verdicts on the shipped formulas, on published ones, and on ones with a planted fault."""

import re
from dataclasses import replace
from itertools import product

import pytest
from click.testing import CliRunner
from public_data import shared
from toy import points, toy_curve

from eccgen import DATA, EccgenError
from eccgen.cli import main
from eccgen.curves import affine
from eccgen.curves.database import lookup
from eccgen.curves.model import Curve, Montgomery, TwistedEdwards, Weierstrass
from eccgen.formulas import files, library
from eccgen.formulas.classification import Rating, judge
from eccgen.formulas.op3 import parse
from eccgen.plan.model import model_of
from eccgen.proof import law

SHIPPED = sorted(f"{path.parent.name}/{path.stem}" for path in (DATA / "op3").glob("*/*.op3"))
LAWS = [name for name in SHIPPED if re.search(r"/(lanes-|jacobian-batch-)?(add|madd|dbl|ladder)-", name)]
# The checker proves these on every generation that uses them.
MAPS = {"from-wire", "to-wire", "y-squared", "x-squared", "to-montgomery", "from-jacobian", "to-jacobian"}
CHAINS = {"to-chain", "from-chain", "chain-dbl-a-3", "chain-dbl-a0", "chain-dbl-general"}
CURVES = {
    "weierstrass": ["P-256", "secp256k1", "brainpoolP384r1", toy_curve(Weierstrass)],
    "edwards": ["Ed25519", "Ed448", "E448", toy_curve(TwistedEdwards, 4, complete=True)],
    "montgomery": ["Curve25519", "Curve448", toy_curve(Montgomery, 4)],
}
SAMPLES = [
    ("add-2015-rcb", "P-256", Rating.COMPLETE, "addition in projective Weierstrass"),
    ("add-bearssl-v06", "P-384", Rating.INCOMPLETE, "addition in jacobian"),
    ("add-openssl-z256", "P-256", Rating.INCOMPLETE, "addition in jacobian"),
    ("madd-secp256k1-v040", "secp256k1", Rating.INCOMPLETE, "mixed addition in jacobian"),
    ("dbl-gecc-321", "P-256", Rating.COMPLETE, "doubling in jacobian"),
    ("dbl-secp256k1-v040", "secp256k1", Rating.COMPLETE, "doubling in jacobian"),
    ("dbl-sunec-v21-ed25519", "Ed25519", Rating.COMPLETE, "doubling in extended"),
    ("ladd-rfc7748", "Curve25519", Rating.COMPLETE, "ladder step in xz Montgomery"),
]
CHORD = "r = Y2-Y1\ns = X2-X1\nt = 1/s\nm = r*t\nX3 = m^2-X1-X2\nY3 = m*(X1-X3)-Y1\nZ3 = 1\n"
TANGENT = "w = 3*X1^2+a*Z1^2\nS = 4*X1*Y1^2*Z1\nh = w^2-2*S\ns = 2*Y1*Z1\n"
TANGENT += "X3 = h*s\nY3 = w*(S-h)-2*(Y1*s)^2\nZ3 = s^3\n"
JACOBIAN = "M = 3*X1^2+a*Z1^4\nS = 4*X1*Y1^2\nX3 = M^2-2*S\nY3 = M*(S-X3)-8*Y1^4\nZ3 = 2*Y1*Z1\n"
CO_Z = "assume Z1 = Z2\nh = X2-X1\nr = Y2-Y1\nB = X1*h^2\nC = X2*h^2\n"
CO_Z += "X3 = r^2-B-C\nY3 = r*(B-X3)-Y1*(C-B)\nZ3 = Z1*h\n"
EDWARDS_DOUBLE = "E = a*X1^2\nF = E+Y1^2\nJ = F-2*Z1^2\nX3 = 2*X1*Y1*J\nY3 = F*(E-Y1^2)\nZ3 = F*J\n"
DIFFERENTIAL = "X5 = Z1*(X2*X3-Z2*Z3)^2\nZ5 = X1*(X2*Z3-Z2*X3)^2\n"


def as_curve(curve):
    return curve if isinstance(curve, Curve) else lookup(curve)


def verdict(formula, curve):
    curve, formula = as_curve(curve), parse(formula, "f.op3") if isinstance(formula, str) else formula
    return judge(formula, curve, model_of(curve).equation)


def text_of(name):
    return (DATA / "op3" / f"{name}.op3").read_text()


def sample(name):
    return files.read(shared(f"op3-samples/{name}.op3"))


def slips(formula):
    """The formula with one statement changed, for each statement whose result is used."""
    needed = {name for name in formula.writes if re.fullmatch("[XYZ][345]", name)}
    needed |= {"T3"} if formula.coords == "extended" else {f"{d.target}3" for d in formula.definitions}
    for i, statement in reversed(list(enumerate(formula.statements))):
        if statement.target in needed:
            needed = needed - {statement.target} | statement.reads
            changed = parse(f"{statement.text}+1", "slip").statements
            yield replace(formula, statements=formula.statements[:i] + changed + formula.statements[i + 1 :])


def test_no_shipped_file_is_left_out():
    assert {name.split("/")[1] for name in set(SHIPPED) - set(LAWS)} == {
        "chord",
        "jacobian-chord",
        "sums-step",
        *MAPS,
        *CHAINS,
    }


@pytest.mark.parametrize("name", LAWS)
def test_every_shipped_formula_is_the_complete_law_wherever_its_assumptions_hold(name):
    curves = map(as_curve, CURVES[name.split("/")[0]])
    verdicts = [judge(library.load(name), curve, curve.equation) for curve in curves]
    fitting = [each for each in verdicts if each.rating is not Rating.UNMET]
    assert len(fitting) >= (len(verdicts) if name.endswith("general") else 1)
    assert {(each.rating, each.is_reference) for each in fitting} == {
        (Rating.COMPLETE, "jacobian" not in name)
    }


@pytest.mark.parametrize("curve", CURVES["weierstrass"], ids=str)
def test_the_chord_rule_fails_only_for_equal_points(curve):
    chord, wire = library.load("weierstrass/chord"), as_curve(curve).wire
    assert verdict(chord, curve).reason == "it fails at least for P1 = P2"

    def run(first, second):
        inputs = dict(zip(["X1", "Y1", "Z1", "X2", "Y2", "Z2"], [*first, *second], strict=True))
        return [chord.run(inputs, {"a": wire.a, "b": wire.b}, wire.p)[f"{name}3"] for name in "XYZ"]

    law.Weierstrass(wire.p, wire.a, wire.b).prove_incomplete_addition(run)


@pytest.mark.parametrize(
    ("curve", "plain", "lanes"),
    [
        ("P-256", "a-3", "a-3"),
        ("brainpoolP256r1", "a-3", "a-3"),
        ("secp256k1", "a0", "a0"),
        ("id-GostR3410-2001-TestParamSet", "general", "general"),
        ("Ed25519", "e-1", "general"),
        ("Curve448", "e1", "general"),
    ],
    ids=str,
)
def test_the_most_special_variant_is_chosen(curve, plain, lanes):
    model = model_of(as_curve(curve))
    doubling = plain if model.name == "weierstrass" else "general"
    for role, variant in {
        "add": plain,
        "madd": plain,
        "dbl": doubling,
        "lanes-add": lanes,
        "lanes-dbl": lanes,
    }.items():
        assert model.formula(role).name == f"op3/{model.name}/{role}-{variant}.op3"


@pytest.mark.parametrize(("name", "curve", "rating", "subject"), SAMPLES)
def test_published_formulas_and_their_corrupted_copies(name, curve, rating, subject):
    formula = sample(name)
    for each in (formula, replace(formula, coords="")):
        found = verdict(each, curve)
        assert found.rating is rating
        assert found.subject.startswith(subject)
    assert {verdict(slip, curve).rating for slip in slips(formula)} == {Rating.WRONG}


@pytest.mark.parametrize(
    ("name", "curve"),
    [
        ("weierstrass/lanes-dbl-a-3", "P-256"),
        ("edwards/madd-e-1", "Ed25519"),
        ("montgomery/ladder-general", "Curve448"),
    ],
)
def test_a_slip_in_a_shipped_formula_is_wrong(name, curve):
    assert {verdict(slip, curve).rating for slip in slips(library.load(name))} == {Rating.WRONG}


@pytest.mark.parametrize(
    ("name", "curve", "rating", "reason"),
    [
        ("dbl-secp256k1-v040", "P-256", Rating.WRONG, "line 10.*right with a = 0"),
        ("madd-secp256k1-v040", "P-256", Rating.WRONG, "right with a = 0"),
        ("add-2015-rcb", "secp256k1", Rating.WRONG, "right with a = -3"),
        ("add-2015-rcb", "Ed25519", Rating.WRONG, "right with a = -3"),
        ("ladd-rfc7748", "P-256", Rating.WRONG, "right on a Montgomery curve"),
        ("dbl-gecc-321", "secp256k1", Rating.UNMET, "a = -3.*txt, line 4"),
        ("dbl-sunec-v21-ed25519", "Ed448", Rating.UNMET, "a = -1"),
        ("dbl-sunec-v21-ed25519", "P-256", Rating.UNMET, "twisted Edwards"),
    ],
)
def test_published_formulas_on_the_wrong_curve(name, curve, rating, reason):
    found = verdict(sample(name), curve)
    assert found.rating is rating
    assert re.search(reason, found.reason)


@pytest.mark.parametrize(
    ("text", "curve", "rating", "reason"),
    [
        (CHORD, "P-256", Rating.INCOMPLETE, "P1 = P2; for P1 = -P2"),
        (CO_Z, "P-256", Rating.INCOMPLETE, "P1 = P2"),
        (CO_Z.replace("assume Z1 = Z2", "t = Z2"), "P-256", Rating.WRONG, "X3"),
        (TANGENT, "P-256", Rating.INCOMPLETE, "neutral element"),
        (JACOBIAN, "Wei25519", Rating.COMPLETE, "never vanish"),
        (JACOBIAN + "X3 = X3*Y1^2\nY3 = Y3*Y1^3\nZ3 = Z3*Y1", "Wei25519", Rating.INCOMPLETE, "order 2"),
        (JACOBIAN + "t = Z1+1\nX3 = X3*t^2\nY3 = Y3*t^3\nZ3 = Z3*t", "P-256", Rating.UNKNOWN, ""),
        (JACOBIAN + "X3 = 0\nY3 = 0\nZ3 = 0", "P-256", Rating.WRONG, "always 0"),
        (JACOBIAN.replace("Z3", "Z4"), "P-256", Rating.WRONG, "never writes Z3"),
        (EDWARDS_DOUBLE, "Ed448", Rating.COMPLETE, "never vanish"),
        (DIFFERENTIAL, "Curve25519", Rating.UNKNOWN, ""),
        (text_of("weierstrass/add-general"), "Wei25519", Rating.INCOMPLETE, "order 2"),
        (
            text_of("edwards/add-general"),
            toy_curve(TwistedEdwards, 8, complete=False),
            Rating.UNKNOWN,
            "square",
        ),
        (text_of("weierstrass/add-a0"), "P-256", Rating.UNMET, "a = 0"),
        ("assume b = 1\n" + text_of("weierstrass/add-a-3"), "P-256", Rating.UNMET, "b = 1"),
        ("assume Z1 = 1\n" + text_of("weierstrass/add-a-3"), "P-256", Rating.UNKNOWN, ""),
    ],
    ids=range(16),
)
def test_other_operations_and_coordinates(text, curve, rating, reason):
    found = verdict(text, curve)
    assert found.rating is rating
    assert reason in found.reason


def test_a_doubling_is_called_complete_exactly_if_it_is_right_on_every_point():
    curve, ratings = toy_curve(Weierstrass, 2, bits=6), set()
    wire, p = curve.wire, curve.p
    for k, scale in product(range(12), ("X1-k*Z1^2", "Y1-k*X1*Z1+Z1^3")):
        formula = parse(f"assume k = {k}\n{JACOBIAN}t = {scale}\nX3 = X3*t^2\nY3 = Y3*t^3\nZ3 = Z3*t", "f")

        def is_right(point, formula=formula):
            out = formula.run({"X1": point[0], "Y1": point[1], "Z1": 1}, {"a": wire.a}, p)
            x, y, z = (out[f"{name}3"] for name in "XYZ")
            double = (x * pow(z, -2, p) % p, y * pow(z, -3, p) % p) if z else None
            return any((x, y, z)) and double == affine.add(wire, point, point)

        rating = judge(formula, curve, wire).rating
        assert rating is (Rating.COMPLETE if all(map(is_right, points(curve))) else Rating.INCOMPLETE)
        ratings.add(rating)
    assert ratings == {Rating.COMPLETE, Rating.INCOMPLETE}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("t = X1\n" + "t = t^2\n" * 300, "line 6: the degree"),
        ("t = X1-X1+3\n" + "t = t^2\n" * 300, "line 6: the degree"),
        ("t = 1/Y1\n" + "t = t+t\n" * 300, "line 6: the degree"),
        ("t = X1+Y1+Z1+X2+Y2+Z2+1\nt = t^4\nt = t^4\n", "line 3: the polynomials grow"),
        ("assume X1 = 0\n", "line 1: of a point"),
        ("assume Z1 = 0\n", "line 1: of a point"),
        ("define V = Z\nassume V1 = 1\n", "line 2: of a point"),
        ("define X = Z\n", "line 1: .*capital letter"),
        ("define int = Z\n", "line 1: .*capital letter"),
        ("define V = Z^2\n", "line 1: .*linear"),
        ("define V = Z+1\n", "line 1: .*linear"),
        ("coords inverted\n", "not supported"),
        ("t = a24*X1\n", "line 1: a24 has no value"),
        ("t = X1-X1\nt = 1/t\n", "line 2: this divides by 0"),
    ],
    ids=range(14),
)
def test_what_cannot_be_judged_is_refused(text, cause):
    with pytest.raises(EccgenError, match=cause):
        verdict(text + JACOBIAN, "P-256")


@pytest.mark.parametrize(
    ("curve", "status", "lines"),
    [
        ("P-256", 0, ["on secp256r1: complete", "add, madd, lanes-add"]),
        ("secp256k1", 1, ["not met", "line 4"]),
    ],
)
def test_the_command(curve, status, lines):
    result = CliRunner().invoke(main, ["formula", str(DATA / "op3/weierstrass/add-a-3.op3"), curve])
    assert result.exit_code == status
    assert all(line in result.output for line in lines)
