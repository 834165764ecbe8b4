"""`eccgen patch` on small mock trees, and its edits to the real ones."""

import json
import os
import shlex
import subprocess
from dataclasses import replace

import pytest
from cli import support
from patches import trees

from eccgen import EccgenError
from eccgen.curves.database import lookup
from eccgen.support import output_directory
from eccgen.targets import gost_engine, nss, openssl
from eccgen.targets.tree import Tree

GOST_A, GOST_TEST = "id-GostR3410-2001-CryptoPro-A-ParamSet", "id-GostR3410-2001-TestParamSet"
SMALL = "--no-cpu-backends", "--table-size", "1"
SYMBOLS = [name.replace("-", "_") for name in (GOST_A, GOST_TEST)]
GOST = {
    "CMakeLists.txt": "".join(f"ecp_{symbol}.c\n" for symbol in SYMBOLS),
    "gost_lcl.h": "".join(f"CURVEDEF({symbol})\n" for symbol in SYMBOLS),
    "gost_ec_keyx.c": "#if 0\n    BN_lshift(scalar, scalar, 2);\n#endif\ngost_ec_point_mul();\n",
    f"ecp_{SYMBOLS[0]}.c": "old\f code\r\nwith no last line break",
}
SLOTS = "pt_mul", "pt_validate", "scalar_validate", "sign_digest", "verify_digest"
NSS_WITH_METHODS = {
    "lib/freebl/blapi.h": "",
    "lib/freebl/ec.c": f"{{ ECCurve_NIST_P256, {', '.join(f'ec_secp256r1_{slot}' for slot in SLOTS)} }}\n",
    "lib/freebl/ecl/ecl-priv.h": "",
    "lib/freebl/manifest.mn": "ECL_SRCS = ecp_secp256r1.c\n",
    "lib/freebl/freebl_base.gypi": "'ecl/ecp_secp256r1.c',\n",
}


def make_tree(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(text.encode())
    return root


def contents(root):
    return {name: content.decode() for name, content in support.contents(root).items()}


def eccgen(*words, fails=False):
    result = support.eccgen(*words)
    assert bool(result.exit_code) == fails, result.stderr
    return result.stderr if fails else result.stdout_bytes


def test_a_patch_from_printing_to_regeneration(tmp_path, monkeypatch):
    tree, licence = make_tree(tmp_path / "tree", GOST), tmp_path / "HEADER"
    licence.write_text("© Ünal */ #error\n\nMay be used. \\\n")
    options = GOST_A, *SMALL, "--licence", licence
    diff = eccgen("patch", tree, *options)
    assert contents(tree) == GOST
    subprocess.run(["patch", "-p1", "--binary", "--fuzz=0"], input=diff, cwd=tree, check=True)
    patched = contents(tree)
    assert eccgen("patch", tree, *options) == b""

    sources = [
        text for name, text in patched.items() if name.endswith((".c", ".h")) and text != GOST.get(name)
    ]
    assert all(text.startswith("/*\n * © Ünal *_ #error\n *\n * May be used. _\n */\n") for text in sources)
    (command,) = {text.partition("run: eccgen ")[2].partition(" */")[0] for text in sources}
    monkeypatch.chdir(make_tree(tmp_path / "empty", {"HEADER": licence.read_text()}))
    eccgen(*shlex.split(command))
    assert GOST | contents(tmp_path / "empty") == patched | {"HEADER": licence.read_text()}

    assert "is also patched for id_gostr3410_2001_cryptopro_a" in eccgen("patch", tree, GOST_TEST, fails=True)


def test_apply_removes_stale_files_and_writes_a_pull_request(tmp_path):
    tree = make_tree(tmp_path / "release/nss", NSS_WITH_METHODS)
    stale, theirs = "lib/freebl/ecl/eccgen/stale.h", "lib/freebl/ecl/eccgen/notes.txt"
    make_tree(tree, {".eccgen-manifest": output_directory.manifest({stale: ""}), stale: "", theirs: ""})
    cells = {"sign": {"microseconds": {"eccgen": 10, "OpenSSL": 25}, "stack_bytes": 1}}
    curve = {
        "name": "secp256r1",
        "scheme": "",
        "backend": "",
        "code_bytes": 1,
        "table_bytes": 1,
        "cells": cells,
    }
    run = {"cpu": "<CPU>", "compiler": "", "cflags": "", "arguments": [], "rounds": 1, "versions": {}}
    (tmp_path / "run.json").write_text(json.dumps(run | {"curves": [curve]}))
    request = "--pull-request", tmp_path / "pr.md", "--figures", tmp_path / "run.json"

    assert eccgen("patch", tree.parent, "P-256", *SMALL, "--apply", *request) == b""
    patched = contents(tree)
    assert stale not in patched and theirs in patched and NSS_WITH_METHODS.items() <= patched.items()
    assert "eccgen/ecmethod.h" in patched["lib/freebl/ecl/ecp_secp256r1.c"]
    text = (tmp_path / "pr.md").read_text()
    assert all(
        part in text for part in ("| portable64 |", "25.0 (OpenSSL) | 2.5x", "&lt;CPU&gt;", "--target nss")
    )


@pytest.mark.parametrize(
    ("files", "curve", "message"),
    [
        ({"README": ""}, "P-256", "none of crypto/ec/ec_curve.c"),
        (GOST, "P-256", "gost-engine has no place for secp256r1"),
        (GOST | {"gost_lcl.h": ""}, GOST_A, f"cannot find CURVEDEF({SYMBOLS[0]}) in gost_lcl.h"),
        (
            GOST | {"gost_ec_keyx.c": "BN_lshift(); gost_ec_point_mul();"},
            GOST_A,
            "leaves the cofactor",
        ),
        (NSS_WITH_METHODS, "P-384", "the row of secp384r1 in kMethods in lib/freebl/ec.c"),
        (
            NSS_WITH_METHODS | {"lib/freebl/manifest.mn": ""},
            "P-256",
            "ecp_secp256r1.c in lib/freebl/manifest.mn",
        ),
        ({"crypto/ec/ec_curve.c": ""}, "X25519", "--target provider"),
        ({"crypto/ec/ec_curve.c": ""}, "P-256", "cannot find the file crypto/ec/ec_local.h"),
        (
            {"crypto/ec/ec_curve.c": "", "crypto/ec/ec_local.h": "struct ec_method_st {\n int (*mul)();\n};"},
            "P-256",
            "the expected members of struct ec_method_st",
        ),
    ],
)
def test_a_refusal_names_the_place(tmp_path, files, curve, message):
    assert message in eccgen("patch", make_tree(tmp_path, files), curve, "--apply", fails=True)
    assert contents(tmp_path) == files


def test_the_last_nss_with_groups_loses_what_the_rigging_defines(tmp_path):
    files = {
        "ec.c": "SECStatus\nec_secp384r1_scalar_validate()\n{\n}\n\n"
        "ec_SignDigestWithSeed()\n{\n    CHECK_MPI_OK(mp_init(&x1));\n}\n"
        "ECDSA_VerifyDigest()\n{\n    ecParams = &(key->ecParams);\n}\n",
        "manifest.mn": "ECL_SRCS = ecp_secp384r1.c \\\n\tecp_secp384r1_wrap.c\n",
        "freebl_base.gypi": "    'ecl/ecp_secp384r1.c',\n    'ecl/ecp_secp384r1_wrap.c',\n",
        "ecl/ecp_secp384r1_wrap.c": "",
        "ecl/ecl.h": "#endif /* __ecl_h_ */\n",
        "ecl/ecl-priv.h": "#define ECL_BITS\nmp_err ec_group_set_gfp256_32();\n",
        "ecl/ecl.c": "case ECCurve_SECG_PRIME_384R1: group = ECGroup_consGFp();\n break;\n",
    }
    freebl, tree = make_tree(tmp_path / "lib/freebl", files), Tree(tmp_path)
    nss.HOST.edit_tree(tree, [lookup("P-384")])
    tree.apply()
    patched = contents(freebl)
    assert not any(gone in str(patched) for gone in ("_wrap", "scalar_validate"))
    assert patched["manifest.mn"] == "ECL_SRCS = ecp_secp384r1.c\n"
    assert "ec_group_set_secp384r1(" in patched["ecl/ecl.c"]
    assert all(f"ec_secp384r1_{verb}_digest(" in patched["ec.c"] for verb in ("sign", "verify"))


def test_a_diff_that_fills_the_disk_is_a_failure(tmp_path):
    command = shlex.join([support.PROGRAM, "patch", str(make_tree(tmp_path / "tree", GOST)), GOST_A, *SMALL])
    done = subprocess.run(
        ["sh", "-c", f"ulimit -f 8; {command} > diff"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONUNBUFFERED": "1"},
        capture_output=True,
    )
    assert (done.returncode, done.stderr.splitlines()[-1]) == (1, b"Error: File too large")


def test_of_two_runs_at_once_the_later_sees_the_earlier(tmp_path):
    command = support.PROGRAM, "patch", make_tree(tmp_path, GOST), *SMALL, "--apply"
    runs = [subprocess.Popen([*command, curve], stderr=subprocess.PIPE) for curve in (GOST_A, GOST_TEST)]
    assert sorted(b"is also patched for" in run.communicate()[1] for run in runs) == [False, True]


def test_a_link_is_not_followed(tmp_path):
    (make_tree(tmp_path / "tree", GOST) / "eccgen").symlink_to(tmp_path)
    tree = Tree(tmp_path / "tree")
    tree.write("eccgen/eccgen.h", "")
    with pytest.raises(EccgenError, match="symbolic link"):
        tree.apply()


def test_parameters_decide_which_curve_it_is(tmp_path):
    impostor = replace(lookup(GOST_TEST), name=GOST_A, generator=(1, 2))
    with pytest.raises(EccgenError, match="has no place"):
        gost_engine.HOST.edit_tree(Tree(make_tree(tmp_path, GOST)), [impostor])


@pytest.mark.parametrize(
    ("target", "subdirectory", "names", "edited"),
    [
        (openssl.TARGET, "", (*trees.OPENSSL_CURVES, "P-224", "P-256", GOST_A), "include/openssl/obj_mac.h"),
        (nss.TARGET, "nss", ("P-256", *trees.NSS_CURVES), "lib/freebl/manifest.mn"),
    ],
    ids=["openssl", "nss"],
)
def test_the_edits_of_a_real_tree_are_made_once(target, subdirectory, names, edited):
    curves, host = [lookup(name) for name in names], target.host
    with trees.debian_source(target.name) as root:
        tree = Tree(root / subdirectory)
        host.edit_tree(tree, curves)
        first = tree.changes
        host.edit_tree(tree, curves)
        assert edited in first and tree.changes == first


def test_a_name_stays_text_in_the_list_of_changes():
    with trees.debian_source("openssl") as root:
        tree = Tree(root)
        openssl.HOST.edit_tree(tree, [replace(lookup("P-384"), name="<script> [a](b)")])
        assert "for: _script___a__b_." in tree.read("CHANGES.md")


@pytest.mark.parametrize(
    ("changes", "message"),
    [({"name": "sm2"}, "another object called sm2"), ({"oids": ("1.3.132.0.34",)}, "other parameters under")],
)
def test_a_new_curve_cannot_take_a_name_or_an_oid_of_openssl(changes, message):
    with trees.debian_source("openssl") as root, pytest.raises(EccgenError, match=message):
        openssl.HOST.edit_tree(Tree(root), [replace(lookup("Wei25519"), **changes)])
