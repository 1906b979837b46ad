"""Girvan and Newman's scheme: remove the edge of highest betweenness, measure again, repeat."""

import heapq
from collections.abc import Callable
from itertools import count
from math import ceil
from typing import Any, TypeAlias

import numpy as np
from scipy.sparse import csr_array, triu

from coterie.core import progress
from coterie.core.arrays import Floats, Ints
from coterie.core.numerics.forests import component_labels, merges_along
from coterie.core.parameter import Parameter
from coterie.core.trees import Tree

# From a connected graph, as its number of nodes, its edges' ends (2 x m) and their weights.
Betweenness: TypeAlias = Callable[[int, Ints, Floats], Floats]

BATCH = Parameter(
    int, "the edges removed between measurements; by default 1, or more if too slow", at_least=1
)
LARGEST_BATCH = 0.02  # as a share of a component's edges
EXACT_WORK = 500_000_000
BATCHES_NOTE = (
    f"if nodes x edges² exceeds {EXACT_WORK:,}, up to {LARGEST_BATCH:.0%} of the edges go between "
    "measurements, unless batch=1."
)


def divisive_tree(adjacency: csr_array, betweenness: Betweenness, batch: int | None) -> Tree:
    """The order in which the graph falls apart. Only the component that changed is measured."""
    edges = triu(adjacency, format="coo")
    all_ends = np.array([edges.row, edges.col], np.int64)
    weights = np.maximum(edges.data / edges.data.max(), 1e-100)
    queue: list[tuple[Any, ...]] = []
    removed: list[int] = []
    arrival = count()

    def measure(n: int, ends: Ints, ids: Ints) -> None:
        scores = betweenness(n, ends, weights[ids])
        # Rounding makes ties fall the same way on any machine and at any scale of weights.
        highest = scores.max()
        ranking = np.argsort((scores / -highest).round(9), kind="stable")
        heapq.heappush(queue, (-float(f"{highest:.9e}"), next(arrival), n, ends, ids, ranking))

    def measure_pieces(n: int, ends: Ints, ids: Ints) -> None:
        pieces = component_labels(n, ends[0], ends[1])
        if not pieces.any():
            return measure(n, ends, ids)
        of_edge = pieces[ends[0]]
        for piece in np.unique(of_edge):
            is_member, is_inside = pieces == piece, of_edge == piece
            renumbered = (np.cumsum(is_member) - 1)[ends.compress(is_inside, axis=1)]
            measure(int(is_member.sum()), renumbered, ids[is_inside])

    measure_pieces(adjacency.shape[0], all_ends, np.arange(edges.nnz))
    with progress.step("Removing edges", edges.nnz) as advance:
        while queue:
            *_, n, ends, ids, ranking = heapq.heappop(queue)
            size = batch or ceil(len(ids) * min(n * edges.nnz / EXACT_WORK, LARGEST_BATCH))
            removed.extend(ids[ranking[:size]])
            kept = np.sort(ranking[size:])
            measure_pieces(n, ends.take(kept, axis=1), ids[kept])
            advance(len(ids) - len(kept))
    return Tree(merges_along(adjacency.shape[0], *all_ends[:, removed[::-1]]))
