"""CONCLUDE: Louvain on edges reweighted by random walks."""

import numpy as np
from scipy.sparse import csr_array

from coterie.algorithms.shared.edges import entry_rows, reverse_edges, two_step_weights
from coterie.algorithms.shared.louvain_levels import louvain
from coterie.core.arrays import Floats, Ints
from coterie.core.method import algorithm
from coterie.core.numerics.kernel import kernel
from coterie.core.numerics.seeds import State, below, new_state
from coterie.core.parameter import Parameter

WALKS_PER_CALL = 10_000
LEAST_PROXIMITY = 1e-6


@algorithm(
    family="objectives",
    output="partition",
    weighted=False,
    traits=["modularity", "spreading"],
    revision=1,
    citation="De Meo, Ferrara, Fiumara and Provetti (2014), Journal of Computer and System "
    "Sciences 80:72",
    parameters={"steps": Parameter(int, "the most edges of one walk", default=20, at_least=1)},
    simplifies="the distance of two nodes is one mean over all their neighbours, shared or not.",
)
def conclude(adjacency: csr_array, rng: np.random.Generator, steps: int) -> Ints:
    """Run Louvain with heavier edges between nodes whose edges random walks use alike."""
    proximity = np.maximum(
        1 - _distances(adjacency, _centrality(adjacency, steps, rng)), LEAST_PROXIMITY
    )
    return louvain(csr_array((proximity, adjacency.indices, adjacency.indptr)), rng)


def _centrality(adjacency: csr_array, steps: int, rng: np.random.Generator) -> csr_array:
    """For each edge, the share of m walks that use it. Each is counted in one from the start."""
    m, reverse, state = adjacency.nnz // 2, reverse_edges(adjacency), new_state(rng)
    counts = np.ones(adjacency.nnz)
    for done in range(0, m - 1, WALKS_PER_CALL):
        starts = rng.integers(adjacency.shape[0], size=min(WALKS_PER_CALL, m - 1 - done))
        _walk(adjacency.indptr, adjacency.indices, reverse, starts, min(steps, m), counts, state)
    return csr_array((counts / m, adjacency.indices, adjacency.indptr))


def _distances(adjacency: csr_array, centrality: csr_array) -> Floats:
    """For each edge, the root mean square difference between its two ends' centralities."""
    degrees, squares = np.diff(adjacency.indptr), centrality.power(2).sum(axis=1)
    rows, columns = entry_rows(adjacency), adjacency.indices
    gaps = squares[rows] + squares[columns] - 2 * two_step_weights(centrality)
    return np.sqrt(gaps / (degrees[rows] + degrees[columns] - two_step_weights(adjacency)))


@kernel
def _walk(
    indptr: Ints,
    indices: Ints,
    reverse: Ints,
    starts: Ints,
    steps: int,
    counts: Floats,
    state: State,
) -> None:
    """From each start, take random edges that this walk has not taken yet."""
    trail = np.empty(steps, np.int64)
    is_taken, n_taken = np.zeros(len(indices), np.bool_), np.zeros(len(indptr), np.int64)
    for node in starts:
        length = 0
        while length < steps and n_taken[node] < indptr[node + 1] - indptr[node]:
            edge = indptr[node] + below(state, indptr[node + 1] - indptr[node])
            if not is_taken[edge]:
                for way in (edge, reverse[edge]):
                    is_taken[way] = True
                    n_taken[indices[way]] += 1
                    counts[way] += 1
                trail[length], node = edge, indices[edge]
                length += 1
        for step in range(length):
            for way in (trail[step], reverse[trail[step]]):
                is_taken[way], n_taken[indices[way]] = False, 0
