"""Bindings that decide where a call's buffers lie, or what its host does."""

import ctypes
import mmap
from pathlib import Path

import built
from ctypes_binding import Library

from eccgen.check.build import run
from eccgen.check.library import GUARD
from eccgen.targets.core import get_source_path

SLOT = 1 << 16
SLOTS = 8


class Item(ctypes.Structure):
    """An eccgen_item."""

    _fields_ = (
        *(
            (name, ctypes.c_void_p)
            for name in ("out", "out_priv", "priv", "pub", "msg", "nonce", "sig", "context")
        ),
        *((name, ctypes.c_size_t) for name in ("pub_len", "msg_len", "context_len")),
        *((name, ctypes.c_int) for name in ("form", "status")),
    )


def _guarded_ends():
    """Addresses that have SLOT usable bytes before them, and a page that faults at them."""
    stride = SLOT + mmap.PAGESIZE
    memory = mmap.mmap(-1, SLOTS * stride)
    start = ctypes.addressof(ctypes.c_char.from_buffer(memory))
    ends = [start + slot * stride + SLOT for slot in range(SLOTS)]
    for end in ends:
        assert ctypes.CDLL(None).mprotect(ctypes.c_void_p(end), ctypes.c_size_t(mmap.PAGESIZE), 0) == 0
    return memory, ends


_MEMORY, _ENDS = _guarded_ends()


class Placed(Library):
    """Each byte string ends `gap` bytes before a page that faults, at the same address in every call.

    With `overlap` = (n, shift), the output starts `shift` bytes into argument n instead, if that is an input.
    """

    gap = 0
    overlap = None

    def _invoke(self, function, words):
        return function(*map(ctypes.c_size_t, words))

    def _function(self, name):
        function = super()._function(name)
        return lambda *arguments: self._place_and_invoke(function, arguments)

    def _place_and_invoke(self, function, arguments):
        words, results = [], {}
        for i, argument in enumerate(arguments):
            if not isinstance(argument, bytes | ctypes.Array):
                words.append(getattr(argument, "value", argument))
                continue
            is_structure = getattr(argument, "_type_", None) is ctypes.c_uint64
            is_output = isinstance(argument, ctypes.Array) and not is_structure
            content = bytes(argument)[:-GUARD] if is_output else bytes(argument)
            words.append(_ENDS[i] - len(content) - (0 if is_structure else self.gap))
            ctypes.memmove(words[i], content, len(content))
            if is_output or is_structure:
                results[i] = len(content)
        if self.overlap and getattr(arguments[0], "_type_", None) is ctypes.c_char:
            n, shift = self.overlap
            if n < len(arguments) and isinstance(arguments[n], bytes):
                words[0] = words[n] + shift
        status = self._invoke(function, words)
        for i, length in results.items():
            ctypes.memmove(arguments[i], words[i], length)
        return status


def with_test_host(curve, directory):
    """A shared library of the objects in this build, with host.c in the place of their host."""

    def link(out):
        objects = (directory / get_source_path(curve)).with_suffix(".o")
        host = Path(__file__).with_name("host.c")
        flags = "-O2", "-shared", "-fPIC", "-I", directory
        run(["cc", *flags, host, objects, "-lcrypto", "-o", out / "host.so"])

    return built.once(("test host", directory), link) / "host.so"


class Steered(Library):
    """For a library with the test host."""

    def variable(self, name):
        return ctypes.c_int.in_dll(self._library, name)

    def steer(self, random_byte=1, failing_call=0):
        for name, value in {"random_byte": random_byte, "failing_call": failing_call, "calls": 0}.items():
            self.variable(name).value = value
        return self
