"""Each point's nearest neighbours, and the graph that they make.

The search is exact where that is quick. Otherwise it is NN-descent (Dong, Charikar and Li 2011).
"""

from functools import partial

import numpy as np
from scipy.sparse import csr_array

from coterie.core import progress
from coterie.core.arrays import Floats, Ints, Mask
from coterie.core.numerics.eigen import one_blas_thread
from coterie.core.numerics.kernel import kernel, kernel_with
from coterie.core.numerics.threads import map_ranges, thread_count

METRICS = ("euclidean", "standardised", "cosine", "correlation", "manhattan")
NEIGHBOURS = 15
EXACT_POINTS = 20_000
EXACT_DIMENSIONS = 6  # up to here, a k-d tree is quick at any size
BLOCK = 2**22  # distances that a thread holds at once
ROWS = 2048  # in one task of a kernel
TREES, LEAF = 6, 64
LEAST_KEPT = 24  # descent needs about this many neighbours to find its way in many dimensions
ROUNDS, SETTLED = 8, 0.03  # it stops once fewer than this share of the neighbours are new


def euclidean_coordinates(points: Floats, metric: str) -> Floats:
    """Coordinates whose Euclidean distances are in the order of the metric's, but for Manhattan."""
    points = points / np.abs(points).max(initial=1e-300)
    if metric == "standardised":
        varies = np.ptp(points, axis=0) > 0
        return (points - points.mean(axis=0)) * varies / np.where(varies, points.std(axis=0), 1)
    if metric == "correlation":
        points = (points - points.mean(axis=1)[:, None]) * (np.ptp(points, axis=1) > 0)[:, None]
    return unit_rows(points) if metric in ("cosine", "correlation") else points


def unit_rows(points: Floats) -> Floats:
    """A row of zeros stays as it is."""
    return points / np.linalg.norm(points, axis=1, keepdims=True).clip(1e-300)


def neighbour_count(n: int) -> int:
    """The default. Among few points, 15 neighbours would reach across the groups."""
    return min(NEIGHBOURS, max(n // 4, 2))


def neighbour_graph(
    points: Floats, count: int, rng: np.random.Generator, norm: int = 2
) -> csr_array:
    """An edge of weight 1 between each two points of which either is among the other's nearest."""
    n, count = len(points), min(count, len(points) - 1)
    if count < 1:
        return csr_array((n, n))
    nearest = nearest_neighbours(points, count, rng, norm).astype(np.int32)
    starts = np.arange(n + 1, dtype=np.int32) * count
    arcs = csr_array((np.ones(nearest.size), nearest.ravel(), starts), shape=(n, n))
    return arcs.maximum(arcs.T).sorted_indices()


def nearest_neighbours(points: Floats, count: int, rng: np.random.Generator, norm: int = 2) -> Ints:
    """A row of `count` other points for each, by Euclidean distance or, with norm 1, Manhattan."""
    # Shuffled, so that ties are not settled by an order that may follow the groups.
    order = rng.permutation(len(points))
    points = points[order] / np.abs(points).max(initial=1e-300)
    points -= points.mean(axis=0)
    points /= np.abs(points).max(initial=1e-300)
    if points.shape[1] <= EXACT_DIMENSIONS:
        found = _by_tree(points, count, norm)
    elif len(points) <= EXACT_POINTS:
        found = _by_blocks(points, count, norm)
    else:
        found = _by_descent(points.astype(np.float32), count, norm, rng)
    _spread_over_copies(points, found, rng)
    return order[found][np.argsort(order)]


def _by_tree(points: Floats, count: int, norm: int) -> Ints:
    from scipy.spatial import KDTree

    found = KDTree(points).query(points, count + 1, p=norm, workers=thread_count())[1]
    is_own = found == np.arange(len(points))[:, None]
    return np.take_along_axis(found, np.argsort(is_own, axis=1, kind="stable")[:, :count], axis=1)


def _by_blocks(points: Floats, count: int, norm: int) -> Ints:
    from scipy.spatial.distance import cdist

    n, halves = len(points), (points**2).sum(axis=1) / 2
    found, distances = np.full((n, count), -1, np.int32), np.full((n, count), np.inf)

    def search(first: int, last: int) -> None:
        block = points[first:last]
        ranks = cdist(block, points, "cityblock") if norm == 1 else halves - block @ points.T
        _keep_least(ranks, found, distances, first)

    with one_blas_thread():
        map_ranges(search, n, BLOCK // n + 1, "Finding neighbours")
    return found


def _by_descent(points: Floats, count: int, norm: int, rng: np.random.Generator) -> Ints:
    n, kept = len(points), min(max(count, LEAST_KEPT), len(points) - 1)
    # Near points then lie near each other in memory too.
    order = _projection_order(points, rng.random(n))
    points, leaf = points[order], max(LEAF, kept)
    found, distances = np.full((n, kept), -1, np.int32), np.full((n, kept), np.inf)
    with progress.step("Finding neighbours", TREES + ROUNDS) as advance:
        for _ in range(TREES):
            line = _projection_order(points, rng.random(n))
            map_ranges(partial(_try_along, points, norm, line, leaf, found, distances), n, ROWS)
            advance(1)
        is_new = np.ones((n, kept), np.bool_)
        for _ in range(ROUNDS):
            before, near = found.copy(), _with_reverse(found, is_new)
            map_ranges(partial(_try_two_steps, points, norm, *near, found, distances), n, ROWS)
            is_new = _newcomers(before, found)
            advance(1)
            if is_new.mean() < SETTLED:
                break
    return order[found[:, :count]][np.argsort(order)]


def _spread_over_copies(points: Floats, found: Ints, rng: np.random.Generator) -> None:
    """Link a point with many copies to random ones, or a few would be the neighbours of all."""
    count = found.shape[1]
    copied = np.flatnonzero((points[found[:, -1]] == points).all(axis=1))
    if not len(copied):
        return
    _, groups, sizes = np.unique(points[copied], axis=0, return_inverse=True, return_counts=True)
    for members in np.split(copied[np.argsort(groups, kind="stable")], np.cumsum(sizes)[:-1]):
        if (size := len(members)) > count:
            steps = np.sort(rng.integers(1, size - count + 1, (size, count))) + np.arange(count)
            found[members] = members[(np.arange(size)[:, None] + steps) % size]


@kernel_with(fastmath={"reassoc"}, inline="always")
def _distance(points: Floats, one: int, other: int, norm: int) -> float:
    total = np.float32(0)
    for axis in range(points.shape[1]):
        gap = points[one, axis] - points[other, axis]
        total += abs(gap) if norm == 1 else gap * gap
    return float(total)


@kernel
def _offer(found: Ints, distances: Floats, point: int, other: int, distance: float) -> None:
    """Insert `other` in the point's sorted row, in place of the farthest, unless it is there."""
    place = found.shape[1] - 1
    for at in range(place + 1):
        if found[point, at] == other:
            return
    while place and distances[point, place - 1] > distance:
        found[point, place], distances[point, place] = (
            found[point, place - 1],
            distances[point, place - 1],
        )
        place -= 1
    found[point, place], distances[point, place] = other, distance


@kernel
def _keep_least(ranks: Floats, found: Ints, distances: Floats, first: int) -> None:
    for point in range(first, first + len(ranks)):
        for other in range(ranks.shape[1]):
            if ranks[point - first, other] < distances[point, -1] and other != point:
                _offer(found, distances, point, other, ranks[point - first, other])


def _projection_order(points: Floats, draws: Floats) -> Ints:
    """The leaves of a tree that halves its points across the line between two random ones."""
    n = len(points)
    order, parts = np.argsort(draws), 1
    while n // parts > LEAF:
        bounds = np.arange(parts + 1) * n // parts
        order = order[np.argsort(_project(points, order, bounds, draws[parts:]), kind="stable")]
        parts *= 2
    return order


@kernel_with(fastmath={"reassoc"})
def _project(points: Floats, order: Ints, bounds: Ints, draws: Floats) -> Floats:
    """Each point's part, plus a fraction that rises along that part's line."""
    keys = np.empty(len(order))
    for part in range(len(bounds) - 1):
        first, size = bounds[part], bounds[part + 1] - bounds[part]
        one = order[first + int(draws[2 * part] * size)]
        other = order[first + int(draws[2 * part + 1] * size)]
        for at in range(first, first + size):
            lead = _distance(points, order[at], one, 2) - _distance(points, order[at], other, 2)
            keys[at] = part + 0.4 * lead / (1 + abs(lead))
    return keys


@kernel_with(fastmath={"reassoc"})
def _try_along(
    points: Floats,
    norm: int,
    line: Ints,
    reach: int,
    found: Ints,
    distances: Floats,
    first: int,
    last: int,
) -> None:
    for at in range(first, last):
        point = line[at]
        for other in line[max(at - reach, 0) : at + reach + 1]:
            distance = _distance(points, point, other, norm)
            if distance < distances[point, -1] and other != point:
                _offer(found, distances, point, other, distance)


@kernel
def _with_reverse(found: Ints, is_new: Mask) -> tuple[Ints, Mask, Ints]:
    """Each point's neighbours, then as many that have it for theirs; and each row's length."""
    n, kept = found.shape
    near, fresh = np.empty((n, 2 * kept), np.int32), np.empty((n, 2 * kept), np.bool_)
    lengths = np.full(n, kept)
    for rank in range(kept):
        for point in range(n):
            other = found[point, rank]
            near[point, rank], fresh[point, rank] = other, is_new[point, rank]
            if lengths[other] < 2 * kept:
                near[other, lengths[other]], fresh[other, lengths[other]] = (
                    point,
                    is_new[point, rank],
                )
                lengths[other] += 1
    return near, fresh, lengths


@kernel_with(fastmath={"reassoc"})
def _try_two_steps(
    points: Floats,
    norm: int,
    near: Ints,
    fresh: Mask,
    lengths: Ints,
    found: Ints,
    distances: Floats,
    first: int,
    last: int,
) -> None:
    """Try the neighbours' neighbours, but not by two steps that were both tried before."""
    tried_by = np.full(len(points), -1, np.int32)
    for point in range(first, last):
        tried_by[point] = point
        for step in range(lengths[point]):
            middle = near[point, step]
            for onward in range(lengths[middle]):
                other = near[middle, onward]
                if (fresh[point, step] or fresh[middle, onward]) and tried_by[other] != point:
                    tried_by[other] = point
                    distance = _distance(points, point, other, norm)
                    if distance < distances[point, -1]:
                        _offer(found, distances, point, other, distance)


@kernel
def _newcomers(before: Ints, found: Ints) -> Mask:
    is_new, held_by = np.empty(found.shape, np.bool_), np.full(len(found), -1)
    for point in range(len(found)):
        for other in before[point]:
            held_by[other] = point
        for rank in range(found.shape[1]):
            is_new[point, rank] = held_by[found[point, rank]] != point
    return is_new
