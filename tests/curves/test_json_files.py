import json
import os
import re
from dataclasses import replace
from pathlib import Path

import pytest
from fuzz.seeds import std_entry
from toy import toy_curve

from eccgen import EccgenError
from eccgen.curves import native
from eccgen.curves.database import lookup, shipped
from eccgen.curves.model import Montgomery, TwistedEdwards, Weierstrass
from eccgen.resolve import resolve


def unlabelled(curve):
    return replace(curve, name="mine", aliases=(), oids=(), standard="", schemes=())


CURVE = unlabelled(lookup("P-192"))
OURS, STD = native.to_entry(CURVE), std_entry(CURVE)


@pytest.fixture
def load(tmp_path):
    def load(content, encoding="utf-8", **options):
        path = tmp_path / "stem.json"
        path.write_text(content if isinstance(content, str) else json.dumps(content, indent=1), encoding)
        return resolve(str(path), **options)

    return load


def test_what_eccgen_writes_reads_back(load):
    assert load(native.dumps(shipped())) == shipped()
    toys = tuple(toy_curve(model, 4) for model in (Weierstrass, TwistedEdwards, Montgomery))
    assert load(native.dumps(toys), allow_weak=True) == toys


def test_a_files_own_name_need_not_be_utf_8(tmp_path):
    path = tmp_path / os.fsdecode(b"courbe-\xe9.json")
    path.write_text(native.dumps([CURVE]))
    assert resolve(str(path)) == (CURVE,)


@pytest.mark.parametrize("entry", [OURS, STD], ids=["ours", "std-curves"])
class TestAsPeopleSaveIt:
    @pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
    def test_encodings_and_line_ends(self, load, entry, encoding):
        assert load(json.dumps(entry, indent="\t").replace("\n", "\r\n"), encoding) == (CURVE,)

    @pytest.mark.parametrize(
        "spell",
        [
            lambda n: f'"0X{n:X}"',
            lambda n: f'" 0x00{n:x} "',
            lambda n: f'"{n:X}"',
            lambda n: f'"{n.to_bytes(24).hex(" ", 4)}"',
            lambda n: f'"{n.to_bytes(25).hex(":")}"',
            lambda n: '"{}"'.format(n.to_bytes(24).hex("\n", 8).replace("\n", "\n\t")),
            str,
        ],
    )
    def test_spellings_of_numbers(self, load, entry, spell):
        assert load(re.sub(r'"(0x\w+)"', lambda m: spell(int(m[1], 16)), json.dumps(entry))) == (CURVE,)

    def test_keys_in_capitals_and_extra_keys(self, load, entry):
        extra = {"seed": "12345", "model": "Weierstrass", "note": {"p": None}, "aliases": None, "oid": " "}
        assert load({key.upper(): value for key, value in (entry | extra).items()}) == (CURVE,)

    def test_the_name_defaults_to_the_stem(self, load, entry):
        assert load(entry | {"name": " "}) == (replace(CURVE, name="stem"),)

    def test_several_curves(self, load, entry):
        category = {"name": "group", "desc": "", "curves": [entry, entry | {"name": "other"}]}
        assert load(category) == (CURVE, replace(CURVE, name="other"))


@pytest.mark.parametrize("a", [-3, "-3", "-0x3", "\N{MINUS SIGN}3", -3.0, CURVE.p - 3])
def test_negative_coefficients(load, a):
    assert load(OURS | {"a": a}) == load(STD | {"params": STD["params"] | {"a": {"raw": a}}}) == (CURVE,)


def test_the_other_forms_of_std_curves(load):
    montgomery, edwards = toy_curve(Montgomery, 4), toy_curve(TwistedEdwards, 4, e=1)
    p, d, (u, v), c = edwards.p, edwards.equation.d, edwards.generator, 5
    scaled = replace(edwards, generator=(c * u, c * v))
    assert load(std_entry(montgomery, "Montgomery"), allow_weak=True) == (montgomery,)
    assert load(std_entry(edwards, "TwistedEdwards", a=1, d=d), allow_weak=True) == (edwards,)
    assert load(std_entry(scaled, "Edwards", c=c, d=d * pow(c, -4, p)), allow_weak=True) == (edwards,)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "the file is empty"),
        ({"curves": []}, "holds no curves"),
        ('{\n"p": 0x17}', "not valid JSON at line 2, before 'x17}'"),
        ("[]", "must be an object"),
        ("[" * 100_000, "nested too deeply"),
        ('{"p": ' + "9" * 5000 + "}", "limit of 4,096 bits"),
        (" " * (4 * 2**20 + 1), "limit of 4 MB"),
        (json.dumps(OURS)[:-1] + ', "b": 7}', "b: is given twice"),
        ({"format": 2, "curves": [OURS]}, '"format" is not 1'),
        ({"curves": [OURS, native.to_entry(replace(lookup("SM2"), name="MINE"))]}, "both be called mine"),
        (OURS | {"p": str(CURVE.p)}, "mine: p: .* could be hexadecimal or decimal"),
        (OURS | {"cofactor": "10"}, "could be hexadecimal or decimal"),
        (OURS | {"p": float(CURVE.p)}, "not an exact integer"),
        (OURS | {"p": "2^192 - 2^64 - 1"}, "not a number"),
        (OURS | {"p": 0}, "above 3"),
        (OURS | {"p": hex(2**1024 + 643)}, "1,025 bits"),
        (OURS | {"cofactor": True}, "must be an integer"),
        (OURS | {"gy": None}, '"gy" is missing'),
        (OURS | {"gy": 1}, "stem.json: mine: the generator is not on the curve"),
        (OURS | {"model": "hessian"}, "not one of weierstrass"),
        (OURS | {"name": "a\x1b[2Jb"}, "unprintable character"),
        (OURS | {"oids": ["1.2.3 */"]}, "not an OID"),
        (OURS | {"oids": ["1.40.3"]}, "not an OID"),
        (OURS | {"oids": ["1.3.0132"]}, "not an OID"),
        (OURS | {"schemes": ["bls"]}, "not one of gost"),
        (OURS | {"schemes": ["xdh"]}, "only for the parameters of Curve25519 and Curve448"),
        (native.to_entry(lookup("Curve25519")) | {"schemes": ["eddsa"]}, "of Ed25519 and Ed448"),
        (STD | {"field": {"type": "Binary", "degree": 163}}, "binary fields are not supported"),
        (STD | {"field": {"type": "Extension", "base": "0x7"}}, "extension fields are not supported"),
        (STD | {"params": {"a": {"poly": []}}}, 'params: a: "raw" is missing'),
        (std_entry(CURVE, "Edwards", c=0, d=2), "singular"),
        (native.to_entry(toy_curve(Weierstrass)), "weak: the order has . bits.*--allow-weak"),
    ],
    ids=lambda value: value[:30].strip() if isinstance(value, str) else "",
)
def test_a_refusal_names_the_cause(load, content, message):
    with pytest.raises(EccgenError, match=message):
        load(content)


def test_allow_weak_admits_no_invalid_curve(load):
    with pytest.raises(EccgenError, match="cofactor is wrong"):
        load(native.to_entry(toy_curve(Weierstrass)) | {"cofactor": 2}, allow_weak=True)


def test_schemes_that_a_file_may_ask_for(load):
    assert load(OURS | {"schemes": ["GOST", "sm2"]})[0].schemes == ("gost", "sm2")
    assert load(native.to_entry(lookup("Ed25519")) | {"name": "mine"})[0].schemes == ("eddsa",)


def test_a_list_of_one_may_have_its_key_in_the_singular(load):
    (curve,) = load(OURS | {"alias": "other", "oid": "1.2.3", "scheme": "gost"})
    assert (curve.aliases, curve.oids, curve.schemes) == (("other",), ("1.2.3",), ("gost",))


def test_a_shipped_name_wins_over_a_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("SM2").write_text(json.dumps(OURS))
    assert resolve("SM2") == (lookup("SM2"),)
    assert resolve("./SM2") == (CURVE,)
    for argument, message in [
        ("absent.json", "No such file"),
        (".", "directory"),
        ("SM3", "nearest is SM2"),
    ]:
        with pytest.raises(EccgenError, match=message):
            resolve(argument)
