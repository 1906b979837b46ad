import numpy as np
from scipy.sparse import csr_array

from coterie.algorithms.shared.lloyd import kmeans_labels
from coterie.core.arrays import Ints
from coterie.core.method import COMMUNITY_COUNT, algorithm


@algorithm(
    output="partition",
    traits=["neighbour_similarity"],
    weighted=True,
    parameters={"k": COMMUNITY_COUNT},
    citation="MacQueen (1967), Berkeley Symposium; Lloyd (1982), IEEE Transactions on Information "
    "Theory 28:129",
)
def kmeans(adjacency: csr_array, k: int, rng: np.random.Generator) -> Ints:
    """k-means on the rows of the adjacency matrix."""
    return kmeans_labels(adjacency, k, rng, restarts=10)
