"""Shrink each community to one node."""

from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from coterie.algorithms.shared.network import Network, Shard, block_size
from coterie.algorithms.shared.rows import Rows, fetch_rows_ahead, map_rows
from coterie.algorithms.shared.shards import cluster_shards, map_shards
from coterie.core.arrays import Floats, Ints
from coterie.core.numerics import scratch
from coterie.core.numerics.kernel import kernel
from coterie.core.numerics.offsets import batch_bounds, offsets


def contract(adjacency: csr_array, labels: Ints) -> csr_array:
    """The weights between communities numbered from 0, with the inner ones on the diagonal."""
    n = len(labels)
    members = csr_array((np.ones(n), (np.arange(n, dtype=np.int32), labels.astype(np.int32))))
    between = csr_array(members.T @ adjacency @ members)
    between.sort_indices()
    return between


def contract_network(network: Network, labels: Ints) -> Network:
    """One node for each community. `labels` are numbered from 0 without gaps."""
    count = int(labels.max(initial=-1)) + 1
    if not network.is_large:
        return contract_whole(network, labels, count)
    members, starts = sort_by_label(labels, count)
    volumes, rows = np.bincount(labels, network.volumes).astype(float), network.rows
    ends = offsets(np.bincount(labels, np.diff(network.indptr)).astype(np.int64))
    if cluster_shards(network):
        rows, labels = _edges_between(network, labels), np.arange(count, dtype=np.int32)
    # Each batch clears an array over the communities, so it must not be much shorter than that.
    bounds = batch_bounds(ends, max(block_size(ends[-1]), count))

    def contract_batch(batch: int, rows: Rows, places: Ints) -> tuple[np.ndarray, ...]:
        first, last = bounds[batch : batch + 2].tolist()
        room = min(ends[last] - ends[first], (last - first) * count)
        own_starts = starts[first : last + 1] - starts[first]
        return _contract(rows, labels, places, own_starts, first, count, int(room))

    arrays = [
        scratch.EdgeArray(kind, length, network.n, is_bound=True)
        for kind, length in ((np.int32, count), (np.int32, ends[-1]), (np.float32, ends[-1]))
    ]
    for parts in map_rows(contract_batch, rows, members, starts[bounds]):
        for array, part in zip(arrays, parts, strict=True):
            array.extend(part)
    degrees, indices, weights = (array.finish() for array in arrays)
    return Network(offsets(degrees), indices, weights, volumes)


def _edges_between(network: Network, labels: Ints) -> Rows:
    """Each node's edges to other communities, which are named in place of the neighbours."""
    n, ends, is_unit = network.n, len(network.indices), scratch.is_constant(network.weights)
    degrees, indices = scratch.EdgeArray(np.int32, n), scratch.EdgeArray(np.int32, ends, n, True)
    weights = scratch.EdgeArray(np.float32, 0 if is_unit else ends, n, True)
    for span in pairwise(batch_bounds(network.indptr, max(ends // 32, scratch.BLOCK)).tolist()):
        for parts in map_shards(_leaving_edges, network, *span, labels, not is_unit):
            for array, part in zip((degrees, indices, weights), parts, strict=True):
                array.extend(part)
    indptr = offsets(degrees.finish())
    kept = network.weights[: indptr[-1]] if is_unit else weights.finish()
    return Rows(indptr, indices.finish(), kept)


@kernel
def _leaving_edges(shard: Shard, labels: Ints, with_weights: bool) -> tuple[Ints, Ints, Floats]:
    first, (indptr, indices, weights, volumes) = shard
    degrees, room, used = np.zeros(len(volumes), np.int32), indptr[-1] - indptr[0], 0
    others, kept = np.empty(room, np.int32), np.empty(room, np.float32)
    for row in range(len(volumes)):
        for edge in range(indptr[row], indptr[row + 1]):
            others[used], kept[used] = labels[indices[edge]], weights[edge]
            leaves = others[used] != labels[first + row]
            degrees[row] += leaves
            used += leaves
    return degrees, others[:used], kept[: used * with_weights]


@kernel
def sort_by_label(labels: Ints, count: int) -> tuple[Ints, Ints]:
    """The nodes sorted by label, and where each label's run starts."""
    starts = np.zeros(count + 2, np.int32)
    for label in labels:
        starts[label + 2] += 1
    for label in range(count):
        starts[label + 2] += starts[label + 1]
    members = np.zeros(len(labels), np.int32)
    for node in range(len(labels)):
        members[starts[labels[node] + 1]] = node
        starts[labels[node] + 1] += 1
    return members, starts[:-1]


@kernel
def contract_whole(network: Network, labels: Ints, count: int) -> Network:
    members, starts = sort_by_label(labels, count)
    rows = Rows(network.indptr, network.indices, network.weights)
    # A literal 0 would compile the kernel a second time.
    degrees, indices, weights = _contract(
        rows, labels, members, starts, count - count, count, len(network.indices)
    )
    indptr, volumes = np.zeros(count + 1, np.int32), np.zeros(count)
    for group in range(count):
        indptr[group + 1] = indptr[group] + degrees[group]
    for node in range(len(labels)):
        volumes[labels[node]] += network.volumes[node]
    return Network(indptr, indices, weights, volumes)


@kernel
def _contract(
    rows: Rows, labels: Ints, members: Ints, starts: Ints, first: int, count: int, room: int
) -> tuple[Ints, Ints, Floats]:
    """The degrees, neighbours and weights of consecutive groups, from the group `first` on."""
    indptr, indices, weights = rows
    degrees, weight_to, used = np.empty(len(starts) - 1, np.int32), np.zeros(count), 0
    neighbours, sums = np.empty(room + 1, np.int32), np.empty(room + 1, np.float32)
    for group in range(len(degrees)):
        begin, own = used, first + group
        # With a weight from the start, the group is never listed as its own neighbour.
        weight_to[own] = 1
        for at in range(starts[group], starts[group + 1]):
            fetch_rows_ahead(rows, labels, members, at)
            row = members[at]
            for edge in range(np.uint64(indptr[row]), np.uint64(indptr[row + 1])):
                other = np.uint32(labels[np.uint32(indices[edge])])
                neighbours[np.uint64(used)] = other
                used += weight_to[other] == 0
                weight_to[other] += weights[edge]
        for slot in range(np.uint64(begin), np.uint64(used)):
            other = np.uint32(neighbours[slot])
            sums[slot], weight_to[other] = weight_to[other], 0
        degrees[group], weight_to[own] = used - begin, 0
    return degrees, neighbours[:used], sums[:used]
