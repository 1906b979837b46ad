import numpy as np
from scipy.sparse import csr_array

from coterie.algorithms.shared.igraph_bridge import as_igraph, seeded_igraph
from coterie.core.method import algorithm
from coterie.core.parameter import Parameter

SMALLEST_RADIUS = 0.45  # a clustering coefficient is at most 2, so no length is in (0, 1/2)
GROWTH = 1.2
REFINEMENTS = 8


@algorithm(
    output="partition",
    traits=["spreading"],
    weighted=True,
    parameters={
        "radius": Parameter(
            float, "the least distance between centres; by default, that of best Q", at_least=0
        )
    },
    citation="Deritei et al. (2014), New Journal of Physics 16:063007",
)
def voronoi(adjacency: csr_array, rng: np.random.Generator, radius: float | None) -> list[int]:
    """Give each node to the nearest of the centres that are densest within a radius.

    An edge's length is 1 / (its clustering coefficient x its weight as a share of the largest).
    """
    graph = as_igraph(adjacency / adjacency.data.max())
    lengths = [1 / max(weight, 1e-12) for weight in graph.es["weight"]]
    found = {}

    def n_cells(radius: float) -> int:
        found[radius] = graph.community_voronoi(lengths, "weight", radius=radius)
        return len(found[radius])

    def best_radius() -> float:
        return max(found, key=lambda radius: round(found[radius].modularity, 12))

    with seeded_igraph(rng):
        if radius is not None:
            return graph.community_voronoi(lengths, "weight", radius=radius).membership
        # igraph's own search for the radius often fails to converge, so scan the whole range.
        radius, n_components = SMALLEST_RADIUS, len(graph.connected_components())
        while n_cells(radius) > n_components:
            radius *= GROWTH
        for radius in best_radius() * np.geomspace(1 / GROWTH, GROWTH, REFINEMENTS + 2)[1:-1]:
            n_cells(radius)
    return found[best_radius()].membership
