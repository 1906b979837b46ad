"""How far a partition is borne out by other plausible partitions of the same graph."""

import numpy as np

from coterie.core.arrays import Floats, Ints, first_of_each


def support(labels: Ints, draws: Ints) -> tuple[Floats, Floats]:
    """Each node's confidence, and each community's stability.

    In each draw, a community is matched to its largest overlap among the groups of which it holds
    at least half. Confidence is the share of draws in which a node is in its community's match;
    stability is the mean Jaccard index between a community and its match. Both depend only on the
    community's members, so merging or splitting other communities changes neither.
    """
    sizes = np.bincount(labels)
    k = len(sizes)
    confidence, stability = np.zeros(len(labels)), np.zeros(k)
    for draw in draws:
        cells, counts = np.unique(draw.astype(np.int64) * k + labels, return_counts=True)
        groups, communities = np.divmod(cells, k)
        group_sizes = np.bincount(draw)[groups]
        held = np.flatnonzero(2 * counts >= group_sizes)
        matches = held[first_of_each(communities[held], -counts[held])]
        matched, shared = communities[matches], counts[matches]
        match_of = np.full(k, -1)
        match_of[matched] = groups[matches]
        confidence += match_of[labels] == draw
        stability[matched] += shared / (sizes[matched] + group_sizes[matches] - shared)
    return confidence / len(draws), stability / len(draws)
