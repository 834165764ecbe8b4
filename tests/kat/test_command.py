"""eccgen kat"""

import re
import shlex
import sys
from dataclasses import replace

import pytest
from click.testing import CliRunner
from fuzz import seeds
from public_data import shared

from eccgen.cli import main
from eccgen.curves import native
from eccgen.kat import json_format


def kat(*arguments):
    return CliRunner().invoke(main, ["kat", "--short", *map(str, arguments)])


def contents(directory):
    return {path.name: path.read_bytes() for path in directory.iterdir()}


def test_json_names_its_oracle_and_has_the_added_scheme(tmp_path):
    assert kat("p-256", "prime256v1", "--scheme", "gost", "--seed", 3, "-o", tmp_path).exit_code == 0
    written = json_format.read(tmp_path / "secp256r1.json")
    assert (written.oracle, written.seed) == ("textbook", 3)
    assert "gost_vko" in {case.operation for case in written.cases}


def test_stored_vectors_export_like_fresh_ones(tmp_path):
    kat("Ed25519", "-o", tmp_path)
    kat("Ed25519", "--format", "tap", "-o", tmp_path / "fresh")
    stored = ["--vectors", str(tmp_path / "ed25519.json"), "--format", "tap", "-o", str(tmp_path / "stored")]
    assert CliRunner().invoke(main, ["kat", "Ed25519", *stored]).exit_code == 0
    assert contents(tmp_path / "stored") == contents(tmp_path / "fresh")
    assert "no vectors for secp256r1" in CliRunner().invoke(main, ["kat", "P-256", *stored]).stderr


def test_cavp_cases_are_added(tmp_path):
    result = kat("P-256", "--cavp", shared("vectors/cavp/PKV.rsp"), "-o", tmp_path)
    collected = [c for c in json_format.read(tmp_path / "secp256r1.json").cases if "PKV.rsp" in c.comment]
    assert collected
    assert f"{len(collected)} from CAVP" in result.stdout
    assert "skipped 0 sections on binary curves" in result.stdout


@pytest.mark.parametrize("format_name", ["json", "tap", "evp_test"])
def test_names_and_paths_stay_text(tmp_path, format_name):
    curve, published = tmp_path / "curve.json", tmp_path / "a\nINJECTED '\r\x1b.rsp"
    curve.write_text(native.dumps([replace(seeds.P192, name='../"*/ INJECTED', standard="INJECTED")]))
    published.write_bytes(seeds.cavp()[0].replace(b"# Made", b"# INJECTED"))
    assert kat(curve, "--cavp", published, "--format", format_name, "-o", tmp_path / "out").exit_code == 0
    lines = b"".join(contents(tmp_path / "out").values()).decode().splitlines()
    carriers = [line for line in lines if "INJECTED" in line]
    assert carriers
    for line in carriers:
        assert line.isprintable()
        if format_name == "tap":
            word, description, *rest = shlex.split(line)
            assert (word, len(rest), description.count("INJECTED")) == ("known_answer", 3, 1)
        else:
            assert re.fullmatch(r'# .*| +"\w+": ".*",', line)


def test_the_summary_accounts_for_every_case(tmp_path):
    summary = kat("P-256", "--format", "evp_test", "-o", tmp_path).stdout
    total, expressed, omitted = map(int, re.search(r"(\d+) cases\n.* (\d+) cases.* (\d+):", summary).groups())
    assert total == expressed + omitted
    assert omitted == sum(map(int, re.findall(r"^ +(\d+)  ", summary, re.MULTILINE)))
    stanzas = re.findall(
        r"^(Derive|Verify|PrivPubKeyPair) =", (tmp_path / "evppkey_secp256r1.txt").read_text(), re.MULTILINE
    )
    assert len(stanzas) == expressed


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["P-256", "--format", "gost-engine"], "can express none"),
        (["P-256", "P-257"], "unknown curve"),
        (["P-256", "--cavp", __file__], "line 1: "),
        (["P-256", "--oracle", "sage"], "optional extra `sage`"),
    ],
)
def test_a_failure_names_its_cause_and_writes_nothing(tmp_path, monkeypatch, arguments, message):
    monkeypatch.setitem(sys.modules, "eccgen.reference.sage", None)
    result = kat(*arguments, "-o", tmp_path / "out")
    assert result.exit_code == 1
    assert message in result.stderr
    assert not (tmp_path / "out").exists()
