"""Local moving on a large network. The nodes of a batch choose at once, and then move in turn.

Choosing is a map over shards, so the answer is the same on any threads or workers.
"""

import numpy as np

from coterie.algorithms.shared.network import Network, Shard
from coterie.algorithms.shared.shards import map_shards
from coterie.core import progress
from coterie.core.arrays import Floats, Ints
from coterie.core.numerics.kernel import kernel, prefetch
from coterie.core.numerics.seeds import State, shuffle
from coterie.core.numerics.simd import LANES, load, spread, store, where_equal

BATCHES = 32  # in a sweep; few neighbours then decide at the same time
ROUNDING = 1e-9  # a smaller relative gain is a tie, and moving on ties would never end
SHORT_ROW = 128  # up to here, comparing all pairs of neighbours beats a hash table


def move_in_batches(
    network: Network, labels: Ints, scaled_resolution: float, state: State, sweeps: int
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
            choices = map_shards(
                _choose, network, *span, labels, totals, has_moved, scaled_resolution
            )
            has_moved[start:stop] = 0
            for choice in choices:
                n_moved += _make_moves(
                    network.volumes, labels, totals, has_moved, scaled_resolution, *choice
                )
        if n_moved <= n // 2000:
            return


@kernel
def _choose(
    shard: Shard, labels: Ints, totals: Floats, has_moved: Ints, scaled_resolution: float
) -> tuple[Ints, Ints, Floats]:
    """The nodes that would gain by moving, where to, and how much more weight they have there."""
    first, (indptr, indices, weights, volumes) = shard
    rows, longest = _active_rows(shard, has_moved)
    nodes, choices = np.empty(len(rows), np.int32), np.empty(len(rows), np.int32)
    margins, count = np.empty(len(rows)), 0
    # For each of a node's edges: the community at its end, and the node's weight to that.
    near = np.empty(longest + 2 * LANES, np.int32)
    weight_to = np.empty(longest + 2 * LANES, np.float32)
    size = 1
    while size < min(4 * longest, len(totals)):
        size *= 2
    keys, sums = np.zeros(size, np.int32), np.zeros(size, np.float32)

    for at, row in enumerate(rows):
        later, soon = rows[min(at + 8, len(rows) - 1)], rows[min(at + 2, len(rows) - 1)]
        prefetch(indices, indptr[later])
        prefetch(indices, indptr[later] + 16)
        prefetch(totals, labels[first + soon])
        for edge in range(np.uint64(indptr[soon]), np.uint64(indptr[soon + 1])):
            prefetch(labels, indices[edge])

        begin, degree = np.uint64(indptr[row]), np.uint64(indptr[row + 1] - indptr[row])
        own, inside, strength = labels[first + row], np.float32(0), np.float32(0)
        for end in range(degree):
            near[end] = label = labels[np.uint32(indices[begin + end])]
            inside += weights[begin + end] * np.float32(label == own)
            strength += weights[begin + end]
        cost = scaled_resolution * volumes[row]
        stay = inside * (1 + ROUNDING) - cost * (totals[own] * (1 - ROUNDING) - volumes[row])
        if strength - inside <= stay:
            continue
        for end in range(degree):
            prefetch(totals, near[end])
        if degree > SHORT_ROW:
            _sum_by_label(near[:degree], weights[begin : begin + degree], keys, sums, weight_to)
        for start in range(0, np.int64(degree) * (degree <= SHORT_ROW), 2 * LANES):
            low, high = load(near, start), load(near, start + LANES)
            to_low = to_high = spread(np.float32(0))
            for end in range(degree):
                same, weight = spread(near[end]), spread(weights[begin + end])
                to_low = to_low + where_equal(low, same, weight)
                to_high = to_high + where_equal(high, same, weight)
            store(weight_to, start, to_low)
            store(weight_to, start + LANES, to_high)
        best, top = np.uint64(0), stay
        for end in range(degree):
            gain = weight_to[end] - cost * totals[np.uint32(near[end])]
            best, top = end if gain > top else best, max(top, gain)  # type: ignore[assignment]
        nodes[count], choices[count] = first + row, near[best]
        margins[count] = weight_to[best] - inside
        count += top > stay
    return nodes[:count], choices[:count], margins[:count]


@kernel
def _sum_by_label(labels: Ints, weights: Floats, keys: Ints, sums: Floats, out: Floats) -> None:
    """For each entry, the weight of all with its label. The hash table is left empty again.

    Unlike an array over all the communities, the table stays in the cache.
    """
    slots = np.empty(len(labels), np.int32)
    for at, label in enumerate(labels):
        slot = label & (len(keys) - 1)
        while (sums[slot] > 0) & (keys[slot] != label):
            slot = (slot + 1) & (len(keys) - 1)
        slots[at], keys[slot] = slot, label
        sums[slot] += weights[at]
    for at, slot in enumerate(slots):
        out[at] = sums[slot]
    for slot in slots:
        sums[slot] = 0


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


@kernel
def _make_moves(
    volumes: Floats,
    labels: Ints,
    totals: Floats,
    has_moved: Ints,
    scaled_resolution: float,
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
        cost = scaled_resolution * volume * (totals[best] - totals[own] + volume)
        if totals[best] > 0 and margins[at] > cost:
            n_moved += 1
            labels[node] = best
            totals[own] -= volume
            totals[best] += volume
    return n_moved
