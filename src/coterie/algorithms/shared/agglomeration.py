"""Agglomeration along edges, in near-linear time.

A dendrogram is kept as a forest: for each merge, an edge between a node of each of its clusters.
Such edges can be reordered and their lists joined freely, since any order of a forest's edges is a
valid order of merges.
"""

from typing import NamedTuple

import numpy as np

from coterie.algorithms.shared.interiors import Interior, map_interiors
from coterie.algorithms.shared.network import Network
from coterie.core.arrays import Floats, Ints
from coterie.core.numerics.forests import component_labels, merges_along
from coterie.core.numerics.kernel import kernel
from coterie.core.numerics.nearest_neighbour_chain import agglomerate
from coterie.core.numerics.scratch import working_copy


def agglomerate_network(network: Network, resolution: float = 1.0, exponent: float = 0.5) -> Ints:
    """A forest with one tree for each component, the best merges first.

    Two clusters with the volumes v and v' and the weight w between them have the score
    (w - resolution x v v' / 2m) / (v v') ** exponent.
    """
    return best_first(*_agglomerate(network, network.per_volume(resolution), exponent))


def agglomerate_within(network: Network, labels: Ints) -> Ints:
    """Like `agglomerate_network`, but only inside communities."""
    scaled_resolution = network.per_volume(1.0)

    def inner_forest(interior: Interior) -> tuple[Ints, Floats]:
        inner = interior.network.with_volumes(network.volumes[interior.nodes])
        forest, scores = _agglomerate(inner, scaled_resolution, 0.5)
        return interior.nodes[forest], scores

    forests = map_interiors(inner_forest, network, labels)
    return best_first(*map(np.concatenate, zip(*forests, strict=True)))


def best_first(forest: Ints, scores: Floats) -> Ints:
    # One integer holds score and position, which sorts far faster than a stable sort by score.
    bits = (-scores).astype(np.float32).view(np.int32).astype(np.int64)
    keys = np.where(bits < 0, -(bits & 0x7FFFFFFF), bits) << 32 | np.arange(len(scores))
    return forest.take(np.sort(keys) & 0xFFFFFFFF, axis=0)


def labels_after(forest: Ints, n: int) -> Ints:
    """The clusters that a forest makes, numbered from 0."""
    return component_labels(n, forest[:, 0], forest[:, 1]).astype(np.int32)


def merges_of(forest: Ints, n: int) -> Ints:
    """A forest's edges as merges of numbered clusters, as in SciPy's linkage matrix."""
    return merges_along(n, forest[:, 0], forest[:, 1])


def _agglomerate(
    network: Network, scaled_resolution: float, exponent: float
) -> tuple[Ints, Floats]:
    indptr, indices, weights, volumes = network
    criterion = _ModularityGain(
        volumes.copy(), _powers(volumes, -exponent), scaled_resolution, exponent
    )
    return agglomerate(indptr, working_copy(indices), working_copy(weights), criterion)


class _ModularityGain(NamedTuple):
    """The criterion of `agglomerate_network`, with the state of each cluster."""

    volumes: Floats
    scales: Floats
    scaled_resolution: float
    exponent: float

    def similarity(self, cluster: int, other: int, weight: float) -> float:
        expected = self.scaled_resolution * self.volumes[cluster] * self.volumes[other]
        return (weight - expected) * self.scales[other]

    def score(self, cluster: int, similarity: float) -> float:
        return similarity * self.scales[cluster]

    def merge(self, cluster: int, other: int) -> None:
        self.volumes[cluster] += self.volumes[other]
        self.scales[cluster] = self.volumes[cluster] ** -self.exponent


@kernel
def _powers(values: Floats, exponent: float) -> Floats:
    """NumPy's powers round differently from a kernel's, and from one processor to the next."""
    powers = np.empty(len(values))
    for at in range(len(values)):
        powers[at] = values[at] ** exponent
    return powers
