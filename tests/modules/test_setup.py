"""Generating, configuring and installing a module, and what `eccgen doctor` says of it."""

import re
import shutil
from dataclasses import replace

import pytest
from click.testing import CliRunner
from modules import hosts
from modules.hosts import ENGINES, GOST, NEW, PROVIDERS, SYSTEM, Host, build, prefix, run_doctor

from eccgen import EccgenError
from eccgen.check import module_trace
from eccgen.check.build import make, run
from eccgen.cli import main
from eccgen.curves.database import lookup
from eccgen.targets import provider
from eccgen.targets.module import as_builtin
from eccgen.targets.rendering import Renderer


def edited(host, old, new):
    path = host.directory / "edited.cnf"
    path.write_text(re.sub(old, new, host.configuration.read_text()))
    return replace(host, configuration=path)


@pytest.mark.parametrize(("kind", "version"), PROVIDERS + ENGINES)
def test_doctor_shows_who_serves(kind, version, tmp_path):
    result = run_doctor(Host.of(kind, version, tmp_path), "--expect-module")
    assert result.exit_code == 0, result.output
    assert re.search(rf"^Module +{kind}$", result.stdout, re.MULTILINE)
    assert re.search(r"^secp384r1( +(ifma|adx|portable64)){4}$", result.stdout, re.MULTILINE)


def test_an_openssl_that_cannot_be_installed_is_skipped(tmp_path, monkeypatch):
    monkeypatch.setattr(hosts, "CACHE", tmp_path)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(pytest.skip.Exception, match="needs micromamba"):
        prefix("9.9")
    (tmp_path / "micromamba").write_text("#!/bin/sh\necho no such version; exit 1\n")
    (tmp_path / "micromamba").chmod(0o755)
    with pytest.raises(pytest.skip.Exception, match=r"OpenSSL 9\.9 .* no such version"):
        prefix("9.9")


def test_doctor_catches_a_bypass(tmp_path):
    result = run_doctor(edited(Host.of("provider", SYSTEM, tmp_path), "default_properties = .*", ""))
    assert result.exit_code == 1
    assert "BYPASSED" in result.stdout
    assert "default_properties" in result.stderr


def test_doctor_without_a_module(tmp_path):
    host = Host(SYSTEM, tmp_path, tmp_path).without_module()
    assert run_doctor(host).exit_code == 0
    assert "no module is loaded" in run_doctor(host, "--expect-module").stderr


@pytest.mark.parametrize(("kind", "version"), PROVIDERS + ENGINES)
def test_a_missing_module_is_loud(kind, version, tmp_path):
    if version == "1.1.1":
        pytest.skip("OpenSSL 1.1.1 ignores every error in its configuration")
    host = edited(Host.of(kind, version, tmp_path), r"eccgen\.so", "missing.so")
    done = host.openssl("rand -hex 1", check=False)
    assert "missing.so" in done.stderr
    assert done.returncode != 0


@pytest.mark.parametrize(
    ("name", "code_point", "cause"),
    [
        ("RSA", 0xFE00, "key type called RSA"),
        ("p-256", 0xFE00, "group called p-256"),
        (NEW, 29, "numbered 29"),
    ],
)
def test_a_new_curve_cannot_take_a_name_or_a_number_of_openssl(name, code_point, cause, tmp_path):
    module = build(
        "provider", SYSTEM, cflags=("-O0",), curves=[lookup(NEW)], code_point=code_point, edit=(NEW, name)
    )
    done = Host(SYSTEM, tmp_path, module / "openssl.cnf").openssl("rand -hex 1", check=False)
    assert cause in done.stderr


def test_a_new_curve_cannot_take_the_oid_of_a_curve_that_only_openssl_has(tmp_path):
    sect283k1 = "1.3.132.0.16"
    module = build("provider", SYSTEM, cflags=("-O0",), curves=[lookup(NEW)], oid=sect283k1)
    done = Host(SYSTEM, tmp_path, module / "openssl.cnf").openssl(f"genpkey -algorithm {NEW}", check=False)
    assert f"gives the OID of {NEW} to another curve" in done.stderr
    assert not done.stdout


def test_clang_builds_the_engine_without_a_warning(tmp_path):
    """The fuzz tests do that for the provider."""
    host = Host(SYSTEM, tmp_path, build("engine", SYSTEM, cc="clang") / "openssl.cnf")
    host.make_key("prime256v1", "a")
    assert host.calls()


def test_there_is_no_engine_for_openssl_4():
    prefix("4.0")
    with pytest.raises(EccgenError, match="no ENGINEs"):
        build("engine", "4.0")


@pytest.mark.parametrize("kind", ["provider", "engine"])
def test_the_folders_name_stays_text(kind, tmp_path):
    name = 'it\'s a "mod$ule" & #1 | \\n ${HOME} $(shell touch ran) `touch ran` @GROUPS@ @MODULE@ é;%:'
    out = shutil.copytree(build(kind, SYSTEM), tmp_path / name)
    make(out, "openssl.cnf")
    host = Host(SYSTEM, tmp_path, out / "openssl.cnf")
    assert str(build(kind, SYSTEM)) not in host.configuration.read_text()
    host.make_key("prime256v1", "a")
    assert host.calls()
    assert not (out / "ran").exists()


def test_from_the_command_to_an_installed_module(tmp_path):
    """With the portable back end, which loses to OpenSSL's P-256 and wins on brainpoolP256r1."""
    out, home = tmp_path / 'it\'s a "mod$ule" & co #1', tmp_path / "lib 'dir' #&"
    command = ["generate", "P-256", "brainpoolP256r1", "--target", "provider", "-o", str(out)]
    assert CliRunner().invoke(main, command).exit_code == 0
    flags = ["-O1", "-DECCGEN_PORTABLE"]
    assert not make(out, "all", "install", f"DESTDIR={tmp_path}/stage", f"MODULEDIR={home}", cflags=flags)
    assert CliRunner().invoke(main, [*command, "--check"]).exit_code == 0
    assert run(["nm", "-D", "--defined-only", out / "eccgen.so"]).split()[2::3] == [
        "OPENSSL_finish",
        "OPENSSL_init",
        "OSSL_provider_init",
    ]
    assert not home.exists()
    with pytest.raises(EccgenError, match="must start with /"):
        make(out, "install", "MODULEDIR=lib", cflags=flags)
    shutil.move(f"{tmp_path}/stage{home}", home)

    for place in (out, home):
        host = Host(SYSTEM, tmp_path, place / "openssl.cnf", force=False)
        host.make_certificate("prime256v1", "a")
        host.make_certificate("brainpoolP256r1", "b")
        seen = module_trace.take(tmp_path / "trace")
        assert seen.plan["prime256v1", "sign"] == module_trace.FORWARDED
        assert {curve for curve, _ in seen.calls} == {"brainpoolP256r1"}
        shutil.rmtree(place)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (f"{NEW} --target engine", "only --target provider"),
        (f"{NEW} --oid 1.2.3", "need --target provider"),
        (f"{NEW} --target provider --oid 1.40.3", "not an OID"),
        (f"{NEW} --target provider --oid 1.3.132.0.34", "the OID of secp384r1"),
        (f"{NEW} --target provider --name {'n' * 50}", "at most 49"),
        (f"{NEW} --target provider --code-point 65536", "1..0xFFFF"),
        (f"{GOST} --target provider", "eccgen patch gost-engine"),
        (f"{GOST} --target engine", "eccgen patch gost-engine"),
        ("P-256 --scheme gost --target provider", "--gost-as-ecdsa"),
        (f"{GOST} --gost-as-ecdsa", "need --target provider"),
        ("P-256 --target provider --oid 1.2.3", "there are 0"),
    ],
)
def test_refusals(arguments, cause, tmp_path):
    result = CliRunner().invoke(main, ["generate", *arguments.split(), "-o", str(tmp_path / "out")])
    assert cause in result.stderr
    assert not (tmp_path / "out").exists()


def test_parameters_decide_what_a_curve_is():
    real = lookup("P-256")
    assert as_builtin(replace(real, name="mine", oids=())).name == "prime256v1"
    x, y = real.generator
    assert as_builtin(replace(real, generator=(x, real.p - y))) is None


def test_two_curves_cannot_share_an_oid():
    curves = [replace(lookup(name), oids=("1.2.3",)) for name in (NEW, "Wei25519")]
    with pytest.raises(EccgenError, match="different OIDs"):
        provider.render_files(curves, Renderer([]))


def test_a_name_stays_text():
    files = provider.render_files([replace(lookup(NEW), name='a"b:$(c)*/')], Renderer([]), code_point=0xFE00)
    assert '.name = "a_b___c___"' in files["module_curves.c"]
    assert '":a_b___c___"\n' in files["tools/write_config.c"]
