"""Join communities: those that the edges no longer tell apart, and loose groups of nodes."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from coterie.algorithms.nested.cores import Cores
from coterie.algorithms.warm import constants
from coterie.algorithms.warm.scale import Scale
from coterie.core.arrays import Floats, Ints, Mask, first_of_each


class Pairs(NamedTuple):
    """The linked pairs of communities, each in both orders."""

    first: Ints
    second: Ints
    weights: Floats
    expected: Floats  # by the configuration model

    @classmethod
    def of(cls, communities: Cores, least: Floats) -> "Pairs":
        """Only those with at least the weight that `least` gives for the first."""
        indptr, indices, weights, volumes = communities.network
        kept = np.flatnonzero(weights >= np.repeat(least.astype(np.float32), np.diff(indptr)))
        first, second = np.searchsorted(indptr, kept, side="right") - 1, indices[kept]
        expected = volumes[first] * volumes[second] / volumes.sum()
        return cls(first, second, weights[kept].astype(np.float64), expected)


def merge_indistinct(
    communities: Cores,
    scale: Scale,
    changed: Mask,
    max_size: int,
    has_risen: Callable[[int, int], bool],
) -> Ints:
    """For each community, the one that it is part of afterwards.

    Two merge if their lift is likelier inside a community than between two, and if in the graph of
    just those two there is nearly as much weight between them as there would be in one community.
    Less will do if their lift `has_risen` since the earlier graph.
    """
    volumes, sizes = communities.network.volumes, communities.sizes
    inside = (volumes - communities.network.without_loops().volumes).clip(0)
    # With less weight than this on both sides, a pair cannot be `CLOSE`.
    first, second, weights, expected = Pairs.of(communities, inside * constants.CLOSE / 2)
    one, other = inside[first] + weights, inside[second] + weights
    local_lift = weights * (one + other) / (one * other)
    nats_per_weight = abs(np.log(scale.inner_lift / scale.outer_lift)) / communities.edge_weight
    excess = (weights - scale.resolution * expected) * nats_per_weight
    # In a community that is most of the graph, no lift is much above 1. Then the pair alone tells.
    edges = weights / communities.edge_weight
    is_one = local_lift > 1 - constants.ERROR / np.sqrt(edges)
    stands_out = (1 - scale.outer_lift * expected / weights) * np.sqrt(edges) > constants.MERGE_Z
    is_due = (is_one & stands_out) | (excess > constants.MERGE_NATS)
    is_due &= (local_lift >= constants.CLOSE) & (changed[first] | changed[second])
    is_due &= sizes[first] + sizes[second] <= max_size
    joined, is_taken = np.arange(len(volumes), dtype=np.int32), np.zeros(len(volumes), np.bool_)
    for pair in np.flatnonzero(is_due)[np.argsort(-excess[is_due], kind="stable")]:
        ends = [first[pair], second[pair]]
        is_indistinct = local_lift[pair] >= constants.INDISTINCT
        if not is_taken[ends].any() and (is_indistinct or has_risen(*ends)):
            joined[ends], is_taken[ends] = first[pair], True
    return joined


def merge_closest(communities: Cores, scale: Scale) -> Ints:
    """Like `merge_indistinct`, for the one pair that loses the least modularity."""
    first, second, weights, expected = Pairs.of(communities, np.zeros(communities.network.n))
    joined = np.arange(communities.network.n, dtype=np.int32)
    if len(first):
        best = np.argmax(weights - scale.resolution * expected)
        joined[second[best]] = first[best]
    return joined


def attach(communities: Cores, is_loose: Mask) -> Ints:
    """Like `merge_indistinct`: each loose group joins the neighbour that modularity prefers.

    Loose groups with no path to any other stay as they are.
    """
    first, second, weights, expected = Pairs.of(communities, np.where(is_loose, 0, np.inf))
    joined, is_loose = np.arange(len(is_loose), dtype=np.int32), is_loose.copy()
    pairs = np.arange(len(first))
    while len(ready := pairs[~is_loose[second[pairs]]]):
        best = ready[first_of_each(first[ready], (expected - weights)[ready])]
        joined[first[best]], is_loose[first[best]] = joined[second[best]], False
        pairs = pairs[is_loose[first[pairs]]]
    return joined
