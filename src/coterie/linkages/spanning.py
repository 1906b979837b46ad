"""Genie: single linkage that keeps the sizes of its clusters even."""

import numpy as np

from coterie.core.arrays import Floats, Ints
from coterie.core.numerics.disjoint_sets import find
from coterie.core.numerics.forests import spanning_edges
from coterie.core.numerics.kernel import kernel
from coterie.core.numerics.pairs import Pairs
from coterie.core.parameter import Parameter
from coterie.linkages.linkage import Linkage, linkage_of, point_count
from coterie.linkages.points import Points
from coterie.linkages.sparse import Links


def single_of_edges(space: Pairs | Points) -> Links:
    """Kruskal's minimum spanning tree, the shortest link first."""
    firsts, seconds, gaps = space.edges()
    order = np.argsort(gaps, kind="stable")
    kept = order[spanning_edges(space.n, firsts[order], seconds[order])]
    return np.column_stack([firsts[kept], seconds[kept]]), space.distances(gaps[kept])


def genie_of_edges(space: Pairs | Points, *, gini: float) -> Links:
    return genie_of_tree(*single_of_edges(space), gini)


@Linkage.declare(
    citation="Gagolewski, Bartoszuk and Cena (2016), Information Sciences 363",
    parameters={
        "gini": Parameter(
            float, "the inequality of sizes that is tolerated", default=0.3, at_least=0, at_most=1
        )
    },
    on_pairs=genie_of_edges,
    on_points=genie_of_edges,
)
def genie(distances: Floats, *, gini: float) -> Floats:
    """Single linkage, but a smallest cluster goes first while the sizes' Gini index is too high."""
    return linkage_of(*genie_of_tree(*spanning_tree(distances), gini))


def spanning_tree(distances: Floats) -> tuple[Ints, Floats]:
    """The links of a minimum spanning tree, and their lengths."""
    n = point_count(distances)
    partners, lengths = np.zeros(n, np.int64), np.full(n, np.inf)
    _prim(distances, np.arange(1, n), partners, lengths)
    return np.column_stack([np.arange(n), partners])[1:], lengths[1:]


def genie_of_tree(links: Ints, lengths: Floats, gini: float) -> Links:
    """The links of any spanning tree in Genie's order, and their heights."""
    by_length = np.argsort(lengths, kind="stable")
    links, lengths = links[by_length].astype(np.int64), lengths[by_length]
    order = _genie_order(links, np.arange(len(links) + 1), float(gini))
    # A link taken out of turn is drawn no higher than those that follow it.
    return links[order], np.minimum.accumulate(lengths[order][::-1])[::-1]


@kernel
def _prim(distances: Floats, outside: Ints, partners: Ints, lengths: Floats) -> None:
    n, newest = len(partners), 0
    for remaining in range(n - 1, 0, -1):
        nearest = 0
        for slot in range(remaining):
            point = outside[slot]
            low, high = min(point, newest), max(point, newest)
            distance = distances[low * (2 * n - low - 1) // 2 + high - low - 1]
            if distance < lengths[point]:
                lengths[point], partners[point] = distance, newest
            if lengths[point] < lengths[outside[nearest]]:
                nearest = slot
        newest, outside[nearest] = outside[nearest], outside[remaining - 1]


@kernel
def _genie_order(links: Ints, parents: Ints, gini: float) -> Ints:
    """The order in which to take links that are sorted by length."""
    n = len(parents)
    order, sizes = np.empty(n - 1, np.int64), np.empty(n, np.int64)
    counts, present = np.empty(n + 1, np.int64), np.empty(n + 1, np.int64)
    unused = np.empty(n, np.int64)  # `find` leads from a link to the first unused one from there
    for point in range(n):
        sizes[point], counts[point + 1], unused[point] = 1, 0, point
    counts[1], present[0], n_present = n, 1, 1  # clusters of each size; the sizes that occur
    spread, smallest = 0, 1  # the sum of the gaps between all sizes; the least size
    cursor = 0  # no unused link before it touches a smallest cluster
    for step in range(n - 1):
        is_uneven = spread / ((n - step - 1) * n) > gini
        link = find(unused, cursor if is_uneven else 0)
        while True:
            first, second = find(parents, links[link, 0]), find(parents, links[link, 1])
            if not is_uneven or min(sizes[first], sizes[second]) == smallest:
                break
            link = cursor = find(unused, link + 1)
        order[step], unused[link] = link, link + 1
        one, other = sizes[first], sizes[second]
        joined = one + other
        parents[second], sizes[first] = first, joined
        counts[one] -= 1
        counts[other] -= 1
        spread -= abs(one - other)
        kept = 0
        for slot in range(n_present):
            size = present[slot]
            spread += counts[size] * (abs(size - joined) - abs(size - one) - abs(size - other))
            if counts[size] and size != joined:
                present[kept] = size
                kept += 1
        present[kept], n_present = joined, kept + 1
        counts[joined] += 1
        while not counts[smallest]:
            smallest, cursor = smallest + 1, 0
    return order
