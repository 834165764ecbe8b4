"""`make check` of the `c` and `nacl` targets passes, and fails on each planted fault."""

import ctypes.util
import re
import shutil

import built
import pytest
from platforms.support import generated

from eccgen import EccgenError
from eccgen.check.build import make

CFLAGS = (*built.STRICT, "-O1", "-DECCGEN_PORTABLE")
BATCH_HEADER = "curves/secp192r1/batch.h"
SINGLE_CALL = "items[i].status = operation->single(&items[i]);"


def copy_checked_build(arguments, destination):
    def build(directory):
        shutil.copytree(generated(*arguments), directory, dirs_exist_ok=True)
        assert re.fullmatch(r"(\d+) of \1 (vectors|checks) pass\n", make(directory, "check", cflags=CFLAGS))

    return shutil.copytree(built.once(("make check", arguments), build), destination, dirs_exist_ok=True)


def assert_fault_is_found(directory, name, original, faulty, message):
    source = (directory / name).read_text()
    assert original in source
    (directory / name).write_text(source.replace(original, faulty))
    with pytest.raises(EccgenError, match=message):
        make(directory, "check", cflags=CFLAGS)


@pytest.mark.parametrize(
    ("original", "faulty", "message"),
    [
        (
            SINGLE_CALL,
            f"{{ {SINGLE_CALL} if (count == 8 && i == 7 && items[i].out) items[i].out[3] ^= 1; }}",
            "as item 7 of a batch of 8",
        ),
        (
            SINGLE_CALL,
            "items[i].status = i < count / 8 * 8 || count < 8 ? operation->single(&items[i]) : ECCGEN_OK;",
            "as item 12 of a batch of 13",
        ),
        (
            SINGLE_CALL,
            "items[i].status = operation->single(&items[i]) ? ECCGEN_BAD_ARGUMENT : ECCGEN_OK;",
            "expected bad_.*\n  actual   bad_argument",
        ),
        ("return first_failure;", "return ECCGEN_OK;", "in a batch's return value"),
        (
            "_keypair(item->out, item->out_priv)",
            "_keypair(item->out, item->out_priv) || (item->out_priv[3] ^= 1, 0)",
            "secp192r1 keypair: a batch of 13",
        ),
        (
            "_ecdsa_sign(item->out, item->priv, item->msg, item->msg_len)",
            "_ecdsa_sign(item->out, item->priv, item->msg, 8)",
            "secp192r1 ecdsa_sign: a batch of 13",
        ),
    ],
    ids=["full lanes", "partial lanes", "item status", "return value", "keypair", "randomized signing"],
)
def test_a_fault_in_batches_is_found(original, faulty, message, tmp_path):
    directory = copy_checked_build(("P-192",), tmp_path)
    assert_fault_is_found(directory, BATCH_HEADER, original, faulty, message)


@pytest.mark.skipif(not ctypes.util.find_library("sodium"), reason="needs libsodium-dev")
@pytest.mark.parametrize(
    ("name", "original", "faulty", "function"),
    [
        ("nacl_box.c", "_xdh(q, n, p)", "_xdh(q, p, n)", "scalarmult"),
        ("nacl_box.c", "INPUTBYTES] = {0}", "INPUTBYTES] = {1}", "box_easy"),
        ("nacl_sign.c", "digest[0] &= 0xf8", "digest[0] ^= 0x10", "sign"),
        (
            "nacl_sign.c",
            "is_strict_point(sig) && is_strict_point(pk)",
            "is_strict_point(sig) | !!pk",
            "sign_open",
        ),
        (
            "nacl_sign.c",
            "_verify_batch(items, len)",
            "_verify_batch(items, len / 8 * 8)",
            "sign_verify_batch",
        ),
        ("nacl_sign.c", "results[i] = result", "results[i - first] = result", "sign_verify_batch"),
    ],
    ids=["scalarmult", "box", "remembered key", "small order", "partial lanes", "second chunk"],
)
def test_a_fault_in_nacl_is_found(name, original, faulty, function, tmp_path):
    directory = copy_checked_build(("--target", "nacl"), tmp_path)
    assert_fault_is_found(directory, name, original, faulty, f"FAILED {function}:")
