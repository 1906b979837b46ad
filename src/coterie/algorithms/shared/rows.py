"""Visit the rows of a sparse matrix in a scattered order, be it in memory or on disk."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from coterie.core.arrays import Floats, Ints
from coterie.core.numerics import scratch
from coterie.core.numerics.kernel import kernel, kernel_with, prefetch
from coterie.core.numerics.offsets import offsets

AHEAD = 8  # how many rows early a scattered row is asked for


class Rows(NamedTuple):
    indptr: Ints
    indices: Ints
    weights: Floats


def visit_rows(rows: Rows, nodes: Ints, bounds: Ints) -> Iterator[tuple[Rows, Ints]]:
    """For each batch of `nodes` between two `bounds`: rows, and where each node's is in them.

    A disk is slow to read at random, so as many batches as fit are fetched in one pass over it.
    """
    if not scratch.is_on_disk(rows.indices):
        yield from ((rows, nodes[start:stop]) for start, stop in pairwise(bounds))
        return
    starts = offsets(np.diff(rows.indptr)[nodes])[bounds]
    entry_bytes = 4 + (0 if scratch.is_constant(rows.weights) else rows.weights.itemsize)
    size = scratch.window_size(2 * entry_bytes, len(rows.indptr))
    first = 0
    while first < len(bounds) - 1:
        last = max(int(np.searchsorted(starts, int(starts[first]) + size, "right")) - 1, first + 1)
        window, places = rows, nodes[bounds[first] : bounds[last]]
        # A batch that is too large to fetch has so many of the rows that it is read where it is.
        if starts[last] - starts[first] <= size:
            window, places = _fetch(rows, places)
        for start, stop in pairwise(bounds[first : last + 1] - bounds[first]):
            yield window, places[start:stop]
        first = last


def _fetch(rows: Rows, nodes: Ints) -> tuple[Rows, Ints]:
    rising = np.sort(nodes)
    places = np.empty(len(rows.indptr), np.int32)
    places[rising] = np.arange(len(nodes), dtype=np.int32)
    indptr = offsets(rows.indptr[rising + 1] - rows.indptr[rising])

    def fetch(entries: np.ndarray) -> np.ndarray:
        if scratch.is_constant(entries):
            return entries[: indptr[-1]]
        fetched = np.empty(indptr[-1], entries.dtype)
        _copy_entries(rows.indptr, entries, rising, fetched)
        return fetched

    return Rows(indptr, fetch(rows.indices), fetch(rows.weights)), places[nodes]


@kernel
def _copy_entries(indptr: Ints, entries: np.ndarray, nodes: Ints, copy: np.ndarray) -> None:
    used = np.uint64(0)
    for at, node in enumerate(nodes):
        prefetch(entries, indptr[nodes[min(at + AHEAD, len(nodes) - 1)]])
        for edge in range(np.uint64(indptr[node]), np.uint64(indptr[node + 1])):
            copy[used] = entries[edge]
            used += np.uint64(1)


@kernel_with(inline="always")
def fetch_rows_ahead(rows: Rows, values: Ints, nodes: Ints, at: int) -> None:
    """Hide the wait for memory in a loop that reads the `values` of scattered nodes' neighbours."""
    indptr, indices, weights = rows
    if at + 2 * AHEAD < len(nodes):
        prefetch(indptr, nodes[at + 2 * AHEAD])
        start, soon = indptr[nodes[at + AHEAD]], nodes[at + 2]
        for offset in range(0, 32, 8):
            prefetch(indices, start + offset)
            if weights.strides[0]:
                prefetch(weights, start + offset)
        # A short array of values is in the cache already.
        if len(values) > 2**17:
            for edge in range(np.uint64(indptr[soon]), np.uint64(indptr[soon + 1])):
                prefetch(values, indices[edge])
