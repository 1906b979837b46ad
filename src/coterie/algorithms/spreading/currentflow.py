import numpy as np
from scipy.sparse import csr_array

from coterie.algorithms.spreading._divisive import BATCH, BATCHES_NOTE, divisive_tree
from coterie.core.arrays import Floats, Ints
from coterie.core.method import algorithm
from coterie.core.trees import Tree

BLOCK = 2**16  # numbers sorted at a time, few enough to stay in the cache


@algorithm(
    output="tree",
    traits=["spreading"],
    weighted=True,
    parameters={"batch": BATCH},
    citation="Newman and Girvan (2004), Physical Review E 69:026113",
    simplifies=BATCHES_NOTE,
    max_nodes=3_000,
    max_edges=50_000,
    dense_copies=4,
)
def currentflow(adjacency: csr_array, batch: int | None) -> Tree:
    """Keep removing the edge that carries the most current, summed over all pairs of nodes.

    Weights are conductances, and an edge's current is divided by its weight, as for parallel edges.
    """
    return divisive_tree(adjacency, current_betweenness, batch)


def current_betweenness(n: int, ends: Ints, weights: Floats) -> Floats:
    """The voltage across each edge of a connected graph, summed over all pairs of terminals."""
    largest = weights.max()
    laplacian = np.zeros((n, n))
    # The floor keeps the matrix invertible, whatever the range of the weights.
    laplacian[ends[0], ends[1]] = laplacian[ends[1], ends[0]] = -np.maximum(weights / largest, 1e-9)
    laplacian.flat[:: n + 1] = -laplacian.sum(axis=1)
    potentials = np.linalg.inv(laplacian + 1 / n)
    # The sum of |a - b| over all pairs of a sorted row is a weighted sum of that row.
    signs, scores, step = np.arange(1.0 - n, n, 2), np.empty(len(weights)), BLOCK // n
    for start in range(0, len(weights), step):
        block = slice(start, start + step)
        drops = potentials[ends[0, block]] - potentials[ends[1, block]]
        drops.sort(axis=1)
        scores[block] = drops @ signs
    return scores / largest
