"""Whether points are more than one unimodal cloud: the density must dip between their groups."""

from collections.abc import Iterable

import numpy as np
from scipy.sparse import csr_array, triu
from scipy.sparse.csgraph import connected_components, minimum_spanning_tree

from coterie.core.arrays import Floats, Ints

NEEDED_Z = 3.4
FEWEST = 4  # points in a group, for it to have a density
WINDOWS = (1 / 8, 1 / 4)  # half widths, as shares of the distance between two groups
PLACES = np.arange(-4, 21) / 16


def deepest_valley(
    points: Floats, links: csr_array, partitions: Iterable[Ints], rng: np.random.Generator
) -> float:
    """The depth in standard errors of the deepest valley that no path between groups avoids."""
    if connected_components(links, return_labels=False) > 1:
        return np.inf
    order, deepest = rng.permutation(len(points)), 0.0
    for labels in partitions:
        members = csr_array((np.ones(len(labels)), labels, np.arange(len(labels) + 1)))
        pairs = triu(members.T @ links @ members, 1, format="coo")
        grouped = order[np.argsort(labels[order], kind="stable")]
        groups = np.split(points[grouped], np.cumsum(np.bincount(labels))[:-1])
        pairs.data = 1 + np.array(
            [_depth(groups[a], groups[b]) for a, b in zip(pairs.row, pairs.col, strict=True)]
        )
        deepest = max(deepest, minimum_spanning_tree(pairs).data.max(initial=1) - 1)
    return float(deepest)


def _depth(ones: Floats, others: Floats) -> float:
    """How far the count in a sliding window falls below the lower of the peaks on its two sides."""
    if min(len(ones), len(others)) < FEWEST:
        return 0.0
    # Each half is projected on the line that the other half gives. In many dimensions, a line
    # that was fitted to the same points would show a valley in anything.
    sides: list[list[Floats]] = [[], []]
    for half in (0, 1):
        start, end = ones[half::2].mean(axis=0), others[half::2].mean(axis=0)
        line = (end - start) / max(np.sqrt(((end - start) ** 2).sum()), 1e-300)
        for side, group in zip(sides, (ones, others), strict=True):
            side.append(((group[1 - half :: 2] - (start + end) / 2) * line).sum(axis=1))
    left, right = map(np.concatenate, sides)
    low, high = np.median(left), np.median(right)
    if high <= low:
        return 0.0
    along, depths = np.sort((np.r_[left, right] - low) / (high - low)), []
    for width in WINDOWS:
        counts = np.searchsorted(along, PLACES + width) - np.searchsorted(along, PLACES - width)
        peaks = np.minimum(np.maximum.accumulate(counts), np.maximum.accumulate(counts[::-1])[::-1])
        depths.append(((peaks - counts) / np.sqrt(peaks + counts + 1)).max())
    return float(max(depths))
