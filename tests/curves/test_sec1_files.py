import random
import re
import subprocess
from contextlib import suppress
from functools import cache

import pytest
from asn1crypto.keys import ECDomainParameters
from tools import require

from eccgen import EccgenError
from eccgen.curves import database, sec1
from eccgen.resolve import resolve

require("openssl")


@cache
def openssl(command):
    return subprocess.run(["openssl", *command.split()], check=True, capture_output=True).stdout


def explicit(name, options=""):
    return openssl(f"ecparam -name {name} -param_enc explicit {options}")


def edited(name, **fields):
    domain = ECDomainParameters.load(explicit(name, "-outform DER")).chosen
    for key, value in fields.items():
        domain[key] = value
    return domain.dump(force=True)


LISTED = re.findall(r"^  (\S+?) *:(.*)", openssl("ecparam -list_curves").decode(), re.MULTILINE)
PRIME_CURVES = [name for name, description in LISTED if "prime field" in description]


@pytest.fixture
def load(tmp_path):
    def load(content):
        (tmp_path / "stem.pem").write_bytes(content)
        (curve,) = resolve(str(tmp_path / "stem.pem"), allow_weak=True)
        return curve

    return load


@pytest.mark.parametrize("name", PRIME_CURVES)
def test_every_prime_curve_of_openssl(load, name):
    curve = load(explicit(name))
    assert curve.name == "stem"
    assert load(explicit(name, "-outform DER")) == curve
    assert load(explicit(name, "-conv_form compressed")) == curve
    if known := database.find(name):
        assert database.with_parameters_of(curve) is known
        assert load(openssl(f"ecparam -name {name}")) is known
        assert load(openssl(f"ecparam -name {name} -outform DER")) is known


def test_files_as_people_save_them(load):
    clean = explicit("prime192v1")
    for content in [
        clean.replace(b"\n", b"\r\n"),
        clean.replace(b"\n", b" "),
        clean.replace(b"\n", b" \n\n    "),
        clean.decode().encode("utf-8-sig"),
        clean.decode().encode("utf-16"),
        b"\n" + clean.rstrip(),
        clean + clean,
        *(explicit("prime192v1", option) for option in ("-text", "-genkey", "-no_seed", "-conv_form hybrid")),
        edited("prime192v1", cofactor=None),
    ]:
        assert load(content) == load(clean)


def test_an_omitted_cofactor_follows_from_the_order(load):
    assert load(edited("secp112r2", cofactor=None)).cofactor == 4


def test_a_refusal_names_the_cause(load):
    pem, der = explicit("prime192v1"), explicit("prime192v1", "-outform DER")
    for content, message in [
        (explicit("sect163k1"), "binary fields"),
        (openssl("ecparam -name c2tnb191v1"), "binary fields"),
        (openssl("ecparam -name secp160r1"), "secp160r1, which eccgen does not ship"),
        (openssl("ecparam -name prime192v1 -genkey -noout"), "no EC PARAMETERS"),
        (pem[:100], "cut short"),
        (openssl("ecparam -name secp384r1") + pem[:100], "cut short"),
        (pem.replace(b"\nM", b"\n?", 1), "Base64"),
        (der[:-1], "not valid EC parameters"),
        (der + b"\0", "trailing"),
        (der + bytes(20_000), "limit"),
        (b"\x05\x00", "implicit"),
        (b"\xff\xd8\xff", "neither DER nor Unicode"),
        (edited("prime192v1", cofactor=2), "cofactor is wrong"),
        (edited("prime192v1", cofactor=None, order=65537), "cofactor is missing"),
        (edited("prime192v1", base=b"\0"), "not the SEC 1 encoding"),
        (edited("prime192v1", base=b"\2" + (1).to_bytes(24)), "not on the curve"),
    ]:
        with pytest.raises(EccgenError, match=message):
            load(content)


@pytest.mark.parametrize("name", ["secp112r1", "sect113r1"])
def test_damaged_der_gives_a_message_and_never_a_crash(name):
    rng, der = random.Random(name), explicit(name, "-outform DER -conv_form compressed")
    for _ in range(1000):
        damaged = bytearray(der)
        for _ in range(rng.randint(1, 3)):
            damaged[rng.randrange(len(der))] = rng.choice([rng.randrange(8), rng.randrange(256)])
        with suppress(EccgenError):
            sec1.read_der(bytes(damaged), name)
