"""The Potts spin glass, cooled in a heat bath."""

import numpy as np
from scipy.sparse import csr_array

from coterie.algorithms.objectives._moves import (
    QUENCH,
    Groups,
    ScaledGraph,
    as_groups,
    move,
    scaled_graph,
)
from coterie.algorithms.shared.community_counts import likely_counts
from coterie.core import progress
from coterie.core.arrays import Ints
from coterie.core.method import RESOLUTION, algorithm
from coterie.core.numerics.disjoint_sets import connected_pieces
from coterie.core.numerics.kernel import kernel
from coterie.core.numerics.seeds import State, new_state, uniform
from coterie.core.parameter import Parameter

COLDEST = 0.02
SPINS = 25


@algorithm(
    family="objectives",
    output="partition",
    weighted=True,
    traits=["modularity"],
    citation="Reichardt and Bornholdt (2006), Physical Review E 74:016110",
    parameters={
        "spins": Parameter(
            int, f"the number of spin states; by default {SPINS} or more", at_least=2
        ),
        "resolution": RESOLUTION,
        "sweeps": Parameter(
            int, "the number of steps in which it cools", default=1500, at_least=1, at_most=10**7
        ),
    },
)
def spinglass(
    adjacency: csr_array,
    rng: np.random.Generator,
    spins: int | None,
    resolution: float,
    sweeps: int,
) -> Ints:
    """Anneal a Potts model in which edges align spins and missing edges oppose them.

    Unlinked pieces that end with the same spin are separate communities.
    """
    n = adjacency.shape[0]
    spins = min(spins or max(SPINS, likely_counts(adjacency)[1]), n)
    graph, state = scaled_graph(adjacency), new_state(rng)
    groups = as_groups(graph, rng.integers(spins, size=n), spins)
    # Order sets in below about half the strength of a node.
    hottest = np.sqrt(np.mean(graph.strengths**2)) / 2
    for heat in progress.track([*np.geomspace(hottest, COLDEST, sweeps), *QUENCH], "Annealing"):
        _heat_bath(graph, groups, resolution, heat, state)
    return connected_pieces(adjacency.indptr, adjacency.indices, groups.labels)


@kernel
def _heat_bath(
    graph: ScaledGraph, groups: Groups, resolution: float, heat: float, state: State
) -> None:
    """Draw each node's spin in turn from its Boltzmann distribution."""
    spins = len(groups.volumes)
    odds = np.empty(spins)
    for node in range(len(groups.labels)):
        per_volume = resolution * graph.strengths[node] / graph.total
        for spin in range(spins):
            odds[spin] = -per_volume * groups.volumes[spin]
        odds[groups.labels[node]] += per_volume * graph.strengths[node]
        for edge in range(graph.indptr[node], graph.indptr[node + 1]):
            odds[groups.labels[graph.indices[edge]]] += graph.weights[edge]
        top, total = -np.inf, 0.0
        for spin in range(spins):
            top = max(top, odds[spin])
        for spin in range(spins):
            if odds[spin] >= top - 15 * heat:
                total += np.exp((odds[spin] - top) / heat)
            odds[spin] = total
        drawn, spin = uniform(state) * total, 0
        while spin < spins - 1 and odds[spin] <= drawn:
            spin += 1
        move(graph, groups, node, spin)
