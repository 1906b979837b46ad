"""Visit the rows of a sparse matrix in a scattered order, be it in memory or on disk."""

from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeVar

import numpy as np
from scipy.sparse import csr_array

from coterie.core.arrays import Floats, Ints
from coterie.core.numerics import scratch
from coterie.core.numerics.kernel import kernel, kernel_with, prefetch
from coterie.core.numerics.offsets import offsets
from coterie.core.numerics.threads import parallel_stream

Outcome = TypeVar("Outcome")

AHEAD = 8  # how many rows early a scattered row is asked for


class Rows(NamedTuple):
    indptr: Ints
    indices: Ints
    weights: Floats

    @classmethod
    def of(cls, matrix: csr_array) -> "Rows":
        return cls(matrix.indptr, matrix.indices, matrix.data)


def map_rows(
    function: Callable[[int, Rows, Ints], Outcome],
    rows: Rows,
    nodes: Ints,
    bounds: Ints,
    ahead: int = 1,
) -> Iterator[Outcome]:
    """Call a function on threads, for each batch of `nodes` between two `bounds`. It gets the
    batch's number, some rows, and the place of each node's row in those.

    A disk is slow to read at random, so as many batches as fit are fetched in one pass over it.
    """

    def map_window(first: int, last: int, is_fetched: bool) -> Iterator[Outcome]:
        members, starts = nodes[bounds[first] : bounds[last]], bounds - bounds[first]
        window, places = _fetch(rows, members) if is_fetched else (rows, members)
        return parallel_stream(
            lambda batch: function(batch, window, places[starts[batch] : starts[batch + 1]]),
            range(first, last),
            ahead,
        )

    if not scratch.is_on_disk(rows.indices):
        yield from map_window(0, len(bounds) - 1, False)
        return
    ends, first = offsets(np.diff(rows.indptr)[nodes])[bounds].astype(np.int64), 0
    entry_bytes = 4 + (0 if scratch.is_constant(rows.weights) else rows.weights.itemsize)
    while first < len(bounds) - 1:
        limit = ends[first] + scratch.window_size(entry_bytes, len(rows.indptr))
        last = max(int(np.searchsorted(ends, limit, "right")) - 1, first + 1)
        # A batch that is too large to fetch has so many of the rows that it is read where it is.
        yield from map_window(first, last, ends[last] <= limit)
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
