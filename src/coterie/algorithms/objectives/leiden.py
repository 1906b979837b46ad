"""The Leiden algorithm, for modularity."""

import numpy as np
from scipy.sparse import csr_array

from coterie.algorithms.objectives._leiden import leiden_labels
from coterie.algorithms.shared.igraph_bridge import as_igraph
from coterie.core.arrays import Ints
from coterie.core.method import RESOLUTION, algorithm
from coterie.core.numerics.units import in_mean_edges


@algorithm(
    output="partition",
    weighted=True,
    traits=["modularity"],
    citation="Traag, Waltman and van Eck (2019), Scientific Reports 9:5233",
    parameters={"resolution": RESOLUTION},
)
def leiden(adjacency: csr_array, rng: np.random.Generator, resolution: float) -> Ints:
    """Louvain with a refinement step that keeps communities well connected."""
    return leiden_labels(as_igraph(in_mean_edges(adjacency)), "modularity", resolution, rng)
