"""Distances between all nodes, in memory that grows only with their number."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, triu

from coterie.core.arrays import Floats, Ints


@dataclass(frozen=True)
class PairDistances:
    """The gap between i and j is `base_distances[i] + base_distances[j] - similarities[i, j]`."""

    similarities: csr_array  # symmetric and positive, in 32 bits, with an empty diagonal
    base_distances: Floats  # each node's part of its gap to a node that is not similar at all
    unit: float = 1.0
    exponent: float = 1.0  # a distance is `unit` times a gap to this power

    @classmethod
    def of_similarity(cls, matrix: csr_array, unit: float = 1.0) -> "PairDistances":
        """Each similarity is taken from the largest one."""
        return cls(matrix, np.full(matrix.shape[0], float(matrix.data.max(initial=0)) / 2), unit)

    @property
    def n(self) -> int:
        return len(self.base_distances)

    def distances(self, gaps: Floats) -> Floats:
        return self.unit * np.maximum(gaps, 0) ** self.exponent

    def edges(self) -> tuple[Ints, Ints, Floats]:
        """Pairs and their gaps, among which is a minimum spanning tree of all the pairs."""
        known, nodes = triu(self.similarities, format="coo"), np.arange(self.n, dtype=np.int32)
        hub = nodes[self.base_distances.argmin()]  # the nearest of all dissimilar nodes
        firsts = np.concatenate([known.row, nodes])
        seconds = np.concatenate([known.col, np.full_like(nodes, hub)])
        gaps = self.base_distances[firsts]
        gaps += self.base_distances[seconds]
        gaps[: known.nnz] -= known.data
        return firsts, seconds, gaps
