from collections.abc import Callable

from scipy.sparse import csr_array

from coterie.algorithms.neighbourhoods._adjacency_rows import jaccard_similarities
from coterie.algorithms.neighbourhoods._density import CORE_SIZE, THRESHOLDS, density_clusters
from coterie.core.arrays import Ints
from coterie.core.method import algorithm
from coterie.core.parameter import Parameter


@algorithm(
    output="cover",
    traits=["neighbour_similarity"],
    weighted=True,
    parameters={
        "radius": Parameter(
            float, "the distance within which nodes are close", grid=THRESHOLDS, at_least=0, below=1
        ),
        "core_size": CORE_SIZE,
    },
    citation="Ester, Kriegel, Sander and Xu (1996), KDD",
)
def dbscan(adjacency: csr_array) -> Callable[[float], Callable[[int], list[Ints]]]:
    """Dense regions under the Jaccard distance between neighbourhoods. Noise is left out."""
    similarities = jaccard_similarities(adjacency, "dbscan")
    return lambda radius: density_clusters(similarities, 1 - radius)
