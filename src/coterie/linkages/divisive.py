"""DIANA: a tree built from the top down."""

from heapq import heappop, heappush

import numpy as np
from scipy.spatial.distance import squareform

from coterie.core import progress
from coterie.core.arrays import Floats, Ints, Mask
from coterie.core.numerics.kernel import kernel
from coterie.linkages.linkage import Linkage, linkage_of

ROUNDING = 1e-12  # a gain below this share of the diameter is a tie


@Linkage.declare(citation="Kaufman and Rousseeuw (1990), Finding Groups in Data", dense_copies=1)
def diana(distances: Floats) -> Floats:
    """Split the widest cluster: its most remote member leaves, and draws others after it.

    Examples:
        >>> import coterie as ct
        >>> ct.linkages.diana([1, 3, 2])[:, 2].tolist()  # the heights of the merges
        [1.0, 3.0]
    """
    square = squareform(distances)
    n = len(square)
    totals = np.zeros(n)  # each point's distances to the rest of its cluster
    farthest = np.full(n, n)  # the point of its cluster that is farthest from it; n at first
    clusters = np.append(np.zeros(n, np.int64), -1)
    waiting: list[tuple[float, int, int, Ints]] = []

    def enqueue(members: Ints) -> None:
        if len(members) > 1:
            diameter = _measure(square, members, clusters, totals, farthest)
            # Among equally wide clusters, which capped distances make common, the largest is first.
            heappush(waiting, (-diameter, -len(members), members[0], members))

    pairs, heights = np.empty((n - 1, 2), np.int64), np.empty(n - 1)
    enqueue(np.arange(n))
    with progress.step("Dividing clusters", n - 1) as advance:
        for step in range(n - 2, -1, -1):
            width, _, _, members = heappop(waiting)
            leaves, to_splinter = np.zeros(len(members), bool), np.zeros(len(members))
            _splinter(square, members, totals, -width * ROUNDING, leaves, to_splinter)
            splinter, rest = members[leaves], members[~leaves]
            pairs[step], heights[step] = (splinter[0], rest[0]), -width
            clusters[splinter] = n - step
            enqueue(splinter)
            enqueue(rest)
            advance(1)
    return linkage_of(pairs, heights)


@kernel
def _measure(
    square: Floats, members: Ints, clusters: Ints, totals: Floats, farthest: Ints
) -> float:
    """A cluster's diameter. Only points that were parted from their farthest are measured anew."""
    diameter = 0.0
    for point in members:
        if clusters[farthest[point]] != clusters[point]:
            total, far_point = 0.0, point
            for other in members:
                total += square[point, other]
                if square[point, other] > square[point, far_point]:
                    far_point = other
            totals[point], farthest[point] = total, far_point
        diameter = max(diameter, square[point, farthest[point]])
    return diameter


@kernel
def _splinter(
    square: Floats, members: Ints, totals: Floats, tie: float, leaves: Mask, to_splinter: Floats
) -> None:
    """Mark the splinter group. `to_splinter` sums each member's distances to it."""
    size, mover = len(members), 0
    for slot in range(size):
        if totals[members[slot]] > totals[members[mover]]:
            mover = slot
    for gone in range(1, size):
        leaves[mover], row = True, square[members[mover]]
        mover, best, staying = -1, tie, size - gone - 1
        for slot in range(size):
            to_splinter[slot] += row[members[slot]]
            if staying and not leaves[slot]:
                gain = (totals[members[slot]] - to_splinter[slot]) / staying - to_splinter[
                    slot
                ] / gone
                if gain > best:
                    mover, best = slot, gain
        if mover < 0:
            break
    for slot in range(size):
        totals[members[slot]] = (
            to_splinter[slot] if leaves[slot] else totals[members[slot]] - to_splinter[slot]
        )
