"""Spectral clustering with the Bethe Hessian."""

from functools import partial

import numpy as np
from scipy.sparse import csr_array, diags_array

from coterie.algorithms.inference._fitting import excess_degree
from coterie.algorithms.shared.community_counts import likely_counts
from coterie.algorithms.shared.components import per_component
from coterie.algorithms.shared.kmeans import kmeans_labels
from coterie.core.arrays import Floats, Ints
from coterie.core.method import algorithm
from coterie.core.numerics.eigen import DIRECT_SIZE, leading_eigenpairs

ROUNDING = 1e-8


@algorithm(
    family="inference",
    output="partition",
    weighted=False,
    citation="Saade, Krzakala and Zdeborová (2014), NIPS",
)
def bethe(adjacency: csr_array, rng: np.random.Generator) -> Ints:
    """Find a community for each negative eigenvalue of the Bethe Hessian, by k-means.

    Each component has its own matrix. Only communities that stand out from chance count, so a
    small graph shows fewer than it has, and often only one.
    """
    return per_component(adjacency, partial(_cluster_component, rng=rng))


def _cluster_component(adjacency: csr_array, rng: np.random.Generator) -> Ints:
    vectors = _negative_eigenvectors(adjacency, rng)
    return kmeans_labels(vectors, max(vectors.shape[1], 1), rng)


def _negative_eigenvectors(adjacency: csr_array, rng: np.random.Generator) -> Floats:
    radius = np.sqrt(max(excess_degree(adjacency), 1))
    negated = radius * adjacency - diags_array(radius**2 - 1 + np.diff(adjacency.indptr))
    n = adjacency.shape[0]
    count = n if n <= DIRECT_SIZE else 3 * likely_counts(adjacency)[-1] // 2
    while True:
        values, vectors = leading_eigenpairs(negated.tocsr(), count, rng)
        if values[-1] <= ROUNDING or len(values) == n:
            return vectors[:, values > ROUNDING]
        count *= 2
