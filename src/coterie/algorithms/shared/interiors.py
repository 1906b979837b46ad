"""The inside of each community as a graph of its own, in pieces that fit a core's cache."""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

import numpy as np

from coterie.algorithms.shared.contraction import sort_by_label
from coterie.algorithms.shared.network import Network
from coterie.algorithms.shared.rows import Rows, fetch_rows_ahead, map_rows
from coterie.core import progress
from coterie.core.arrays import Ints, Mask
from coterie.core.numerics import scratch
from coterie.core.numerics.kernel import kernel
from coterie.core.numerics.offsets import batch_bounds, offset_type, offsets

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
    members, starts = sort_by_label(labels, int(labels.max()) + 1)
    sizes, ends = np.diff(starts), np.bincount(labels, np.diff(network.indptr))
    if chosen is not None:
        members, sizes, ends = members[np.repeat(chosen, sizes)], sizes[chosen], ends[chosen]
    starts, edge_starts = offsets(sizes), offsets(ends.astype(np.int64))
    places = np.full(network.n, -1, np.int32)
    places[members] = np.arange(len(members), dtype=np.int32)
    bounds = batch_bounds(edge_starts, edge_ends)

    def apply(batch: int, rows: Rows, row_numbers: Ints) -> Outcome:
        first, last = bounds[batch : batch + 2].tolist()
        nodes = members[starts[first] : starts[last]]
        room = edge_starts[last] - edge_starts[first] + 1
        blocks = np.repeat(np.arange(last - first, dtype=np.int32), sizes[first:last])
        indptr = np.zeros(len(nodes) + 1, offset_type(room))
        indices, weights = scratch.blank(room, np.int32), scratch.blank(room, np.float32)
        inner = Network(indptr, indices, weights, np.zeros(len(nodes)))
        _fill_interior(rows, row_numbers, places, blocks, starts[first : last + 1], inner)
        inner = inner._replace(indices=indices[: indptr[-1]], weights=weights[: indptr[-1]])
        return function(Interior(inner, nodes, blocks))

    outcomes = []
    with progress.step("Looking inside communities", len(bounds) - 1) as advance:
        for outcome in map_rows(apply, network.rows, members, starts[bounds], ahead=16):
            outcomes.append(outcome)
            advance(1)
    return outcomes


@kernel
def _fill_interior(
    rows: Rows, row_numbers: Ints, places: Ints, blocks: Ints, starts: Ints, inner: Network
) -> None:
    (indptr, indices, weights), used = rows, 0
    for at, row in enumerate(row_numbers):
        fetch_rows_ahead(rows, places, row_numbers, at)
        low, high, volume = starts[blocks[at]], starts[blocks[at] + 1], 0.0
        for edge in range(np.uint64(indptr[row]), np.uint64(indptr[row + 1])):
            place = places[np.uint32(indices[edge])]
            is_inner = (low <= place) & (place < high)
            inner.indices[np.uint64(used)] = place - starts[0]
            inner.weights[np.uint64(used)] = weights[edge]
            volume += weights[edge] * is_inner
            used += is_inner
        inner.indptr[at + 1], inner.volumes[at] = used, volume
