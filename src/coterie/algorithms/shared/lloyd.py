"""Lloyd's k-means from greedy k-means++ starts, on dense or sparse points.

scikit-learn's `KMeans` is not used. A search over k on adjacency rows takes it 35 times as long at
100 nodes and 4 times at 1,000, and it may return fewer than k groups when points coincide.
"""

import numpy as np
from scipy.sparse import csr_array

from coterie.algorithms.shared.rows import Rows
from coterie.core.arrays import Floats, Ints
from coterie.core.numerics.csr import csr_indices
from coterie.core.numerics.kernel import kernel
from coterie.core.numerics.memory import require_memory

MAX_ROUNDS = 100
MANY_GROUPS = 40


def start_count(k: int, usual: int) -> int:
    """Among many groups one start is enough: luck evens out within it, and each is costly."""
    return usual if k <= MANY_GROUPS else 1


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
    arrays = Rows(*csr_indices(rows, np.int32), rows.data), norms
    best, least = np.empty(0, np.int64), np.inf
    for _ in range(start_count(k, restarts)):
        labels, distances = np.zeros(n, np.int64), np.full(n, np.inf)
        _choose_centres(
            *arrays, np.zeros(width), rng.random((k, 2 + int(np.log(k)))), labels, distances
        )
        inertia = _refine_centres(*arrays, np.empty((width, k)), labels, distances)
        if inertia < least * (1 - 1e-9):
            best, least = labels, inertia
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
def _choose_centres(
    rows: Rows, norms: Floats, centre: Floats, draws: Floats, labels: Ints, distances: Floats
) -> None:
    """Pick each centre from candidates drawn by their squared distance to the centres so far."""
    indptr, indices, values = rows
    n, total = len(norms), np.inf
    tried, kept = np.empty(n), np.empty(n)
    for group in range(len(draws)):
        least = np.inf
        for draw in draws[group]:
            candidate = int(draws[0, 0] * n)
            if group > 0:
                candidate, left = 0, draw * total - distances[0]
                while left >= 0 and candidate < n - 1:
                    candidate += 1
                    left -= distances[candidate]
            for entry in range(indptr[candidate], indptr[candidate + 1]):
                centre[indices[entry]] = values[entry]
            inertia = 0.0
            for point in range(n):
                distance = norms[point] + norms[candidate]
                for entry in range(indptr[point], indptr[point + 1]):
                    distance -= 2 * values[entry] * centre[indices[entry]]
                tried[point] = min(max(distance, 0.0), distances[point])
                inertia += tried[point]
            for entry in range(indptr[candidate], indptr[candidate + 1]):
                centre[indices[entry]] = 0
            if inertia < least:
                least, tried, kept = inertia, kept, tried
        total = least
        for point in range(n):
            if kept[point] < distances[point]:
                labels[point], distances[point] = group, kept[point]


@kernel
def _refine_centres(
    rows: Rows, norms: Floats, centres: Floats, labels: Ints, distances: Floats
) -> float:
    """Lloyd's rounds. Returns the sum of squared distances. Each centre is a column."""
    indptr, indices, values = rows
    n, (width, k) = len(norms), centres.shape
    sizes, lengths, costs = np.zeros(k), np.empty(k), np.empty(k)
    for point in range(n):
        sizes[labels[point]] += 1
    fill_empty(labels, distances, sizes)
    inertia = 0.0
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
        inertia, moved = 0.0, False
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
            labels[point], distances[point] = best, max(costs[best], 0.0)
            inertia += distances[point]
        if not moved:
            break
        fill_empty(labels, distances, sizes)
    return inertia


@kernel
def fill_empty(labels: Ints, distances: Floats, sizes: Floats) -> None:
    """Give each empty group the worst-placed point that another can spare."""
    for group in range(len(sizes)):
        if sizes[group] == 0:
            worst, widest = 0, -np.inf
            for point in range(len(labels)):
                if sizes[labels[point]] > 1 and distances[point] > widest:
                    worst, widest = point, distances[point]
            sizes[labels[worst]] -= 1
            labels[worst], sizes[group] = group, 1
