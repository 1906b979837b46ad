"""Components, trees and groups from lists of pairs."""

from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from coterie.core.arrays import Ints
from coterie.core.numerics.disjoint_sets import find, set_labels, unite
from coterie.core.numerics.kernel import kernel


def component_labels(n: int, firsts: Ints, seconds: Ints) -> Ints:
    """The components that the edges make, numbered from 0 in the order of their first nodes."""
    return set_labels(_unite_all(n, firsts, seconds)[0])


def merges_along(n: int, firsts: Ints, seconds: Ints) -> Ints:
    """The merges that the edges make, taken in turn. An edge within a cluster makes none."""
    return _unite_all(n, firsts, seconds)[1]


def spanning_edges(n: int, firsts: Ints, seconds: Ints) -> Ints:
    """The positions of the edges that make a merge."""
    return _unite_all(n, firsts, seconds)[2]


def groups_of_pairs(nodes: Ints, labels: Ints) -> list[Ints]:
    """The distinct nodes of each label in use, from (node, label) pairs that are not negative."""
    if not len(nodes):
        return []
    table = csr_array((np.ones(len(nodes)), (labels, nodes)))
    return [table.indices[start:stop] for start, stop in pairwise(np.unique(table.indptr).tolist())]


def _unite_all(n: int, firsts: Ints, seconds: Ints) -> tuple[Ints, Ints, Ints]:
    parents, edges = np.arange(n, dtype=np.int32), np.array([firsts, seconds], np.int32)
    merges, positions = np.empty((n, 2), np.int64), np.empty(n, np.int64)
    made = _join(parents, edges, np.arange(n), merges, positions)
    return parents, merges[:made], positions[:made]


@kernel
def _join(parents: Ints, edges: Ints, clusters: Ints, merges: Ints, positions: Ints) -> int:
    made = 0
    for edge in range(edges.shape[1]):
        first = find(parents, np.int64(edges[0, edge]))  # type: ignore[arg-type]
        second = find(parents, np.int64(edges[1, edge]))  # type: ignore[arg-type]
        if first != second:
            unite(parents, first, second)
            merges[made, 0], merges[made, 1] = clusters[first], clusters[second]
            clusters[min(first, second)], positions[made] = len(parents) + made, edge
            made += 1
    return made
