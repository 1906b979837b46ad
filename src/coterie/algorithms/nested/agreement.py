"""The adjusted Rand index between two runs, and between each run and every cut of a tree."""

from typing import Any, NamedTuple

import numpy as np

from coterie.core.arrays import Floats, Ints
from coterie.core.numerics.kernel import kernel
from coterie.core.numerics.threads import map_ranges
from coterie.core.trees import cluster_totals


def adjusted_rand_index(first: Ints, second: Ints) -> float:
    cells = np.unique(first.astype(np.int64) * len(second) + second, return_counts=True)[1]
    counts = cells, np.bincount(first), np.bincount(second), np.array([len(first)])
    return float(index_from_pairs(*map(count_pairs, counts)))


def count_pairs(sizes: Ints | Floats) -> float:
    return float((sizes * (sizes - 1.0)).sum() / 2)


def index_from_pairs(in_both: Any, in_first: Any, in_second: Any, in_all: Any) -> Any:
    """The index of Hubert and Arabie (1985). It is 0 where both partitions are trivial."""
    expected = in_first * (in_second / max(in_all, 1))
    return (in_both - expected) / np.maximum((in_first + in_second) / 2 - expected, 0.01)


def pairs_by_cut(merges: Ints, sizes: Floats) -> Floats:
    """The pairs of nodes that are together after each number of merges."""
    joined = cluster_totals(merges, sizes)[merges].prod(axis=1)
    return count_pairs(sizes) + np.r_[0, np.cumsum(joined)]


def agreement_with_cuts(merges: Ints, sizes: Floats, runs: Ints) -> Floats:
    """Entry (r, t) is the index between run r and the forest after t merges.

    Leaf i stands for `sizes[i]` nodes. Only pairs within a tree of the forest count, as it is no
    feat to agree on the components of a graph. A run takes time in proportion to n log n.
    """
    in_cuts, paths = pairs_by_cut(merges, sizes), _heavy_paths(merges, len(sizes))
    ordered_sizes, agreement = sizes[paths.order], np.empty((len(runs), len(in_cuts)), np.float32)

    def compare(start: int, stop: int) -> None:
        in_both = in_cuts[0] + _pairs_shared(runs[start:stop], ordered_sizes, paths).cumsum(axis=1)
        agreement[start:stop] = index_from_pairs(in_both, in_cuts, in_both[:, -1:], in_cuts[-1])

    map_ranges(compare, len(runs), 1 + 2**15 // len(sizes))
    return agreement


class _HeavyPaths(NamedTuple):
    """The leaves in an order in which each merge appends its smaller side to its larger one."""

    order: Ints
    above: Ints  # for each cluster, the one of which it is the larger side, or else -1
    leaves: Ints  # how many each cluster has


@kernel
def _heavy_paths(merges: Ints, n: int) -> _HeavyPaths:
    count = n + len(merges)
    leaves, starts, above = (
        np.empty(count, np.int64),
        np.empty(count, np.int64),
        np.empty(count, np.int64),
    )
    for cluster in range(count):
        starts[cluster] = above[cluster] = -1
        leaves[cluster] = 1
        if cluster >= n:
            leaves[cluster] = leaves[merges[cluster - n, 0]] + leaves[merges[cluster - n, 1]]
    order, used = np.empty(n, np.int64), 0
    for cluster in range(count - 1, -1, -1):
        if starts[cluster] < 0:
            starts[cluster], used = used, used + leaves[cluster]
        if cluster < n:
            order[starts[cluster]] = cluster
            continue
        large, small = merges[cluster - n, 0], merges[cluster - n, 1]
        if leaves[large] < leaves[small]:
            large, small = small, large
        starts[large], starts[small] = starts[cluster], starts[cluster] + leaves[large]
        above[large] = cluster
    return _HeavyPaths(order, above, leaves)


@kernel
def _pairs_shared(runs: Ints, sizes: Floats, paths: _HeavyPaths) -> Floats:
    """Entry (r, t) counts the pairs that merge t, from 1, joins and that run r has together."""
    order, above, leaves = paths
    n = len(order)
    shared, held = np.zeros((len(runs), len(above) - n + 1)), np.zeros(n)
    labels = np.empty(n, np.uint32)
    for run in range(len(runs)):
        for place in range(n):
            labels[place] = runs[run, order[place]]
        for start in range(n):
            cluster, stop = above[order[start]], start + 1
            held[labels[start]] = sizes[start]
            while cluster >= 0:
                end, pairs = start + leaves[cluster], 0.0
                for place in range(stop, end):
                    pairs += sizes[place] * held[labels[place]]
                for place in range(stop, end):
                    held[labels[place]] += sizes[place]
                shared[run, cluster - n + 1], stop, cluster = pairs, end, above[cluster]
            for place in range(start, stop):
                held[labels[place]] = 0
    return shared
