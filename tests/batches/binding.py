"""Runs many calls of one operation as a batch."""

import ctypes

from ctypes_binding import Library
from stack.bindings import Item

from eccgen.check.library import GUARD, POISON, STATUSES
from eccgen.schemes import OPERATIONS


class Batches(Library):
    _batched = None

    def batch(self, name, rows, overlap=None):
        """What the method `name` gives for each row. `overlap` names an input that shares the output."""
        self._batched, self._calls = name, []
        outcomes = [getattr(self, name)(*row) for row in rows]
        self._batched = None
        assert len(self._calls) == len(rows), outcomes
        items, kept = (Item * len(rows))(), []
        for item, (outputs, inputs) in zip(items, self._calls, strict=True):
            arguments = dict(zip(OPERATIONS[name].item_members, (*outputs, *inputs), strict=True))
            if overlap and len(source := bytes(arguments[overlap])) <= len(outputs[0]) - GUARD:
                ctypes.memmove(outputs[0], source, len(source))
                arguments[overlap] = outputs[0]
            kept.append(arguments)
            for member, value in arguments.items():
                is_buffer = isinstance(value, bytes | ctypes.Array)
                setattr(item, member, ctypes.cast(value, ctypes.c_void_p) if is_buffer else value)
        result = self._function(f"{name}_batch")(items, ctypes.c_size_t(len(items)))
        assert result == next((item.status for item in items if item.status), 0)
        return [_outcome(item.status, outputs) for item, (outputs, _) in zip(items, self._calls, strict=True)]

    def _call(self, name, outputs, inputs):
        if name != self._batched:
            return super()._call(name, outputs, inputs)
        lengths = (length + GUARD for length in outputs)
        self._calls.append(([ctypes.create_string_buffer(POISON * n, n) for n in lengths], inputs))
        return b""


def _outcome(status, buffers):
    assert all(buffer.raw[-GUARD:] == POISON * GUARD for buffer in buffers)
    outputs = [buffer.raw[:-GUARD] for buffer in buffers]
    if status:
        assert not any(b"".join(outputs))
        return STATUSES[status]
    return tuple(outputs) if len(outputs) == 2 else b"".join(outputs)
