"""Roughly how many communities a graph has, for methods that must be offered a number."""

import numpy as np
from scipy.sparse import csr_array

from coterie.algorithms.shared.louvain_levels import louvain_levels
from coterie.core.arrays import Floats, Ints
from coterie.core.numerics.seeds import generator
from coterie.metrics.objectives import newman_modularity

NEARLY = 0.9  # a finer level counts if it has this much of the best modularity
LEAST_SPAN, WIDEST_SPAN = 1.25, 3  # of the highest count over the lowest; a fit costs by its count
STRAY = 0.1  # a community with less than this much of the typical volume is not counted


def likely_counts(adjacency: csr_array) -> list[int]:
    """Three rising counts: from Louvain's, which errs low, to that of its finest good level."""
    levels, strengths = louvain_levels(adjacency, generator(0)), adjacency.sum(axis=1)
    scores = np.array([newman_modularity(adjacency, labels) for labels in levels])
    finest = levels[np.argmax(scores >= NEARLY * scores[-1])]
    low = _count(levels[-1], strengths)
    high = np.clip(_count(finest, strengths), LEAST_SPAN * low, WIDEST_SPAN * low)
    return [round(count) for count in np.geomspace(low, high, 3)]


def _count(labels: Ints, strengths: Floats) -> int:
    shares = np.bincount(labels, strengths) / strengths.sum()
    return int((shares >= STRAY * (shares**2).sum()).sum())
