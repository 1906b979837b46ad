"""Local moving on a large network. The nodes of a batch choose at once, and then move in turn.

Choosing is a map over shards, so the answer is the same on any threads or workers.
"""

import numpy as np

from coterie.algorithms.shared.network import Network, Shard
from coterie.algorithms.shared.shards import map_shards
from coterie.core import progress
from coterie.core.arrays import Floats, Ints
from coterie.core.numerics.kernel import kernel, kernel_with, prefetch
from coterie.core.numerics.seeds import State, shuffle

BATCHES = 32  # in a sweep; few neighbours then decide at the same time
ROUNDING = 1e-9  # a smaller relative gain is a tie, and moving on ties would never end
SMALLEST_TABLE = 1024


def move_in_batches(
    network: Network, labels: Ints, price: float, state: State, sweeps: int
) -> None:
    n = network.n
    totals = np.bincount(labels, network.volumes, n).astype(np.float64, copy=False)
    # A bit for each node: whether it chose to move at its last turn. A batch has whole bytes.
    has_moved = np.full((n + 7) // 8, 255, np.uint8)
    bounds = [len(has_moved) * part // BATCHES for part in range(BATCHES + 1)]
    turns = np.arange(BATCHES, dtype=np.int32)
    shuffle(state, turns)
    batches = [bounds[turn : turn + 2] for turn in turns]
    for sweep in range(sweeps):
        n_moved = 0
        for start, stop in progress.track(batches, f"Moving nodes, sweep {sweep + 1}"):
            span = min(8 * start, n), min(8 * stop, n)
            choices = map_shards(_choose, network, *span, labels, totals, has_moved, price)
            has_moved[start:stop] = 0
            for choice in choices:
                n_moved += _make_moves(network.volumes, labels, totals, has_moved, price, *choice)
        if n_moved <= n // 2000:
            return


@kernel
def _choose(
    shard: Shard, labels: Ints, totals: Floats, has_moved: Ints, price: float
) -> tuple[Ints, Ints, Floats]:
    """The nodes that would gain by moving, where to, and how much more weight they have there."""
    first, (indptr, indices, weights, volumes) = shard
    rows, longest = _active_rows(shard, has_moved)
    nodes, choices = np.empty(len(rows), np.int32), np.empty(len(rows), np.int32)
    margins, count = np.empty(len(rows)), 0
    # A small hash table stays in the cache, as an array over all communities would not.
    size = SMALLEST_TABLE
    while size < min(4 * longest, len(totals)):
        size *= 2
    keys, weight_to, mask = np.empty(size, np.int32), np.zeros(size), size - 1
    keys[:] = -1
    seen = np.empty(longest, np.int32)

    for at, row in enumerate(rows):
        if at + 8 < len(rows):
            _fetch_ahead(indptr, indices, labels, rows[at + 8], rows[at + 3])
            prefetch(totals, labels[first + rows[at + 3]])
        begin, end = np.uint64(indptr[row]), np.uint64(indptr[row + 1])
        own = best = labels[first + row]
        inside, outside, others = 0.0, 0.0, np.uint64(0)
        for edge in range(begin, end):
            label = labels[np.uint32(indices[edge])]
            inside += weights[edge] * (label == own)
            outside += weights[edge] * (label != own)
        cost = price * volumes[row]
        top = inside * (1 + ROUNDING) - cost * (totals[own] * (1 - ROUNDING) - volumes[row])
        if outside <= top:
            continue
        for edge in range(begin, end):
            label = labels[np.uint32(indices[edge])]
            prefetch(totals, label if weights[edge] > top else own)
            slot = np.uint32(label & mask)
            while (keys[slot] >= 0) & (keys[slot] != label):
                slot = np.uint32((slot + 1) & mask)
            seen[others] = slot
            others += np.uint64(keys[slot] < 0)
            keys[slot] = label
            weight_to[slot] += weights[edge] * (label != own)
        best_weight = 0.0
        for other in range(others):
            slot = np.uint32(seen[other])
            label, weight = keys[slot], weight_to[slot]
            keys[slot], weight_to[slot] = -1, 0
            # Most communities lose by their weight alone, and their totals need not be read.
            if weight > top:
                gain = weight - cost * totals[np.uint32(label)]
                if gain > top:
                    best, top, best_weight = label, gain, weight
        nodes[count], choices[count], margins[count] = first + row, best, best_weight - inside
        count += best != own
    return nodes[:count], choices[:count], margins[:count]


@kernel
def _active_rows(shard: Shard, has_moved: Ints) -> tuple[Ints, int]:
    """The rows of the nodes near which something has moved, and the length of the longest."""
    first, (indptr, indices, _, volumes) = shard
    rows, count, longest = np.empty(len(volumes), np.int32), 0, 0
    for row in range(len(volumes)):
        is_active = has_moved[(first + row) >> 3] >> ((first + row) & 7) & 1
        edge, end = np.uint64(indptr[row]), np.uint64(indptr[row + 1])
        while edge < end and not is_active:
            other = np.uint32(indices[edge])
            is_active = has_moved[np.uint32(other >> 3)] >> (other & 7) & 1
            edge += np.uint64(1)
        rows[count], longest = row, max(longest, indptr[row + 1] - indptr[row])
        count += is_active
    return rows[:count], longest


@kernel_with(inline="always")
def _fetch_ahead(indptr: Ints, indices: Ints, labels: Ints, later: int, soon: int) -> None:
    prefetch(indices, indptr[later])
    prefetch(indices, indptr[later] + 16)
    for edge in range(np.uint64(indptr[soon]), np.uint64(indptr[soon + 1])):
        prefetch(labels, indices[edge])


@kernel
def _make_moves(
    volumes: Floats,
    labels: Ints,
    totals: Floats,
    has_moved: Ints,
    price: float,
    nodes: Ints,
    choices: Ints,
    margins: Floats,
) -> int:
    n_moved = 0
    for at, node in enumerate(nodes):
        later = min(at + 16, len(nodes) - 1)
        prefetch(totals, choices[later])
        prefetch(totals, labels[nodes[later]])
        own, best, volume = labels[node], choices[at], volumes[node]
        has_moved[node >> 3] |= 1 << (node & 7)
        # Earlier moves of the batch may have filled the community, or emptied it.
        cost = price * volume * (totals[best] - totals[own] + volume)
        if totals[best] > 0 and margins[at] > cost:
            n_moved += 1
            labels[node] = best
            totals[own] -= volume
            totals[best] += volume
    return n_moved
