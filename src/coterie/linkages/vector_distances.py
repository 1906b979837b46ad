"""Vectors, each with a few candidates for its nearest neighbours in place of all the others."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.sparse import csr_array, eye_array, triu

from coterie.core.arrays import Floats, Ints
from coterie.core.numerics.eigen import one_blas_thread
from coterie.core.numerics.kernel import kernel, kernel_with, prefetch
from coterie.core.numerics.memory import require_memory
from coterie.core.numerics.simd import LANES, aligned_zeros, load, spread, total
from coterie.core.numerics.threads import map_ranges

NEAREST = 10
TREES, LEAF = 3, 32  # of random projections, and the most points in a leaf of one
DESCENTS = 2  # rounds of trying the neighbours of neighbours
FAN = 32  # the most neighbours of one neighbour that are tried
RUN = 2**14  # points in one task


@dataclass(frozen=True)
class VectorDistances:
    """The gap between two points is the square of their Euclidean distance."""

    vectors: Floats  # aligned, around the origin and of about unit size
    candidates: csr_array  # symmetric and connected, in 32 bits
    unit: float
    exponent: float  # a distance is `unit` times a gap to this power

    @classmethod
    def of(
        cls, vectors: Floats, adjacency: csr_array, rng: np.random.Generator, exponent: float = 0.5
    ) -> "VectorDistances":
        """Take a graph's edges and the approximate nearest neighbours as candidates."""
        n, dim = vectors.shape
        room = 8.0 * n * dim + 40.0 * (adjacency.nnz + 2 * NEAREST * n)
        require_memory(room, f"Linking {n:,} vectors")
        points, centre = aligned_zeros(n, dim), vectors.mean(axis=0)
        scale = float(np.ptp(vectors, axis=0).max()) or 1.0
        for start in range(0, n, RUN):
            points[start : start + RUN, :dim] = (vectors[start : start + RUN] - centre) / scale
        edges = _pattern(adjacency.indptr, adjacency.indices, n)
        trees = [_leaves(points, rng) for _ in range(TREES)]
        # A path through all the leaves of a tree keeps far groups of points connected.
        path = trees[0].ravel()
        ones = np.ones(len(path) - 1, np.float32)
        found = _approximate_neighbours(points, edges, trees) + csr_array(
            (ones, (path[:-1], path[1:])), (n, n)
        )
        return cls(points, edges + found + found.T, scale ** (2 * exponent), exponent)

    @property
    def n(self) -> int:
        return len(self.vectors)

    def distances(self, gaps: Floats) -> Floats:
        return self.unit * gaps**self.exponent

    def edges(self) -> tuple[Ints, Ints, Floats]:
        """The candidate pairs, and their gaps."""
        pairs = triu(self.candidates, format="coo")
        gaps = np.empty(pairs.nnz)
        map_ranges(partial(_measure, self.vectors, pairs.row, pairs.col, gaps), len(gaps), 64 * RUN)
        return pairs.row, pairs.col, gaps


def _approximate_neighbours(points: Floats, edges: csr_array, trees: list[Ints]) -> csr_array:
    """Approximate nearest neighbours, from edges and tree leaves and then by NN-descent."""
    n = len(points)
    neighbours = np.repeat(np.arange(n, dtype=np.int32), NEAREST).reshape(n, NEAREST)
    gaps = np.full((n, NEAREST), np.inf, np.float32)

    def try_through(first: csr_array, second: csr_array) -> None:
        hops = first.indptr, first.indices, second.indptr, second.indices
        map_ranges(partial(_improve, points, *hops, neighbours, gaps), n, RUN, "Finding neighbours")

    try_through(eye_array(n, format="csr"), edges)
    for leaves in trees:
        members = _table(leaves, n)
        try_through(members.T.tocsr(), members)
    for _ in range(DESCENTS):
        known = _table(neighbours, n)
        try_through(known, known + known.T)
    return _table(neighbours, n)


def _leaves(points: Floats, rng: np.random.Generator) -> Ints:
    """The leaves of a random projection tree. A few points recur to fill them."""
    n = len(points)
    depth = ((n - 1) // LEAF).bit_length()
    chords = np.subtract(*points[rng.integers(n, size=(2, depth))])
    cells = np.resize(rng.permutation(n).astype(np.int32), (1, -(-n >> depth) << depth))
    with one_blas_thread():
        projections = chords @ points.T
    for projection in projections:
        order = np.argpartition(projection[cells], cells.shape[1] // 2, axis=1)
        cells = np.take_along_axis(cells, order, axis=1).reshape(2 * len(cells), -1)
    return cells


def _table(rows: Ints, n: int) -> csr_array:
    return _pattern(np.arange(0, rows.size + 1, rows.shape[1]), rows.flatten(), n)


def _pattern(indptr: Ints, indices: Ints, n: int) -> csr_array:
    layout = indices.astype(np.int32, copy=False), indptr.astype(np.int32)
    return csr_array((np.ones(len(indices), np.float32), *layout), shape=(len(indptr) - 1, n))


@kernel_with(forceinline=True, _nrt=False)
def gap_between(points: Floats, first: int | np.int64, second: int | np.int64) -> float:
    width, squares = points.shape[1], spread(np.float32(0))
    for block in range(width // LANES):
        axis = block * LANES
        offset = load(points, first * width + axis) - load(points, second * width + axis)
        squares = squares + offset * offset
    return total(squares)


@kernel
def _measure(
    points: Floats, firsts: Ints, seconds: Ints, gaps: Floats, start: int, stop: int
) -> None:
    for pair in range(start, stop):
        gaps[pair] = gap_between(points, np.int64(firsts[pair]), np.int64(seconds[pair]))


@kernel
def _improve(
    points: Floats,
    first_indptr: Ints,
    first_hops: Ints,
    second_indptr: Ints,
    second_hops: Ints,
    neighbours: Ints,
    gaps: Floats,
    start: int,
    stop: int,
) -> None:
    """One round of NN-descent: try the neighbours' neighbours. Rows stay sorted by distance."""
    tried_by, waiting = np.zeros(len(points), np.int32), np.empty(len(points) + 1, np.int64)
    width, last = points.shape[1], neighbours.shape[1] - 1
    for point in range(start, stop):
        mark = tried_by[point] = point + 1
        for slot in range(last + 1):
            tried_by[neighbours[point, slot]] = mark
        count = 0
        for hop in range(first_indptr[point], first_indptr[point + 1]):
            low, high = second_indptr[first_hops[hop]], second_indptr[first_hops[hop] + 1]
            for onward in range(low, min(high, low + FAN)):
                other = waiting[count] = second_hops[onward]
                count += tried_by[other] != mark
                tried_by[other] = mark
        for turn in range(count):
            for block in range(width // LANES):
                prefetch(points, waiting[min(turn + 4, count - 1)] * width + block * LANES)
            gap, slot = gap_between(points, point, waiting[turn]), last
            if gap < gaps[point, last]:
                while slot and gaps[point, slot - 1] > gap:
                    neighbours[point, slot] = neighbours[point, slot - 1]
                    gaps[point, slot], slot = gaps[point, slot - 1], slot - 1
                neighbours[point, slot], gaps[point, slot] = waiting[turn], gap
