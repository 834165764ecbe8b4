"""A batch leaves nothing on the stack that depends on its secrets."""

import ctypes
import re
import shutil

import built
import pytest
from stack.bindings import Item
from stack.test_wiping import BUILDS, Painted, residues

from eccgen.curves.database import lookup
from eccgen.schemes import get_batch_operations


class PaintedBatches(Painted):
    """Makes each call as a batch that has the item in every lane."""

    items, spare = (Item * 8)(), ctypes.create_string_buffer(16 << 8)

    def _function(self, name):
        operation = get_batch_operations(self._curve).get(name)
        self._members = operation and operation.item_members
        return super()._function(f"{name}_batch" if self._members else name)

    def _invoke(self, function, words):
        if not self._members:
            return super()._invoke(function, words)
        for lane in range(8):
            self.items[lane] = item = Item(**dict(zip(self._members, words, strict=True)))
            if lane:
                item.out, item.out_priv = (
                    ctypes.addressof(self.spare) + ((2 * lane + i) << 8) for i in (0, 1)
                )
                self.items[lane] = item
        return super()._invoke(function, [ctypes.addressof(self.items), 8])


@pytest.mark.parametrize(("name", "cc", "level"), [build for build in BUILDS if "-O0" not in build])
def test_no_secret_stays_on_the_stack(name, cc, level):
    curve, how = lookup(name), {"cc": cc, "cflags": (level,)}
    built.require_cpu("ifma")
    assert residues(curve, built.build(curve, "ifma", **how), PaintedBatches) == {}


def test_a_batch_wipe_that_falls_short_is_caught(tmp_path):
    curve = lookup("P-192")
    built.require_cpu("ifma")
    shutil.copytree(built.source(curve), tmp_path, dirs_exist_ok=True)
    batch = tmp_path / "curves/secp192r1/batch.h"
    batch.write_text(re.sub(r"(STACK_WIPE\(\w+), \d+", r"\1, 4096", batch.read_text()))
    built.make_code(tmp_path, curve, "ifma")
    assert residues(curve, tmp_path, PaintedBatches).keys() == get_batch_operations(curve).keys() - {
        "ecdsa_verify"
    }
