"""The modules under C programs: EVP's corners, OpenSSL's own vectors, and stress under the sanitizers."""

import re

import pytest
from debian_source import built_evp_test, debian_source
from modules.hosts import KNOWN, PROVIDERS, SYSTEM, Host, build, program

from eccgen.curves.database import lookup
from eccgen.kat.cases import generate_vectors
from eccgen.kat.export import der, evp_test
from eccgen.support import output_directory

either_kind = pytest.mark.parametrize("kind", ["provider", "engine"])


@pytest.mark.parametrize(("kind", "version"), PROVIDERS)
def test_evp_answers_as_it_does_without_the_provider(kind, version, tmp_path):
    ours = Host.of(kind, version, tmp_path)
    expected = ours.without_module().run(program("transcript", version)).stdout
    assert ours.run(program("transcript", version)).stdout.splitlines() == expected.splitlines()
    assert len(expected.splitlines()) > 3000
    assert len(ours.calls()) == 21


def test_the_engine_leaves_ec_as_it_was(tmp_path):
    """Custom generators and keys out of range among it."""
    ours = Host.of("engine", SYSTEM, tmp_path)
    texts = [host.run(program("transcript", SYSTEM)).stdout for host in (ours, ours.without_module())]
    served, expected = (text.partition("X25519")[0].splitlines() for text in texts)
    assert served == expected
    assert ours.calls()["secp521r1", "verify"] > 0


def run_evp_test(host, path):
    """The numbers of tests, of errors and of skips."""
    done = host.run(built_evp_test(), "-config", host.configuration, path)
    counts = re.search(
        r"Completed (\d+) tests with (\d+) errors and (\d+) skipped", done.stdout + done.stderr
    )
    return tuple(map(int, counts.groups()))


@pytest.mark.parametrize("name", ["brainpool", "ecc", "ecdh", "ecdsa", "ecx", "mismatch", "sm2"])
def test_openssls_own_evp_tests_pass(name, tmp_path):
    with debian_source("openssl") as tree:
        path = tree / f"test/recipes/30-test_evp_data/evppkey_{name}.txt"
    ours = Host.of("provider", SYSTEM, tmp_path)
    count, errors, skips = run_evp_test(ours, path)
    assert errors == 0
    assert count > 0
    assert skips == path.read_text().count("Availablein = fips\n")
    assert ours.calls() or name in ("brainpool", "mismatch")


@pytest.mark.parametrize("name", KNOWN)
def test_our_vectors_pass(name, tmp_path, monkeypatch):
    def named(curve):
        return der.sequence(der.oid(der.EC_PUBLIC_KEY), der.oid(curve.oids[0]))

    if lookup(name).cofactor == 1:  # Explicit parameters would go to the default provider.
        monkeypatch.setattr(der, "ec_algorithm", named)
    output_directory.write(
        tmp_path,
        evp_test.export([generate_vectors(lookup(name), thorough=name in ("P-256", "Ed25519"))]).files,
    )
    ours = Host.of("provider", SYSTEM, tmp_path)
    count, errors, skips = run_evp_test(ours, *tmp_path.glob("*.txt"))
    assert (errors, skips) == (0, 0)
    assert count > 10
    assert ours.calls().total() > 3


def sanitized(kind, sanitizer, tmp_path):
    """The rigging and the program are instrumented. The core and libcrypto are not."""
    how = {"cflags": ("-g", f"-fsanitize={sanitizer}", "-fno-sanitize-recover=all")}
    module = build(kind, SYSTEM, "EDDSA=1", **how)
    return Host(SYSTEM, tmp_path, module / "openssl.cnf"), program("stress", SYSTEM, **how)


@either_kind
@pytest.mark.parametrize("sanitizer", ["address,undefined", "thread"])
def test_many_threads_leave_memory_flat(kind, sanitizer, tmp_path):
    host, stress = sanitized(kind, sanitizer, tmp_path)
    assert host.run(stress, "threads", 4200).stdout == "0 more blocks\n"
    assert host.calls().total() >= 100_000


@either_kind
@pytest.mark.parametrize("sanitizer", ["address,undefined", "thread"])
def test_fork_and_reload(kind, sanitizer, tmp_path):
    host, stress = sanitized(kind, sanitizer, tmp_path)
    host.run(stress, "fork")
    assert host.calls()["prime256v1", "keygen"] == 5
    module = host.configuration.with_name("eccgen.so")
    assert host.without_module().run(stress, kind, module).stdout == "0 more blocks\n"
    assert host.calls()["X25519", "derive"] == 42


def test_evps_corners_are_clean(tmp_path):
    host, _ = sanitized("provider", "address,undefined", tmp_path)
    transcript = program("transcript", SYSTEM, cflags=("-fsanitize=address,undefined",))
    host.run(transcript, ASAN_OPTIONS="detect_leaks=0")  # That program frees nothing.
    assert host.calls()


@either_kind
def test_each_allocation_may_fail(kind, tmp_path):
    host, stress = sanitized(kind, "address,undefined", tmp_path)
    assert int(host.run(stress, "starve").stdout.split()[0]) > 50
