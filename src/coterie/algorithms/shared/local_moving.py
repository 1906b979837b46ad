"""Louvain's method (Blondel et al. 2008), with one more round of moves on the finest level.

A node with the volume v gains w - resolution x v x V / 2m by joining a community that has the
volume V, and to which its edges have the weight w. 2m is the volume of the whole network. The
kernels take resolution / 2m as `scaled_resolution`.
"""

import numpy as np

from coterie.algorithms.shared.batch_moves import ROUNDING, move_in_batches
from coterie.algorithms.shared.contraction import contract_network, contract_whole
from coterie.algorithms.shared.network import Network, renumber
from coterie.core.arrays import Floats, Ints, Mask
from coterie.core.numerics.kernel import kernel, prefetch
from coterie.core.numerics.seeds import State, shuffle

MAX_SWEEPS = 32


def maximise_modularity(
    network: Network, resolution: float, state: State, sweeps: int = MAX_SWEEPS
) -> Ints:
    """Communities from singletons: move nodes, contract, repeat, and move nodes again."""
    if not network.is_large:
        return maximise_from(network, resolution, state, sweeps, _identity(network.n))
    labels = move_nodes(network, resolution, state, sweeps=sweeps)
    if labels.max() + 1 == network.n:
        return labels
    groups = maximise_modularity(contract_network(network, labels), resolution, state, sweeps)
    return move_nodes(network, resolution, state, groups[labels], sweeps)


def maximise_from(
    network: Network, resolution: float, state: State, sweeps: int, start: Ints
) -> Ints:
    """Like `maximise_modularity`, but on one thread, and with the first moves made from `start`."""
    scaled_resolution = network.per_volume(resolution)
    if not network.is_huge:
        return _maximise(network, scaled_resolution, state, sweeps, start)
    # The same steps as that kernel's, but only one level is held at a time, on disk if need be.
    labels, level, groups, rounds = _identity(network.n), network, start.copy(), 0
    while True:
        _move_in_turn(level, groups, scaled_resolution, state, sweeps)
        if (count := renumber(groups)) == len(groups):
            break
        labels, groups, rounds = groups[labels], _identity(count), rounds + 1
        del level
        level = contract_network(network, labels)
    if rounds > 1:
        _move_in_turn(network, labels, scaled_resolution, state, sweeps)
        renumber(labels)
    return labels


def move_nodes(
    network: Network,
    resolution: float,
    state: State,
    labels: Ints | None = None,
    sweeps: int = MAX_SWEEPS,
) -> Ints:
    """Move single nodes, from `labels` or from singletons, until none gains."""
    labels = np.arange(network.n, dtype=np.int32) if labels is None else labels.astype(np.int32)
    move = move_in_batches if network.is_large else _move_in_turn
    move(network, labels, network.per_volume(resolution), state, sweeps)
    renumber(labels)
    return labels


@kernel
def _maximise(
    network: Network, scaled_resolution: float, state: State, sweeps: int, start: Ints
) -> Ints:
    """`maximise_from` in one kernel, which a small network needs to be quick."""
    labels = _identity(len(network.volumes))
    level, rounds = network, 0
    while True:
        groups = _identity(len(level.volumes)) if rounds else start.copy()
        _move_in_turn(level, groups, scaled_resolution, state, sweeps)
        count = renumber(groups)
        if count == len(groups):
            break
        for node in range(len(labels)):
            labels[node] = groups[labels[node]]
        level, rounds = contract_whole(level, groups, count), rounds + 1
    if rounds > 1:
        _move_in_turn(network, labels, scaled_resolution, state, sweeps)
        renumber(labels)
    return labels


@kernel
def _identity(n: int) -> Ints:
    values = np.empty(n, np.int32)
    for value in range(n):
        values[value] = value
    return values


@kernel
def _move_in_turn(
    network: Network, labels: Ints, scaled_resolution: float, state: State, sweeps: int
) -> None:
    n = len(labels)
    totals, active = np.zeros(n), np.empty(n, np.bool_)
    for node in range(n):
        totals[labels[node]] += network.volumes[node]
        active[node] = True
    order, weight_to, seen = _identity(n), np.zeros(n), np.empty(n + 1, np.int32)
    shuffle(state, order)
    for _ in range(sweeps):
        if _sweep(network, labels, totals, active, scaled_resolution, order, weight_to, seen) == 0:
            return


@kernel
def _sweep(
    network: Network,
    labels: Ints,
    totals: Floats,
    active: Mask,
    scaled_resolution: float,
    nodes: Ints,
    weight_to: Floats,
    seen: Ints,
) -> int:
    """Move each node to its best community, if a neighbour has moved since it last chose."""
    indptr, indices, weights, volumes = network
    n_moved = 0
    for node in nodes:
        if not active[node]:
            continue
        active[node] = False
        begin, end = np.uint64(indptr[node]), np.uint64(indptr[node + 1])
        # Labels are fetched in a loop of their own, so that their cache misses overlap.
        for edge in range(begin, end):
            seen[edge - begin] = label = labels[np.uint32(indices[edge])]
            prefetch(weight_to, label)
            prefetch(totals, label)
        for edge in range(begin, end):
            weight_to[np.uint32(seen[edge - begin])] += weights[edge]
        own = best = np.uint32(labels[node])
        cost, inside = scaled_resolution * volumes[node], weight_to[own]
        top = inside * (1 + ROUNDING) - cost * (totals[own] * (1 - ROUNDING) - volumes[node])
        for slot in range(end - begin):
            label = np.uint32(seen[slot])
            gain = weight_to[label] - cost * totals[label]
            if gain > top:
                best, top = label, gain
            weight_to[label] = 0
        if best != own:
            n_moved += 1
            labels[node] = best
            totals[own] -= volumes[node]
            totals[best] += volumes[node]
            for edge in range(begin, end):
                other = np.uint32(indices[edge])
                active[other] |= labels[other] != best
    return n_moved
