"""What `eccgen generate` chooses, and what it tells a new user."""

import re

from cli.support import eccgen

SMALL = "--no-cpu-backends", "--table-size", "1"


def test_it_says_how_to_build_and_what_an_alias_is_called_in_c(tmp_path):
    out = tmp_path / "my lib"
    advice = eccgen("generate", "P-192", *SMALL, "-o", out).stderr.splitlines()[-1]
    assert f"make -C '{out}'" in advice
    assert re.search(r"eccgen_secp192r1_\w+", advice)[0] + "(" in (out / "eccgen.h").read_text()


def test_all_means_all_that_a_host_takes(tmp_path):
    eccgen("generate", "--all", "--target", "nss", *SMALL, "-o", tmp_path)
    assert {path.stem for path in tmp_path.rglob("ecp_*.c")} == {f"ecp_secp{n}r1" for n in (256, 384, 521)}
    refusal = eccgen("generate", "--all", "SM2", "--target", "nss", "-o", tmp_path).stderr
    assert "NSS has no place for SM2" in refusal
