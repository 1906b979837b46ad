import numpy as np
from scipy.sparse import csr_array

from coterie.algorithms.shared.igraph_bridge import as_igraph, seeded_igraph
from coterie.core.method import algorithm


@algorithm(
    output="partition",
    traits=["spreading"],
    weighted=True,
    citation="Traag and Šubelj (2023), Scientific Reports 13:2701",
)
def flpa(adjacency: csr_array, rng: np.random.Generator) -> list[int]:
    """Propagate labels, revisiting only the nodes whose neighbourhood has changed."""
    from igraph import GraphBase  # Graph's own method does not pass `variant` on

    graph = as_igraph(adjacency / adjacency.data.max())
    with seeded_igraph(rng):
        return GraphBase.community_label_propagation(graph, "weight", variant="fast")
