"""The constant Potts model."""

from collections.abc import Callable

from scipy.sparse import csr_array

from coterie.algorithms.objectives._leiden import leiden_labels
from coterie.algorithms.shared.igraph_bridge import as_igraph
from coterie.core.arrays import Ints
from coterie.core.method import CRITERION, algorithm
from coterie.core.numerics.units import in_mean_edges
from coterie.core.parameter import Parameter


@algorithm(
    output="partition",
    weighted=True,
    citation="Traag, Van Dooren and Nesterov (2011), Physical Review E 84:016114",
    parameters={
        "resolution": Parameter(
            float,
            "the least density of a community, counted in edges of mean weight",
            grid=(0.02, 0.05, 0.1, 0.2, 0.3, 0.5),
            above=0,
            at_most=1e12,
        ),
        "criterion": CRITERION,
    },
)
def cpm(adjacency: csr_array) -> Callable[..., Ints]:
    """Find communities denser than a constant, which has no resolution limit, with Leiden."""
    graph = as_igraph(in_mean_edges(adjacency))
    return lambda resolution, rng: leiden_labels(graph, "CPM", resolution, rng)
