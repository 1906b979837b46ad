from scipy.sparse import csr_array

from coterie.algorithms.shared.betweenness import edge_betweenness
from coterie.algorithms.spreading._divisive import BATCH, BATCHES_NOTE, divisive_tree
from coterie.core.arrays import Floats, Ints
from coterie.core.method import algorithm
from coterie.core.trees import Tree


@algorithm(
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


def path_betweenness(n: int, ends: Ints, weights: Floats) -> Floats:
    return edge_betweenness(ends.T, n) / weights
