"""Average, complete and Ward's linkage without all the distances, in near-linear time.

Each returns links and heights. A link is one point from each of the two clusters that merge.
"""

from typing import NamedTuple, TypeAlias

import numpy as np
from scipy.sparse import csr_array

from coterie.core.arrays import Floats, Ints
from coterie.core.numerics.forests import component_labels
from coterie.core.numerics.kernel import kernel
from coterie.core.numerics.nearest_neighbour_chain import agglomerate
from coterie.core.numerics.pairs import Pairs
from coterie.core.numerics.simd import aligned
from coterie.linkages.points import Points, gap_between

Links: TypeAlias = tuple[Ints, Floats]

LAST_CLUSTERS = 2000  # from this many clusters of points on, every pair is compared


class _MeanGap(NamedTuple):
    """Average linkage of `Pairs`."""

    sizes: Floats
    offsets: Floats  # the mean of its nodes' terms in the distance of `Pairs`

    def similarity(self, cluster: int, other: int, weight: float) -> float:
        return weight / (self.sizes[cluster] * self.sizes[other]) - self.offsets[other]

    def score(self, cluster: int, similarity: float) -> float:
        return similarity - self.offsets[cluster]

    def merge(self, cluster: int, other: int) -> None:
        self.sizes[cluster] += self.sizes[other]
        share = self.sizes[other] / self.sizes[cluster]
        self.offsets[cluster] += share * (self.offsets[other] - self.offsets[cluster])


class _Moments(NamedTuple):
    """Ward's linkage of `Points`, or else that of their mean gaps. Moments suffice for both."""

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


def average_of_pairs(pairs: Pairs, groups: Ints | None = None) -> Links:
    """Average linkage. With `groups`, all merges inside them come before any between them."""
    similarities = pairs.closeness.copy()
    if groups is not None:
        own = np.repeat(groups, np.diff(similarities.indptr))
        similarities.data *= own == groups[similarities.indices]
        similarities.eliminate_zeros()
    found = _merge_nearest(similarities, _MeanGap(np.ones(pairs.n), pairs.remoteness.copy()))
    del similarities
    return _with_heights(pairs, found) if groups is None else _finish_by_average(pairs, found)


def complete_of_pairs(pairs: Pairs) -> Links:
    """Complete linkage on the stored pairs. Average linkage makes the remaining, tied merges."""
    firsts, seconds, gaps = pairs.edges()
    order = np.argsort(gaps[: -pairs.n], kind="stable")  # the last n pairs are not stored ones
    firsts, seconds, turns = firsts[order], seconds[order], np.arange(len(order), dtype=np.int32)
    known = csr_array((turns, (firsts, seconds)), shape=pairs.closeness.shape)
    merges = np.zeros(len(order), bool)
    clusters, following = np.tile(np.arange(pairs.n), (2, 1))
    _join_cliques(
        firsts, seconds, known.indptr, known.indices, known.data, clusters, following, merges
    )
    links = np.column_stack([firsts[merges], seconds[merges]])
    return _finish_by_average(pairs, (links, gaps[order[merges]]))


def ward_of_points(points: Points) -> Links:
    return _by_moments(points, is_ward=True)


def average_of_points(points: Points) -> Links:
    """For Euclidean distances, their root mean square stands in for their mean."""
    return _by_moments(points, is_ward=False)


def _by_moments(points: Points, is_ward: bool) -> Links:
    vectors, n = points.vectors, points.n
    singles = _Moments(aligned(vectors), np.ones(n), np.zeros(n), is_ward)
    links, gaps = _merge_nearest(points.candidates.copy(), singles)
    lower = links[: max(n - LAST_CLUSTERS, 0)], gaps[: max(n - LAST_CLUSTERS, 0)]
    del singles
    members, sizes = _clusters(lower[0], n)
    centres = members @ vectors / sizes[:, None]
    squares = members @ np.einsum("ij,ij->i", vectors, vectors) / sizes
    variances = np.maximum(squares - np.einsum("ij,ij->i", centres, centres), 0)
    everyone = csr_array(np.ones((len(sizes), len(sizes)), np.float32))
    upper = _merge_nearest(
        everyone, _Moments(aligned(centres), sizes, variances, is_ward), is_strict=True
    )
    return _with_heights(points, _stack_merges(lower, members, upper))


def _finish_by_average(pairs: Pairs, lower: Links) -> Links:
    members, sizes = _clusters(lower[0], pairs.n)
    between = members @ pairs.closeness @ members.T.tocsr()
    upper = _merge_nearest(between, _MeanGap(sizes, members @ pairs.remoteness / sizes))
    return _with_heights(pairs, _stack_merges(lower, members, upper))


def _merge_nearest(
    matrix: csr_array, criterion: _MeanGap | _Moments, is_strict: bool = False
) -> Links:
    """Links and gaps, the least first. It overwrites the matrix."""
    layout = matrix.indptr.astype(np.int32), matrix.indices.astype(np.int32, copy=False)
    links, scores = agglomerate(*layout, matrix.data, criterion, is_strict)
    order = np.argsort(-scores, kind="stable")
    return links[order], -scores[order]


def _clusters(links: Ints, n: int) -> tuple[csr_array, Floats]:
    """A row of ones for each cluster that the links make, and their sizes."""
    labels = component_labels(n, *links.T).astype(np.int32)
    members = csr_array((np.ones(n, np.float32), (labels, np.arange(n, dtype=np.int32))))
    return members, np.diff(members.indptr).astype(np.float64)


def _stack_merges(lower: Links, members: csr_array, upper: Links) -> Links:
    """Links between points, and then links between the clusters that those made."""
    representatives = members.indices[members.indptr[:-1]]
    return np.vstack([lower[0], representatives[upper[0]]]), np.r_[lower[1], upper[1]]


def _with_heights(space: Pairs | Points, found: Links) -> Links:
    return found[0], space.distances(np.maximum.accumulate(found[1]))


@kernel
def _join_cliques(
    firsts: Ints,
    seconds: Ints,
    indptr: Ints,
    indices: Ints,
    turns: Ints,
    clusters: Ints,
    following: Ints,
    merges: Ints,
) -> None:
    """Mark each pair that is the last between two clusters. `following` makes a ring of each."""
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
            merges[turn] = True
