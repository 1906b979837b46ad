"""Agglomeration along the entries of a sparse matrix, in near-linear time, by any criterion."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol

import numpy as np
from numba.extending import overload

from coterie.core.arrays import Floats, Ints
from coterie.core.numerics.disjoint_sets import find
from coterie.core.numerics.kernel import kernel

HUB_SLACK = 256  # a hub has this many edges more than eight times those of another cluster


class Criterion(Protocol):
    """A named tuple of arrays and numbers. Its methods are compiled into the chain."""

    def similarity(self, cluster: int, other: int, weight: float) -> float:
        """What a cluster ranks its neighbours by, given the sum of the entries between them."""

    def score(self, cluster: int, similarity: float) -> float:
        """A similarity on the scale that all clusters share."""

    def merge(self, cluster: int, other: int) -> None:
        """Make `cluster` stand for both."""


def agglomerate(
    indptr: Ints,
    indices: Ints,
    weights: Floats,
    criterion: Criterion,
    is_strict: bool = False,
    floors: Sequence[float] = (),
) -> tuple[Ints, Floats]:
    """A forest with one tree for each component, and the score of each of its edges, in no order.

    Each edge stands for a merge, and joins a node of each of the two clusters. The arrays are those
    of a symmetric matrix with positive entries and 32-bit indices. All but `indptr` are
    overwritten.
    If `is_strict`, no cluster counts as a hub, which is exact but can take quadratic time.
    Otherwise a poor merge with a hub can come early. `floors` are falling scores that limit this:
    the merges that reach each are made before any that do not.
    """
    parents = np.arange(len(indptr) - 1, dtype=np.int32)
    slack, stages = 2**40 if is_strict else HUB_SLACK, np.array([*floors, -np.inf])
    return _follow_chains(indptr, indices, weights, parents, criterion, slack, stages)


def _method(name: str) -> Callable[..., Any]:
    """Calls a criterion's method from a kernel. Unlike a function argument, it can be cached."""

    def call(criterion: Criterion, *arguments: Any) -> Any:
        return getattr(criterion, name)(*arguments)

    # The methods allocate nothing, so references to their arrays need not be counted.
    options: Any = {
        "forceinline": True,
        "_nrt": False,
        "error_model": "numpy",
        "no_cfunc_wrapper": True,
    }
    overload(call, options, strict=False)(lambda kind, *_: getattr(kind.instance_class, name))
    return call


_similarity, _score, _merge = map(_method, ("similarity", "score", "merge"))


@kernel
def _follow_chains(
    indptr: Ints,
    others: Ints,
    weights: Floats,
    parents: Ints,
    criterion: Criterion,
    slack: int,
    floors: Floats,
) -> tuple[Ints, Floats]:
    """The nearest-neighbour chain.

    A cluster's edges are a linked list of its nodes' rows, compacted whenever they are read.
    A chain never enters a cluster with far more edges than its first one: its last cluster
    joins that hub at once, or else every leaf of a star would read the centre's edges again.
    """
    n = len(parents)
    row_end, next_row, last_row = np.empty(n, indptr.dtype), np.empty(n, np.int32), parents.copy()
    lengths, place = np.empty(n, indptr.dtype), np.empty(n, np.int32)
    lowest, last_best = np.empty(n), np.empty(n)  # the best score when last found too low
    for node in range(n):
        row_end[node], lengths[node] = indptr[node + 1], indptr[node + 1] - indptr[node]
        next_row[node] = place[node] = -1
        lowest[node] = last_best[node] = np.inf
    sums, seen, chain = np.zeros(n), np.empty(n + 1, np.int32), np.empty(n, np.int32)
    forest, scores, made = np.empty((n, 2), np.int32), np.empty(n), 0

    start, idle, stage = -1, 0, 0
    while idle < n or stage + 1 < len(floors):
        if idle >= n:
            idle, stage = 0, stage + 1
        start, idle = (start + 1) % n, idle + 1
        if parents[start] != start or lengths[start] == 0 or last_best[start] < floors[stage]:
            continue
        chain[0], place[start], depth, idle = start, 0, 1, 0
        longest = 8 * lengths[start] + slack
        while depth:
            cluster = row = chain[depth - 1]
            count = 0
            while row >= 0:
                for edge in range(np.uint64(indptr[row]), np.uint64(row_end[row])):
                    other = find(parents, np.int64(others[edge]))  # type: ignore[arg-type]
                    seen[count] = other
                    count += sums[np.uint32(other)] == 0
                    sums[np.uint32(other)] += weights[edge]
                row = next_row[row]

            row, edge, best, top, length = cluster, indptr[cluster], -1, -np.inf, 0
            for slot in range(count):
                other = seen[slot]
                weight, sums[other] = sums[other], 0
                if other == cluster:
                    continue
                while edge == indptr[row + 1]:
                    row_end[row], row = edge, next_row[row]
                    edge = indptr[row]
                others[edge], weights[edge], edge, length = other, weight, edge + 1, length + 1
                similarity = _similarity(criterion, cluster, other, weight)
                if similarity > top or (similarity == top and place[other] >= 0):
                    best, top = other, similarity
            row_end[row], next_row[row], last_row[cluster], lengths[cluster] = edge, -1, row, length

            if best >= 0 and _score(criterion, cluster, top) < floors[stage]:
                best, last_best[cluster] = -1, _score(criterion, cluster, top)
            if best >= 0 and place[best] < 0 and lengths[best] <= longest:
                chain[depth], place[best], depth = best, depth, depth + 1
                continue
            kept = depth - 1
            if best >= 0:
                kept = place[best] if place[best] >= 0 else kept
                if lengths[chain[max(kept - 1, 0)]] > 8 * length + slack:
                    kept = 0
                # A merge scores no higher than those below it, so sorting keeps the tree.
                lowest[best] = min(_score(criterion, cluster, top), lowest[cluster], lowest[best])
                forest[made, 0], forest[made, 1], scores[made] = cluster, best, lowest[best]
                made += 1
                parents[cluster], last_best[best] = best, np.inf
                _merge(criterion, best, cluster)
                lengths[best] += length
                next_row[last_row[best]], last_row[best] = cluster, last_row[cluster]
            while depth > kept:
                depth -= 1
                place[chain[depth]] = -1
    return forest[:made], scores[:made]
