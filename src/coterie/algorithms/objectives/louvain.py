"""The Louvain method."""

import numpy as np
from scipy.sparse import csr_array

from coterie.algorithms.shared.louvain_levels import louvain_levels
from coterie.core.arrays import Ints
from coterie.core.method import RESOLUTION, algorithm


@algorithm(
    family="objectives",
    output="partition",
    weighted=True,
    traits=["modularity"],
    revision=1,
    citation="Blondel, Guillaume, Lambiotte and Lefebvre (2008), Journal of Statistical Mechanics "
    "P10008",
    parameters={"resolution": RESOLUTION},
)
def louvain(adjacency: csr_array, rng: np.random.Generator, resolution: float) -> Ints:
    """Move nodes while modularity rises, contract the communities, and repeat."""
    return louvain_levels(adjacency, rng, resolution)[-1]
