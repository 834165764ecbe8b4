"""The generated openssl.cnf keeps what the system's sets, and the modules obey it."""

import re
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from modules.hosts import ENGINES, NEW, PROVIDERS, SYSTEM, Host, build, handshake, run_doctor
from tools import require

from eccgen import EccgenError
from eccgen.check.build import run
from eccgen.check.doctor import OpenSSL
from eccgen.check.system_policy import find_lost_settings

TLS_POLICY = """ssl_conf = ssl
[ssl]
system_default = policy
[policy]
CipherString = ECDHE+AESGCM
Ciphersuites = TLS_AES_256_GCM_SHA384
Groups = P-384:P-256
SignatureAlgorithms = ECDSA+SHA256:RSA-PSS+SHA256
"""
LEGACY = """providers = providers
[providers]
default = active
legacy = active
[active]
activate = 1
"""
NO_DEFAULT = "providers = providers\n[providers]\nbase = active\nlegacy = active\n[active]\nactivate = 1\n"
FIPS = "alg_section = algorithms\n[algorithms]\ndefault_properties = fips=yes\n"
FIPS_MODE = "alg_section = algorithms\n[algorithms]\ndefault_properties = ?a.b=c\nfips_mode = yes\n"
BROKEN_RANDOM = "random = random\n[random]\nrandom = NO-SUCH-DRBG\n"
HASH_DRBG = "random = random\n[random]\nrandom = HASH-DRBG\ndigest = SHA512\n"
MODULES_FROM_3 = [(kind, version) for kind, version in PROVIDERS + ENGINES if version != "1.1.1"]


def write_system_config(directory, init):
    """`init` continues the initialization section."""
    path = directory / "the system's $file.cnf"
    path.write_text(f"openssl_conf = some_init\n[some_init]\n{init}")
    return path


def configure_hosts(kind, version, directory, init):
    """OpenSSL with the module over a system configuration, and under that configuration alone."""
    module, system = build(kind, version), write_system_config(directory, init)
    path = directory / "openssl.cnf"
    path.write_text(run([module / "tools/write_config", module / "eccgen.so", system]))
    return Host(version, directory, path), Host(version, directory, system)


def extend_config(host, text):
    path = host.directory / "site.cnf"
    path.write_text(f".include {host.configuration}\n{text}")
    return replace(host, configuration=path)


def list_ciphers(host):
    return host.openssl("ciphers -s").stdout


def is_accepted(host, command):
    return host.openssl(command, check=False).returncode == 0


@pytest.mark.parametrize(("kind", "version"), PROVIDERS + ENGINES)
def test_the_tls_policy_is_kept(kind, version, tmp_path):
    actual, reference = configure_hosts(kind, version, tmp_path, TLS_POLICY)
    assert list_ciphers(actual) == list_ciphers(reference) != list_ciphers(actual.without_module())
    reference.configuration.write_text(reference.configuration.read_text().replace("AESGCM", "CHACHA20"))
    assert "CHACHA20" in list_ciphers(actual)
    actual.make_key("prime256v1", "a")
    assert actual.calls()


@pytest.mark.parametrize("kind", ["provider", "engine"])
def test_make_includes_the_default_file_by_its_full_path(kind, tmp_path):
    module = shutil.copytree(build(kind, SYSTEM), tmp_path / "module")
    run(["make", "-C", module, "openssl.cnf"])
    assert '.include "/usr/lib/ssl/openssl.cnf"' in (module / "openssl.cnf").read_text()
    with pytest.raises(EccgenError, match="must start with /"):
        run(["make", "-C", module, "openssl.cnf", "SYSTEM_CONF=relative.cnf"])
    with pytest.raises(EccgenError, match="might include itself"):
        run(["make", "-C", module, "openssl.cnf", f"SYSTEM_CONF={module}/openssl.cnf"])


@pytest.mark.parametrize(("kind", "version"), PROVIDERS)
def test_a_new_group_joins_the_last_valid_list(kind, version, tmp_path):
    """A policy for several versions of OpenSSL has a list for each, and some discard the later ones."""
    later = "?X25519MLKEM768:P-384"
    actual, _ = configure_hosts(kind, version, tmp_path, f"{TLS_POLICY}2.Groups = {later}\n")
    actual.make_certificate("prime256v1", "a")
    handshake(actual, extend_config(actual, f"[eccgen_tls]\nGroups = {NEW}\n"), "a")
    assert (NEW, "derive") in actual.calls()


@pytest.mark.parametrize(("kind", "version"), PROVIDERS)
def test_a_new_group_and_a_site_file_extend_the_tls_policy(kind, version, tmp_path):
    actual, _ = configure_hosts(kind, version, tmp_path, TLS_POLICY)
    site = extend_config(actual, "[eccgen_tls]\nCiphersuites = TLS_AES_128_GCM_SHA256\n")
    assert list_ciphers(site) == list_ciphers(actual).replace("256_GCM_SHA384", "128_GCM_SHA256")
    actual.make_certificate("prime256v1", "a")
    handshake(actual, actual, "a")
    assert ("secp384r1", "derive") in actual.calls()
    handshake(actual, extend_config(actual, f"[eccgen_tls]\nGroups = {NEW}\n"), "a")
    assert (NEW, "derive") in actual.calls()


@pytest.mark.parametrize(("kind", "version"), PROVIDERS)
def test_the_systems_groups_hold_where_the_new_group_is_unavailable(kind, version, tmp_path):
    init = f"alg_section = algorithms\n{TLS_POLICY}[algorithms]\ndefault_properties = provider=default\n"
    actual, reference = configure_hosts(kind, version, tmp_path, init)
    openssl = OpenSSL(str(actual.binary), tmp_path, str(actual.configuration))
    assert find_lost_settings(openssl, str(reference.configuration)) == []
    actual.make_certificate("prime256v1", "a")
    assert re.search(r"Key: ECDH, secp384r1", handshake(actual, actual, "a"))


@pytest.mark.parametrize(("kind", "version"), MODULES_FROM_3)
@pytest.mark.parametrize("init", [FIPS, BROKEN_RANDOM, NO_DEFAULT], ids=["fips", "random", "no-default"])
def test_what_the_system_disables_stays_disabled(kind, version, init, tmp_path):
    actual, reference = configure_hosts(kind, version, tmp_path, init)
    for algorithm in ("X25519", "ED25519", "EC -pkeyopt group:P-256", "EC -pkeyopt group:P-224"):
        assert not is_accepted(reference, f"genpkey -algorithm {algorithm}")
        assert not is_accepted(actual, f"genpkey -algorithm {algorithm}")
    assert init == BROKEN_RANDOM or not actual.calls()


@pytest.mark.parametrize("kind", ["provider", "engine"])
@pytest.mark.parametrize("route", ["system", "fips_mode", "added after make", "site file"])
def test_a_module_serves_nothing_under_fips(kind, route, tmp_path):
    init = {"system": FIPS, "fips_mode": FIPS_MODE}.get(route, "")
    actual, _ = configure_hosts(kind, SYSTEM, tmp_path, init)
    if route == "added after make":
        write_system_config(tmp_path, FIPS)
    elif route == "site file":
        actual = extend_config(actual, f"[eccgen_init]\n{FIPS}")
    for curve in ("X25519", "prime256v1"):
        actual.without_module().make_key(curve, "a")
        assert not is_accepted(actual, "pkeyutl -derive -inkey a.key -peerkey a.pub -out secret")
    assert not actual.calls()


def test_the_engine_stands_aside_under_fips(tmp_path):
    """A program that lifts fips=yes for a call reaches OpenSSL's own code."""
    actual, _ = configure_hosts("engine", SYSTEM, tmp_path, FIPS)
    assert "[" not in actual.openssl("engine -c eccgen").stdout
    assert "X25519" in Host.of("engine", SYSTEM, tmp_path).openssl("engine -c eccgen").stdout


@pytest.mark.parametrize(("kind", "version"), PROVIDERS)
def test_default_properties_are_extended(kind, version, tmp_path):
    init = f"alg_section = a\n{LEGACY}[a]\ndefault_properties = provider!=legacy\n"
    actual, _ = configure_hosts(kind, version, tmp_path, init)
    assert not is_accepted(actual, "dgst -md4")
    actual.make_key("X25519", "a")
    assert actual.calls()


@pytest.mark.parametrize(("kind", "version"), PROVIDERS)
@pytest.mark.parametrize("curve", ["prime256v1", "brainpoolP256r1"])
def test_another_providers_digest_acts_as_without_the_module(kind, version, curve, tmp_path):
    actual, reference = configure_hosts(kind, version, tmp_path, LEGACY)
    reference.make_key(curve, "a")
    sign = "dgst -whirlpool -sign a.key -out sig a.pub"
    is_supported = is_accepted(reference, sign)
    assert is_accepted(actual, sign) == is_supported
    assert is_supported or version != SYSTEM
    assert is_accepted(reference, "dgst -whirlpool -verify a.pub -signature sig a.pub") == is_supported


def test_node_gets_the_provider_and_keeps_its_own_settings(tmp_path):
    node, module = require("node"), build("provider", SYSTEM)
    system = tmp_path / "system.cnf"
    system.write_text(f"nodejs_conf = node_init\n[node_init]\n{LEGACY}")
    (tmp_path / "openssl.cnf").write_text(run([module / "tools/write_config", module / "eccgen.so", system]))
    host = Host(SYSTEM, tmp_path, tmp_path / "openssl.cnf")
    host.run(node, "-e", "crypto.createHash('md4'); crypto.generateKeyPairSync('x25519')")
    assert ("X25519", "keygen") in host.calls()


@pytest.mark.parametrize(
    ("init", "losses"),
    [
        (TLS_POLICY, ["cipher suite TLS_AES_128_GCM_SHA256", "TLS group 0x001d", "signature scheme 0x0807"]),
        (LEGACY, ["provider legacy is missing"]),
        (FIPS, ["`openssl dgst -md5` is enabled again"]),
        (HASH_DRBG, ["HASH-DRBG @ default is missing"]),
    ],
    ids=["tls", "providers", "fips", "random"],
)
def test_doctor_reports_lost_settings(init, losses, tmp_path):
    actual, reference = configure_hosts("engine", SYSTEM, tmp_path, init)
    result = run_doctor(Host.of("engine", SYSTEM, tmp_path), system_conf=reference.configuration)
    assert result.exit_code == 1
    assert [loss for loss in losses if loss not in result.stderr] == []
    if init != FIPS:  # Without a FIPS provider, no command works.
        result = run_doctor(actual, system_conf=reference.configuration)
        assert result.exit_code == 0, result.output


def test_a_program_with_its_own_libcrypto_keeps_the_policy_and_is_not_served(tmp_path):
    """Its library context is not the module's libcrypto's to use."""
    source = Path(__file__).with_name("own_libcrypto.c")
    run(["cc", "-std=c23", source, "-l:libcrypto.a", "-o", tmp_path / "program"])
    for init, status in (("", 0), (BROKEN_RANDOM, 1)):
        actual, _ = configure_hosts("provider", SYSTEM, tmp_path, init)
        assert actual.run(tmp_path / "program", check=False).returncode == status
        assert not actual.calls()
