"""Curves that OpenSSL has and eccgen does not ship, GOST curves, and key files from eccgen 0.1.0."""

import re
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from asn1crypto import keys, pem
from built import STRICT, once
from click.testing import CliRunner
from modules.hosts import GOST, NEW, NO_SYSTEM_CONF, PROVIDERS, SYSTEM, Host, run_doctor

from eccgen.check.build import make
from eccgen.cli import generate, main
from eccgen.curves import sec1
from eccgen.curves.database import lookup, shipped
from eccgen.targets.module import as_builtin, is_gost_curve

# The provider of eccgen 0.1.0 wrote these. Each NAME.sig is a signature of NAME.pub with SHA-256.
RELEASED_KEYS = Path(__file__).with_name("released_keys")
SECP224K1 = RELEASED_KEYS / "secp224k1-parameters.pem"


def build_module(*arguments):
    def create(directory):
        small = "--no-cpu-backends", "--table-size", "4", "--allow-weak"
        main(["generate", *map(str, arguments), *small, "-o", str(directory / "m")], standalone_mode=False)
        make(directory / "m", "all", "check", NO_SYSTEM_CONF, cflags=(*STRICT, "-O0"))

    return once(("module", arguments), create) / "m" / "openssl.cnf"


@pytest.fixture
def provider(tmp_path):
    shutil.copytree(RELEASED_KEYS, tmp_path, dirs_exist_ok=True)
    config = build_module(SECP224K1, GOST, NEW, "--target", "provider", "--gost-as-ecdsa")
    return Host(SYSTEM, tmp_path, config)


def test_every_prime_curve_of_openssl_is_matched_by_its_parameters(tmp_path):
    host = Host(SYSTEM, tmp_path, tmp_path).without_module()

    def read_parameters(name, encoding):
        return pem.unarmor(host.openssl(f"ecparam -name {name} -param_enc {encoding}").stdout.encode())[2]

    listing = host.openssl("ecparam -list_curves").stdout
    names = re.findall(r"^  (\S+?) *: .*prime field", listing, re.MULTILINE)
    assert len(names) > 35
    for name in set(names) - {"SM2"}:
        curve = sec1.read_der(read_parameters(name, "explicit"), "mine")
        builtin = as_builtin(curve)
        assert builtin.name == name or name.startswith("wap-")  # Some of these are second names.
        assert (
            builtin.oid
            == keys.ECDomainParameters.load(read_parameters(builtin.name, "named_curve")).chosen.dotted
        )


@pytest.mark.parametrize("kind", ["provider", "engine"])
def test_real_keys_on_an_unshipped_curve_are_served(kind, provider):
    host = provider
    if kind == "engine":
        host = replace(provider, configuration=build_module(SECP224K1, "--target", kind))
    reference = host.without_module()
    reference.make_key("secp224k1", "a")
    host.openssl("dgst -sha256 -sign a.key -out sig a.pub")
    reference.openssl("dgst -sha256 -verify a.pub -signature sig a.pub")
    assert host.calls() == {("secp224k1", "sign"): 1}
    assert run_doctor(host).exit_code == 0


def test_ecdh_with_a_cofactor_stays_openssls(tmp_path):
    reference = Host(SYSTEM, tmp_path, tmp_path).without_module()
    reference.openssl("ecparam -name secp128r2 -param_enc explicit -out mine.pem")
    host = Host(SYSTEM, tmp_path, build_module(tmp_path / "mine.pem", "--target", "provider"))
    host.make_key("secp128r2", "a")
    derive = "pkeyutl -derive -inkey a.key -peerkey a.pub -hexdump"
    assert host.openssl(derive).stdout == reference.openssl(derive).stdout
    assert set(host.calls()) == {("secp128r2", "keygen")}


@pytest.mark.parametrize("name", ["secp224k1", "gost", "mdc201601"])
def test_released_key_files_open(name, provider):
    provider.openssl(f"dgst -sha256 -verify {name}.pub -signature {name}.sig {name}.pub")
    provider.openssl(f"dgst -sha256 -sign {name}.key -out sig {name}.pub")
    provider.openssl(f"dgst -sha256 -verify {name}.pub -signature sig {name}.pub")
    provider.openssl(f"pkeyutl -derive -inkey {name}.key -peerkey {name}.pub -out secret")


def test_pkey_converts_a_derived_oid_to_openssls(provider):
    reference = provider.without_module()
    assert reference.openssl("pkey -in secp224k1.key", check=False).returncode != 0
    provider.openssl("pkey -in secp224k1.key -out new.key")
    provider.openssl("pkey -pubin -in secp224k1.pub -out new.pub")
    assert "ASN1 OID: secp224k1" in reference.openssl("pkey -in new.key -check -text").stdout
    assert (
        reference.openssl("pkey -in new.key -pubout").stdout == (provider.directory / "new.pub").read_text()
    )
    reference.openssl("dgst -sha256 -verify new.pub -signature secp224k1.sig secp224k1.pub")


def test_a_gost_curve_is_recognized_without_its_scheme():
    assert is_gost_curve(replace(lookup(GOST), name="mine", oids=(), schemes=()))


@pytest.mark.parametrize("kind", ["provider", "engine"])
def test_all_leaves_gost_curves_out(kind, tmp_path, monkeypatch):
    selected = []
    monkeypatch.setattr(
        generate, "generate_files", lambda _, request, *__: (selected.extend(request.curves) or {}, [])
    )
    CliRunner().invoke(main, ["generate", "--all", "--target", kind, "-o", str(tmp_path / "out")])
    omitted = {curve.name for curve in shipped() if curve not in selected}
    gost = {curve.name for curve in shipped() if "gost" in curve.name.lower()}
    assert omitted == gost | ({"FRP256v1", "Wei25519", "E448", "Wei448", NEW} if kind == "engine" else set())


@pytest.mark.parametrize(("kind", "version"), PROVIDERS)
def test_a_new_curve_signs_no_certificate(kind, version, tmp_path):
    host = Host.of(kind, version, tmp_path)
    host.make_key(NEW, "a")
    for option in ("-x509", "-new"):
        done = host.openssl(f"req {option} -subj /CN=a -key a.key", check=False)
        assert (done.returncode, done.stdout) == (1, "")
        assert "cannot sign a certificate" in done.stderr


@pytest.mark.parametrize(("kind", "version"), PROVIDERS)
def test_another_issuers_certificate_for_a_new_curve_verifies(kind, version, tmp_path):
    host = Host.of(kind, version, tmp_path)
    host.make_key(NEW, "a")
    host.make_certificate("prime256v1", "ca")
    host.openssl("x509 -new -subj /CN=a -force_pubkey a.pub -CA ca.crt -CAkey ca.key -out a.crt")
    host.openssl("verify -CAfile ca.crt a.crt")
