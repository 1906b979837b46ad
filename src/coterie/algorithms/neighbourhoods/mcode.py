from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from coterie.core.arrays import Floats, Ints
from coterie.core.method import algorithm
from coterie.core.numerics.forests import groups_of_pairs
from coterie.core.numerics.kernel import kernel
from coterie.core.parameter import Parameter

OUTSIDE = -1


@algorithm(
    family="neighbourhoods",
    output="cover",
    weighted=False,
    parameters={
        "tolerance": Parameter(
            float,
            "how far a member's score may be below the seed's, as a share",
            grid=(0.1, 0.2, 0.3, 0.5),
            above=0,
            at_most=1,
        ),
    },
    citation="Bader and Hogue (2003), BMC Bioinformatics 4:2",
    simplifies="a core's density is its edges / nodes², and complexes get no fluff.",
    misses_cliques="equal cliques score the same, so a flood crosses any edge between two.",
)
def mcode(adjacency: csr_array) -> Callable[[float], list[Ints]]:
    """Flood outwards from the nodes with the densest neighbourhoods; keep each flood's 2-core."""
    graph = adjacency.indptr, adjacency.indices
    scores = core_scores(*graph)
    seeds = np.argsort(-scores, kind="stable")

    def complexes(tolerance: float) -> list[Ints]:
        labels = _flood(*graph, scores, seeds, 1 - tolerance)
        return groups_of_pairs(np.flatnonzero(labels >= 0), labels[labels >= 0])

    return complexes


@kernel
def _count_inside(indptr: Ints, indices: Ints, members: Ints, degrees: Ints) -> None:
    """Set the members' degrees among themselves. All other nodes have, and keep, OUTSIDE."""
    for node in members:
        degrees[node] = 0
    for node in members:
        for edge in range(indptr[node], indptr[node + 1]):
            degrees[node] += degrees[indices[edge]] != OUTSIDE


@kernel
def _peel(
    indptr: Ints, indices: Ints, members: Ints, degrees: Ints, least: int, stack: Ints
) -> None:
    """Put members OUTSIDE until each that is left has at least `least` neighbours left."""
    height = 0
    for node in members:
        if OUTSIDE < degrees[node] < least:
            stack[height], degrees[node], height = node, OUTSIDE, height + 1
    while height > 0:
        height -= 1
        for edge in range(indptr[stack[height]], indptr[stack[height] + 1]):
            other = indices[edge]
            if degrees[other] > least:
                degrees[other] -= 1
            elif degrees[other] == least:
                stack[height], degrees[other], height = other, OUTSIDE, height + 1


@kernel
def core_scores(indptr: Ints, indices: Ints) -> Floats:
    """For each closed neighbourhood's highest core: its order x its edges / nodes²."""
    n = len(indptr) - 1
    scores, degrees = np.zeros(n), np.empty(n, np.int64)
    room, stack = np.empty(n, np.int64), np.empty(n, np.int64)
    degrees.fill(OUTSIDE)
    for node in range(n):
        members = room[: indptr[node + 1] - indptr[node] + 1]
        members[0] = node
        for place in range(1, len(members)):
            members[place] = indices[indptr[node] + place - 1]
        _count_inside(indptr, indices, members, degrees)
        while True:
            size, edge_ends, order = 0, 0, n
            for member in members:
                if degrees[member] != OUTSIDE:
                    size, edge_ends = size + 1, edge_ends + degrees[member]
                    order = min(order, degrees[member])
            if size == 0:
                break
            scores[node] = order * edge_ends / (2 * size * size)
            _peel(indptr, indices, members, degrees, order + 1, stack)
    return scores


@kernel
def _flood(indptr: Ints, indices: Ints, scores: Floats, seeds: Ints, share: float) -> Ints:
    """The seed of each node's complex, or OUTSIDE."""
    n = len(seeds)
    labels, degrees, visited = np.empty(n, np.int64), np.empty(n, np.int64), np.zeros(n)
    queue, stack = np.empty(n, np.int64), np.empty(n, np.int64)
    degrees.fill(OUTSIDE)
    for seed in seeds:
        if visited[seed]:
            continue
        queue[0], visited[seed], done, size = seed, 1, 0, 1
        while done < size:
            for edge in range(indptr[queue[done]], indptr[queue[done] + 1]):
                other = indices[edge]
                if not visited[other] and scores[other] > share * scores[seed]:
                    queue[size], visited[other], size = other, 1, size + 1
            done += 1
        _count_inside(indptr, indices, queue[:size], degrees)
        _peel(indptr, indices, queue[:size], degrees, 2, stack)
        for node in queue[:size]:
            labels[node] = OUTSIDE if degrees[node] == OUTSIDE else seed
            degrees[node] = OUTSIDE
    return labels
