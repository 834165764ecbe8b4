import json

import pytest
from public_data import shared

from eccgen import DATA, EccgenError
from eccgen.curves import files, native
from eccgen.curves.database import lookup, shipped, with_parameters_of
from eccgen.curves.security import weaknesses
from eccgen.curves.validation import validate


@pytest.mark.parametrize("curve", shipped(), ids=str)
def test_a_shipped_curve_is_valid_and_strong(curve):
    validate(curve)
    assert weaknesses(curve) == []
    assert curve.standard


def test_every_label_finds_its_curve_in_any_case():
    assert len({curve.identifier for curve in shipped()}) == 37
    for curve in shipped():
        for label in (curve.name, *curve.aliases, *curve.oids):
            assert lookup(label) is lookup(label.upper()) is lookup(label.lower()) is curve


def test_schemes():
    others = {"SM2": "sm2", "Curve25519": "xdh", "Curve448": "xdh", "Ed25519": "eddsa", "Ed448": "eddsa"}
    expected = {curve.name: "gost" for curve in shipped() if "gost" in curve.identifier} | others
    assert {curve.name: " ".join(curve.schemes) for curve in shipped() if curve.schemes} == expected


def test_the_database_is_in_the_form_that_eccgen_writes():
    assert json.loads(native.dumps(shipped())) == json.loads((DATA / "curves.json").read_text())


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("p256", "nearest are P-256,"),
        ("secp348r1", "nearest are secp384r1"),
        ("cryptopro-b", "nearest is id-GostR3410-2001-CryptoPro-B-ParamSet"),
        ("qqq", r"'qqq'\. `eccgen list`"),
        ("sect283k1", "binary fields"),
        ("B-163", "binary fields"),
    ],
)
def test_unknown_names(name, message):
    with pytest.raises(EccgenError, match=message):
        lookup(name)


def test_the_database_agrees_with_the_published_parameters():
    path = shared("curves/curves.json")
    for published, entry in zip(files.read(path), json.loads(path.read_text())["curves"], strict=True):
        curve = with_parameters_of(published)
        assert (curve.name, set(curve.aliases)) == (published.name, set(published.aliases))
        assert curve.oids[:1] == published.oids
        alias_oids = dict(zip(curve.aliases, curve.oids[1:], strict=False))
        assert alias_oids.items() >= entry.get("alias_oids", {}).items()
