import numpy as np
from scipy.sparse import csr_array

from coterie.algorithms.spreading._divisive import BATCH, BATCHES_NOTE, divisive_tree
from coterie.core.arrays import Floats, Ints
from coterie.core.method import algorithm
from coterie.core.numerics.kernel import kernel
from coterie.core.trees import Tree


@algorithm(
    family="spreading",
    output="tree",
    traits=["spreading"],
    weighted=True,
    parameters={"batch": BATCH},
    citation="Newman and Girvan (2004), Physical Review E 69:026113",
    simplifies=BATCHES_NOTE,
    max_nodes=5_000,
    max_edges=50_000,
)
def edgebetween(adjacency: csr_array, batch: int | None) -> Tree:
    """Girvan–Newman: keep removing the edge that carries the most shortest paths.

    Paths are counted in steps, and an edge's count is divided by its weight (Newman 2004).
    """
    return divisive_tree(adjacency, path_betweenness, batch)


@kernel
def path_betweenness(n: int, ends: Ints, weights: Floats) -> Floats:
    """Brandes's count of the shortest paths through each edge of a connected graph, per weight."""
    m = len(weights)
    indptr = np.zeros(n + 2, np.int64)
    for edge in range(m):
        indptr[ends[0, edge] + 2] += 1
        indptr[ends[1, edge] + 2] += 1
    for node in range(n):
        indptr[node + 2] += indptr[node + 1]
    # Unsigned, so that the inner loops need not look out for negative indices.
    tails, heads = np.empty(2 * m, np.uint32), np.empty(2 * m, np.uint32)
    edges, loads = np.empty(2 * m, np.uint32), np.zeros(2 * m)
    for edge in range(m):
        for side in range(2):
            arc = indptr[ends[side, edge] + 1]
            indptr[ends[side, edge] + 1] += 1
            tails[arc], heads[arc], edges[arc] = ends[side, edge], ends[1 - side, edge], edge

    depths, paths, per_path = np.empty(n, np.int64), np.empty(n), np.empty(n)
    queue, downward = np.empty(n + 1, np.uint32), np.empty(m + 1, np.uint32)
    for source in range(n):
        depths.fill(n)
        paths.fill(0)
        depths[source], paths[source], queue[0] = 0, 1, source
        n_queued, n_downward = 1, 0
        for place in range(n):
            node = queue[place]
            deeper = depths[node] + 1
            if n_queued == n and deeper > depths[queue[n - 1]]:
                break  # The last level of the search has no edges onwards.
            for arc in range(indptr[node], indptr[node + 1]):
                head = heads[arc]
                queue[n_queued], downward[n_downward] = head, arc
                n_queued += depths[head] == n
                n_downward += depths[head] >= deeper
                depths[head] = min(depths[head], deeper)
        for place in range(n_downward):
            head, tail = heads[downward[place]], tails[downward[place]]
            paths[head] = min(paths[head] + paths[tail], 1e300)
        for node in range(n):
            per_path[node] = 1 / paths[node]
        for place in range(n_downward - 1, -1, -1):
            head, tail = heads[downward[place]], tails[downward[place]]
            loads[downward[place]] += paths[tail] * per_path[head]
            per_path[tail] += per_path[head]

    scores = np.zeros(m)
    for arc in range(2 * m):
        scores[edges[arc]] += loads[arc] / (2 * weights[edges[arc]])
    return scores
