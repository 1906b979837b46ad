import warnings
from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from coterie.algorithms.neighbourhoods._adjacency_rows import (
    import_sklearn_cluster,
    squared_distances,
)
from coterie.core.arrays import Ints
from coterie.core.method import algorithm
from coterie.core.numerics.units import in_mean_edges
from coterie.core.parameter import Parameter

MAX_ROUNDS = 300
PATIENCE = 7.5  # the exemplars must stand for this many rounds, divided by 1 - damping


@algorithm(
    output="partition",
    traits=["neighbour_similarity"],
    weighted=True,
    parameters={
        "damping": Parameter(
            float,
            "the share of each message that is kept from the last round",
            grid=(0.5, 0.7, 0.9),
            at_least=0.5,
            below=1,
        ),
    },
    citation="Frey and Dueck (2007), Science 315:972",
    max_nodes=5_000,
    dense_copies=7,
    revision=1,
)
def affinity(adjacency: csr_array, rng: np.random.Generator) -> Callable[[float], Ints]:
    """Affinity propagation: rows of the adjacency matrix agree on exemplars by messages."""
    cluster = import_sklearn_cluster()
    n, similarities = adjacency.shape[0], -squared_distances(in_mean_edges(adjacency))
    np.fill_diagonal(similarities, np.median(similarities))
    # Tied similarities, which are the rule here, would make the messages oscillate.
    similarities -= 1e-6 * rng.random((n, n))

    def labels(damping: float) -> Ints:
        # scikit-learn warns if the messages never settle, but its last answer is still valid.
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            return cluster.affinity_propagation(
                similarities,
                preference=similarities.diagonal(),
                damping=damping,
                max_iter=MAX_ROUNDS,
                convergence_iter=round(PATIENCE / (1 - damping)),
                random_state=0,
            )[1]

    return labels
