import numpy as np
from scipy.sparse import csr_array

from coterie.algorithms.shared.igraph_bridge import as_igraph, seeded_igraph
from coterie.core.method import algorithm


@algorithm(
    output="partition",
    traits=["spreading"],
    weighted=True,
    citation="Raghavan, Albert and Kumara (2007), Physical Review E 76:036106",
)
def labelperc(adjacency: csr_array, rng: np.random.Generator) -> list[int]:
    """Let each node in turn take the commonest label among its neighbours."""
    graph = as_igraph(adjacency / adjacency.data.max())
    with seeded_igraph(rng):
        return graph.community_label_propagation("weight").membership
