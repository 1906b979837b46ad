"""The inside of each community as a graph of its own, in pieces that fit a core's cache."""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple, TypeVar

import numpy as np

from coterie.algorithms.shared.contraction import grouped
from coterie.algorithms.shared.network import Network, fetch_rows_ahead, offsets
from coterie.core.arrays import Ints, Mask
from coterie.core.numerics.kernel import kernel
from coterie.core.numerics.threads import parallel_map

Outcome = TypeVar("Outcome")

EDGE_ENDS_AT_A_TIME = 2**17


class Interior(NamedTuple):
    """Some whole communities without the edges between them. Volumes count inner edges only."""

    network: Network
    nodes: Ints  # where each node is in the whole network
    blocks: Ints  # each node's community, numbered from 0 and rising


def map_interiors(
    function: Callable[[Interior], Outcome],
    network: Network,
    labels: Ints,
    chosen: Mask | None = None,
    edge_ends: int = EDGE_ENDS_AT_A_TIME,
) -> list[Outcome]:
    """Apply a function to the communities, or to the `chosen` ones, about `edge_ends` at a time."""
    members, starts = grouped(labels, int(labels.max()) + 1)
    sizes, ends = np.diff(starts), np.bincount(labels, np.diff(network.indptr))
    if chosen is not None:
        members, sizes, ends = members[np.repeat(chosen, sizes)], sizes[chosen], ends[chosen]
    starts = offsets(sizes)
    places = np.full(network.n, -1, np.int32)
    places[members] = np.arange(len(members), dtype=np.int32)
    batches = (np.cumsum(ends) - ends) // edge_ends
    bounds = [*np.flatnonzero(np.diff(batches, prepend=-1)).tolist(), len(sizes)]

    def apply(span: tuple[int, int]) -> Outcome:
        first, last = span
        nodes = members[starts[first] : starts[last]]
        blocks = np.repeat(np.arange(last - first, dtype=np.int32), sizes[first:last])
        inner = _inner_network(network, nodes, places, blocks, starts[first : last + 1])
        return function(Interior(inner, nodes, blocks))

    return parallel_map(apply, pairwise(bounds))


@kernel
def _inner_network(
    network: Network, nodes: Ints, places: Ints, blocks: Ints, starts: Ints
) -> Network:
    indptr, indices, weights, _ = network
    room = 1
    for node in nodes:
        room += indptr[node + 1] - indptr[node]
    new_indptr, volumes = np.zeros(len(nodes) + 1, np.int32), np.zeros(len(nodes))
    new_indices, new_weights = np.empty(room, np.int32), np.empty(room, np.float32)
    used = 0
    for row, node in enumerate(nodes):
        fetch_rows_ahead(indptr, indices, weights, nodes, row)
        low, high, volume = starts[blocks[row]], starts[blocks[row] + 1], 0.0
        begin, end = np.uint32(indptr[node]), np.uint32(indptr[node + 1])
        gathered = np.uint32(used)
        # A loop of its own lets the cache misses overlap.
        for edge in range(begin, end):
            new_indices[gathered + edge - begin] = places[np.uint32(indices[edge])]
        for edge in range(begin, end):
            place = new_indices[gathered + edge - begin]
            is_inner = (low <= place) & (place < high)
            new_indices[np.uint32(used)] = place - starts[0]
            new_weights[np.uint32(used)] = weights[edge]
            volume += weights[edge] * is_inner
            used += is_inner
        new_indptr[row + 1], volumes[row] = used, volume
    return Network(new_indptr, new_indices[:used], new_weights[:used], volumes)
