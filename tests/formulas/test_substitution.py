"""A user's formula is what runs, or is refused with the reason."""

import re
from functools import cache

import built
import pytest
from click.testing import CliRunner
from public_data import shared
from toy import toy_curve

from eccgen import DATA, EccgenError
from eccgen.check.build import make
from eccgen.check.vectors import failures
from eccgen.cli import main
from eccgen.curves import native
from eccgen.curves.database import lookup
from eccgen.curves.model import Weierstrass
from eccgen.formulas import files
from eccgen.formulas.op3 import parse
from eccgen.formulas.roles import substitutes
from eccgen.kat.cases import generate_vectors
from eccgen.obligations import prove
from eccgen.plan.backends import Options
from eccgen.plan.curve_plan import build_plan
from eccgen.plan.model import model_of

# For each: the routines that must come from the user's file.
CASES = {
    ("P-256", "add", "add-2015-rcb"): ["pt_add", "pt_add_affine", "vpt_add", "vpt_add_affine", "pk_add"],
    ("Ed25519", "dbl", "dbl-sunec-v21-ed25519"): ["pt_double", "vpt_double", "pk_double"],
    ("Curve25519", "ladder", "ladd-rfc7748"): ["ladder_step", "pk_ladder_step"],
}


def sample(name):
    return files.read(shared(f"op3-samples/{name}.op3"))


def text_of(name):
    return (DATA / "op3" / f"{name}.op3").read_text()


def chosen(curve, texts):
    model = model_of(curve)
    own = {role: parse(text, f"{role}.op3") for role, text in texts.items()}
    return substitutes(own, curve, model.equation, model.formula)


def scaled(text, factor):
    return text + "".join(f"{name}3 = {name}3*({factor})\n" for name in "XYZ")


@cache
def cases(curve):
    return generate_vectors(lookup(curve)).cases


@pytest.mark.parametrize("backend", built.BACKENDS)
@pytest.mark.parametrize(("curve", "role", "name"), CASES)
def test_a_library_with_a_published_formula_passes_the_vectors(curve, role, name, backend):
    options = Options(formulas={role: sample(name)}, table_bytes=16 << 10)
    source = "".join(path.read_text() for path in built.source(lookup(curve), options).rglob("*.h"))
    for routine in CASES[curve, role, name]:
        comments = re.findall(rf"/\*((?:[^*]|\*(?!/))*)\*/\n[A-Z_ ]+ void {routine}\(", source)
        assert comments
        assert all(f"{name}.op3" in re.sub(r"-\n \* ", "-", comment) for comment in comments)
    library = built.library(lookup(curve), backend, options=options, cflags=("-O1",))
    assert not failures(cases(curve), library)


ADD, DBL = text_of("weierstrass/add-a-3"), text_of("weierstrass/dbl-a-3")
LANES_ADD, LANES_DBL = text_of("weierstrass/lanes-add-a-3"), text_of("weierstrass/lanes-dbl-a-3")


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        ({"add": ADD}, {"add": "add", "madd": "add", "lanes-add": "add", "lanes-dbl": "dbl-a-3"}),
        ({"madd": ADD}, {"madd": "madd"}),
        ({"lanes-add": LANES_ADD}, {"lanes-add": "lanes-add", "lanes-dbl": "lanes-dbl-a-3"}),
        (
            {"dbl": DBL, "lanes-dbl": LANES_DBL},
            {"dbl": "dbl", "lanes-dbl": "lanes-dbl", "lanes-add": "lanes-add-a-3"},
        ),
    ],
    ids=range(4),
)
def test_where_each_formula_runs(texts, expected):
    found = chosen(lookup("P-256"), texts)
    assert {role: re.sub(r".*/|\.op3", "", formula.name) for role, formula in found.items()} == expected


@pytest.mark.parametrize(
    ("curve", "texts", "reason"),
    [
        ("P-256", {"add": text_of("weierstrass/chord")}, "incomplete.*P1 = P2.*secret"),
        ("P-256", {"add": scaled(ADD, "Z1")}, "incomplete.*neutral"),
        ("P-256", {"add": scaled(ADD, "X1-5*Z2")}, "incomplete|not known to be complete"),
        ("P-256", {"add": "assume Z1 = 1\n" + ADD}, "not known to be complete"),
        ("P-256", {"add": "assume Z2 = 1\n" + ADD}, "not mixed additions"),
        ("P-256", {"add": ADD + "t = 1/X1"}, "incomplete"),
        ("P-256", {"add": ADD.replace("3*W", "2*W")}, "wrong: X3 .*add.op3, line"),
        ("P-256", {"add": DBL}, "not doublings"),
        ("P-256", {"dbl": scaled(DBL, "Y1")}, "only constant multiples"),
        ("P-256", {"add": LANES_ADD}, "further coordinates"),
        ("P-256", {"lanes-dbl": "define V = X\n" + DBL}, "never writes V3"),
        ("P-256", {"lanes-dbl": "define U = X\n" + LANES_DBL + "U3 = X3"}, "only 4 coordinates"),
        ("P-256", {"add": ADD, "lanes-dbl": LANES_DBL}, "`define` lines differ"),
        ("P-256", {"ladder": text_of("montgomery/ladder-general")}, "no ladder"),
        ("secp256k1", {"add": ADD}, "not met: it needs a = -3"),
        ("Wei25519", {"dbl": text_of("weierstrass/dbl-general")}, "stack uses extended"),
        (
            "brainpoolP256r1",
            {"add": f"assume a = {lookup('brainpoolP256r1').wire.a}\n" + text_of("weierstrass/add-general")},
            "isomorphic",
        ),
    ],
    ids=range(17),
)
def test_refusals(curve, texts, reason):
    with pytest.raises(EccgenError, match=reason):
        chosen(lookup(curve), texts)


def test_an_entry_that_cannot_be_negated_is_refused():
    formula = parse("define M = X+Y\n" + text_of("weierstrass/madd-a-3").replace("X2+Y2", "M2"), "f.op3")
    with pytest.raises(EccgenError, match="negating P2"):
        build_plan(toy_curve(Weierstrass, a=-3), Options(formulas={"madd": formula}))


def test_the_stack_covers_the_exceptions_of_the_law_on_a_curve_of_even_order():
    planned = build_plan(
        toy_curve(Weierstrass, 2, a=-3), Options(formulas={"add": parse(scaled(ADD, "-5"), "f.op3")})
    )
    prove(planned)
    assert "f.op3" in planned.portable[0].routines["pt_add_odd"].summary


def test_a_users_doubling_replaces_the_jacobian_chains():
    planned = build_plan(toy_curve(Weierstrass, a=-3), Options(formulas={"dbl": parse(DBL, "f.op3")}))
    prove(planned)
    doublings = [r for backend in planned.backends for r in backend.routines.values() if "double" in r.name]
    assert {"f.op3" in routine.summary for routine in doublings} == {True}


def test_a_users_names_stay_text(tmp_path):
    path = tmp_path / "my *\\\n#error $(x) ??.op3"
    path.write_text("assume affine = b\n" + ADD.replace("b*", "affine*").replace("XX", "int"))
    (tmp_path / "toy.json").write_text(native.dumps([toy_curve(Weierstrass, a=-3, bits=12)]))
    arguments = ["generate", str(tmp_path / "toy.json"), "--allow-weak", "-o", str(tmp_path / "out")]
    result = CliRunner().invoke(main, [*arguments, "--formula", f"add={path}"])
    assert result.exit_code == 0, result.output
    assert r"'add=my \052\134\012\043error" in (tmp_path / "out/eccgen.h").read_text()
    make(tmp_path / "out", cc="gcc", cflags=(*built.STRICT, "-O0", "-DECCGEN_PORTABLE"))


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["f.op3"], "ROLE=FILE"),
        (["tpl=f.op3"], "ROLE=FILE"),
        (["add=f", "add=g"], "twice"),
        (["add=none.op3"], "cannot read"),
    ],
)
def test_the_option_explains_itself(words, cause):
    result = CliRunner().invoke(main, ["prove", "P-256", *(f"--formula={word}" for word in words)])
    assert result.exit_code != 0
    assert cause in result.output
