"""Tabu search for modularity."""

import numpy as np
from scipy.sparse import csr_array

from coterie.algorithms.objectives._moves import (
    LEAST_GAIN,
    Groups,
    ScaledGraph,
    gain_of_move,
    move,
    random_target,
)
from coterie.core.arrays import Ints
from coterie.core.method import algorithm
from coterie.core.numerics.disjoint_sets import connected_pieces
from coterie.core.numerics.kernel import kernel
from coterie.core.numerics.seeds import State, below, new_state
from coterie.core.parameter import Parameter

SAMPLE = 250
STEPS_PER_CALL = 50


@algorithm(
    output="partition",
    weighted=True,
    traits=["modularity"],
    citation="Arenas, Fernández and Gómez (2008), New Journal of Physics 10:053039",
    parameters={
        "tenure": Parameter(int, "the steps for which a moved node rests", default=5, at_least=0),
        "patience": Parameter(
            int, "the steps without a new best before it stops", default=1000, at_least=1
        ),
    },
)
def tabu(adjacency: csr_array, rng: np.random.Generator, tenure: int, patience: int) -> Ints:
    """Always make the best of the nodes' random moves, even at a loss, and bar its undoing.

    As in the authors' program, a large graph is first searched with a sample of the nodes at
    each step, and communities are split into their connected pieces.
    """
    n = adjacency.shape[0]
    graph, state, best = ScaledGraph.of(adjacency), new_state(rng), np.arange(n)
    for sample in sorted({min(SAMPLE, n), n}):
        groups, resting, shortfall, idle = Groups.of(graph, best, n), np.zeros(n, np.int64), 0.0, 0
        while idle < patience:
            shortfall, idle = _search(
                graph, groups, best, resting, shortfall, idle, sample, min(tenure, n - 1), state
            )
        best = connected_pieces(adjacency.indptr, adjacency.indices, best)
    return best


@kernel
def _search(
    graph: ScaledGraph,
    groups: Groups,
    best: Ints,
    resting: Ints,
    shortfall: float,
    idle: int,
    sample: int,
    tenure: int,
    state: State,
) -> tuple[float, int]:
    """Take some steps. Returns the modularity lost since the best, and the steps since then."""
    n = len(best)
    for _ in range(STEPS_PER_CALL):
        mover, destination, top = -1, -1, -np.inf
        for draw in range(sample):
            node = draw if sample == n else below(state, n)
            target = random_target(graph, groups, node, state)
            gain = gain_of_move(graph, groups, node, target)
            if gain > top and (resting[node] <= 0 or gain > shortfall + LEAST_GAIN):
                mover, destination, top = node, target, gain
        for node in range(n):
            resting[node] -= 1
        idle += 1
        if mover >= 0:
            move(graph, groups, mover, destination)
            resting[mover] = tenure
            shortfall -= top
        if shortfall < -LEAST_GAIN:
            shortfall, idle = 0.0, 0
            for node in range(n):
                best[node] = groups.labels[node]
    return shortfall, idle
