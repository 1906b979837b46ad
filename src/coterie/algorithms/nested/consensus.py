"""The tree over the cores, in which the clusters that most runs put together merge first."""

from typing import NamedTuple

import numpy as np

from coterie.algorithms.nested import constants
from coterie.algorithms.nested.ensemble import Ensemble
from coterie.algorithms.shared.agglomeration import best_first
from coterie.core.arrays import Floats, Ints
from coterie.core.numerics.nearest_neighbour_chain import agglomerate
from coterie.core.numerics.scratch import working_copy

UNIT = 32767  # sums of whole numbers are vectorised, and come out alike on every processor
# Merges go in rounds of falling score, so that a small, distinct group joins a large one late.
FLOORS = (0, *-(2.0 ** np.arange(-1, 8)))


def consensus_forest(ensemble: Ensemble) -> Ints:
    """One tree for each component. Only clusters with an edge between them merge."""
    (indptr, indices, weights, volumes), sizes = ensemble.cores[:2]
    # A run's vote is its merit squared. Those that would count for next to nothing are left out.
    merits = (ensemble.merits / ensemble.merits.max()).astype(np.float32)
    runs, merits = ensemble.runs[merits > 0.01], merits[merits > 0.01]
    direction = (UNIT * merits / np.sqrt((merits**2).sum())).astype(np.int16)
    criterion = _Agreement(
        np.ascontiguousarray(runs.T),
        np.outer(sizes.astype(np.float32), merits),
        np.tile(direction, (len(sizes), 1)),
        sizes.copy(),
        volumes / np.sqrt(volumes.sum()),
        constants.COSINE,
        constants.EDGE_VOTE,
    )
    edges = indptr, working_copy(indices), working_copy(weights)
    return best_first(*agglomerate(*edges, criterion, floors=FLOORS))


class _Agreement(NamedTuple):
    """Merge by the highest cosine - threshold; below 0, times sqrt(|A| |B| / (|A| + |B|)).

    The cosine is between the clusters' vectors of membership in the communities of all runs. For
    two nodes it is the share of votes that put them together. To keep it quick, a cluster
    remembers only one community of each run: that of its largest part.
    """

    labels: Ints  # for each cluster and run, that community
    counts: Floats  # the cluster's nodes in it, times the run's merit
    directions: Ints  # the counts, scaled to the length `UNIT`
    sizes: Floats
    volumes: Floats  # scaled, so that the product of two is the weight expected between them
    threshold: float
    edge_vote: float

    def similarity(self, cluster: int, other: int, weight: float) -> float:
        labels, directions, product = self.labels, self.directions, np.int32(0)
        for run in range(labels.shape[1]):
            term = np.int32(directions[cluster, run] * directions[other, run])
            product = np.int32(product + term * (labels[cluster, run] == labels[other, run]))
        lift = weight / (self.volumes[cluster] * self.volumes[other])
        cosine = product / UNIT**2 + self.edge_vote * np.sqrt(np.sqrt(np.float32(lift)))
        if cosine > self.threshold:
            return cosine - self.threshold
        size = 1 / (1 / self.sizes[cluster] + 1 / self.sizes[other])
        # A node is never a community of its own, however doubtful its place.
        return 1e-3 * cosine if size < 1 else (cosine - self.threshold) * np.sqrt(size)

    def score(self, cluster: int, similarity: float) -> float:
        return similarity

    def merge(self, cluster: int, other: int) -> None:
        labels, counts, squares = self.labels, self.counts, 0.0
        for run in range(labels.shape[1]):
            if labels[cluster, run] == labels[other, run]:
                counts[cluster, run] += counts[other, run]
            elif counts[cluster, run] < counts[other, run]:
                labels[cluster, run], counts[cluster, run] = labels[other, run], counts[other, run]
            squares += counts[cluster, run] ** 2
        scale = UNIT / np.sqrt(squares)
        for run in range(labels.shape[1]):
            self.directions[cluster, run] = counts[cluster, run] * scale
        self.sizes[cluster] += self.sizes[other]
        self.volumes[cluster] += self.volumes[other]
