import ctypes
import os
import re
import subprocess

import pytest
from patches import trees
from patches.libcrypto import Libcrypto, combination, pairs, points, scalars

from eccgen.check.build import run
from eccgen.curves.affine import multiply
from eccgen.curves.database import lookup
from eccgen.schemes.oracle import build_oracle
from eccgen.targets.openssl_objects import oid_of

pytestmark = trees.needs_long_builds
CURVES = [lookup(name) for name in trees.OPENSSL_CURVES]
RECIPES = "ec ecdsa ecparam genec internal_ec internal_sm2 evp evp_eccgen pkey_check"
ENTRIES = "mul_base", "mul", "mul_two_vartime", "invert_scalar", "ecdsa_sign_with_nonce", "ecdsa_verify"


def test_openssl_passes_its_own_tests():
    names = " ".join(f"test_{name}" for name in RECIPES.split())
    report = run(["make", "-C", trees.openssl(), "run_tests", f"TESTS={names}"])
    assert "Result: PASS" in report
    assert all(re.search(rf"-{name}\.t \.+ ok", report) for name in names.split()), report


def test_no_known_answer_is_skipped():
    tree = trees.openssl()
    files = list(tree.glob("test/recipes/30-test_evp_eccgen_data/*"))
    report = run([tree / "test/evp_test", "-config", tree / "test/default.cnf", *files])
    assert report.count("with 0 errors and 0 skipped") == len(trees.OPENSSL_CURVES)


def test_symbols_have_the_prefix():
    objects = list(trees.openssl().glob("crypto/ec/**/eccgen/**/*.o"))
    symbols = run(["nm", "--extern-only", "--defined-only", "--just-symbols", *objects]).split()
    assert len(symbols) > len(objects) == len(trees.OPENSSL_CURVES)
    assert all(symbol.startswith("ossl_") for symbol in symbols)


@pytest.mark.parametrize("name", ["MDC201601", "Wei25519"])
def test_a_new_curve_has_its_name_and_oid(name):
    openssl = trees.openssl() / "apps/openssl"
    environment = os.environ | {"OPENSSL_CONF": os.devnull}
    command = [openssl, "ecparam", "-name", name]
    encoded = subprocess.run(command, env=environment, capture_output=True, check=True).stdout
    assert oid_of(lookup(name)).encode() in subprocess.check_output(["openssl", "asn1parse"], input=encoded)


@pytest.fixture(scope="module")
def crypto(tmp_path_factory):
    """The patched libcrypto, with a count of the calls to each entry of the generated code."""
    scratch = tmp_path_factory.mktemp("libcrypto")
    entries = [
        (f"ossl_eccgen_{lookup(name).identifier}_{e}", e) for name in trees.OPENSSL_CURVES for e in ENTRIES
    ]
    parameters, arguments = ", ".join(f"void *{name}" for name in "abcdef"), ", ".join("abcdef")
    lines = [f"int calls_{entry};" for entry in ENTRIES]
    for symbol, entry in entries:
        lines.append(f"int __real_{symbol}({parameters});")
        lines.append(
            f"int __wrap_{symbol}({parameters}) {{ calls_{entry}++; return __real_{symbol}({arguments}); }}"
        )
    (scratch / "counts.c").write_text("\n".join(lines))
    whole = "-Wl,-Bsymbolic,--whole-archive", trees.openssl() / "libcrypto.a", "-Wl,--no-whole-archive"
    wraps = [f"-Wl,--wrap={symbol}" for symbol, _ in entries]
    run(["cc", "-shared", "-fPIC", "-o", scratch / "crypto.so", scratch / "counts.c", *whole, *wraps])
    return Libcrypto(scratch / "crypto.so")


def reached(crypto):
    """The entries that were called since the last look."""
    counters = {entry: ctypes.c_int.in_dll(crypto.library, f"calls_{entry}") for entry in ENTRIES}
    called = {entry for entry, counter in counters.items() if counter.value}
    for counter in counters.values():
        counter.value = 0
    return called


def named_group(crypto, curve):
    reached(crypto)
    return crypto.new("EC_GROUP_new_by_curve_name", crypto.call("OBJ_sn2nid", curve.name.encode()))


def product(crypto, group, n, point, m):
    """The result takes the place of the point."""
    r = crypto.point(group, point)
    assert crypto.call("EC_POINT_mul", group, r, crypto.number(n), r, crypto.number(m), None)
    return crypto.value(group, r)


@pytest.mark.parametrize("curve", CURVES, ids=str)
def test_mul_takes_every_scalar_and_point(crypto, curve):
    group = named_group(crypto, curve)
    for n in scalars(curve):
        assert product(crypto, group, n, None, None) == combination(curve, n, None, 0)
    for point in points(curve):
        for n, m in [*pairs(curve), *((None, m) for m in [None, *scalars(curve)])]:
            assert product(crypto, group, n, point, m) == combination(curve, n, point, m)
    assert reached(crypto) == {"mul_base", "mul", "mul_two_vartime"}

    r, terms = crypto.point(group), points(curve)[-2:]
    columns = [crypto.point(group, point) for point in terms], map(crypto.number, (3, -5))
    arrays = [(ctypes.c_void_p * 2)(*column) for column in columns]
    assert crypto.call("EC_POINTs_mul", group, r, None, ctypes.c_size_t(2), *arrays, None)
    first = multiply(curve.wire, 3, terms[0])
    assert crypto.value(group, r) == combination(curve, 1, terms[1], -5, generator=first)


def signs_and_verifies(crypto, group, curve, priv, digest):
    key = crypto.new("EC_KEY_new")
    public = crypto.point(group, product(crypto, group, priv, None, None))
    assert crypto.call("EC_KEY_set_group", key, group) and crypto.call("EC_KEY_set_public_key", key, public)
    assert crypto.call("EC_KEY_set_private_key", key, crypto.number(priv))
    signature = crypto.new("ECDSA_do_sign", digest, len(digest), key)
    assert crypto.call("ECDSA_do_verify", digest, len(digest), signature, key) == 1
    calls = reached(crypto)
    assert crypto.call("ECDSA_do_verify", b"another", 7, signature, key) == 0
    halves = (crypto.integer(crypto.new(f"ECDSA_SIG_get0_{half}", signature)) for half in "rs")
    return b"".join(half.to_bytes(curve.scalar_bytes) for half in halves), calls


@pytest.mark.parametrize("curve", CURVES, ids=str)
@pytest.mark.parametrize("digest", [bytes(32), b"\0\xff" * 50], ids=["zero", "long"])
def test_ecdsa_runs_in_generated_code(crypto, curve, digest):
    oracle = build_oracle(curve)
    for priv in 1, curve.order - 2:
        rs, calls = signs_and_verifies(crypto, named_group(crypto, curve), curve, priv, digest)
        pub = oracle.compute_expected("public_key", priv.to_bytes(curve.scalar_bytes))
        assert oracle.compute_expected("ecdsa_verify", rs, pub, digest) == b""
        verifying = {"ecdsa_verify"} if curve.cofactor == 1 else {"invert_scalar", "mul_two_vartime"}
        assert calls == {"mul_base", "ecdsa_sign_with_nonce", *verifying}


@pytest.mark.parametrize("curve", CURVES, ids=str)
def test_a_custom_generator_takes_the_generic_code(crypto, curve):
    group, generator = named_group(crypto, curve), points(curve)[2]
    crypto.set_generator(group, curve, generator)
    assert product(crypto, group, 5, None, None) == multiply(curve.wire, 5, generator)
    _, calls = signs_and_verifies(crypto, group, curve, 5, bytes(range(32)))
    assert not calls
