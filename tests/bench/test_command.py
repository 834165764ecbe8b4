"""eccgen bench, from the command line to its files."""

import json
import re
import subprocess
from pathlib import Path

import pytest
from click.testing import CliRunner

from eccgen.bench import peers
from eccgen.bench.workload import OPERATIONS
from eccgen.check.build import cpu_lacks
from eccgen.cli import main

QUICK = ("--rounds", "2", "--cflags", "-O1", "--backend", "portable64")
INSTALLED = Path(__file__).parents[2] / "build/peers"
CRYPTOPRO_A = "id-GostR3410-2001-CryptoPro-A-ParamSet"
ENGINES = {"gost-engine", "ECCKiila-gcc", "ECCKiila-clang"}
CURVE25519 = {"OpenSSL", "AWS-LC", "libsodium", "nettle", "dalek"}

# A curve for each scheme and each adapter: its scheme, its operations and the peers that have it.
EXPECTED = {
    "secp256r1": ("ecdsa", OPERATIONS, {"OpenSSL", "AWS-LC", "nettle", "ippcp"}),
    "secp256k1": ("ecdsa", OPERATIONS, {"OpenSSL", "AWS-LC", "libsecp256k1"}),
    "SM2": ("sm2", OPERATIONS, {"OpenSSL", "ippcp"}),
    CRYPTOPRO_A: ("gost", OPERATIONS, {*ENGINES, "nettle"}),
    "Curve25519": ("xdh", ("keygen", "derive"), CURVE25519),
    "Ed25519": ("eddsa", ("keygen", "sign", "verify"), CURVE25519),
    "Ed448": ("eddsa", ("keygen", "sign", "verify"), {"OpenSSL", "nettle"}),
}


def bench(*arguments):
    return CliRunner().invoke(main, ["bench", *QUICK, *map(str, arguments)])


def get_header_version():
    """The version of the OpenSSL that C programs get, which need not be the one that Python links."""
    command = ["cc", "-E", "-dM", "-include", "openssl/opensslv.h", "-xc", "/dev/null"]
    return re.search(r'OPENSSL_VERSION_STR "(.*)"', subprocess.check_output(command, text=True))[1]


def saved(tmp_path, *arguments):
    result = bench(*arguments, "--json", tmp_path / "run.json")
    assert result.exit_code == 0, result.output
    return result, json.loads((tmp_path / "run.json").read_text())


@pytest.mark.parametrize("name", EXPECTED)
def test_a_curve_is_timed_in_its_scheme_against_each_installed_peer(name, tmp_path):
    scheme, operations, have_it = EXPECTED[name]
    present = {peer for peer, found in peers.with_installed(["cc"], INSTALLED).items() if found}
    if not have_it & present:
        pytest.skip("gost-engine is not installed")
    _, run = saved(tmp_path, name, "--peers", "--peers-dir", INSTALLED)
    (curve,) = run["curves"]
    assert (curve["name"], curve["scheme"], curve["backend"]) == (name, scheme, "portable64")
    assert tuple(curve["cells"]) == operations
    assert min(curve["code_bytes"], curve["table_bytes"]) > 4096
    for cell in curve["cells"].values():
        assert set(cell["microseconds"]) == {"eccgen", *have_it & present}
        assert 512 < cell["stack_bytes"] < 1 << 17
    assert tuple(curve["batches"]) == operations
    has_rival = (
        "crypto_mb" in present and not cpu_lacks("ifma") and name not in ("secp256k1", CRYPTOPRO_A, "Ed448")
    )
    for cell in curve["batches"].values():
        assert set(cell["microseconds"]) == {"eccgen", *["crypto_mb"] * has_rival}


def test_absent_peers_options_and_a_renamed_curve_are_recorded_without_directories(tmp_path):
    options = "--name", "mine", "--table-size", 4, "--peers", "--peers-dir", tmp_path, "--backend", "ifma"
    result, run = saved(tmp_path, "X25519", *options, "--cflags", f"-O1 -DECCGEN_PORTABLE -I{tmp_path}/x")
    (curve,) = run["curves"]
    assert run["versions"]["OpenSSL"] == get_header_version()
    assert run["versions"]["AWS-LC"] is None
    assert "AWS-LC" in next(line for line in result.stdout.splitlines() if line.startswith("Not installed"))
    assert set(curve["cells"]["derive"]["microseconds"]) == {"eccgen", "OpenSSL"}
    assert curve["table_bytes"] < 8192
    assert "mine ran portable64, not ifma" in result.stderr
    assert run["cflags"] == "-O1 -DECCGEN_PORTABLE -I.../x"
    assert "/" not in json.dumps(run | {"cflags": ""})


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--cc", "no-such-compiler"], "no-such-compiler"),
        (["--cc", " "], "it is empty"),
        (["--cflags", "'-O2"], "No closing quotation"),
        (["--html", "no-such-folder/run.html"], "there is no folder no-such-folder"),
    ],
)
def test_bad_options_are_named(arguments, message):
    result = bench("P-256", *arguments)
    assert result.exit_code != 0
    assert message in result.stderr
