"""The `openssl` program with a module, against the same program without."""

import pytest
from asn1crypto import algos, core, keys, pem
from modules.hosts import ENGINES, NEW, PROVIDERS, SYSTEM, Host, build, handshake

from eccgen.bench.servers import free_port
from eccgen.curves.database import lookup
from eccgen.schemes.oracle import build_oracle
from eccgen.targets.openssl_objects import oid_of

EC = ("prime256v1", "secp384r1", "secp521r1", "secp256k1")
FOREIGN = ("brainpoolP256r1", "secp224r1")
every_module = pytest.mark.parametrize(("kind", "version"), PROVIDERS + ENGINES)
every_provider = pytest.mark.parametrize(("kind", "version"), PROVIDERS)


@pytest.fixture
def ours(kind, version, tmp_path):
    return Host.of(kind, version, tmp_path)


@pytest.fixture
def theirs(ours):
    return ours.without_module()


def served(kind, version, curve, *operations):
    """The calls that this module should serve, of those given."""
    unreachable = {"1.1.1": ("SM2",), SYSTEM: ("SM2", "ED"), "3.6": ("SM2", "ED", "X")}
    if curve in FOREIGN or (kind == "engine" and curve.startswith(unreachable[version])):
        return set()
    return {(curve, name) for name in operations if kind == "provider" or name != "keygen" or curve in EC}


def secret(host, own, peer, options=""):
    host.openssl(f"pkeyutl -derive -inkey {own}.key -peerkey {peer}.pub -out secret {options}")
    return (host.directory / "secret").read_bytes()


@every_module
@pytest.mark.parametrize("curve", [*EC, *FOREIGN, "X25519", "X448"])
def test_key_agreement(kind, version, curve, ours, theirs):
    ours.make_key(curve, "a")
    theirs.make_key(curve, "b")
    assert secret(ours, "a", "b") == secret(theirs, "b", "a") == secret(ours, "b", "a")
    assert set(ours.calls()) == served(kind, version, curve, "keygen", "derive")


@every_module
@pytest.mark.parametrize("curve", [*EC, *FOREIGN, "SM2", "ED25519", "ED448"])
def test_certificates(kind, version, curve, ours, theirs):
    if (curve, version) == ("SM2", "1.1.1"):
        pytest.skip("the commands of OpenSSL 1.1.1 have no SM2")
    ours.make_certificate(curve, "a")
    assert set(ours.calls()) - {(curve, "verify")} == served(kind, version, curve, "keygen", "sign")
    theirs.make_certificate(curve, "b")
    theirs.openssl("verify -check_ss_sig -CAfile a.crt a.crt")
    ours.openssl("verify -check_ss_sig -CAfile b.crt b.crt")
    assert set(ours.calls()) == served(kind, version, curve, "verify")

    theirs.openssl("x509 -in b.crt -badsig -out bad.crt")
    assert ours.openssl("verify -check_ss_sig -CAfile bad.crt bad.crt", check=False).returncode != 0


@every_provider
@pytest.mark.parametrize("option", ["", "-pkeyopt distid:alice@example.org"])
def test_sm2_ids(ours, theirs, option):
    theirs.make_key("SM2", "a")
    common = f"pkeyutl -inkey a.key -rawin -digest sm3 -in a.pub {option}"
    for signer, verifier in ((ours, theirs), (theirs, ours)):
        signer.openssl(f"{common} -sign -out sig")
        verifier.openssl(f"{common} -verify -sigfile sig")
        assert verifier.openssl(f"{common} -verify -sigfile sig -pkeyopt distid:bob", check=False).returncode
    assert ours.calls() == {("SM2", "sign"): 1, ("SM2", "verify"): 2}


@every_module
@pytest.mark.parametrize("protocol", ["-tls1_2", "-tls1_3"])
@pytest.mark.parametrize(
    ("signer", "groups", "group"),
    [
        ("prime256v1", "P-256", "prime256v1"),
        ("ED25519", "X25519", "X25519"),
        ("secp384r1", "P-384", "secp384r1"),
        ("ED448", "X448", "X448"),
    ],
)
def test_tls_in_both_roles(kind, version, protocol, signer, groups, group, ours, theirs):
    theirs.make_certificate(signer, "a")
    exchange = served(kind, version, group, "keygen", "derive")
    handshake(ours, theirs, "a", protocol, "-groups", groups)
    assert set(ours.calls()) == exchange | served(kind, version, signer, "sign")
    handshake(theirs, ours, "a", protocol, "-groups", groups)
    assert set(ours.calls()) == exchange | served(kind, version, signer, "verify")


@every_module
def test_the_default_handshake(kind, version, ours, theirs):
    theirs.make_certificate("prime256v1", "a")
    for server, client in ((ours, theirs), (theirs, ours)):
        assert ("X25519MLKEM768" in handshake(server, client, "a")) == (version in ("3.6", "4.0"))
        assert set(ours.calls()) >= served(kind, version, "X25519", "keygen", "derive")


@every_module
def test_a_foreign_group_still_works(ours, theirs):
    theirs.make_certificate("brainpoolP256r1", "a")
    for server, client in ((ours, theirs), (theirs, ours)):
        assert "brainpoolP256r1" in handshake(server, client, "a", "-tls1_2", "-groups", "brainpoolP256r1")
    assert not ours.calls()


@pytest.mark.parametrize(("kind", "version"), [("provider", "4.0")])
def test_sm2_in_tls(ours, theirs):
    theirs.make_certificate("SM2", "a")
    for server, client, operation in ((ours, theirs, "sign"), (theirs, ours, "verify")):
        handshake(server, client, "a", "-tls1_3", "-sigalgs", "sm2sig_sm3")
        assert ("SM2", operation) in ours.calls()


def test_a_provider_built_for_an_older_openssl_serves_a_newer(tmp_path):
    ours = Host("3.6", tmp_path, build("provider", SYSTEM) / "openssl.cnf")
    ours.make_certificate("ED25519", "a")
    handshake(ours, ours.without_module(), "a", "-groups", "X25519MLKEM768")
    assert {("X25519", "derive"), ("ED25519", "sign")} <= set(ours.calls())


@pytest.mark.parametrize("version", [SYSTEM, "3.6"])
@pytest.mark.parametrize("curve", ["ED25519", "ED448"])
def test_an_engine_serves_eddsa_in_tls_if_asked_to(version, curve, tmp_path):
    ours = Host(version, tmp_path, build("engine", version, "EDDSA=1") / "openssl.cnf")
    theirs = ours.without_module()
    theirs.make_certificate(curve, "a")
    handshake(ours, theirs, "a")
    handshake(theirs, ours, "a")
    assert {(curve, "sign"), (curve, "verify")} <= set(ours.calls())


def test_libsodium_serves_the_25519_schemes(tmp_path):
    module = build("engine", SYSTEM, "LIBSODIUM=1", "EDDSA=1")
    ours = Host(SYSTEM, tmp_path, module / "openssl.cnf", force=False)
    theirs = ours.without_module()
    theirs.make_certificate("ED25519", "a")
    handshake(ours, theirs, "a")
    handshake(theirs, ours, "a")
    lines = {line for line in (tmp_path / "trace").read_text().splitlines() if line.startswith("call")}
    assert lines == {f"call {what} libsodium" for what in ("X25519 derive", "ED25519 sign", "ED25519 verify")}


@every_provider
def test_a_new_curve_has_key_files(ours, theirs):
    ours.make_key(NEW, "a")
    assert oid_of(lookup(NEW)) in theirs.openssl("asn1parse -in a.pub").stdout
    ours.openssl("pkey -in a.key -aes256 -passout pass:secret -out locked.key")
    assert "ENCRYPTED" in (ours.directory / "locked.key").read_text()
    assert ours.openssl("pkey -in locked.key -passin pass:wrong", check=False).returncode != 0
    ours.openssl("pkey -in locked.key -passin pass:secret -outform DER -out a.der")
    assert ours.openssl("pkey -inform DER -in a.der").stdout == (ours.directory / "a.key").read_text()
    assert "priv:" in ours.openssl("pkey -in a.key -check -text -noout").stdout
    assert "priv:" not in ours.openssl("pkey -in a.key -text_pub -noout").stdout

    ours.openssl("pkey -in a.key -pubout -outform DER -out public.der")
    ours.openssl("pkey -pubin -inform DER -in public.der")
    *rest, last = (ours.directory / "public.der").read_bytes()
    (ours.directory / "public.der").write_bytes(bytes([*rest, last ^ 1]))
    assert ours.openssl("pkey -pubin -inform DER -in public.der", check=False).returncode != 0


@every_provider
def test_a_new_curve_has_the_key_files_of_a_patched_openssl(ours):
    """Those of any named curve, under the OID that the patch gives it."""
    curve, priv = lookup(NEW), (5).to_bytes(32)
    pub, other = (build_oracle(curve).public_key(key) for key in (priv, (6).to_bytes(32)))
    algorithm = {"algorithm": "ec", "parameters": ("named", oid_of(curve))}

    def sequence(*members):
        return core.Sequence(contents=b"".join(members)).dump()

    def public(point):
        return keys.PublicKeyInfo({"algorithm": algorithm, "public_key": point}).dump()

    def sec1(key, point=None, oid=None):
        named = [core.ObjectIdentifier(oid, explicit=0).dump()] if oid else []
        more = [core.OctetBitString(point, explicit=1).dump()] if point else []
        return sequence(core.Integer(1).dump(), core.OctetString(key).dump(), *named, *more)

    def pkcs8(*parts):
        name = keys.PrivateKeyAlgorithm(algorithm).dump()
        return sequence(core.Integer(0).dump(), name, core.OctetString(sec1(*parts)).dump())

    def rewritten(label, der):
        (ours.directory / "in").write_bytes(pem.armor(label, der))
        done = ours.openssl(f"pkey -in in {'-pubin' * (label == 'PUBLIC KEY')}", check=False)
        return pem.unarmor(done.stdout.encode())[2] if done.returncode == 0 else None

    compressed = bytes([2 + pub[-1] % 2]) + pub[1:33]
    assert rewritten("PUBLIC KEY", public(pub)) == rewritten("PUBLIC KEY", public(compressed)) == public(pub)
    assert rewritten("EC PRIVATE KEY", sec1(priv, pub, oid_of(curve))) == pkcs8(priv)
    for parts in ([priv], [priv, pub], [b"\5", compressed], [b"\0" + priv, pub, oid_of(curve)]):
        assert rewritten("PRIVATE KEY", pkcs8(*parts)) == pkcs8(priv)
    for parts in (
        [priv, other],
        [priv, pub, "1.3.132.0.10"],
        [curve.order.to_bytes(32)],
        [b"\1" + priv],
        [b""],
    ):
        assert rewritten("PRIVATE KEY", pkcs8(*parts)) is None


@every_provider
def test_a_new_curve_signs_and_agrees(ours):
    ours.make_key(NEW, "a")
    ours.make_key(NEW, "b")
    assert secret(ours, "a", "b") == secret(ours, "b", "a") != secret(ours, "a", "a")
    plain = "pkeyutl -derive -inkey a.key -peerkey b.pub -pkeyopt ecdh_cofactor_mode:0"
    assert ours.openssl(plain, check=False).returncode != 0
    ours.openssl("dgst -sha256 -sign a.key -out sig a.pub")
    ours.openssl("dgst -sha256 -verify a.pub -signature sig a.pub")
    assert ours.openssl("dgst -sha256 -verify b.pub -signature sig a.pub", check=False).returncode != 0
    assert ours.calls() == {(NEW, "keygen"): 2, (NEW, "derive"): 3, (NEW, "sign"): 1, (NEW, "verify"): 2}


@pytest.mark.parametrize(("kind", "version"), PROVIDERS[:1])
def test_a_new_curve_agrees_with_the_oracle(ours):
    def tail(name, size):
        return pem.unarmor((ours.directory / name).read_bytes())[2][-size:]

    ours.make_key(NEW, "a")
    ours.make_key(NEW, "b")
    oracle, digest = build_oracle(lookup(NEW)), bytes(range(32))
    assert tail("a.pub", 65) == oracle.public_key(tail("a.key", 32))
    assert secret(ours, "a", "b") == oracle.ecdh(tail("a.key", 32), tail("b.pub", 65))
    (ours.directory / "digest").write_bytes(digest)
    ours.openssl("pkeyutl -sign -inkey a.key -in digest -out sig")
    signature = algos.DSASignature.load((ours.directory / "sig").read_bytes())
    rs = b"".join(signature[part].native.to_bytes(32) for part in "rs")
    assert oracle.ecdsa_verify(rs, tail("a.pub", 65), digest) == b""


@every_provider
def test_a_new_curve_is_a_tls_group(ours, theirs):
    theirs.make_certificate("prime256v1", "a")
    port = free_port()
    with ours.tls_server(port, "a"):
        hello = ours.openssl(f"s_client -connect 127.0.0.1:{port} -tlsextdebug -groups {NEW}").stdout
    assert "0000 - fe 42 00 41 04" in hello
    assert ours.calls()[NEW, "derive"] == 2
