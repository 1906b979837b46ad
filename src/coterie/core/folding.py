"""Fold small communities into their neighbours."""

from dataclasses import replace
from numbers import Integral

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from coterie.core.arrays import first_of_each
from coterie.core.errors import InputError
from coterie.core.graph import Graph
from coterie.core.partition import Partition


def folded(partition: Partition, min_size: int, derived: Graph | None = None) -> Partition:
    """Join each community under `min_size` to the neighbour with which modularity is highest.

    The smallest go first. One with no neighbour stays as it is. Neighbours are those in
    the `derived` graph, if the communities were found in one.
    """
    if isinstance(min_size, bool) or not isinstance(min_size, Integral) or min_size < 1:
        raise InputError(f"min_size must be a whole number, 1 or more, not {min_size!r}.")
    if (graph := partition.graph) is None:
        raise InputError("min_size needs the graph that the communities were found in.")
    labels, weights = partition.labels, (derived or graph).summable
    total = weights.strengths.sum()
    while weights.n_edges:
        sizes, shares = np.bincount(labels), np.bincount(labels, weights.strengths) / total
        members = csr_array((np.ones(len(labels)), (np.arange(len(labels)), labels)))
        links = (members.T @ weights.adjacency @ members).tocoo()
        is_open = (links.row != links.col) & (sizes[links.row] < min_size)
        if not is_open.any():
            break
        is_open &= sizes[links.row] < 2 * sizes[links.row[is_open]].min()
        small, other = links.row[is_open], links.col[is_open]
        gains = (links.data[is_open] / total - shares[small] * shares[other]).round(13)
        best = first_of_each(small, -gains, other)
        joins = csr_array((np.ones(len(best)), (small[best], other[best])), shape=links.shape)
        labels = connected_components(joins, directed=False)[1][labels]
    provenance = replace(
        partition.provenance, parameters=partition.parameters | {"min_size": int(min_size)}
    )
    details = {"provenance": provenance, "graph": graph, "strays": partition.strays}
    return Partition.of(partition.nodes, labels, **details)
