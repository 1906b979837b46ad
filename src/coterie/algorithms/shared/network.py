"""The compact graph that local moving works on."""

from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from coterie.core.arrays import Floats, Ints, Mask
from coterie.core.numerics.disjoint_sets import connected_pieces
from coterie.core.numerics.kernel import kernel, kernel_with, prefetch
from coterie.core.numerics.threads import parallel_map, thread_count

LARGE = 2**18  # the number of edge ends from which a second thread pays
SHORT_ROW = 256  # up to here, counting the smaller entries is the fastest way to sort
AHEAD = 8  # how many rows early a scattered row is asked for
LIGHTEST = 1e-30  # relative to the heaviest edge; float32 would round much less to nothing


class Network(NamedTuple):
    """Symmetric CSR arrays in 32 bits. Loops are not stored, but count in the volumes."""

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
    def is_weighted(self) -> bool:
        return bool(self.weights.min(initial=np.inf) < self.weights.max(initial=0))

    @property
    def adjacency(self) -> csr_array:
        arrays = self.weights.astype(np.float64), self.indices, self.indptr
        return csr_array(arrays, shape=(self.n, self.n))

    def section(self, first: int, last: int) -> "Network":
        """The network on a range of nodes that no edge leaves."""
        edges = slice(self.indptr[first], self.indptr[last])
        indices = self.indices[edges] - first if first else self.indices[edges]
        indptr = self.indptr[first : last + 1] - self.indptr[first]
        return Network(indptr, indices, self.weights[edges], self.volumes[first:last])

    def with_volumes(self, volumes: Floats) -> "Network":
        return self._replace(volumes=volumes)

    def without_loops(self) -> "Network":
        """The network with volumes that count only its stored edges."""
        return self.with_volumes(inner_weights(self, np.zeros(self.n, np.int32)))


def network_of(adjacency: csr_array, order: Ints | None = None) -> Network:
    """The matrix with node i taken from `order[i]`, and weights relative to the heaviest.

    Rows come out sorted, so the network does not depend on how the matrix was ordered.
    """
    n = adjacency.shape[0]
    order = np.arange(n, dtype=np.int32) if order is None else order.astype(np.int32)
    ranks = np.empty(n, np.int32)
    ranks[order] = np.arange(n, dtype=np.int32)
    arrays = adjacency.indptr.astype(np.int32), adjacency.indices.astype(np.int32, copy=False)
    data = adjacency.data.astype(np.float64, copy=False)
    degrees = np.diff(arrays[0])[order]
    indptr, heaviest = offsets(degrees), data.max(initial=0.0)
    indices, weights = np.empty(len(data), np.int32), np.empty(len(data), np.float32)
    copy = partial(_copy_rows, *arrays, data, heaviest, order, ranks)
    parallel_map(lambda rows: copy(indptr, indices, weights, *rows), row_ranges(indptr))
    if degrees.max(initial=0) > SHORT_ROW:
        matrix = csr_array((weights, indices, indptr), shape=(n, n))
        matrix.sort_indices()
        indices, weights = matrix.indices, matrix.data
    return Network(indptr, indices, weights, np.empty(n)).without_loops()


def offsets(counts: Ints | Mask) -> Ints:
    starts = np.zeros(len(counts) + 1, np.int32)
    np.cumsum(counts, out=starts[1:])
    return starts


def row_ranges(indptr: Ints) -> list[tuple[int, int]]:
    """A range of rows for each thread, with about equal numbers of entries."""
    n, entries = len(indptr) - 1, int(indptr[-1])
    if entries < LARGE:
        return [(0, n)]
    shares = np.linspace(0, entries, thread_count() + 1)[1:-1].astype(indptr.dtype)
    return list(pairwise([0, *np.searchsorted(indptr, shares).tolist(), n]))


def pieces(network: Network, labels: Ints | None = None) -> Ints:
    """The connected pieces of each community, or of the whole network."""
    groups = np.zeros(network.n, np.int64) if labels is None else labels.astype(np.int64)
    return connected_pieces(network.indptr, network.indices, groups).astype(np.int32)


def representatives(labels: Ints) -> Ints:
    """One member of each community.

    Two partitions can be mixed once each node is labelled by its community's representative.
    """
    members = np.empty(labels.max() + 1, np.int32)
    members[labels] = np.arange(len(labels), dtype=np.int32)
    return members


def inner_weights(network: Network, labels: Ints) -> Floats:
    """For each node, the weight of its edges into its own community."""
    sums = np.empty(network.n)
    parallel_map(lambda rows: _sum_inner(network, labels, sums, *rows), row_ranges(network.indptr))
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
def _sum_inner(network: Network, labels: Ints, sums: Floats, first: int, last: int) -> None:
    indptr, indices, weights, _ = network
    for node in range(first, last):
        total = 0.0
        for edge in range(np.uint32(indptr[node]), np.uint32(indptr[node + 1])):
            total += weights[edge] * (labels[np.uint32(indices[edge])] == labels[node])
        sums[node] = total


@kernel
def _copy_rows(
    indptr: Ints,
    indices: Ints,
    weights: Floats,
    heaviest: float,
    order: Ints,
    ranks: Ints,
    new_indptr: Ints,
    new_indices: Ints,
    new_weights: Floats,
    first: int,
    last: int,
) -> None:
    renamed = np.empty(SHORT_ROW, np.int32)
    for row in range(first, last):
        fetch_rows_ahead(indptr, indices, weights, order, row)
        source, target = indptr[order[row]], new_indptr[row]
        length = new_indptr[row + 1] - target
        is_short = length <= SHORT_ROW
        for entry in range(length if is_short else 0):
            renamed[entry] = ranks[np.uint32(indices[source + entry])]
        for entry in range(length):
            other, place = ranks[np.uint32(indices[source + entry])], entry
            if is_short:
                place = 0
                for rival in range(length):
                    place += renamed[rival] < other
            new_indices[target + place] = other
            new_weights[target + place] = max(weights[source + entry] / heaviest, LIGHTEST)


@kernel_with(inline="always")
def fetch_rows_ahead(indptr: Ints, indices: Ints, weights: Floats, nodes: Ints, at: int) -> None:
    """Hide the wait for memory in a loop that visits the rows of scattered `nodes`."""
    if at + 2 * AHEAD < len(nodes):
        prefetch(indptr, nodes[at + 2 * AHEAD])
        start = indptr[nodes[at + AHEAD]]
        for offset in range(0, 32, 8):
            prefetch(indices, start + offset)
            prefetch(weights, start + offset)
