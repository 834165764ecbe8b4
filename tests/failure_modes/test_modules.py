"""A module beside the OpenSSL that it is loaded into: on hard inputs, on every group, and in company."""

from dataclasses import replace
from functools import cache
from pathlib import Path
from xml.etree import ElementTree

import built
import pytest
from modules.hosts import ENGINES, NEW, PROVIDERS, SYSTEM, Host, build, flags_for
from stack.checks import thorough
from tools import require

from eccgen.api.outcome import Failure
from eccgen.check.build import run
from eccgen.check.memcheck import OPTIONS
from eccgen.curves.database import lookup
from eccgen.kat.export import der

HERE = Path(__file__).parent
OTHER_GROUPS = (
    *("X25519", "X448", "ffdhe2048", "curveSM2", "curveSM2MLKEM768"),
    *("X25519MLKEM768", "SecP256r1MLKEM768", "SecP384r1MLKEM1024", "MLKEM768"),
    *(f"brainpoolP{bits}r1tls13" for bits in (256, 384, 512)),
)
WRAPPED = "eccgen_host_declassify", "eccgen_host_random", "is_private_key", "signature_from_bytes"
every_module = pytest.mark.parametrize(("kind", "version"), PROVIDERS + ENGINES)


def program(name, version):
    command = ["cc", "-Wall", "-Werror", HERE / f"{name}.c", *flags_for(version), "-lssl", "-lcrypto"]
    return built.once(command, lambda out: run([*command, "-o", out / name])) / name


@cache
def printed_without_a_module(command):
    return run(["env", "OPENSSL_CONF=/dev/null", *command]).splitlines()


def rsa_certificate(out):
    request = "req -x509 -newkey rsa:1024 -nodes -subj /CN=localhost"
    run([require("openssl"), *request.split(), "-keyout", out / "key", "-out", out / "certificate"])


@every_module
def test_every_curve_and_group_that_worked_still_works(kind, version, tmp_path):
    files = built.once("an RSA certificate", rsa_certificate)
    command = program("groups", version), files / "certificate", files / "key", *OTHER_GROUPS
    ours, expected = Host.of(kind, version, tmp_path), printed_without_a_module(command)
    assert ours.run(*command).stdout.splitlines() == expected
    assert {"secp224r1 ECDSA 1", "brainpoolP384r1 TLS-1.2 1", "X448 by-default 1"} <= set(expected)
    assert ours.calls()["secp521r1", "derive"] > 4


def question(curve, case):
    """A line for answers.c, if the case is one that it can ask."""
    named = der.sequence(der.oid(der.EC_PUBLIC_KEY), der.oid(curve.oids[0]))
    own = der.sequence(der.oid(curve.oids[0]))

    def private(scalar):
        return der.private_key_info(named, der.ec_private_key(scalar))

    match case.operation, case.arguments, bool(curve.schemes):
        case "ecdsa_verify", (rs, pub, digest), False:
            words = "ecdsa", der.public_key_info(named, pub), der.signature(rs), digest
        case "ecdh", (priv, peer), False if case.comment.startswith(("the peer", "the shared")):
            words = "derive", private(priv), der.public_key_info(named, peer), b""
        case "ecdsa_sign_rfc6979", (priv, digest, "sha256"), False if len(digest) == 32:
            words = "rfc6979", private(priv), digest, b"sha256"
        case "xdh", (priv, peer), _:
            words = "derive", der.private_key_info(own, der.octets(priv)), der.public_key_info(own, peer), b""
        case "eddsa_verify", (sig, pub, msg, "pure", b""), _:
            words = "eddsa", der.public_key_info(own, pub), sig, msg
        case _:
            return None
    return " ".join([words[0], *(value.hex() or "-" for value in words[1:])]) + "\n"


def asking(version, name, *operations):
    """The command that asks the curve's cases of these operations, and those cases."""
    curve = lookup(name)
    lines = {case: question(curve, case) for case in thorough(curve) if case.operation in operations}
    text = "".join(filter(None, lines.values()))
    folder = built.once(text, lambda out: (out / "questions").write_text(text))
    return (program("answers", version), folder / "questions"), [case for case in lines if lines[case]]


@every_module
@pytest.mark.parametrize("name", ["P-256", "X25519", "X448", "Ed25519", "Ed448"])
def test_hard_inputs_get_openssls_own_answers(name, kind, version, tmp_path):
    """Zero scalars, sums at infinity, and points that are of small order, malformed or not canonical."""
    command, cases = asking(version, name, "ecdsa_verify", "ecdh", "xdh", "eddsa_verify")
    module = build(kind, version, *["EDDSA=1"] * (kind == "engine"))
    ours, expected = Host(version, tmp_path, module / "openssl.cnf"), printed_without_a_module(command)
    answers = zip(cases, ours.run(*command).stdout.splitlines(), expected, strict=True)
    assert [f"{case}: {answer}" for case, answer, theirs in answers if answer != theirs] == []
    assert 0 < expected.count("no") < len(cases) - 10
    assert ours.calls().total() > 10 or (kind, version, name[0]) == ("engine", "3.6", "X")


@pytest.mark.parametrize("name", ["P-256", "P-521", "brainpoolP256r1"])
def test_the_vectors_of_rfc_6979_are_what_openssl_signs(name):
    command, cases = asking("3.6", name, "ecdsa_sign_rfc6979")
    assert printed_without_a_module(command) == [
        "no" if isinstance(case.expected, Failure) else f"yes {der.signature(case.expected).hex()}"
        for case in cases
    ]
    comments = {case.comment for case in cases}
    assert {"the digest is random after a zero byte", "the nonce starts with eight zero bits"} <= comments
    assert "the digest is q + 1" in comments or name == "P-521"  # No hash is as long as its order.


@pytest.mark.parametrize(("kind", "version"), PROVIDERS)
@pytest.mark.parametrize("way", ["before it", "after it", "by the API"])
def test_it_loads_beside_another_provider(way, kind, version, tmp_path):
    """The module has a new curve, whose OID it registers as it starts."""
    ours, options = Host.of(kind, version, tmp_path), []
    if way == "by the API":
        options = ["-provider", "legacy", "-provider-path", ours.configuration.parent]
        options += ["-provider", "eccgen", "-provider", "default", "-propquery", "?provider=eccgen"]
        ours = ours.without_module()
    else:
        own, legacy = "eccgen = eccgen_provider\n", "legacy = eccgen_default\n"
        both = legacy + own if way == "before it" else own + legacy
        (tmp_path / "both.cnf").write_text(ours.configuration.read_text().replace(own, both))
        ours = replace(ours, configuration=tmp_path / "both.cnf")
    ours.openssl("genpkey", *options, "-algorithm", NEW)
    ours.openssl(
        "genpkey", *options, "-algorithm", "X25519", "-bf", "-pass", "pass:secret"
    )  # A legacy cipher.
    assert set(ours.calls()) == {(NEW, "keygen"), ("X25519", "keygen")}


def steered_by_secrets(kind, directory, **variables):
    """Each function of the module in or under which a secret steers a branch or an address, and in what."""
    valgrind = require("valgrind")
    wraps = ",".join(f"--wrap={name}" for name in WRAPPED)
    module = build(kind, SYSTEM, "EDDSA=1", f"LDLIBS=-I. {HERE / 'taint.c'} -Wl,{wraps}")
    ours, log = Host(SYSTEM, directory, module / "openssl.cnf"), directory / "memcheck.xml"
    memcheck = valgrind, *OPTIONS, f"--xml-file={log}"
    outputs = ours.run(*memcheck, program("tainted", SYSTEM), kind, **variables).stdout.split()
    assert outputs == ["public", "poisoned", "poisoned", "poisoned"]  # taint.c has published the first.
    assert len(ours.calls()) == len(outputs)
    places = set()
    for error in ElementTree.parse(log).iterfind("error"):
        frames = [(Path(f.findtext("obj")).name, f.findtext("fn")) for f in error.iterfind("stack[1]/frame")]
        if error.findtext("kind").startswith("Uninit"):
            places.add((next((fn for obj, fn in frames if obj == "eccgen.so"), None), frames[0][0]))
    return places


def test_no_secret_steers_the_provider(tmp_path):
    assert steered_by_secrets("provider", tmp_path) == set()
    assert {obj for _, obj in steered_by_secrets("provider", tmp_path, PLANT_A_LEAK="1")} == {"eccgen.so"}


def test_no_secret_steers_the_engine_once_it_has_left_its_bignum(tmp_path):
    assert steered_by_secrets("engine", tmp_path) <= {("read_private", "libcrypto.so.3")}
