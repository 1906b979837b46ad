"""Average linkage on how often answers put two nodes together, with no n x n matrix.

An answer's vote on two nodes is the cosine between their memberships: 1 or 0 in a partition. One
that leaves out either node abstains. The votes between two clusters then add up to the dot product
of the clusters' summed memberships, which are sparse.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, diags_array, hstack

from coterie.core.arrays import Floats, Ints
from coterie.core.numerics.kernel import kernel

STEPS = 20  # Shares are divided into this many bands, and a round merges within one band.
IGNORED_PAIRS = 0.001  # A round is too costly to run for a smaller share of the pairs.
MAJORITY = 0.5
LEAST_SHARE = 0.05  # A few unstable nodes can give this share, so merging stops here.


class Votes(NamedTuple):
    """The answers' memberships, with a row for every cluster of nodes."""

    weights: csr_array  # its summed memberships in every community of every answer
    placed: Floats  # how many of its nodes each answer places
    neighbours: csr_array  # the clusters that it has edges to, which alone it may merge with
    sizes: Floats

    @classmethod
    def of(cls, memberships: Sequence[csr_array], adjacency: csr_array) -> "Votes":
        """With each node as a cluster."""
        counts = np.column_stack([np.diff(each.indptr) for each in memberships])
        scales = np.maximum(counts, 1).T ** -0.5
        blocks = [diags_array(by) @ each for by, each in zip(scales, memberships, strict=True)]
        weights = hstack(blocks, format="csr")
        weights.sort_indices()
        return cls(weights, (counts > 0) * 1.0, adjacency.astype(bool), np.ones(len(counts)))

    def aggregate(self, labels: Ints) -> "Votes":
        n = len(labels)
        pool = csr_array((np.ones(n, bool), labels, np.arange(n + 1)))
        sums = pool.T.tocsr()
        neighbours = sums @ self.neighbours @ pool
        return Votes(sums @ self.weights, sums @ self.placed, neighbours, sums @ self.sizes)

    def shares(self) -> tuple[Ints, Ints, Floats]:
        """Neighbours as the larger and the smaller, and the share of votes that join them."""
        larger, smaller = (ends.astype(np.int64) for ends in self.neighbours.tocoo().coords)
        ranks = self.sizes * len(self.sizes) + np.arange(len(self.sizes))
        is_ordered = ranks[larger] > ranks[smaller]
        larger, smaller, weights = larger[is_ordered], smaller[is_ordered], self.weights
        arrays = weights.indptr.astype(np.int64), weights.indices.astype(np.int64), weights.data
        shares, dense_row = np.empty(len(larger)), np.zeros(weights.shape[1])
        _count_votes(larger, smaller, *arrays, np.ascontiguousarray(self.placed), dense_row, shares)
        return larger, smaller, shares.round(9)


def agglomerate_by_votes(votes: Votes) -> tuple[Ints, Floats]:
    """The merges, as pairs of clusters, and their shares of the votes, highest first.

    In a round, a cluster joins its best larger neighbour if their share is near the highest left.
    Only the smaller side moves, so that a doubtful node cannot pull two communities together.
    """
    names, lowest = np.arange(len(votes.sizes)), np.ones(len(votes.sizes))
    merges, scores = [np.empty((0, 2), np.int64)], [np.empty(0)]
    floor = 1.0
    while True:
        larger, smaller, shares = votes.shares()
        if shares.max(initial=0) <= LEAST_SHARE:
            break
        floor = min(floor, _floor_for(shares))
        near = np.flatnonzero(shares > floor)
        near = near[np.lexsort((-larger[near], -votes.sizes[larger[near]], -shares[near]))]
        movers, firsts = np.unique(smaller[near], return_index=True)
        best = near[firsts][~np.isin(larger[near[firsts]], movers)]
        movers, receivers = smaller[best], larger[best]

        # A merge scores no higher than those below it, so sorting keeps the tree.
        scores.append(np.minimum(shares[best], np.minimum(lowest[movers], lowest[receivers])))
        merges.append(np.column_stack([names[movers], names[receivers]]))
        np.minimum.at(lowest, receivers, scores[-1])
        targets = np.arange(len(names))
        targets[movers] = receivers
        kept, labels = np.unique(targets, return_inverse=True)
        votes, names, lowest = votes.aggregate(labels), names[kept], lowest[kept]
    falling = np.argsort(-np.concatenate(scores), kind="stable")
    return np.concatenate(merges)[falling], np.concatenate(scores)[falling]


def _floor_for(shares: Floats) -> float:
    """The share that a merge must pass. Those with a majority all come before any without."""
    highest = np.quantile(shares, 1 - IGNORED_PAIRS, method="higher")
    step_below = (np.ceil((highest * STEPS).round(8)) - 1) / STEPS
    return max(step_below, MAJORITY if shares.max() > MAJORITY else LEAST_SHARE)


@kernel
def _count_votes(
    larger: Ints,
    smaller: Ints,
    indptr: Ints,
    communities: Ints,
    weights: Floats,
    placed: Floats,
    dense_row: Floats,
    shares: Floats,
) -> None:
    """The pairs come grouped by the larger cluster, whose row is made dense just once."""
    for pair in range(len(larger)):
        cluster, other = larger[pair], smaller[pair]
        if pair == 0 or cluster != larger[pair - 1]:
            for entry in range(indptr[cluster], indptr[cluster + 1]):
                dense_row[communities[entry]] = weights[entry]
        together = cast = 0.0
        for entry in range(indptr[other], indptr[other + 1]):
            together += dense_row[communities[entry]] * weights[entry]
        for answer in range(placed.shape[1]):
            cast += placed[cluster, answer] * placed[other, answer]
        shares[pair] = together / max(cast, 1.0)
        if pair + 1 == len(larger) or cluster != larger[pair + 1]:
            for entry in range(indptr[cluster], indptr[cluster + 1]):
                dense_row[communities[entry]] = 0.0
