"""eccgen scoreboard, on figures that are made up."""

import re
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

from eccgen.bench.results import Cell, CurveResult, Results, read
from eccgen.cli import main

MARKUP = "<b>a|b</b>"
RESULTS = Results(
    cpu="A CPU",
    compiler="cc 1",
    cflags="-O2",
    arguments=["--all"],
    rounds=3,
    versions={"eccgen": "0", "OpenSSL": "3", "AWS-LC": "5", "nettle": "3", "dalek": None},
    curves=[
        CurveResult(
            "secp256r1",
            "ecdsa",
            "ifma",
            2048,
            4096,
            {
                "keygen": Cell({"eccgen": 2.0, "OpenSSL": 20.0, "AWS-LC": 8.0, "nettle": 9.0}, 1024),
                "verify": Cell({"eccgen": 10.0, "OpenSSL": 5.0, "AWS-LC": 7.0}, 512),
            },
        ),
        CurveResult(MARKUP, "gost", "portable32", 1024, 1024, {"sign": Cell({"eccgen": 150.0}, 1024)}),
    ],
)
SAVED = RESULTS.to_json()
TIME = '"eccgen": 2.0'


@pytest.fixture
def scoreboard(tmp_path):
    def run(*arguments, saved=SAVED):
        (tmp_path / "run.json").write_text(saved)
        return CliRunner().invoke(main, ["scoreboard", str(tmp_path / "run.json"), *map(str, arguments)])

    return run


@pytest.fixture
def written(scoreboard, tmp_path):
    def write(kind, *curves):
        assert scoreboard(*curves, f"--{kind}", tmp_path / "out").exit_code == 0
        return (tmp_path / "out").read_text()

    return write


def test_json_survives_a_round_trip(written):
    assert written("json") == SAVED


def test_markdown_compares_with_the_baseline_and_the_best_peer(written):
    lines = written("markdown").splitlines()
    assert "| secp256r1 | keygen | 2.00 | OpenSSL | 20.0 | 10.0x | AWS-LC | 8.00 | 4.00x |" in lines
    assert "| secp256r1 | verify | 10.0 | OpenSSL | 5.00 | 0.50x | OpenSSL | 5.00 | 0.50x |" in lines
    assert r"| \<b\>a\|b\</b\> | sign | 150 | - | - | - | - | - | - |" in lines
    assert "| secp256r1 | ecdsa | ifma | 2.0 | 4.0 | 1.0 | - | - | 0.5 |" in lines
    assert "- Not installed: dalek" in lines


def test_bars_are_logarithmic_and_a_loss_points_left(written):
    chart = ElementTree.fromstring(written("svg"))
    win, loss = (bar.attrib for bar in chart.iterfind("{*}rect[@height='14']"))
    axes = [
        float(line.get("d").split()[0][1:]) for line in chart.iterfind("{*}path[@stroke-dasharray='none']")
    ]
    assert float(win["width"]) == pytest.approx(2 * float(loss["width"]))  # 4x and 0.5x.
    assert float(win["x"]) == pytest.approx(axes[0])
    assert float(loss["x"]) + float(loss["width"]) == pytest.approx(axes[3])
    assert {"4.00x AWS-LC", MARKUP} <= {"".join(text.itertext()) for text in chart.iterfind("{*}text")}


def test_the_page_is_self_contained_and_keeps_names_as_text(written):
    page = written("html")
    assert page.count('role="img"') == 2
    assert "nettle</th>" in page
    assert "&lt;b&gt;a|b" in page
    assert not re.search(r"<b>|<script|<link|src=|href=|url\(", page)


def test_curves_are_chosen_by_any_of_their_names(written, scoreboard):
    chart = written("svg", "p-256")
    assert "secp256r1" in chart
    assert "a|b" not in chart
    assert "has no figures for secp384r1" in scoreboard("P-384").stderr


@pytest.mark.parametrize("kind", ["svg", "html", "markdown"])
def test_every_text_of_the_file_stays_text(kind, scoreboard, tmp_path):
    text = "\"'><script>[a](b)|\n# \x1b\0\ud800 \N{CYRILLIC CAPITAL LETTER ZHE}\\<i>"
    cells = {"sign": Cell({"eccgen": 1, text: 2}, 1)}
    curve = replace(RESULTS.curves[0], name=text, scheme=text, backend=text, cells=cells, batches=cells)
    saved = Results(text, text, text, [text], 1, {text: text, f"{text}!": None}, [curve]).to_json()
    result = scoreboard(f"--{kind}", tmp_path / "out", saved=saved)
    assert result.exit_code == 0
    report = (tmp_path / "out").read_text()
    assert "\N{CYRILLIC CAPITAL LETTER ZHE}" in report and "<script>" not in report
    assert not re.search("[\x1b\0]|\n# ", report + result.output)
    if kind == "svg":
        ElementTree.fromstring(report)
    if kind == "markdown":
        assert "[a]" not in report and ")|" not in report and r"\\\<i\>" in report


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_windows_has_saved(encoding, tmp_path):
    (tmp_path / "run.json").write_text(SAVED, encoding, newline="\r\n")
    assert read(tmp_path / "run.json") == RESULTS


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (SAVED, "", "line 1 column 1"),
        (SAVED, "[]", "run: Input should be a dictionary"),
        (SAVED, "[" * 100_000, "recursion"),
        (SAVED, " " * (5 << 20), "limit of 4 MB"),
        (SAVED[SAVED.index('"curves"') :], '"curves": []}', "it has no curve"),
        (TIME, '"other": 2', "run['curves'][0]['cells']['keygen']: microseconds has no time for eccgen"),
        (TIME, '"eccgen": 0', "['keygen']['microseconds']['eccgen']: Input should be greater than"),
        (TIME, '"eccgen": 1e-320', "['eccgen']: Input should be greater than"),
        (TIME, '"eccgen": 1e10', "['eccgen']: Input should be less than or equal to 1000000000"),
        (TIME, '"eccgen": NaN', "['eccgen']: Input should be a finite number"),
        (TIME, '"eccgen": 1e999', "['eccgen']: Input should be a finite number"),
        (TIME, '"eccgen": "2"', "['eccgen']: Input should be a valid number"),
        (TIME, '"eccgen": true', "['eccgen']: Input should be a valid number"),
        (TIME, '"eccgen": 2, "eccgen": 3', "it has 'eccgen' twice"),
        ("2048", "null", "run['curves'][0]['code_bytes']: Input should be a valid integer"),
        ("2048", "true", "['code_bytes']: Input should be a valid integer"),
        ("2048", "-1", "['code_bytes']: Input should be greater than or equal to 0"),
        ('"A CPU"', "5", "run['cpu']: Input should be a valid string"),
        ('"cpu": "A CPU",', "", "run['cpu']: Field required"),
        ('"stack_bytes": 512', '"stack_bytes": 512, "heap": 1', "['verify']['heap']: Unexpected"),
        ('"--all"', "[]", "run['arguments'][0]: Input should be a valid string"),
        ("keygen", "other", "there is no operation 'other'"),
        (MARKUP, "secp256r1", "it has 'secp256r1' twice"),
    ],
    ids=lambda text: text[:20],
)
def test_another_file_is_refused_with_the_cause(scoreboard, old, new, cause):
    message = scoreboard(saved=SAVED.replace(old, new)).stderr
    assert "is not what `eccgen bench --json` writes" in message
    assert cause in message
