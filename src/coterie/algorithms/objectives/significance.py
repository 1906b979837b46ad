"""Significance."""

import numpy as np
from scipy.sparse import csr_array

from coterie.algorithms.objectives._divergence import maximise_divergence
from coterie.core.arrays import Ints
from coterie.core.method import algorithm


@algorithm(
    output="partition",
    weighted=False,
    citation="Traag, Krings and Van Dooren (2013), Scientific Reports 3:2930",
)
def significance(adjacency: csr_array, rng: np.random.Generator) -> Ints:
    """Find the dense communities that are least likely to occur in a random graph."""
    return maximise_divergence(adjacency, rng, pooled=False)
