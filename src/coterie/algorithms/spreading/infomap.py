import numpy as np
from scipy.sparse import csr_array

from coterie.algorithms.shared.igraph_bridge import as_igraph, seeded_igraph
from coterie.core.arrays import Ints
from coterie.core.method import algorithm
from coterie.core.parameter import Parameter


@algorithm(
    output="partition",
    traits=["spreading"],
    weighted=True,
    parameters={"trials": Parameter(int, "the number of searches", default=10, at_least=1)},
    citation="Rosvall and Bergstrom (2008), PNAS 105:1118",
    revision=1,
)
def infomap(adjacency: csr_array, rng: np.random.Generator, trials: int) -> Ints:
    """Find the modules that give a random walk its shortest two-level description."""
    graph = as_igraph(adjacency / adjacency.data.max())
    with seeded_igraph(rng):
        return np.array(graph.community_infomap("weight", trials=trials).membership)
