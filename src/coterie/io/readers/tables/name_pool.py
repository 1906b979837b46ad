"""Number the distinct names in a stream of them, without a Python object for each row.

Arrow's dictionary encoding does the same, but only with all the rows in memory at once.
"""

import secrets
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from coterie.core import nodes
from coterie.core.arrays import Ints
from coterie.core.errors import TooLargeError
from coterie.core.numerics.kernel import kernel, prefetch
from coterie.core.numerics.memory import more_memory, require_memory

_MULTIPLIER = 0x2545F4914F6CDD1D  # odd, with bits that look random
_AHEAD = 8
MAX_NAMES = 2**30  # so that a tree's clusters have 32-bit numbers


class NamePool:
    """Name i is `text[starts[i] : starts[i + 1]]`. `slots` is a hash table of their numbers.

    A whole number is kept as its eight bytes, and an empty cell as none.
    """

    def __init__(self) -> None:
        self.count = 0
        self._text, self._starts = np.zeros(1, np.uint8), np.zeros(1, np.int64)
        self._slots = np.empty(0, np.int64)
        self._salt = secrets.randbits(62)  # the numbers do not depend on it; only collisions do

    def number(self, columns: Sequence[pa.Array]) -> Ints:
        """The number of each cell, row after row. New names get the next ones."""
        texts, spans, size = [], np.empty((2, len(columns[0]), len(columns)), np.int64), 0
        for at, column in enumerate(columns):
            text, starts = _bytes_of(column)
            spans[0, :, at], spans[1, :, at] = size + starts[:-1], size + starts[1:]
            if column.null_count:
                is_null = column.is_null().to_numpy(zero_copy_only=False)
                spans[1, is_null, at] = spans[0, is_null, at]
            texts.append(text)
            size += len(text)
        self._make_room(spans[0].size, size)
        return self._add(np.concatenate(texts), *spans.reshape(2, -1))

    def texts(self) -> pa.LargeStringArray:
        buffers = pa.py_buffer(self._starts), pa.py_buffer(self._text)
        return pa.LargeStringArray.from_buffers(self.count, *buffers)

    def values(self, number_type: Any = None) -> Sequence[Any]:
        """The names as strings or as numbers of a type, with None for an empty cell. This is the
        pool's last use."""
        self._slots = self._slots[:0].copy()
        starts = self._starts[: self.count + 1]
        empty = np.flatnonzero(starts[1:] == starts[:-1]).tolist()
        if number_type is not None:
            values = self._text[: starts[-1]].view(number_type).copy()
        else:
            values, texts = np.empty(self.count, "T"), self.texts()
            for start in range(0, self.count, 2**16):
                values[start : start + 2**16] = texts[start : start + 2**16].to_pylist()
            values = np.delete(values, empty) if empty else values
        if self.count >= nodes.MANY and not empty:
            return nodes.NodeArray(values)
        listed = values.tolist()
        for place in empty:
            listed.insert(place, None)
        return listed

    def _make_room(self, names: int, size: int) -> None:
        if (needed := self._starts[self.count] + size) > len(self._text):
            # Memory that is not yet written costs nothing.
            held, self._text = self._text, np.empty(2 * needed, np.uint8)
            self._text[: self._starts[self.count]] = held[: self._starts[self.count]]
        if (needed := self.count + names + 1) > len(self._starts):
            if needed > MAX_NAMES:
                raise TooLargeError(f"There are more than {MAX_NAMES:,} nodes, which is the limit.")
            capacity = 1 << needed.bit_length()
            require_memory(16 * capacity, f"The names of {self.count:,} nodes", more_memory())
            known, self.count = self._starts[: self.count + 1], 0
            self._starts, self._slots = (
                np.zeros(capacity, np.int64),
                np.empty(2 * capacity, np.int64),
            )
            self._slots.fill(-1)
            for first in range(0, len(known) - 1, 2**20):
                starts = known[first : first + 2**20 + 1]
                self._add(self._text, starts[:-1], starts[1:])

    def _add(self, text: Ints, starts: Ints, stops: Ints) -> Ints:
        hashes, numbers = np.empty(len(starts), np.int64), np.empty(len(starts), np.int32)
        pool = self._text, self._starts, self._slots
        self.count = _number(text, starts, stops, self._salt, *pool, self.count, hashes, numbers)
        return numbers


def _bytes_of(column: pa.Array) -> tuple[Ints, Ints]:
    """The bytes of strings or of 64-bit numbers, and where each cell starts in them."""
    if pa.types.is_string(column.type):
        starts = np.frombuffer(column.buffers()[1], np.int32, len(column) + 1, 4 * column.offset)
    else:
        starts = 8 * (column.offset + np.arange(len(column) + 1))
    text = np.frombuffer(column.buffers()[-1], np.uint8)
    return text[starts[0] : starts[-1]], starts - starts[0]


@kernel
def _number(
    text: Ints,
    starts: Ints,
    stops: Ints,
    salt: int,
    pool_text: Ints,
    pool_starts: Ints,
    slots: Ints,
    count: int,
    hashes: Ints,
    numbers: Ints,
) -> int:
    """Fill `numbers`, and return the new count. A slot holds a 31-bit hash and then a number."""
    mask = len(slots) - 1
    for name in range(len(numbers)):
        mixed = salt
        for at in range(np.uint64(starts[name]), np.uint64(stops[name])):
            mixed = (mixed ^ text[at]) * _MULTIPLIER
        hashes[name] = ((mixed ^ (mixed >> 29)) * _MULTIPLIER >> 33) & 0x7FFFFFFF
    for name in range(len(numbers)):
        if name + 3 * _AHEAD < len(numbers):
            # Cache misses are the whole cost, so each of a look-up's three is asked for early.
            prefetch(slots, hashes[name + 3 * _AHEAD] & mask)
            prefetch(pool_starts, min(slots[hashes[name + 2 * _AHEAD] & mask] & 0xFFFFFFFF, count))
            likely = min(slots[hashes[name + _AHEAD] & mask] & 0xFFFFFFFF, count)
            prefetch(pool_text, pool_starts[likely])
        start, size = starts[name], stops[name] - starts[name]
        slot = hashes[name] & mask
        while slots[slot] >= 0:
            if slots[slot] >> 32 == hashes[name]:
                number = slots[slot] & 0xFFFFFFFF
                known = pool_starts[number]
                if pool_starts[number + 1] - known == size:
                    unlike = 0  # unsigned indices spare the test for negative ones
                    for at in range(size):
                        unlike |= pool_text[np.uint64(known + at)] ^ text[np.uint64(start + at)]
                    if not unlike:
                        break
            slot = (slot + 1) & mask
        if slots[slot] < 0:
            for at in range(size):
                pool_text[pool_starts[count] + at] = text[start + at]
            pool_starts[count + 1] = pool_starts[count] + size
            slots[slot] = hashes[name] << 32 | count
            count += 1
        numbers[name] = slots[slot] & 0xFFFFFFFF
    return count
