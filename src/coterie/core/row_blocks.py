"""The adjacency matrix of a long list of edges, a block of rows at a time.

The edges go through a counting sort. The degrees tell where each edge belongs, so one pass over
the list fills as many rows as memory holds, and nothing but the result is written to disk.
"""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from coterie.core import progress
from coterie.core.arcs import ROUNDING, require_finite, sum_arcs
from coterie.core.arrays import Floats, Ints
from coterie.core.numerics import scratch
from coterie.core.numerics.kernel import kernel, prefetch
from coterie.core.numerics.offsets import batch_bounds, offsets
from coterie.core.numerics.threads import parallel_map, parallel_stream


class Arcs(NamedTuple):
    """Rows of the list at some consecutive nodes, in the order of those nodes."""

    degrees: Ints
    others: Ints
    weights: Floats


def adjacency_by_blocks(
    n: int, sources: Ints, targets: Ints, weights: Floats
) -> tuple[csr_array, int, int, bool]:
    """The adjacency matrix of rows with no negative weight; how many rows and how many distinct
    arcs went into it; and whether the rows were symmetric, so that each edge counted once."""
    scratch.require_node_memory(n)
    rows = len(sources)
    if scratch.extremes(weights) == (1, 1):
        weights = np.broadcast_to(1.0, rows)

    def summed(block: tuple[Arcs, Arcs]) -> tuple[int, csr_array, csr_array]:
        matrices = []
        for degrees, others, values in block:
            ends = np.repeat(np.arange(len(degrees), dtype=np.int32), degrees)
            matrices.append(sum_arcs(n, ends, others, values, len(degrees)))
        return len(block[0].others), matrices[0], matrices[1]

    def built(mirrored: bool) -> tuple[csr_array, int, int, bool] | None:
        """None as soon as rows that were taken to be symmetric prove not to be."""
        ends = rows if mirrored else 2 * rows
        degrees, indices = scratch.EdgeArray(np.int32, n), scratch.EdgeArray(np.int32, ends, n)
        sums, n_kept, n_arcs = scratch.Weights(ends, n, scratch.is_constant(weights)), 0, 0
        with progress.step("Sorting the edges", n) as advance:
            blocks = _arcs_by_block(n, sources, targets, weights)
            for kept, leaving, entering in parallel_stream(summed, blocks):
                if mirrored and not _are_alike(leaving, entering):
                    return None
                net = leaving.maximum(entering) if mirrored else leaving + entering
                require_finite(net)
                for array, part in (degrees, np.diff(net.indptr)), (indices, net.indices):
                    array.extend(part)
                sums.extend(net.data)
                n_kept, n_arcs = n_kept + kept, n_arcs + leaving.nnz
                advance(net.shape[0])
        # SciPy's constructor would give the indices 64 bits where the offsets have them.
        adjacency = csr_array((n, n))
        adjacency.indptr, adjacency.indices = offsets(degrees.finish()), indices.finish()
        adjacency.data = sums.finish()
        return adjacency, n_kept, n_arcs, mirrored

    found = (_may_be_symmetric(sources, targets, weights) and built(True)) or built(False)
    assert found is not None
    return found


def _may_be_symmetric(sources: Ints, targets: Ints, weights: Floats) -> bool:
    """Whether the first arc of some weight has its reverse, which spares most lists a sort."""
    for block in scratch.blocks(len(sources)):
        for row in np.flatnonzero((sources[block] != targets[block]) & (weights[block] != 0))[:1]:
            source, target = sources[block][row], targets[block][row]
            return any(
                (targets[at][sources[at] == target] == source).any()
                for at in scratch.blocks(len(sources))
            )
    return True


def _are_alike(first: csr_array, second: csr_array) -> bool:
    return (
        np.array_equal(first.indptr, second.indptr)
        and np.array_equal(first.indices, second.indices)
        and np.allclose(first.data, second.data, ROUNDING, 0)
    )


def _arcs_by_block(
    n: int, sources: Ints, targets: Ints, weights: Floats
) -> Iterator[tuple[Arcs, Arcs]]:
    """For each block of nodes, the arcs that leave them and those that enter them.

    Loops and zero weights are left out.
    """
    sides = (sources, targets), (targets, sources)
    degrees = parallel_map(lambda ends: _count(n, *ends, weights), sides)
    starts, is_unit = offsets(degrees[0] + degrees[1]), scratch.is_constant(weights)
    size = scratch.window_size(4 if is_unit else 12, n) // 2  # the matrix grows meanwhile
    if not scratch.is_on_disk(sources):
        size = min(size, max(int(starts[-1]) // 4, scratch.BLOCK))

    def fetch(first: int, last: int, side: int) -> tuple[Ints, Ints, Floats]:
        indptr = offsets(degrees[side][first:last])
        others, kept = np.empty(indptr[-1], np.int32), np.empty(0 if is_unit else indptr[-1])
        _fill(*sides[side], weights, first, indptr[:-1].copy(), others, kept)
        return indptr, others, weights[: len(others)] if is_unit else kept

    for first, last in pairwise(batch_bounds(starts, size).tolist()):
        window = parallel_map(partial(fetch, first, last), range(2))
        own_starts = starts[first : last + 1] - starts[first]
        for start, stop in pairwise(batch_bounds(own_starts, scratch.BLOCK // 2).tolist()):
            yield _block(*window[0], start, stop), _block(*window[1], start, stop)
        del window


def _block(indptr: Ints, others: Ints, weights: Floats, start: int, stop: int) -> Arcs:
    """A copy, so that the window can be let go."""
    entries = slice(indptr[start], indptr[stop])
    return Arcs(np.diff(indptr[start : stop + 1]), others[entries].copy(), weights[entries].copy())


@kernel
def _count(n: int, ends: Ints, others: Ints, weights: Floats) -> Ints:
    degrees = np.zeros(n, np.int32)
    for row in range(len(ends)):
        prefetch(degrees, ends[min(row + 32, len(ends) - 1)])
        degrees[ends[row]] += (ends[row] != others[row]) & (weights[row] != 0)
    return degrees


@kernel
def _fill(
    ends: Ints,
    others: Ints,
    weights: Floats,
    first: int,
    cursors: Ints,
    kept_others: Ints,
    kept_weights: Floats,
) -> None:
    rows, places = np.empty(256, np.int64), np.empty(256, np.int64)
    for start in range(0, len(ends), 256):
        count = 0
        for row in range(start, min(start + 256, len(ends))):
            rows[count] = row
            is_inside = np.uint64(ends[row] - first) < np.uint64(len(cursors))
            count += is_inside & (ends[row] != others[row]) & (weights[row] != 0)
        # In loops of their own, the cache misses of many rows overlap.
        for at in range(count):
            prefetch(cursors, ends[rows[at]] - first)
        for at in range(count):
            places[at] = cursors[ends[rows[at]] - first]
            cursors[ends[rows[at]] - first] += 1
            prefetch(kept_others, places[at])
        for at in range(count):
            kept_others[places[at]] = others[rows[at]]
            if len(kept_weights):
                kept_weights[places[at]] = weights[rows[at]]
