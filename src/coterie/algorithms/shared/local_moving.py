"""Multilevel local moving: maximise the weight inside communities less `price` x volume x volume.

Modularity at resolution r has the price r / (total volume).
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from coterie.algorithms.shared.contraction import contract_whole, contracted
from coterie.algorithms.shared.network import Network, renumber
from coterie.core.arrays import Floats, Ints, Mask
from coterie.core.numerics.kernel import kernel, kernel_with, prefetch
from coterie.core.numerics.seeds import State, shuffle
from coterie.core.numerics.threads import parallel_map, thread_count

MAX_SWEEPS = 32
BATCHES = 32  # in a sweep of a large network; few neighbours then decide at the same time
ROUNDING = 1e-9  # a smaller relative gain is a tie, and moving on ties would never end


class Board(NamedTuple):
    """The state of one round of local moving."""

    labels: Ints
    totals: Floats  # the volume of each community
    unsettled: Mask  # a neighbour has moved since the node last chose


def optimised(network: Network, price: float, state: State, sweeps: int = MAX_SWEEPS) -> Ints:
    """Communities from scratch: move nodes, contract, repeat, and move nodes again."""
    if not network.is_large:
        return optimise_whole(network, price, state, sweeps, np.arange(network.n, dtype=np.int32))
    labels = moved(network, price, state, sweeps=sweeps)
    if labels.max() + 1 == network.n:
        return labels
    groups = optimised(contracted(network, labels), price, state, sweeps)
    return moved(network, price, state, groups[labels], sweeps)


def moved(
    network: Network,
    price: float,
    state: State,
    labels: Ints | None = None,
    sweeps: int = MAX_SWEEPS,
) -> Ints:
    """Move single nodes, from `labels` or from singletons, until none gains."""
    labels = np.arange(network.n, dtype=np.int32) if labels is None else labels.astype(np.int32)
    if network.is_large:
        _move_in_batches(network, labels, price, state, sweeps)
    else:
        _move_in_turn(network, labels, price, state, sweeps)
    renumber(labels)
    return labels


def _move_in_batches(
    network: Network, labels: Ints, price: float, state: State, sweeps: int
) -> None:
    """The nodes of a batch choose at once, on any number of threads, and then move in turn."""
    n = network.n
    totals = np.bincount(labels, network.volumes, n).astype(np.float64)
    board = Board(labels, totals, np.ones(n, np.bool_))
    choices, margins = np.empty(n, np.int32), np.empty(n)
    scratch = [(np.zeros(n), np.empty(n + 1, np.int32)) for _ in range(thread_count())]
    mean_degree = len(network.indices) / n

    def choose(batch: Ints, shares: int, share: int) -> None:
        nodes = batch[len(batch) * share // shares : len(batch) * (share + 1) // shares]
        _sweep(network, board, price, nodes, *scratch[share], choices, margins)

    for _ in range(sweeps):
        waiting = np.flatnonzero(board.unsettled).astype(np.int32)
        shares = len(scratch) if len(waiting) * mean_degree > BATCHES * 2**14 else 1
        n_moved = 0
        batches, turns = np.array_split(waiting, BATCHES), np.arange(BATCHES, dtype=np.int32)
        shuffle(state, turns)
        for batch in (batches[turn] for turn in turns):
            parallel_map(partial(choose, batch, shares), range(shares))
            n_moved += _make_moves(network, board, price, batch, choices, margins)
        if n_moved <= n // 2000:
            return


@kernel
def optimise_whole(network: Network, price: float, state: State, sweeps: int, start: Ints) -> Ints:
    """`optimised` on one thread, with the first moves made from the labels `start`."""
    labels = _identity(len(network.volumes))
    level, rounds = network, 0
    while True:
        groups = _identity(len(level.volumes)) if rounds else start.copy()
        _move_in_turn(level, groups, price, state, sweeps)
        count = renumber(groups)
        if count == len(groups):
            break
        for node in range(len(labels)):
            labels[node] = groups[labels[node]]
        level, rounds = contract_whole(level, groups, count), rounds + 1
    if rounds > 1:
        _move_in_turn(network, labels, price, state, sweeps)
        renumber(labels)
    return labels


@kernel
def _identity(n: int) -> Ints:
    values = np.empty(n, np.int32)
    for value in range(n):
        values[value] = value
    return values


@kernel
def _move_in_turn(network: Network, labels: Ints, price: float, state: State, sweeps: int) -> None:
    n = len(labels)
    board = Board(labels, np.zeros(n), np.empty(n, np.bool_))
    for node in range(n):
        board.totals[labels[node]] += network.volumes[node]
        board.unsettled[node] = True
    order, links, seen = _identity(n), np.zeros(n), np.empty(n + 1, np.int32)
    shuffle(state, order)
    for _ in range(sweeps):
        if _sweep(network, board, price, order, links, seen, seen[:0], links[:0]) == 0:
            return


@kernel
def _sweep(
    network: Network,
    board: Board,
    price: float,
    nodes: Ints,
    links: Floats,
    seen: Ints,
    choices: Ints,
    margins: Floats,
) -> int:
    """Find each unsettled node's best community. Move it, or with `choices` only note it."""
    indptr, indices, weights, volumes = network
    labels, totals, unsettled = board
    n_moved = 0
    for at, node in enumerate(nodes):
        if len(choices) and at + 8 < len(nodes):
            _fetch_labels_ahead(indptr, indices, weights, labels, nodes[at + 8], nodes[at + 2])
        if not unsettled[node]:
            continue
        unsettled[node] = False
        begin, end = np.uint32(indptr[node]), np.uint32(indptr[node + 1])
        # Labels are fetched in a loop of their own, so that their cache misses overlap.
        for edge in range(begin, end):
            seen[edge - begin] = label = labels[np.uint32(indices[edge])]
            prefetch(links, label)
            prefetch(totals, label)
        for edge in range(begin, end):
            links[np.uint32(seen[edge - begin])] += weights[edge]
        own = best = np.uint32(labels[node])
        cost, own_links = price * volumes[node], links[own]
        top = own_links * (1 + ROUNDING) - cost * (totals[own] * (1 - ROUNDING) - volumes[node])
        for slot in range(end - begin):
            label = np.uint32(seen[slot])
            gain = links[label] - cost * totals[label]
            if gain > top:
                best, top = label, gain
            links[label] = 0
        if len(choices):
            choices[node], margins[node] = best, top + cost * totals[best] - own_links
        elif best != own:
            n_moved += 1
            labels[node] = best
            totals[own] -= volumes[node]
            totals[best] += volumes[node]
            for edge in range(begin, end):
                other = np.uint32(indices[edge])
                unsettled[other] |= labels[other] != best
    return n_moved


@kernel
def _make_moves(
    network: Network, board: Board, price: float, nodes: Ints, choices: Ints, margins: Floats
) -> int:
    indptr, indices, _, volumes = network
    labels, totals, unsettled = board
    n_moved = 0
    for node in nodes:
        own, best, volume = labels[node], choices[node], volumes[node]
        if best == own:
            continue
        # Earlier moves of the batch may have filled the community, or emptied it.
        if totals[best] <= 0 or margins[node] <= price * volume * (
            totals[best] - totals[own] + volume
        ):
            unsettled[node] = True
            continue
        n_moved += 1
        labels[node] = best
        totals[own] -= volume
        totals[best] += volume
        for edge in range(np.uint32(indptr[node]), np.uint32(indptr[node + 1])):
            unsettled[np.uint32(indices[edge])] = True
    return n_moved


@kernel_with(inline="always")
def _fetch_labels_ahead(
    indptr: Ints, indices: Ints, weights: Floats, labels: Ints, later: int, soon: int
) -> None:
    for offset in range(0, 32, 16):
        prefetch(indices, indptr[later] + offset)
        prefetch(weights, indptr[later] + offset)
    for edge in range(np.uint32(indptr[soon]), np.uint32(indptr[soon + 1])):
        prefetch(labels, indices[edge])
