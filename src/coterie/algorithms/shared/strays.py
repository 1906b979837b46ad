"""Join the trees of a graph's components, so that tiny components do not use up k."""

import numpy as np

from coterie.algorithms.shared.agglomeration import labels_after
from coterie.core.arrays import Floats, Ints


def much_larger(size: Ints) -> Ints:
    """Ten times as many nodes as a component of ten or more; less so down to three times."""
    return size * np.clip(size, 3, 10)


def tiers(components: Ints) -> Ints:
    """For each node: 2 if it is alone, 1 if the largest component is much larger, or else 0."""
    sizes = np.bincount(components)
    return np.where(sizes == 1, 2, much_larger(sizes) <= sizes.max())[components]


def join_components(forest: Ints, n: int, finest: int = 0) -> tuple[Ints, Floats]:
    """One tree from a forest, with the time of each merge: the forest's step that it follows.

    A component becomes a stray once the communities of larger components have grown much larger
    than it is. It then closes up at once, and joins a community of the largest component. In
    the cut after `finest` merges, no component is a stray if a divided one has a piece as small.
    """
    times = np.arange(len(forest), dtype=np.float64)
    if len(forest) == n - 1:
        return forest, times
    components = labels_after(forest, n)
    _, leaves, sizes = np.unique(components, return_index=True, return_counts=True)
    deadlines = _deadlines(sizes, sizes[components[forest[:, 0]]])
    if 0 < finest < len(forest):
        groups = labels_after(forest[:finest], n)
        smallest = np.bincount(groups)[groups[forest[finest:]]].min()
        deadlines = np.where(sizes >= smallest, np.maximum(deadlines, finest + 0.5), deadlines)
    times = np.minimum(times, deadlines[components[forest[:, 0]]])

    *others, largest = np.argsort(sizes, kind="stable")
    host = _outermost_node(forest[components[forest[:, 0]] == largest], leaves[largest], n)
    joins = np.column_stack([leaves[others], np.full(len(others), host)]).astype(np.int32)
    times = np.r_[times, deadlines[others]]
    order = np.argsort(times, kind="stable")
    return np.vstack([forest, joins])[order], times[order]


def _deadlines(sizes: Ints, size_at_merge: Ints) -> Floats:
    """When each component becomes a stray; infinity if it never does."""
    distinct, kinds = np.unique(sizes, return_inverse=True)
    deadlines = np.full(len(distinct), np.inf)
    for kind in range(len(distinct) - 2, -1, -1):
        size = distinct[kind]
        nodes = sizes[sizes > size].sum()
        steps = np.flatnonzero(size_at_merge > size)
        needed = nodes - nodes // much_larger(size)
        own = steps[needed - 1] + 0.5 if needed <= len(steps) else np.inf
        deadlines[kind] = min(own, deadlines[kind + 1])
    return deadlines[kinds]


def _outermost_node(forest: Ints, any_node: int, n: int) -> int:
    """A node on the smaller side of a tree's last merge, where strays disturb least."""
    if not len(forest):
        return any_node
    sides = labels_after(forest[:-1], n)
    return int(min(forest[-1], key=lambda node: np.count_nonzero(sides == sides[node])))
