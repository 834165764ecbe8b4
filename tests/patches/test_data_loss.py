"""No command destroys an edited file, a user's file, another curve's files, an input or another output."""

import json
import shutil
import subprocess

import built
import pytest
from cli import support
from debian_source import debian_source
from patches.test_command import GOST, GOST_A, GOST_TEST, SMALL, SYMBOLS, contents, eccgen, make_tree
from tools import require

from eccgen.curves.database import lookup
from eccgen.support import output_directory
from eccgen.targets import nss
from eccgen.targets.tree import Tree

BOTH_CURVES = GOST_A, GOST_TEST, *SMALL
DROP_IN = f"ecp_{SYMBOLS[0]}.c"
SAVED_RUN = {"cpu": "", "compiler": "", "cflags": "", "arguments": [], "rounds": 1, "versions": {}}

printed_and_applied = pytest.mark.parametrize("mode", [(), ("--apply",)], ids=["printed", "applied"])


@pytest.fixture
def patched_tree(tmp_path):
    def create(root):
        eccgen("patch", make_tree(root, GOST), *BOTH_CURVES, "--apply")

    return shutil.copytree(built.once("mock tree with two curves", create), tmp_path / "tree")


def assert_refused(root, message, *words):
    before = support.contents(root)
    result = support.eccgen(*words)
    assert result.exit_code and message in result.stderr, result.stderr
    assert "+++" not in result.stdout
    assert support.contents(root) == before


@printed_and_applied
def test_edited_generated_files_need_force(patched_tree, mode):
    expected = contents(patched_tree)
    names = [DROP_IN, "eccgen/eccgen.h", "eccgen/stale.h"]
    with (patched_tree / output_directory.MANIFEST).open("a") as manifest:
        manifest.write(output_directory.manifest({"eccgen/stale.h": ""}))
    make_tree(patched_tree, dict.fromkeys(names, "/* edited */\n"))
    command = "patch", patched_tree, *BOTH_CURVES, *mode
    assert_refused(patched_tree, f"{', '.join(sorted(names))}. Move them away, or pass --force", *command)
    if diff := eccgen(*command, "--force"):
        subprocess.run(["patch", "-p1", "--binary", "--fuzz=0"], input=diff, cwd=patched_tree, check=True)
    assert contents(patched_tree) == expected


@printed_and_applied
def test_a_users_file_is_refused_and_the_hosts_curve_file_is_not(tmp_path, mode):
    make_tree(tmp_path, GOST | {"eccgen/rigging.h": "mine"})
    assert_refused(tmp_path, "since: eccgen/rigging.h. Move", "patch", tmp_path, GOST_A, *SMALL, *mode)


def test_an_edit_is_found_without_the_manifest(patched_tree):
    (patched_tree / output_directory.MANIFEST).unlink()
    with (patched_tree / DROP_IN).open("a") as source:
        source.write("/* edited */\n")
    assert_refused(patched_tree, f"since: {DROP_IN}. Move", "patch", patched_tree, *BOTH_CURVES, "--apply")


def test_uncommitted_changes_to_a_superseded_file_are_found(tmp_path):
    root = make_tree(tmp_path / "subdirectory", GOST)
    git = require("git"), "-C", tmp_path, "-c", "user.name=test", "-c", "user.email=test@example.org"
    for arguments in ["init"], ["add", "."], ["commit", "-m", "Import"]:
        subprocess.run([*git, *arguments], check=True)
    tree = Tree(root)
    tree.supersede(DROP_IN)
    (root / DROP_IN).touch()
    assert tree.find_endangered_files({DROP_IN: "generated"}) == []
    (root / DROP_IN).write_text("edited")
    assert tree.find_endangered_files({DROP_IN: "generated"}) == [DROP_IN]


def test_a_curve_file_that_nss_does_not_build_is_the_users(tmp_path):
    names = [f"lib/freebl/ecl/ecp_secp{bits}r1.c" for bits in (256, 384)]
    with debian_source("nss") as source:
        shutil.copytree(source / "nss/lib/freebl", tmp_path / "lib/freebl")
    tree = Tree(make_tree(tmp_path, {names[0]: "mine"}))
    nss.HOST.edit_tree(tree, [lookup("P-256"), lookup("P-384")])
    assert tree.find_endangered_files(dict.fromkeys(names, "generated")) == names[:1]


def test_patch_keeps_the_output_of_another_command(tmp_path):
    output_directory.write(make_tree(tmp_path, GOST), {"secp256r1.json": "{}"})
    assert_refused(tmp_path, "output of another eccgen command", "patch", tmp_path, GOST_A, *SMALL, "--apply")


@pytest.mark.parametrize(
    "command",
    [
        ("generate", GOST_A, *SMALL, "--target", "gost-engine"),
        ("generate", GOST_TEST, *SMALL),
        ("kat", GOST_TEST, "--short"),
    ],
    ids=["one curve", "another target", "kat"],
)
def test_a_patched_tree_keeps_every_curve(patched_tree, command):
    assert_refused(patched_tree, "id_gostr3410_2001_testparamset", *command, "-o", patched_tree)


def test_a_patched_tree_is_regenerated_with_every_curve(patched_tree):
    expected = contents(patched_tree)
    (patched_tree / DROP_IN).unlink()
    eccgen("generate", *BOTH_CURVES, "--target", "gost-engine", "-o", patched_tree)
    assert contents(patched_tree) == expected


@pytest.mark.parametrize("output", ["input", "./tree/../input", "symbolic", "hard", "parent/input"])
@pytest.mark.parametrize(
    "words",
    [("--licence", "input"), ("--figures", "input"), ("--formula", "add=input"), ("input",)],
    ids=["licence", "figures", "formula", "curve"],
)
def test_the_pull_request_is_no_input(tmp_path, monkeypatch, words, output):
    monkeypatch.chdir(tmp_path)
    make_tree(tmp_path / "tree", GOST)
    text = eccgen("show", GOST_A, "--json") if words == ("input",) else b"X3 = X1\n"
    (tmp_path / "input").write_bytes(text)
    (tmp_path / "symbolic").symlink_to("input")
    (tmp_path / "hard").hardlink_to("input")
    (tmp_path / "parent").symlink_to(".")
    assert_refused(tmp_path, "would overwrite", "patch", "tree", GOST_A, *words, "--pull-request", output)


@pytest.mark.parametrize("name", ["gost_ec_keyx.c", DROP_IN, f"ecp_{SYMBOLS[1]}.c"])
def test_the_pull_request_is_no_file_of_the_patch(tmp_path, name):
    command = "patch", make_tree(tmp_path, GOST), *BOTH_CURVES, "--pull-request", tmp_path / name
    assert_refused(tmp_path, "would overwrite the source tree's", *command)


def test_patch_does_not_replace_its_input(tmp_path):
    command = "patch", make_tree(tmp_path, GOST), GOST_A, *SMALL, "--licence", tmp_path / DROP_IN
    assert_refused(tmp_path, "would replace or remove --licence", *command, "--apply", "--force")


def test_an_output_directory_does_not_lose_an_input(tmp_path):
    eccgen("kat", "P-192", "--short", "-o", tmp_path)
    command = "kat", "P-192", "--vectors", tmp_path / "secp192r1.json", "-o", tmp_path
    eccgen(*command)  # The output equals the input.
    assert_refused(tmp_path, "would replace or remove --vectors", *command, "--format", "tap")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("scoreboard run.json --markdown run.json", "--markdown run.json would overwrite the input file"),
        ("scoreboard run.json --html new --svg dangling", "--svg dangling would overwrite --html new"),
        ("scoreboard run.json --html .eccgen-manifest", "the name of eccgen's manifest"),
        ("bench P-192 --json new --html ./new", "--html new would overwrite --json new"),
    ],
)
def test_each_report_needs_its_own_file(tmp_path, monkeypatch, words, message):
    monkeypatch.chdir(make_tree(tmp_path, {"run.json": json.dumps(SAVED_RUN | {"curves": []})}))
    (tmp_path / "dangling").symlink_to("new")
    assert_refused(tmp_path, message, *words.split())
