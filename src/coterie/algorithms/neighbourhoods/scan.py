from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from coterie.algorithms.neighbourhoods._density import CORE_SIZE, THRESHOLDS, density_clusters
from coterie.algorithms.shared.edges import two_step_weights, with_loops
from coterie.core.arrays import Ints
from coterie.core.method import algorithm
from coterie.core.numerics.csr import entry_rows
from coterie.core.parameter import Parameter


@algorithm(
    output="cover",
    traits=["neighbour_similarity"],
    weighted=True,
    parameters={
        "similarity": Parameter(
            float,
            "the cosine from which neighbours are close",
            grid=THRESHOLDS,
            at_least=0,
            at_most=1,
        ),
        "core_size": CORE_SIZE,
    },
    citation="Xu, Yuruk, Feng and Schweiger (2007), KDD",
)
def scan(adjacency: csr_array) -> Callable[[float], Callable[[int], list[Ints]]]:
    """Dense regions of edges whose ends have like neighbours. Hubs and outliers are left out."""
    cosines = with_loops(adjacency)
    cosines.data = two_step_weights(cosines)
    lengths = np.sqrt(cosines.diagonal()).clip(1e-150)
    cosines.data /= lengths[entry_rows(cosines)] * lengths[cosines.indices]
    return lambda similarity: density_clusters(cosines, similarity)
