"""The compact graph that local moving works on."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from coterie.algorithms.shared.rows import Rows, fetch_rows_ahead, map_rows
from coterie.core.arrays import Floats, Ints
from coterie.core.graph import row_sums
from coterie.core.numerics import scratch
from coterie.core.numerics.disjoint_sets import connected_pieces
from coterie.core.numerics.kernel import kernel
from coterie.core.numerics.offsets import batch_bounds, offset_type, offsets
from coterie.core.numerics.threads import parallel_map, thread_count

LARGE = 2**18  # the number of edge ends from which a second thread pays
SHORT_ROW = 256  # up to here, counting the smaller entries is the fastest way to sort
LIGHTEST = 1e-30  # relative to the heaviest edge; float32 would round much less to nothing


class Network(NamedTuple):
    """Symmetric CSR arrays in 32 bits. Loops are not stored, but count in the volumes.

    In a huge network, the offsets may have 64 bits, and the weights be one number or on disk.
    """

    indptr: Ints
    indices: Ints
    weights: Floats
    volumes: Floats

    @property
    def n(self) -> int:
        return len(self.volumes)

    @property
    def is_large(self) -> bool:
        return len(self.indices) >= LARGE

    @property
    def is_huge(self) -> bool:
        """Whether copies of the edges must be spared."""
        return len(self.indices) >= scratch.LEAN

    @property
    def is_weighted(self) -> bool:
        least, most = scratch.extremes(self.weights)
        return least < most

    @property
    def rows(self) -> Rows:
        return Rows(self.indptr, self.indices, self.weights)

    @property
    def adjacency(self) -> csr_array:
        arrays = self.weights.astype(np.float64), self.indices, self.indptr
        return csr_array(arrays, shape=(self.n, self.n))

    def per_volume(self, resolution: float) -> float:
        """A resolution over 2m: times the volumes of two groups, the weight that they must beat."""
        return resolution / (self.volumes.sum() or 1.0)

    def with_volumes(self, volumes: Floats) -> "Network":
        return self._replace(volumes=volumes)

    def without_loops(self) -> "Network":
        """The network with volumes that count only its stored edges."""
        return self.with_volumes(row_sums(self.indptr, self.weights))


class Shard(NamedTuple):
    """The rows of consecutive nodes. Neighbours keep their numbers in the whole network."""

    first: int
    rows: Network

    def part(self, first: int, last: int) -> "Shard":
        start, stop = first - self.first, last - self.first
        indptr, indices, weights, volumes = self.rows
        return Shard(
            first, Network(indptr[start : stop + 1], indices, weights, volumes[start:stop])
        )


def network_of(adjacency: csr_array, order: Ints | None = None) -> Network:
    """The matrix with node i taken from `order[i]`, and weights relative to the heaviest.

    Rows come out sorted, so the network does not depend on how the matrix was ordered. `order`
    may leave out whole components.
    """
    order = np.arange(adjacency.shape[0]) if order is None else order
    order, n = order.astype(np.int32, copy=False), len(order)
    ranks = np.empty(adjacency.shape[0], np.int32)
    ranks[order] = np.arange(n, dtype=np.int32)
    rows = Rows(
        adjacency.indptr.astype(offset_type(adjacency.nnz), copy=False),
        adjacency.indices.astype(np.int32, copy=False),
        adjacency.data if adjacency.nnz >= scratch.LEAN else np.asarray(adjacency.data, np.float64),
    )
    indptr, (lightest, heaviest) = offsets(np.diff(rows.indptr)[order]), scratch.extremes(rows[2])
    ends, is_unit = int(indptr[-1]), lightest == heaviest
    bounds = batch_bounds(indptr, block_size(ends))

    def copy_batch(batch: int, rows: Rows, places: Ints) -> Rows:
        first, last = bounds[batch : batch + 2].tolist()
        starts = (indptr[first : last + 1] - indptr[first]).astype(np.int32)
        copy = Rows(starts, np.empty(starts[-1], np.int32), np.empty(starts[-1], np.float32))
        if _copy_rows(rows, 0.0 if is_unit else heaviest, places, ranks, copy) > SHORT_ROW:
            matrix = csr_array(copy[::-1], shape=(last - first, n))
            matrix.sort_indices()
            return Rows(starts, matrix.indices, matrix.data)
        return copy

    indices = scratch.EdgeArray(np.int32, ends, n)
    weights = scratch.EdgeArray(np.float32, 0 if is_unit else ends, n)
    for copy in map_rows(copy_batch, rows, order, bounds):
        indices.extend(copy.indices)
        weights.extend(copy.weights[: 0 if is_unit else None])
    scaled = scratch.unit_weights(ends, np.float32) if is_unit else weights.finish()
    return Network(indptr, indices.finish(), scaled, row_sums(indptr, scaled))


def block_size(ends: int) -> int:
    """The edge ends that a thread takes at a time."""
    return min(max(int(ends) // thread_count() + 1, LARGE // 2), scratch.BLOCK)


def pieces(network: Network, labels: Ints | None = None) -> Ints:
    """The connected pieces of each community, or of the whole network."""
    groups = np.zeros(network.n, np.int64) if labels is None else np.asarray(labels, np.int64)
    return connected_pieces(network.indptr, network.indices, groups).astype(np.int32)


def representatives(labels: Ints) -> Ints:
    """One member of each community.

    Two partitions can be mixed once each node is labelled by its community's representative.
    """
    members = np.empty(labels.max() + 1, np.int32)
    members[labels] = np.arange(len(labels), dtype=np.int32)
    return members


def outer_weights(network: Network, labels: Ints) -> Floats:
    """For each node, the weight of its edges to other communities."""
    sums = np.empty(network.n)
    if network.is_large:
        bounds = batch_bounds(network.indptr, block_size(len(network.indices))).tolist()
        parallel_map(lambda span: _sum_outer(*network.rows, labels, sums, *span), pairwise(bounds))
    else:
        _sum_outer(*network.rows, labels, sums, 0, network.n)
    return sums


@kernel
def renumber(labels: Ints) -> int:
    """Number labels below `len(labels)` from 0 in order of appearance, in place; their count."""
    numbers = np.zeros(len(labels), np.int32)
    count = 0
    for node in range(len(labels)):
        if numbers[labels[node]] == 0:
            count += 1
            numbers[labels[node]] = count
        labels[node] = numbers[labels[node]] - 1
    return count


@kernel
def _sum_outer(
    indptr: Ints, indices: Ints, weights: Floats, labels: Ints, sums: Floats, first: int, last: int
) -> None:
    for node in range(first, last):
        total = 0.0
        for edge in range(np.uint64(indptr[node]), np.uint64(indptr[node + 1])):
            total += weights[edge] * (labels[np.uint32(indices[edge])] != labels[node])
        sums[node] = total


@kernel
def _copy_rows(rows: Rows, heaviest: float, places: Ints, ranks: Ints, copy: Rows) -> int:
    """Sort the short rows too, and return the length of the longest. With a `heaviest` of 0,
    no weights are copied."""
    renamed, longest = np.empty(SHORT_ROW + 8, np.int32), 0
    for row in range(len(places)):
        fetch_rows_ahead(rows, ranks, places, row)
        source, target = np.uint64(rows.indptr[places[row]]), np.uint64(copy.indptr[row])
        length = copy.indptr[row + 1] - copy.indptr[row]
        longest, counted = max(longest, length), np.uint64(length * (length <= SHORT_ROW))
        for entry in range(counted):
            renamed[entry] = ranks[np.uint32(rows.indices[source + entry])]
        for entry in range(np.uint64(length)):
            other = ranks[np.uint32(rows.indices[source + entry])]
            smaller = np.int32(0)
            for rival in range(counted):
                smaller = np.int32(smaller + (renamed[rival] < other))
            place = target + (np.uint64(smaller) if counted else entry)
            copy.indices[place] = other
            if heaviest:
                copy.weights[place] = max(rows.weights[source + entry] / heaviest, LIGHTEST)
    return longest
