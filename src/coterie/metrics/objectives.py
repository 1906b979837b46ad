"""Scores of a cover on bare arrays, as the search for parameters needs them."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from coterie.core.arrays import Floats, Ints
from coterie.core.numerics.csr import entry_rows
from coterie.core.numerics.kernel import kernel


class MemberEntries(NamedTuple):
    """An entry for each member of each community, one community after another."""

    nodes: Ints
    groups: Ints
    inner_edges: Floats  # the member's neighbours in that community
    inner_weights: Floats


def member_entries(adjacency: csr_array, membership: csr_array) -> MemberEntries:
    by_group = membership.tocsc()
    starts, nodes = by_group.indptr.astype(np.int64), by_group.indices.astype(np.int64)
    edges, weights, marks = np.zeros(len(nodes)), np.zeros(len(nodes)), adjacency.shape[0]
    graph = adjacency.indptr, adjacency.indices, adjacency.data
    _count_inside(*graph, starts, nodes, np.full(marks, -1, np.int32), edges, weights)
    return MemberEntries(nodes, entry_rows(by_group.T), edges, weights)


def lazar_modularity(adjacency: csr_array, membership: csr_array) -> float:
    """Lázár's M for a matrix of nodes by communities. It counts edges and ignores weights."""
    if membership.shape[1] == 0:
        return 0.0
    nodes, groups, inside, _ = member_entries(adjacency, membership)
    degrees = np.diff(adjacency.indptr)[nodes]
    balance = (2 * inside - degrees) / (np.maximum(degrees, 1) * np.bincount(nodes)[nodes])
    sizes = np.bincount(groups)
    density = np.bincount(groups, inside) / np.maximum(sizes * (sizes - 1), 1)
    return float(np.mean(np.bincount(groups, balance) / sizes * density))


@kernel
def _count_inside(
    indptr: Ints,
    indices: Ints,
    weights: Floats,
    starts: Ints,
    members: Ints,
    marks: Ints,
    inner_edges: Floats,
    inner_weights: Floats,
) -> None:
    for group in range(len(starts) - 1):
        for entry in range(starts[group], starts[group + 1]):
            marks[members[entry]] = group
        for entry in range(starts[group], starts[group + 1]):
            for edge in range(indptr[members[entry]], indptr[members[entry] + 1]):
                if marks[indices[edge]] == group:
                    inner_edges[entry] += 1
                    inner_weights[entry] += weights[edge]
