"""Join communities: those that the edges no longer tell apart, and loose groups of nodes."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from coterie.algorithms.nested.cores import Cores
from coterie.algorithms.warm import constants
from coterie.algorithms.warm.lifts import Lifts
from coterie.core.arrays import Floats, Ints, Mask, first_of_each


class AdjacentPairs(NamedTuple):
    """The linked pairs of communities, each in both orders."""

    first: Ints
    second: Ints
    weights: Floats
    expected: Floats  # by the configuration model

    @classmethod
    def of(cls, communities: Cores, least: Floats) -> "AdjacentPairs":
        """Only those with at least the weight that `least` gives for the first."""
        indptr, indices, weights, volumes = communities.network
        kept = np.flatnonzero(weights >= np.repeat(least.astype(np.float32), np.diff(indptr)))
        first, second = np.searchsorted(indptr, kept, side="right") - 1, indices[kept]
        expected = volumes[first] * volumes[second] / volumes.sum()
        return cls(first, second, weights[kept].astype(np.float64), expected)


def merge_indistinct(
    communities: Cores,
    lifts: Lifts,
    changed: Mask,
    max_size: int,
    lift_change: Callable[[int, int], float],
) -> Ints:
    """For each community, the one that it is part of afterwards.

    Two merge if their lift is likelier inside a community than between two, and if in the graph of
    just those two there is nearly as much weight between them as there would be in one community.
    Less will do if their `lift_change` since the earlier graph is large.
    """
    volumes, sizes = communities.network.volumes, communities.sizes
    inside = (volumes - communities.network.without_loops().volumes).clip(0)
    # With less weight than this on both sides, a pair cannot be `CLOSE`.
    first, second, weights, expected = AdjacentPairs.of(communities, inside * constants.CLOSE / 2)
    one, other = inside[first] + weights, inside[second] + weights
    local_lift, edges = weights * (one + other) / (one * other), weights / communities.edge_weight
    log_ratio = abs(np.log(lifts.inner_lift / lifts.outer_lift))
    nats = log_ratio * edges * (1 - lifts.resolution * expected / weights)
    # In a community that is most of the graph no lift is far above 1, so the pair alone must tell.
    is_one = (edges >= constants.MANY_EDGES) & (weights >= expected)
    is_one &= local_lift > 1 - constants.ERROR / np.sqrt(edges)

    def is_due(pair: int) -> bool:
        change = partial(lift_change, first[pair], second[pair])
        if nats[pair] <= constants.MERGE_NATS:
            return not change() < constants.CHANGED_LIFT**2  # or it is not known
        return local_lift[pair] >= constants.INDISTINCT or change() > constants.CHANGED_LIFT

    is_open = (is_one | (nats > constants.MERGE_NATS)) & (local_lift >= constants.CLOSE)
    is_open &= (changed[first] | changed[second]) & (sizes[first] + sizes[second] <= max_size)
    joined, is_taken = np.arange(len(volumes), dtype=np.int32), np.zeros(len(volumes), np.bool_)
    for pair in np.flatnonzero(is_open)[np.argsort(-nats[is_open], kind="stable")]:
        ends = [first[pair], second[pair]]
        if not is_taken[ends].any() and is_due(pair):
            joined[ends], is_taken[ends] = first[pair], True
    return joined


def merge_closest(communities: Cores, lifts: Lifts) -> Ints:
    """Like `merge_indistinct`, for the one pair that loses the least modularity."""
    first, second, weights, expected = AdjacentPairs.of(
        communities, np.zeros(communities.network.n)
    )
    joined = np.arange(communities.network.n, dtype=np.int32)
    if len(first):
        best = np.argmax(weights - lifts.resolution * expected)
        joined[second[best]] = first[best]
    return joined


def attach(communities: Cores, is_loose: Mask) -> Ints:
    """Like `merge_indistinct`: each loose group joins the neighbour that modularity prefers.

    Loose groups with no path to any other stay as they are.
    """
    first, second, weights, expected = AdjacentPairs.of(communities, np.where(is_loose, 0, np.inf))
    joined, is_loose = np.arange(len(is_loose), dtype=np.int32), is_loose.copy()
    pairs = np.arange(len(first))
    while len(ready := pairs[~is_loose[second[pairs]]]):
        best = ready[first_of_each(first[ready], (expected - weights)[ready])]
        joined[first[best]], is_loose[first[best]] = joined[second[best]], False
        pairs = pairs[is_loose[first[pairs]]]
    return joined
