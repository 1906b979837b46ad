"""Weights in units of the mean edge, for methods whose settings are not free of scale."""

import numpy as np
from scipy.sparse import csr_array

from coterie.core.numerics.csr import with_weights

LIGHTEST = 1e-30  # no edge rounds to nothing, even in float32


def in_mean_edges(adjacency: csr_array) -> csr_array:
    """The same graph with a mean weight of 1."""
    weights = adjacency.data / adjacency.data.max()
    weights = np.maximum(weights / weights.mean(), LIGHTEST)
    return with_weights(adjacency, weights)
