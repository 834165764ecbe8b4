"""A miscompiled module is caught by its self-test, by `make check` and by `eccgen doctor`."""

import os
import re
import shutil

import pytest
from modules.hosts import ENGINES, NEW, PROVIDERS, SYSTEM, Host, build, flags_for, run_doctor

from eccgen.curves.database import lookup

either_kind = pytest.mark.parametrize("kind", ["provider", "engine"])


def plant_fault(kind, directory, edit_source, curves=("P-256", "X25519")):
    """A copy of the module, with `edit_source(name, text)` applied to each file of C."""
    settings = {"code_point": None} if kind == "provider" else {}
    original = build(kind, SYSTEM, cflags=("-O0",), curves=[*map(lookup, curves)], **settings)
    host = Host(SYSTEM, directory, shutil.copytree(original, directory / "module") / "openssl.cnf")
    for path in (directory / "module").glob("*.c"):
        if (text := edit_source(path.name, path.read_text())) != path.read_text():
            path.write_text(text)
    run_make(host, "all")
    return host


def run_make(host, target, *variables, check=True):
    module = host.configuration.parent
    kept = [f"--old-file={path.relative_to(module)}" for path in module.glob("curves/**/*.o")]
    command = "make", "-C", module, *kept, "CFLAGS=-O0", f"SYSTEM_CONF={os.devnull}", *variables, target
    return host.without_module().run(*command, check=check)


def corrupt_derive(name, text):
    """Flips a bit of every shared secret."""
    if name != "module_curves.c":
        return text
    wrappers = "".join(
        f"static int faulty_{function}(uint8_t *out, const uint8_t *priv, const uint8_t *peer, size_t len)\n"
        f"{{ int result = {function}(out, priv, peer, len); out[0] ^= 1; return result; }}\n"
        for function in re.findall(r"\.derive = (\w+)", text)
    )
    return text.replace(".derive = ", ".derive = faulty_").replace(
        "Curve curves[", f"{wrappers}Curve curves["
    )


def disable_self_test(name, text):
    return text.replace("run_self_test(curve)", "PASSED") if name == "module_self_test.c" else text


def derive_secret(host):
    return host.openssl("pkeyutl -derive -inkey a.key -peerkey a.pub -hexdump").stdout


@pytest.mark.parametrize(("kind", "version"), PROVIDERS + ENGINES)
def test_make_check_passes(kind, version, tmp_path):
    module = shutil.copytree(build(kind, version), tmp_path / "module")
    flags = "CFLAGS=-Wall -Wextra -Werror", f"LDFLAGS={' '.join(flags_for(version))}"
    done = run_make(Host(version, tmp_path, module / "openssl.cnf"), "check", "-o", "eccgen.so", *flags)
    assert "cases passed through the module" in done.stdout


@either_kind
def test_a_faulty_curve_goes_to_openssl(kind, tmp_path):
    host = plant_fault(kind, tmp_path, corrupt_derive)
    for curve in ("prime256v1", "X25519"):
        host.make_key(curve, "a")
        assert derive_secret(host) == derive_secret(host.without_module())
    assert not host.calls()
    done = run_make(host, "check", check=False)
    assert done.returncode != 0
    assert re.search(r"X25519 derive \(\w+\) failed its self-test", done.stderr)
    result = run_doctor(host)
    assert result.exit_code == 1
    assert re.search(r"^X25519 .*WRONG", result.stdout, re.MULTILINE)


@either_kind
def test_make_check_and_doctor_do_not_rely_on_the_self_test(kind, tmp_path):
    host = plant_fault(kind, tmp_path, lambda name, text: disable_self_test(name, corrupt_derive(name, text)))
    assert re.search(r"X25519, case \d+: derive failed", run_make(host, "check", check=False).stderr)
    result = run_doctor(host)
    assert result.exit_code == 1
    assert re.search(r"^prime256v1 +[a-z]\w+ +WRONG +[a-z]\w+ +[a-z]\w+$", result.stdout, re.MULTILINE)


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        ("provider_signature.c", "    return result == ECCGEN_OK ? w", "rs[1] ^= 1; return result == 0 ? w"),
        (
            "provider_signature.c",
            "curve->public_bytes, in, len) == ECCGEN_OK",
            "curve->public_bytes, in, len) >= 0",
        ),
        (
            "provider_keymgmt.c",
            "bytes) == ECCGEN_OK;\n}\n\nstatic void *",
            "bytes) == 0 && (++secret->bytes[9], 1);}\nstatic void *",
        ),
    ],
    ids=["sign", "verify", "keygen"],
)
def test_each_operation_is_compared(file, old, new, tmp_path):
    host = plant_fault(
        "provider", tmp_path, lambda name, text: text.replace(old, new) if name == file else text
    )
    assert "prime256v1, case" in run_make(host, "check", check=False).stderr
    assert re.search(r"^prime256v1 .*WRONG", run_doctor(host).stdout, re.MULTILINE)


@pytest.mark.parametrize(("field", "operation"), [("pub", "keygen"), ("signature", "sign")])
def test_the_self_test_compares_each_output(field, operation, tmp_path):
    def corrupt_expected(name, text):
        return re.sub(rf"(_known_{field}\[\] = {{\s+)", r"\g<1>1 ^ ", text)

    host = plant_fault("provider", tmp_path, corrupt_expected, ("P-256", "Ed25519"))
    for curve in ("prime256v1", "ED25519"):
        host.make_certificate(curve, "a")
        assert f"failure {curve} {operation}" in (tmp_path / "trace").read_text()
    assert not host.calls()


def test_a_faulty_new_curve_is_refused(tmp_path):
    host = plant_fault("provider", tmp_path, corrupt_derive, (NEW,))
    Host.of("provider", SYSTEM, tmp_path).make_key(NEW, "a")
    assert "is disabled" in host.openssl(f"genpkey -algorithm {NEW}", check=False).stderr
    assert host.openssl("pkeyutl -derive -inkey a.key -peerkey a.pub", check=False).returncode == 1
    assert run_doctor(host).exit_code == 1
