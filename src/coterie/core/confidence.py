"""How well a partition agrees with samples from the posterior over partitions."""

import numpy as np

from coterie.core.arrays import Floats, Ints, first_of_each


def confidence_and_stability(labels: Ints, samples: Ints) -> tuple[Floats, Floats]:
    """Each node's confidence and each community's stability, from rows of sampled labels.

    In each sample, a community is matched to its largest overlap among the groups of which it holds
    at least half. Confidence is the share of samples in which a node is in its community's match;
    stability is the mean Jaccard index between a community and its match. Both depend only on the
    community's members, so merging or splitting other communities changes neither.
    """
    sizes = np.bincount(labels)
    k = len(sizes)
    confidence, stability = np.zeros(len(labels)), np.zeros(k)
    for sample in samples:
        cells, counts = np.unique(sample.astype(np.int64) * k + labels, return_counts=True)
        groups, communities = np.divmod(cells, k)
        group_sizes = np.bincount(sample)[groups]
        held = np.flatnonzero(2 * counts >= group_sizes)
        matches = held[first_of_each(communities[held], -counts[held])]
        matched, shared = communities[matches], counts[matches]
        match_of = np.full(k, -1)
        match_of[matched] = groups[matches]
        confidence += match_of[labels] == sample
        stability[matched] += shared / (sizes[matched] + group_sizes[matches] - shared)
    return confidence / len(samples), stability / len(samples)
