"""Average, complete and Ward's linkage without all the distances, in near-linear time.

Each returns merges and heights. A merge is written as one point from each of its two clusters.
"""

from typing import NamedTuple, TypeAlias

import numpy as np
from scipy.sparse import csr_array

from coterie.core.aggregation import label_matrix
from coterie.core.arrays import Floats, Ints, Mask
from coterie.core.numerics.forests import component_labels
from coterie.core.numerics.kernel import kernel
from coterie.core.numerics.nearest_neighbour_chain import agglomerate
from coterie.core.numerics.pairs import PairDistances
from coterie.core.numerics.simd import aligned_copy
from coterie.linkages.vector_distances import VectorDistances, gap_between

Merges: TypeAlias = tuple[Ints, Floats]

LAST_CLUSTERS = 2000  # from this many clusters of points on, every pair is compared


class _MeanGap(NamedTuple):
    """Average linkage of `PairDistances`."""

    sizes: Floats
    base_distances: Floats  # the mean over each cluster's nodes

    def similarity(self, cluster: int, other: int, weight: float) -> float:
        return weight / (self.sizes[cluster] * self.sizes[other]) - self.base_distances[other]

    def score(self, cluster: int, similarity: float) -> float:
        return similarity - self.base_distances[cluster]

    def merge(self, cluster: int, other: int) -> None:
        sizes, bases = self
        sizes[cluster] += sizes[other]
        bases[cluster] += sizes[other] / sizes[cluster] * (bases[other] - bases[cluster])


class _Moments(NamedTuple):
    """Ward's linkage of vectors, or else that of their mean gaps. Moments suffice for both."""

    centres: Floats
    sizes: Floats
    variances: Floats
    is_ward: bool

    def similarity(self, cluster: int, other: int, weight: float) -> float:
        gap = gap_between(self.centres, np.int64(cluster), np.int64(other))
        own, theirs = self.sizes[cluster], self.sizes[other]
        if self.is_ward:
            return -gap * (2 * own * theirs / (own + theirs))
        return -gap - (self.variances[cluster] + self.variances[other])

    def score(self, cluster: int, similarity: float) -> float:
        return similarity

    def merge(self, cluster: int, other: int) -> None:
        centres, sizes, variances, _ = self
        gap = gap_between(centres, np.int64(cluster), np.int64(other))
        sizes[cluster] += sizes[other]
        share = sizes[other] / sizes[cluster]
        variances[cluster] += share * (variances[other] - variances[cluster] + (1 - share) * gap)
        for axis in range(centres.shape[1]):
            centres[cluster, axis] += share * (centres[other, axis] - centres[cluster, axis])


def average_of_pairs(pairs: PairDistances, groups: Ints | None = None) -> Merges:
    """Average linkage. With `groups`, all merges inside them come before any between them."""
    similarities = pairs.similarities.copy()
    if groups is not None:
        own = np.repeat(groups, np.diff(similarities.indptr))
        similarities.data *= own == groups[similarities.indices]
        similarities.eliminate_zeros()
    found = _merge_nearest(similarities, _MeanGap(np.ones(pairs.n), pairs.base_distances.copy()))
    del similarities
    return _with_heights(pairs, found) if groups is None else _finish_by_average(pairs, found)


def complete_of_pairs(pairs: PairDistances) -> Merges:
    """Complete linkage on the stored pairs. Average linkage makes the remaining, tied merges."""
    firsts, seconds, gaps = pairs.edges()
    order = np.argsort(gaps[: -pairs.n], kind="stable")  # the last n pairs are not stored ones
    firsts, seconds, turns = firsts[order], seconds[order], np.arange(len(order), dtype=np.int32)
    known = csr_array((turns, (firsts, seconds)), shape=pairs.similarities.shape)
    is_merge = _join_cliques(firsts, seconds, known.indptr, known.indices, known.data)
    merges = np.column_stack([firsts[is_merge], seconds[is_merge]])
    return _finish_by_average(pairs, (merges, gaps[order[is_merge]]))


def ward_of_points(points: VectorDistances) -> Merges:
    return _by_moments(points, is_ward=True)


def average_of_points(points: VectorDistances) -> Merges:
    """For Euclidean distances, their root mean square stands in for their mean."""
    return _by_moments(points, is_ward=False)


def _by_moments(points: VectorDistances, is_ward: bool) -> Merges:
    vectors, n = points.vectors, points.n
    singles = _Moments(aligned_copy(vectors), np.ones(n), np.zeros(n), is_ward)
    merges, gaps = _merge_nearest(points.candidates.copy(), singles)
    lower = merges[: max(n - LAST_CLUSTERS, 0)], gaps[: max(n - LAST_CLUSTERS, 0)]
    del singles
    members, sizes = _clusters(lower[0], n)
    centres = members @ vectors / sizes[:, None]
    squares = members @ np.einsum("ij,ij->i", vectors, vectors) / sizes
    variances = np.maximum(squares - np.einsum("ij,ij->i", centres, centres), 0)
    all_pairs = csr_array(np.ones((len(sizes), len(sizes)), np.float32))
    upper = _merge_nearest(
        all_pairs, _Moments(aligned_copy(centres), sizes, variances, is_ward), is_strict=True
    )
    return _with_heights(points, _stack_merges(lower, members, upper))


def _finish_by_average(pairs: PairDistances, lower: Merges) -> Merges:
    members, sizes = _clusters(lower[0], pairs.n)
    between = members @ pairs.similarities @ members.T.tocsr()
    upper = _merge_nearest(between, _MeanGap(sizes, members @ pairs.base_distances / sizes))
    return _with_heights(pairs, _stack_merges(lower, members, upper))


def _merge_nearest(
    matrix: csr_array, criterion: _MeanGap | _Moments, is_strict: bool = False
) -> Merges:
    """Merges and gaps, the least first. It overwrites the matrix."""
    layout = matrix.indptr.astype(np.int32), matrix.indices.astype(np.int32, copy=False)
    merges, scores = agglomerate(*layout, matrix.data, criterion, is_strict)
    order = np.argsort(-scores, kind="stable")
    return merges[order], -scores[order]


def _clusters(merges: Ints, n: int) -> tuple[csr_array, Floats]:
    """A row of ones for each cluster that the merges make, and their sizes."""
    members = label_matrix(component_labels(n, *merges.T), np.float32).T.tocsr()
    return members, np.diff(members.indptr).astype(np.float64)


def _stack_merges(lower: Merges, members: csr_array, upper: Merges) -> Merges:
    """Merges of points, and then merges of the clusters that those made."""
    representatives = members.indices[members.indptr[:-1]]
    return np.vstack([lower[0], representatives[upper[0]]]), np.r_[lower[1], upper[1]]


def _with_heights(space: PairDistances | VectorDistances, found: Merges) -> Merges:
    return found[0], space.distances(np.maximum.accumulate(found[1]))


@kernel
def _join_cliques(firsts: Ints, seconds: Ints, indptr: Ints, indices: Ints, turns: Ints) -> Mask:
    """Which pairs are the last between two clusters. `following` makes a ring of each cluster."""
    clusters, following = np.arange(len(indptr) - 1), np.arange(len(indptr) - 1)
    is_merge = np.zeros(len(firsts), np.bool_)
    for turn in range(len(firsts)):
        first, second = np.int64(firsts[turn]), np.int64(seconds[turn])
        one, other, is_whole = first, second, clusters[first] != clusters[second]
        while is_whole:
            row, column = min(one, other), max(one, other)
            low, high = indptr[row], indptr[row + 1]
            while low < high:
                middle = (low + high) // 2
                low, high = (middle + 1, high) if indices[middle] < column else (low, middle)
            is_whole = low < indptr[row + 1] and indices[low] == column and turns[low] <= turn
            other = following[other]
            one = following[one] if other == second else one
            if one == first and other == second:
                break
        if is_whole:
            while clusters[other] != clusters[first]:
                clusters[other], other = clusters[first], following[other]
            following[first], following[second] = following[second], following[first]
            is_merge[turn] = True
    return is_merge
