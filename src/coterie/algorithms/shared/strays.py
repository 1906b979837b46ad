"""Join the trees of a graph's components, so that tiny components do not use up k."""

import numpy as np

from coterie.algorithms.shared.linkage import labels_after
from coterie.core.arrays import Floats, Ints


def much_larger(size: Ints) -> Ints:
    """Ten times as many nodes as a component of ten or more; less so down to three times."""
    return size * np.clip(size, 3, 10)


def tiers(components: Ints) -> Ints:
    """For each node: 2 if it is alone, 1 if the largest component is much larger, or else 0."""
    sizes = np.bincount(components)
    return np.where(sizes == 1, 2, much_larger(sizes) <= sizes.max())[components]


def joined(links: Ints, n: int, finest: int = 0) -> tuple[Ints, Floats]:
    """One tree from a forest, with the time of each link: the forest's step that it follows.

    A component becomes a stray once the communities of larger components have grown much larger
    than it is. It then closes up at once, and joins a community of the largest component. In
    the cut after `finest` links, no component is a stray if a divided one has a piece as small.
    """
    times = np.arange(len(links), dtype=np.float64)
    if len(links) == n - 1:
        return links, times
    components = labels_after(links, n)
    _, leaves, sizes = np.unique(components, return_index=True, return_counts=True)
    due = _due_times(sizes, sizes[components[links[:, 0]]])
    if 0 < finest < len(links):
        groups = labels_after(links[:finest], n)
        smallest = np.bincount(groups)[groups[links[finest:]]].min()
        due = np.where(sizes >= smallest, np.maximum(due, finest + 0.5), due)
    times = np.minimum(times, due[components[links[:, 0]]])

    *others, largest = np.argsort(sizes, kind="stable")
    host = _outermost_node(links[components[links[:, 0]] == largest], leaves[largest], n)
    joins = np.column_stack([leaves[others], np.full(len(others), host)]).astype(np.int32)
    times = np.r_[times, due[others]]
    order = np.argsort(times, kind="stable")
    return np.vstack([links, joins])[order], times[order]


def _due_times(sizes: Ints, size_at_link: Ints) -> Floats:
    """When each component becomes a stray; infinity if it never does."""
    distinct, kinds = np.unique(sizes, return_inverse=True)
    due = np.full(len(distinct), np.inf)
    for kind in range(len(distinct) - 2, -1, -1):
        size = distinct[kind]
        nodes = sizes[sizes > size].sum()
        steps = np.flatnonzero(size_at_link > size)
        needed = nodes - nodes // much_larger(size)
        own = steps[needed - 1] + 0.5 if needed <= len(steps) else np.inf
        due[kind] = min(own, due[kind + 1])
    return due[kinds]


def _outermost_node(links: Ints, any_node: int, n: int) -> int:
    """A node on the smaller side of a tree's last link, where strays disturb least."""
    if not len(links):
        return any_node
    sides = labels_after(links[:-1], n)
    return int(min(links[-1], key=lambda node: np.count_nonzero(sides == sides[node])))
