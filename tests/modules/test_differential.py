"""A wide set of `openssl` commands gives the same status and output with a module as without."""

import re

import pytest
from modules.hosts import ENGINES, PROVIDERS, SYSTEM, Host

every_module = pytest.mark.parametrize(("kind", "version"), PROVIDERS + ENGINES)
EC_CURVES = ("prime256v1", "secp521r1", "SM2", "brainpoolP256r1", "sect233k1")
EC_OPTIONS = ("", "-pkeyopt ec_param_enc:explicit", "-pkeyopt point-format:compressed")
KEY_TYPES = (
    *(f"EC -pkeyopt ec_paramgen_curve:{curve} {option}" for curve in EC_CURVES for option in EC_OPTIONS),
    "SM2 -pkeyopt ec_paramgen_curve:prime256v1",
    *("SM2", "X25519", "X448", "ED25519", "ED448", "RSA -pkeyopt rsa_keygen_bits:1024"),
)
# Their output depends on the input files alone.
DETERMINISTIC_COMMANDS = (
    "pkey -in a.key -text",
    "pkey -in a.key -pubout -outform DER",
    "pkey -in a.key -traditional",
    "pkey -in a.key -check -noout",
    "pkey -pubin -in a.pub -pubcheck -text",
    "pkcs8 -topk8 -nocrypt -in a.key",
    "ec -in a.key -conv_form compressed -param_enc explicit",
    "ec -in a.key -param_out",
    "pkeyutl -derive -inkey a.key -peerkey b.pub -hexdump",
    "pkeyutl -derive -inkey a.key -peerkey b.pub -hexdump -pkeyopt ecdh_cofactor_mode:1",
    "dgst -sha256 -verify b.pub -signature a.pub a.pub",
    "dgst -sm3 -verify b.pub -signature a.pub a.pub",
)
# The first command writes random output. The second, without the module, must give the same verdict on it.
ROUND_TRIPS = (
    ("genpkey -algorithm {key_type} -out out", "pkey -in out -check -noout"),
    ("genpkey -algorithm {key_type} -aes128 -pass pass:secret -out out", "pkey -in out -passin pass:secret"),
    ("genpkey -genparam -algorithm {key_type} -out out", "genpkey -paramfile out"),
    ("dgst -sha384 -sign a.key -out out a.pub", "dgst -sha384 -verify a.pub -signature out a.pub"),
    (
        "pkeyutl -sign -rawin -inkey a.key -in a.pub -out out",
        "pkeyutl -verify -rawin -inkey a.key -in a.pub -sigfile out",
    ),
    ("pkeyutl -encrypt -inkey a.key -in message -out out", "pkeyutl -decrypt -inkey a.key -in out"),
    ("req -new -subj /CN=a -key a.key -out out", "req -verify -in out"),
    ("req -x509 -subj /CN=a -key a.key -out out", "verify -check_ss_sig -CAfile out out"),
    (
        "req -x509 -subj /CN=a -newkey {key_type} -nodes -keyout new.key -out out",
        "verify -check_ss_sig -CAfile out out",
    ),
    ("cms -sign -signer a.crt -inkey a.key -in message -out out", "cms -verify -noverify -in out"),
    ("cms -encrypt -aes128 -in message -out out a.crt", "cms -decrypt -inkey a.key -in out"),
    (
        "pkcs12 -export -in a.crt -inkey a.key -passout pass:secret -out out",
        "pkcs12 -in out -passin pass:secret -nodes",
    ),
)


def run_command(host, command):
    done = host.openssl(command, check=False)
    return done.returncode, done.stdout


def record_results(host, reference, key_type):
    results = {command: run_command(host, command) for command in DETERMINISTIC_COMMANDS}
    for write, read in ROUND_TRIPS:
        (host.directory / "out").unlink(missing_ok=True)
        status, _ = run_command(host, write.format(key_type=key_type))
        results[write] = status, status or run_command(reference, read)[0]
    return results


@pytest.mark.parametrize(
    ("kind", "version", "key_type"),
    [
        (kind, version, key_type)
        for kind, version in PROVIDERS + ENGINES
        for key_type in KEY_TYPES
        if version == SYSTEM or not re.search("secp521r1|brainpool|sect|448", key_type)
    ],
)
def test_commands_act_as_without_the_module(kind, version, key_type, tmp_path):
    actual = Host.of(kind, version, tmp_path)
    reference = actual.without_module()
    (tmp_path / "message").write_text("a message\n")
    for name in "ab":  # A key that this version cannot make must fail alike.
        run_command(reference, f"genpkey -algorithm {key_type} -out {name}.key")
        run_command(reference, f"pkey -in {name}.key -pubout -out {name}.pub")
    run_command(reference, "req -x509 -subj /CN=a -key a.key -out a.crt")
    assert record_results(actual, reference, key_type) == record_results(reference, reference, key_type)


@every_module
@pytest.mark.parametrize("curve", EC_CURVES)
def test_ecparam_acts_as_without_the_module(kind, version, curve, tmp_path):
    actual = Host.of(kind, version, tmp_path)
    reference = actual.without_module()
    for options in ("-text", "-param_enc explicit -text", "-param_enc explicit -no_seed", "-check"):
        command = f"ecparam -name {curve} {options}"
        assert run_command(actual, command) == (0, reference.openssl(command).stdout)
    actual.openssl(f"ecparam -name {curve} -genkey -conv_form compressed -noout -out a.key")
    reference.openssl("pkey -in a.key -check")
