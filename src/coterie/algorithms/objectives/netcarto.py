"""Simulated annealing of modularity, with moves of nodes and of whole groups."""

import numpy as np
from scipy.sparse import csr_array

from coterie.algorithms.objectives._moves import (
    QUENCH,
    Groups,
    ScaledGraph,
    gain_of_move,
    move,
    random_target,
)
from coterie.core import progress
from coterie.core.aggregation import newman_modularity
from coterie.core.arrays import Floats, Ints
from coterie.core.method import algorithm
from coterie.core.numerics.disjoint_sets import connected_pieces
from coterie.core.numerics.kernel import kernel
from coterie.core.numerics.seeds import State, below, new_state, uniform
from coterie.core.parameter import Parameter

HOTTEST, COLDEST = 2.0, 0.002
NODE_SWEEPS, SPLIT_SWEEPS = 10, 8


@algorithm(
    output="partition",
    weighted=True,
    traits=["modularity"],
    citation="Guimerà and Amaral (2005), Nature 433:895",
    parameters={
        "temperatures": Parameter(
            int, "the number of steps in which it cools", default=150, at_least=1, at_most=10**7
        )
    },
    simplifies="moves and merges are proposed along edges, so that each temperature takes "
    "10 n moves instead of n², and one merge and one split for each community.",
)
def netcarto(adjacency: csr_array, rng: np.random.Generator, temperatures: int) -> Ints:
    """Anneal modularity by moving nodes, and by merging and splitting communities."""
    n = adjacency.shape[0]
    graph, state = ScaledGraph.of(adjacency), new_state(rng)
    labels = best = np.arange(n)
    highest = -np.inf
    schedule = [*np.geomspace(HOTTEST, COLDEST, temperatures), *QUENCH]
    for temperature in progress.track(schedule, "Annealing"):
        labels = _merge_groups(graph, labels, temperature, rng, state)
        groups = Groups.of(graph, _split_groups(graph, labels, temperature, rng, state), n)
        _move_nodes(graph, groups, temperature, state)
        labels = groups.labels
        if (modularity := newman_modularity(adjacency, labels)) > highest:
            best, highest = labels, modularity
    return best


def _merge_groups(
    graph: ScaledGraph, labels: Ints, temperature: float, rng: np.random.Generator, state: State
) -> Ints:
    n = len(labels)
    partners = _random_pairs(graph, labels, state)
    gains = _gains_of_merges(graph, Groups.of(graph, labels, n), partners)
    accepted = gains > -temperature * rng.standard_exponential(n)
    return np.where(accepted & (partners < np.arange(n)), partners, np.arange(n))[labels]


def _split_groups(
    graph: ScaledGraph, labels: Ints, temperature: float, rng: np.random.Generator, state: State
) -> Ints:
    n = len(labels)
    halves = Groups.of(graph, 2 * labels + rng.integers(2, size=n), 2 * n)
    _cool_halves(graph, halves, temperature, state)
    losses = _gains_of_merges(graph, halves, np.arange(2 * n) ^ 1)[::2]
    accepted = losses < temperature * rng.standard_exponential(n)
    labels = np.where(accepted[labels], halves.labels, 2 * labels)
    return connected_pieces(graph.indptr, graph.indices, labels)


@kernel
def _accepts(gain: float, temperature: float, state: State) -> bool:
    return gain >= 0 or (gain > -20 * temperature and uniform(state) < np.exp(gain / temperature))


@kernel
def _move_nodes(graph: ScaledGraph, groups: Groups, temperature: float, state: State) -> None:
    for _ in range(NODE_SWEEPS):
        for node in range(len(groups.labels)):
            target = random_target(graph, groups, node, state)
            if _accepts(gain_of_move(graph, groups, node, target), temperature, state):
                move(graph, groups, node, target)


@kernel
def _random_pairs(graph: ScaledGraph, labels: Ints, state: State) -> Ints:
    """Pair groups off along random edges. One that finds no partner is its own."""
    n = len(labels)
    partners = np.empty(n, np.int64)
    for group in range(n):
        partners[group] = group
    for _ in range(2 * n):
        node = below(state, n)
        start, stop = graph.indptr[node], graph.indptr[node + 1]
        first, second = labels[node], labels[graph.indices[start + below(state, stop - start)]]
        if partners[first] == first and partners[second] == second:
            partners[first], partners[second] = second, first
    return partners


@kernel
def _cool_halves(graph: ScaledGraph, halves: Groups, temperature: float, state: State) -> None:
    """Anneal the division of each group g into 2g and 2g + 1, down to `temperature`."""
    for sweep in range(1, SPLIT_SWEEPS + 1):
        now = HOTTEST * (temperature / HOTTEST) ** (sweep / SPLIT_SWEEPS)
        for node in range(len(halves.labels)):
            other = halves.labels[node] ^ 1
            if _accepts(gain_of_move(graph, halves, node, other), now, state):
                move(graph, halves, node, other)


@kernel
def _gains_of_merges(graph: ScaledGraph, groups: Groups, partners: Ints) -> Floats:
    gains = np.empty(len(partners))
    for group in range(len(partners)):
        gains[group] = -groups.volumes[group] * groups.volumes[partners[group]] / graph.total
    for node in range(len(groups.labels)):
        group = groups.labels[node]
        for edge in range(graph.indptr[node], graph.indptr[node + 1]):
            if groups.labels[graph.indices[edge]] == partners[group]:
                gains[group] += graph.weights[edge]
    return gains
