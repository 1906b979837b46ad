"""Extremal optimisation of modularity."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from scipy.sparse import csr_array

from coterie.algorithms.objectives._division import divide_recursively
from coterie.algorithms.objectives._moves import LEAST_GAIN, Groups, ScaledGraph, gain_of_move, move
from coterie.core.arrays import Floats, Ints
from coterie.core.method import algorithm
from coterie.core.numerics.csr import csr_indices
from coterie.core.numerics.kernel import kernel
from coterie.core.parameter import Parameter

STEPS_PER_CALL = 1000


@algorithm(
    output="partition",
    weighted=True,
    traits=["modularity"],
    citation="Duch and Arenas (2005), Physical Review E 72:027104",
    parameters={
        "patience": Parameter(
            int, "the steps per node without a new best before a division ends", default=5, above=0
        )
    },
    max_nodes=50_000,
)
def extremal(adjacency: csr_array, rng: np.random.Generator, patience: int) -> Ints:
    """Keep halving communities, by moving the nodes that fit their side worst."""
    return divide_recursively(adjacency, partial(_halves, rng=rng, patience=patience))


def _halves(
    subgraph: csr_array, strengths: Floats, total: float, rng: np.random.Generator, patience: int
) -> Iterator[Ints]:
    n = len(strengths)
    graph = ScaledGraph(*csr_indices(subgraph, np.int32), subgraph.data, strengths, total)
    best = rng.permutation(n) % 2
    sides, order = Groups.of(graph, best, 2), np.arange(n)
    odds = np.cumsum(np.arange(1.0, n + 1) ** -(1 + 1 / np.log(n)))
    shortfall, idle = 0.0, 0
    while idle < patience * n:
        ranks = np.searchsorted(odds, odds[-1] * rng.random(min(patience * n, STEPS_PER_CALL)))
        shortfall, idle = _search(graph, sides, best, order, ranks, shortfall, idle)
    yield best


@kernel
def _search(
    graph: ScaledGraph,
    sides: Groups,
    best: Ints,
    order: Ints,
    ranks: Ints,
    shortfall: float,
    idle: int,
) -> tuple[float, int]:
    """Move the node at each rank of fitness in turn, and keep the best division in `best`."""
    n, labels = len(best), sides.labels
    # A node's fitness is the share of its strength on its own side.
    inner_share, fitness = np.zeros(n), np.empty(n)
    for node in range(n):
        for edge in range(graph.indptr[node], graph.indptr[node + 1]):
            if labels[graph.indices[edge]] == labels[node]:
                inner_share[node] += graph.weights[edge] / graph.strengths[node]
    for rank in ranks:
        lead = (sides.volumes[1] - sides.volumes[0]) / graph.total
        for node in range(n):
            fitness[node] = inner_share[node] - lead * labels[node]
        mover = _at_rank(fitness, order, rank)
        shortfall -= gain_of_move(graph, sides, mover, 1 - labels[mover])
        move(graph, sides, mover, 1 - labels[mover])
        for edge in range(graph.indptr[mover], graph.indptr[mover + 1]):
            other = graph.indices[edge]
            change = graph.weights[edge] * (1 if labels[other] == labels[mover] else -1)
            inner_share[other] += change / graph.strengths[other]
            inner_share[mover] += change / graph.strengths[mover]
        idle += 1
        if shortfall < -LEAST_GAIN:
            shortfall, idle = 0.0, 0
            for node in range(n):
                best[node] = labels[node]
    return shortfall, idle


@kernel
def _at_rank(values: Floats, order: Ints, rank: int) -> int:
    """Quickselect. `order` stays roughly sorted, which speeds up the next call."""
    low, high = 0, len(order) - 1
    while low < high:
        pivot, left, right = values[order[rank]], low, high
        while left <= right:
            while values[order[left]] < pivot:
                left += 1
            while values[order[right]] > pivot:
                right -= 1
            if left <= right:
                order[left], order[right] = order[right], order[left]
                left, right = left + 1, right - 1
        if right < rank:
            low = left
        if rank < left:
            high = right
    return order[rank]
