"""Binary trees as arrays of merges.

As in SciPy, the leaves are 0..n-1, and merge t makes the cluster n + t from the two in row t.
"""

from functools import reduce
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from coterie.core.arrays import Floats, Ints
from coterie.core.errors import MethodError
from coterie.core.numerics.kernel import kernel
from coterie.core.numerics.offsets import batch_bounds
from coterie.core.numerics.threads import parallel_map


class Tree(NamedTuple):
    """Merges in the order in which they happen. A forest has fewer than n - 1."""

    merges: Ints
    heights: Floats | None = None  # never falling; by default the rank of each merge


def completed(tree: Tree, n_seen: int, order: Ints) -> tuple[Ints, Floats]:
    """Grow a forest on the first `n_seen` nodes of `order` into one tree on all of them.

    Leaf i becomes the node `order[i]`. What the forest leaves apart is joined last, the
    smallest pieces first.
    """
    n = len(order)
    merges = np.asarray(tree.merges, np.int64).reshape(-1, 2)
    merges = np.where(merges < n_seen, merges, merges + n - n_seen)
    made = len(merges)
    exists = (merges >= 0) & (merges < n + np.arange(made)[:, None])
    if not exists.all() or np.bincount(merges.ravel()).max(initial=0) > 1:
        raise MethodError(
            "The merges make no tree: each must join two clusters that exist by then."
        )
    heights = np.arange(1.0, made + 1) if tree.heights is None else np.asarray(tree.heights, float)
    roots = np.setdiff1d(np.arange(n + made), merges)
    roots = roots[np.argsort(cluster_totals(merges, np.ones(n))[roots], kind="stable")]
    grown = np.r_[roots[0], n + made + np.arange(len(roots) - 1)][:-1]
    merges = np.vstack([merges, np.column_stack([grown, roots[1:]])])
    top = heights.max(initial=0) * 1.05 or 1.0
    renamed = np.r_[order, np.arange(n, 2 * n - 1)]
    return renamed[merges], np.r_[heights, np.full(len(roots) - 1, top)]


@kernel
def cluster_totals(merges: Ints, values: Floats) -> Floats:
    """The sum of the leaves' values under every cluster, leaves included."""
    n = len(values)
    totals = np.empty(n + len(merges))
    for leaf in range(n):
        totals[leaf] = values[leaf]
    for step in range(len(merges)):
        totals[n + step] = totals[merges[step, 0]] + totals[merges[step, 1]]
    return totals


@kernel
def clusters_after(merges: Ints, n: int, steps: int) -> Ints:
    """The cluster that holds each leaf once the first `steps` merges are made."""
    top = np.empty(n + steps, np.int64)
    for cluster in range(n + steps):
        top[cluster] = cluster
    for step in range(steps - 1, -1, -1):
        top[merges[step, 0]] = top[merges[step, 1]] = top[n + step]
    return top[:n]


def clusters_up_to(merges: Ints, n: int, max_size: int) -> Ints:
    """For each leaf, the largest cluster that holds it and has at most `max_size` leaves."""
    fits = cluster_totals(merges, np.ones(n)) <= max_size
    renamed = np.cumsum(fits) - 1
    return clusters_after(renamed[merges[fits[n:]]], n, int(fits[n:].sum()))


def joined_weights(merges: Ints, matrix: csr_array | tuple[Ints, Ints, Floats]) -> Floats:
    """The weight of the edges between the two sides of each merge of a whole tree."""
    rows = matrix if isinstance(matrix, tuple) else (matrix.indptr, matrix.indices, matrix.data)
    n, ancestry = len(merges) + 1, _dated_unions(merges)
    # Each span of rows has its own sums, so only a dense matrix is worth dividing among threads.
    bounds = batch_bounds(rows[0], max(len(rows[1]) // 8, 64 * n, 2**18)).tolist()
    sums = parallel_map(lambda span: _sum_by_merge(*ancestry, *rows, *span), pairwise(bounds))
    return reduce(np.add, sums)


def modularity_by_k(merges: Ints, adjacency: csr_array) -> Floats:
    """The modularity of every cut of a whole tree. Entry k is for k communities; 0 is NaN."""
    n = adjacency.shape[0]
    if adjacency.nnz == 0:
        return np.r_[np.nan, np.zeros(n)]
    strengths = adjacency @ np.ones(n)
    total = strengths.sum()
    shares = cluster_totals(merges, strengths / total)
    gains = 2 * (joined_weights(merges, adjacency) / total - shares[merges].prod(axis=1))
    return np.r_[np.nan, 0.0, -np.cumsum(gains[::-1])]


@kernel
def _dated_unions(merges: Ints) -> tuple[Ints, Ints]:
    """Each leaf's parent, and the merge that gave it one. Union by size keeps the paths short."""
    n = len(merges) + 1
    parents, dates = np.empty(n, np.int64), np.empty(n, np.int64)
    sizes, roots = np.empty(n, np.int64), np.empty(2 * n, np.int64)
    for leaf in range(n):
        parents[leaf], dates[leaf], sizes[leaf], roots[leaf] = leaf, n, 1, leaf
    for step in range(n - 1):
        small, large = roots[merges[step, 0]], roots[merges[step, 1]]
        if sizes[small] > sizes[large]:
            small, large = large, small
        parents[small], dates[small], roots[n + step] = large, step, large
        sizes[large] += sizes[small]
    return parents, dates


@kernel
def _sum_by_merge(
    parents: Ints, dates: Ints, indptr: Ints, indices: Ints, weights: Floats, start: int, stop: int
) -> Floats:
    joined = np.zeros(len(parents) - 1)
    for node in range(start, stop):
        for edge in range(indptr[node], indptr[node + 1]):
            if indices[edge] > node:
                first, second, step = node, indices[edge], 0
                while first != second:
                    if dates[first] > dates[second]:
                        first, second = second, first
                    first, step = parents[first], dates[first]
                joined[step] += weights[edge]
    return joined
