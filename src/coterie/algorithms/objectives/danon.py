"""Greedy agglomeration by modularity, made fair to small communities."""

import numpy as np
from scipy.sparse import csr_array, triu

from coterie.core import progress
from coterie.core.arrays import Floats, Ints
from coterie.core.method import algorithm
from coterie.core.numerics.kernel import kernel
from coterie.core.numerics.units import in_mean_edges
from coterie.core.trees import Tree


@algorithm(
    output="tree",
    weighted=True,
    traits=["modularity"],
    citation="Danon, Díaz-Guilera and Arenas (2006), Journal of Statistical Mechanics P11010",
    max_nodes=100_000,
)
def danon(adjacency: csr_array) -> Tree:
    """Keep making the merge that gains most modularity for each edge end of one of its sides."""
    n = adjacency.shape[0]
    shares = in_mean_edges(adjacency) / adjacency.nnz
    edges = triu(shares, format="coo")
    ends, weights = np.column_stack([edges.row, edges.col]).astype(np.int32), edges.data
    volumes = np.r_[shares.sum(axis=1), np.zeros(n)]
    scores = _scores(weights, volumes[ends])
    merges: list[list[int]] = []
    with progress.step("Merging", n - 1) as advance:
        while len(scores):
            pair, cluster = ends[scores.argmax()].tolist(), n + len(merges)
            merges.append(pair)
            volumes[cluster] = volumes[pair].sum()
            kept, count = _merge_edges(ends, weights, scores, pair[0], pair[1], cluster)
            ends, weights, scores = ends[:count], weights[:count], scores[:count]
            scores[kept:] = _scores(weights[kept:], volumes[ends[kept:]])
            advance(1)
    return Tree(np.array(merges))


def _scores(weights: Floats, volumes: Floats) -> Floats:
    """For each edge, the better of its two sides' gains."""
    first, second = volumes.T
    return np.maximum(weights / first - second, weights / second - first)


@kernel
def _merge_edges(
    ends: Ints, weights: Floats, scores: Floats, first: int, second: int, cluster: int
) -> tuple[int, int]:
    """Replace the edges of two clusters by those of their union, which come last.

    Returns the number of edges that are untouched, and the number in all.
    """
    totals = np.zeros(cluster)
    kept, edge = len(weights), 0
    while edge < kept:
        one, other = ends[edge, 0], ends[edge, 1]
        if (one == first) | (one == second) | (other == first) | (other == second):
            totals[one] += weights[edge]
            totals[other] += weights[edge]
            kept -= 1
            ends[edge, 0], ends[edge, 1] = ends[kept, 0], ends[kept, 1]
            weights[edge], scores[edge] = weights[kept], scores[kept]
        else:
            edge += 1
    totals[first] = totals[second] = 0.0
    for neighbour in range(cluster):
        if totals[neighbour]:
            ends[edge, 0], ends[edge, 1], weights[edge] = neighbour, cluster, totals[neighbour]
            edge += 1
    return kept, edge
