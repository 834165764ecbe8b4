"""Getting and translating the crate, and what the command says of it."""

import re

import pytest
from fiat.support import generate, needs_cargo

from eccgen import EccgenError
from eccgen.check.build import make
from eccgen.field.fiat import crate
from eccgen.field.fiat.rust import translate

FROM_CRATE = "--field", "fiat", "--fiat-crate"


@needs_cargo
def test_the_output_says_where_each_field_is_from(tmp_path):
    result = generate(tmp_path, "P-224", "P-256", *FROM_CRATE)
    assert result.exit_code == 0, result.output
    assert result.stderr.count("no code for the order of") == 1
    assert "order of secp224r1" in result.stderr
    folder = tmp_path / "curves/secp224r1"
    arithmetic = (folder / "arithmetic_portable32.h").read_text()
    assert "secp224r1 secp256r1 --field fiat --fiat-crate --target" in arithmetic
    sources = dict(re.findall(r"An element modulo (.): .*\n \* Source: (.*)", arithmetic))
    assert sources["p"].startswith("the fiat-crypto crate 0.3.0, Coq-verified, though our translation")
    assert sources["q"].startswith("eccgen, ")
    assert "barrier(x2) & arg3" in (folder / "fiat_fe_64.h").read_text()
    assert not list(tmp_path.glob("curves/*/*ifma*"))


@needs_cargo
def test_32_bit_code_that_needs_int128_says_so(tmp_path):
    assert "32-bit code for Curve448 needs __int128" in generate(tmp_path, "Curve448", *FROM_CRATE).stderr
    with pytest.raises(EccgenError, match=r"fiat_fe_32\.h needs __int128"):
        make(tmp_path, cflags=["-U__SIZEOF_INT128__"])


@needs_cargo
def test_another_checksum_is_refused(monkeypatch, empty_cache):
    monkeypatch.setattr(crate, "CHECKSUM", "0" * 64)
    with pytest.raises(EccgenError, match=r"(?s)cargo could not get fiat-crypto.*checksum"):
        crate.rust_files()
    assert not any(path.read_bytes() for path in empty_cache.iterdir())


def test_without_cargo_it_says_what_to_install(monkeypatch, empty_cache):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(EccgenError, match="put fiat_crypto on PATH, or install cargo"):
        crate.rust_files()


@needs_cargo
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("(x1 >> 64)", "(x1 / 64)"),
        ("(x1 >> 64)", "x1.rotate_left(1)"),
        ("*out1 = x2;", "if arg1 == 0 { *out1 = x2; }"),
        ("as u128", "as u16"),
        ("((x2 & arg3) | ((!x2) & arg2))", "(((!x2) & arg2) | (x2 & arg3))"),
    ],
)
def test_unforeseen_rust_is_refused(old, new):
    with pytest.raises(EccgenError, match="cannot translate"):
        translate(crate.rust_files()["p224_64"].replace(old, new), crate.VERSION)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("brainpoolP256r1", *FROM_CRATE), "Install fiat-crypto's generator"),
        (("P-256", "--field", "fiat", "--fiat-generator", "no-such-program"), "is not a program"),
        (("P-256", "--fiat-crate"), "need --field fiat"),
        (("P-256", *FROM_CRATE, "--fiat-generator", "fiat_crypto"), "not both"),
    ],
)
def test_p_never_falls_back_to_our_own_code(tmp_path, arguments, message):
    result = generate(tmp_path / "out", *arguments)
    assert result.exit_code != 0
    assert message in result.stderr
    assert not (tmp_path / "out").exists()
