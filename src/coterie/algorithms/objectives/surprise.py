"""Asymptotic surprise."""

import numpy as np
from scipy.sparse import csr_array

from coterie.algorithms.objectives._divergence import maximise_divergence
from coterie.core.arrays import Ints
from coterie.core.method import algorithm


@algorithm(
    output="partition",
    weighted=True,
    citation="Traag, Aldecoa and Delvenne (2015), Physical Review E 92:022816",
)
def surprise(adjacency: csr_array, rng: np.random.Generator) -> Ints:
    """Put more weight inside communities than their share of all pairs would lead one to expect."""
    return maximise_divergence(adjacency, rng, pooled=True)
