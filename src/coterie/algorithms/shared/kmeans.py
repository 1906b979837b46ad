"""Lloyd's k-means from greedy k-means++ starts, on dense or sparse points.

scikit-learn's `KMeans` is not used. A search over k on adjacency rows takes it 35 times as long at
100 nodes and 4 times at 1,000, and it may return fewer than k groups when points coincide.
"""

import numpy as np
from scipy.sparse import csr_array

from coterie.core.arrays import Floats, Ints
from coterie.core.numerics.kernel import kernel
from coterie.core.numerics.memory import require_memory

MAX_ROUNDS = 100
MANY_GROUPS = 40  # with more, luck evens out within one run, and a run is costly


def kmeans_labels(
    points: Floats | csr_array, k: int, rng: np.random.Generator, restarts: int = 5
) -> Ints:
    """Exactly k groups of rows, for k from 1 to their number: the tightest of several runs.

    For many groups there is one run.
    """
    n, width = points.shape
    if k == 1 or k >= n:
        return np.arange(n) % k
    require_memory(8.0 * k * width, f"k-means with {k:,} centres")
    rows = _as_rows(points)
    norms = rows.power(2) @ np.ones(width)
    arrays = rows.indptr.astype(np.int32), rows.indices.astype(np.int32), rows.data, norms
    best, least = np.empty(0, np.int64), np.inf
    for _ in range(restarts if k <= MANY_GROUPS else 1):
        labels, gaps = np.zeros(n, np.int64), np.full(n, np.inf)
        _start(*arrays, np.zeros(width), rng.random((k, 2 + int(np.log(k)))), labels, gaps)
        spread = _settle(*arrays, np.empty((width, k)), labels, gaps)
        if spread < least * (1 - 1e-9):
            best, least = labels, spread
    return best


def _as_rows(points: Floats | csr_array) -> csr_array:
    """The points at unit scale and, if dense, around the origin, where rounding does least harm."""
    if isinstance(points, np.ndarray):
        n, width = points.shape
        values = (points - points.mean(axis=0, dtype=float)).ravel()
        layout = np.tile(np.arange(width), n), np.arange(n + 1) * width
    else:
        values, layout = points.data.astype(float), (points.indices, points.indptr)
    return csr_array((values / (np.abs(values).max(initial=0) or 1), *layout), shape=points.shape)


@kernel
def _start(
    indptr: Ints,
    indices: Ints,
    values: Floats,
    norms: Floats,
    centre: Floats,
    draws: Floats,
    labels: Ints,
    gaps: Floats,
) -> None:
    """Pick each centre from candidates drawn by their squared gap to the centres so far."""
    n, total = len(norms), np.inf
    tried, kept = np.empty(n), np.empty(n)
    for group in range(len(draws)):
        least = np.inf
        for draw in draws[group]:
            candidate = int(draws[0, 0] * n)
            if group > 0:
                candidate, left = 0, draw * total - gaps[0]
                while left >= 0 and candidate < n - 1:
                    candidate += 1
                    left -= gaps[candidate]
            for entry in range(indptr[candidate], indptr[candidate + 1]):
                centre[indices[entry]] = values[entry]
            spread = 0.0
            for point in range(n):
                gap = norms[point] + norms[candidate]
                for entry in range(indptr[point], indptr[point + 1]):
                    gap -= 2 * values[entry] * centre[indices[entry]]
                tried[point] = min(max(gap, 0.0), gaps[point])
                spread += tried[point]
            for entry in range(indptr[candidate], indptr[candidate + 1]):
                centre[indices[entry]] = 0
            if spread < least:
                least, tried, kept = spread, kept, tried
        total = least
        for point in range(n):
            if kept[point] < gaps[point]:
                labels[point], gaps[point] = group, kept[point]


@kernel
def _settle(
    indptr: Ints,
    indices: Ints,
    values: Floats,
    norms: Floats,
    centres: Floats,
    labels: Ints,
    gaps: Floats,
) -> float:
    """Lloyd's rounds. Returns the sum of squared gaps. Each centre is a column."""
    n, (width, k) = len(norms), centres.shape
    sizes, lengths, costs = np.zeros(k), np.empty(k), np.empty(k)
    for point in range(n):
        sizes[labels[point]] += 1
    fill_empty(labels, gaps, sizes)
    spread = 0.0
    for _ in range(MAX_ROUNDS):
        centres.fill(0)
        lengths.fill(0)
        for point in range(n):
            share = 1 / sizes[labels[point]]
            for entry in range(indptr[point], indptr[point + 1]):
                centres[indices[entry], labels[point]] += share * values[entry]
        for axis in range(width):
            for group in range(k):
                lengths[group] += centres[axis, group] * centres[axis, group]
        spread, moved = 0.0, False
        for point in range(n):
            for group in range(k):
                costs[group] = norms[point] + lengths[group]
            for entry in range(indptr[point], indptr[point + 1]):
                axis, twice = indices[entry], 2 * values[entry]
                for group in range(k):
                    costs[group] -= twice * centres[axis, group]
            best = labels[point]
            for group in range(k):
                if costs[group] < costs[best] - 1e-12 * norms[point]:
                    best, moved = group, True
            sizes[labels[point]] -= 1
            sizes[best] += 1
            labels[point], gaps[point] = best, max(costs[best], 0.0)
            spread += gaps[point]
        if not moved:
            break
        fill_empty(labels, gaps, sizes)
    return spread


@kernel
def fill_empty(labels: Ints, gaps: Floats, sizes: Floats) -> None:
    """Give each empty group the worst-placed point that another can spare."""
    for group in range(len(sizes)):
        if sizes[group] == 0:
            worst, widest = 0, -np.inf
            for point in range(len(labels)):
                if sizes[labels[point]] > 1 and gaps[point] > widest:
                    worst, widest = point, gaps[point]
            sizes[labels[worst]] -= 1
            labels[worst], sizes[group] = group, 1
