"""Agglomeration along edges, in near-linear time.

A merge is written as a link: one node from each of the two clusters. Links can be reordered and
lists of them joined freely, since any order of a forest's links is a valid order of merges.
"""

from typing import NamedTuple

import numpy as np

from coterie.algorithms.shared.interiors import Interior, map_interiors
from coterie.algorithms.shared.network import Network
from coterie.core.arrays import Floats, Ints
from coterie.core.numerics.kernel import kernel
from coterie.core.numerics.links import linked_labels, linked_merges
from coterie.core.numerics.nearest_neighbour_chain import agglomerate
from coterie.core.numerics.scratch import working_copy


class Rule(NamedTuple):
    """Merge by the highest (weight - price x product of volumes) / (that product) ** exponent."""

    price: float
    exponent: float


def linked(network: Network, rule: Rule) -> Ints:
    """The links that make one tree of each component, best first."""
    return best_first(*_agglomerate(network, rule))


def linked_within(network: Network, labels: Ints, rule: Rule) -> Ints:
    """Like `linked`, but only inside communities."""

    def link(interior: Interior) -> tuple[Ints, Floats]:
        inner = interior.network.with_volumes(network.volumes[interior.nodes])
        links, scores = _agglomerate(inner, rule)
        return interior.nodes[links], scores

    return best_first(*map(np.concatenate, zip(*map_interiors(link, network, labels), strict=True)))


def best_first(links: Ints, scores: Floats) -> Ints:
    # One integer holds score and position, which sorts far faster than a stable sort by score.
    bits = (-scores).astype(np.float32).view(np.int32).astype(np.int64)
    keys = np.where(bits < 0, -(bits & 0x7FFFFFFF), bits) << 32 | np.arange(len(scores))
    return links.take(np.sort(keys) & 0xFFFFFFFF, axis=0)


def labels_after(links: Ints, n: int) -> Ints:
    """The clusters that the links make, numbered from 0."""
    return linked_labels(n, links[:, 0], links[:, 1]).astype(np.int32)


def merges_of(links: Ints, n: int) -> Ints:
    """The links as merges of numbered clusters, in SciPy's way."""
    return linked_merges(n, links[:, 0], links[:, 1])


def _agglomerate(network: Network, rule: Rule) -> tuple[Ints, Floats]:
    indptr, indices, weights, volumes = network
    criterion = _Surplus(volumes.copy(), _powers(volumes, -rule.exponent), *rule)
    return agglomerate(indptr, working_copy(indices), working_copy(weights), criterion)


class _Surplus(NamedTuple):
    """A `Rule`, with the state of each cluster."""

    volumes: Floats
    scales: Floats
    price: float
    exponent: float

    def appeal(self, cluster: int, other: int, weight: float) -> float:
        expected = self.price * self.volumes[cluster] * self.volumes[other]
        return (weight - expected) * self.scales[other]

    def score(self, cluster: int, appeal: float) -> float:
        return appeal * self.scales[cluster]

    def absorb(self, cluster: int, other: int) -> None:
        self.volumes[cluster] += self.volumes[other]
        self.scales[cluster] = self.volumes[cluster] ** -self.exponent


@kernel
def _powers(values: Floats, exponent: float) -> Floats:
    """NumPy's powers round differently from a kernel's, and from one processor to the next."""
    powers = np.empty(len(values))
    for at in range(len(values)):
        powers[at] = values[at] ** exponent
    return powers
