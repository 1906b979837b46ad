"""Union-find over a plain array of parents, which starts as `arange(n)`."""

from functools import partial

import numpy as np

from coterie.core.arrays import Ints
from coterie.core.numerics.kernel import kernel
from coterie.core.numerics.threads import parallel_map, thread_count

THREADED_ENDS = 2**20


@kernel
def find(parents: Ints, item: int) -> int:
    while parents[item] != item:
        parents[item] = parents[parents[item]]
        item = parents[item]
    return item


@kernel
def unite(parents: Ints, first: int, second: int) -> bool:
    """Join two sets under the lower root. False if they were one already."""
    first, second = find(parents, first), find(parents, second)
    parents[max(first, second)] = min(first, second)
    return first != second


@kernel
def set_labels(parents: Ints) -> Ints:
    """Number the sets that `unite` made, from 0, in the order of their first members."""
    labels = np.empty(len(parents), np.int64)
    count = 0
    for item in range(len(parents)):
        if parents[item] == item:
            labels[item] = count
            count += 1
        else:
            labels[item] = labels[parents[item]]
    return labels


def connected_pieces(indptr: Ints, indices: Ints, labels: Ints) -> Ints:
    """Split each group of a symmetric graph into its connected pieces."""
    parents = np.arange(len(labels), dtype=np.int32)
    # No set spans two groups, so threads that take different groups never meet.
    shares = thread_count() if len(indices) >= THREADED_ENDS else 1
    parallel_map(partial(_unite_groups, indptr, indices, labels, parents, shares), range(shares))
    return set_labels(parents)


@kernel
def _unite_groups(
    indptr: Ints, indices: Ints, labels: Ints, parents: Ints, shares: int, share: int
) -> None:
    for node, label in enumerate(labels):
        if (label ^ (label >> 20)) % shares != share:
            continue
        for edge in range(np.uint64(indptr[node]), np.uint64(indptr[node + 1])):
            other = np.uint32(indices[edge])
            if other > node and labels[other] == label and parents[other] != parents[node]:
                unite(parents, np.int64(node), np.int64(other))  # type: ignore[arg-type]
