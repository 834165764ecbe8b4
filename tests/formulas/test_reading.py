"""op3 files as people write and save them, and what is refused on sight."""

import pytest

from eccgen import EccgenError
from eccgen.formulas import files
from eccgen.formulas.op3 import parse

P = 1009
TEXT = "# A remark, by Müller.\nassume k = 2 a\nx_2 = x^2\nlambda = k*x_2\nr = -lambda\nr = r/2\n"


def result(formula):
    return formula.run({"x": 5}, {"a": 7}, P)["r"]


@pytest.mark.parametrize(
    "content",
    [
        TEXT.encode(),
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.encode("cp1252"),
        TEXT.replace("\n", "\r\n").encode(),
        TEXT.replace("\n", "\r").encode(),
        TEXT.replace("\n", " \n\n\t").encode(),
        TEXT.replace(" ", "\t").encode(),
        TEXT.replace(" ", "\N{NO-BREAK SPACE}").encode(),
        TEXT.replace(" = ", "=").replace("*", "  *  ").replace("^", " ^ ").encode(),
        TEXT.rstrip().encode(),
        TEXT.replace("-", "\N{MINUS SIGN}").replace("assume", "Assume").encode(),
    ],
    ids=range(12),
)
def test_a_file_means_the_same_however_it_is_saved(tmp_path, content):
    (tmp_path / "f.op3").write_bytes(content)
    assert result(files.read(tmp_path / "f.op3")) == -7 * 25 % P


@pytest.mark.parametrize("sibling", ["v0.4", "v0.4.txt"])
def test_the_description_file_is_read_too(tmp_path, sibling):
    description = "source 2007 A--B\nappliesto xz\nunified\nparameter k\nassume k = 3 a\ncompute r = k x\n"
    (tmp_path / sibling).write_text(description + "coords Jacobian-3\n")
    (tmp_path / "v0.4.op3").write_text("r = k*x")
    formula = files.read(tmp_path / "v0.4.op3")
    assert (result(formula), formula.coords) == (105, "jacobian")
    assert formula.unmet({"a": 7}, P).place == f"{tmp_path / sibling}, line 7"
    assert formula.unmet({"a": P - 3}, P) is None


@pytest.mark.parametrize(
    ("text", "holds"),
    [
        ("k = 4 a", lambda k: k - 28),
        ("k = a a (a+1)", lambda k: k - 392),
        ("4 k = a+2", lambda k: 4 * k - 9),
        ("k*2 = 1", lambda k: 2 * k - 1),
        ("k a = 1", lambda k: 7 * k - 1),
        ("k = (1+a)/(1-a)", lambda k: 6 * k + 8),
        ("k^2 = -1", lambda k: k * k + 1),
        ("a = k^2", lambda k: k * k - 7),
    ],
)
def test_an_assumption_is_solved_for_its_new_name(text, holds):
    assert holds(parse(f"assume {text}", "f").parameters({"a": 7}, P)["k"]) % P == 0


def test_an_assumption_without_a_solution_is_unmet():
    assert parse("assume i^2 = -1", "f").unmet({}, 1019).text == "i^2 = -1"


def test_an_assumption_changes_neither_a_constant_nor_an_input():
    formula = parse("assume x = 1\nassume a = 3\nr = a*x", "f")
    assert (result(formula), formula.unmet({"a": 7}, P).text) == (35, "a = 3")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("error: not sure how to handle X3 = a", "failed to convert"),
        ("r == x", "not of the form"),
        ("r = x \N{MULTIPLICATION SIGN} 1", "not of the form"),
        ("r = x; s = x", "not of the form"),
        ("r = x */ x", "not op3"),
        ("r = x /* x", "not op3"),
        ("r = x // 2", "not op3"),
        ("r = x y", "not op3"),
        ("r = f(x)", "not op3"),
        ("r = 0x10*x", "not op3"),
        ("r = x^9", "not op3"),
        ("r = x^x", "not op3"),
        ("r = (x^8)^8", "not op3"),
        ("r = x" + "+x" * 100, "longer than"),
        ("coords */", "does not name"),
        ("r = y", "y has no value"),
        ("r = x/0", "divides by 0"),
        ("assume k = j", "j and k have no value"),
        ("assume k = k", "cannot be solved"),
        ("assume k^8 k^8 = 1", "cannot be solved"),
    ],
)
def test_errors_give_the_line(line, cause):
    with pytest.raises(EccgenError, match=f"f.op3, line 3: .*{cause}"):
        result(parse(f"t = x\f\n\n{line}\n", "f.op3"))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "cannot read"),
        ("# nothing", "no statements"),
        ("#" * 70_000, "64 KB"),
        ("t = x\n" * 401, "line 401"),
    ],
    ids=range(4),
)
def test_files_that_are_missing_empty_or_too_large(tmp_path, content, cause):
    if content:
        (tmp_path / "f.op3").write_text(content)
    with pytest.raises(EccgenError, match=cause):
        files.read(tmp_path / "f.op3")
