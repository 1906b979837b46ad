import numpy as np
from scipy.sparse import csr_array, diags_array
from scipy.sparse.csgraph import minimum_spanning_tree

from coterie.algorithms.overlapping._links import (
    edge_ends,
    edge_numbers,
    nodes_of_clusters,
    pair_limit,
    require_few_pairs,
)
from coterie.algorithms.shared.edges import entry_rows
from coterie.core.arrays import Floats, Ints
from coterie.core.method import algorithm
from coterie.core.numerics.forests import component_labels, merges_along
from coterie.core.numerics.units import in_mean_edges


@algorithm(
    family="overlapping",
    output="cover",
    weighted=True,
    traits=["overlapping", "neighbour_similarity"],
    citation="Ahn, Bagrow and Lehmann (2010), Nature 466:761",
    limit=pair_limit(),
    misses_cliques="every edge is in a community, so those between cliques form their own.",
)
def hlc(adjacency: csr_array) -> list[Ints]:
    """Hierarchical link clustering: single linkage on edges, cut where their density peaks."""
    require_few_pairs(adjacency, "hlc")
    # Single linkage needs only a spanning tree of the distances.
    tree = minimum_spanning_tree(_distances(adjacency), overwrite=True).tocoo()
    order = np.argsort(tree.data, kind="stable")
    first, second = tree.row[order], tree.col[order]
    merges = merges_along(tree.shape[0], first, second)
    densities = _partition_densities(edge_ends(adjacency), merges).round(9)
    # Equally distant pairs merge in one step, and of equally dense levels the last wins.
    levels = np.flatnonzero(np.diff(tree.data[order], prepend=0, append=np.inf))[::-1]
    made = levels[densities[levels].argmax()]
    return nodes_of_clusters(
        adjacency, component_labels(tree.shape[0], first[:made], second[:made])
    )


def _distances(adjacency: csr_array) -> csr_array:
    """For edges that share a node, 2 less the Tanimoto similarity of their other ends."""
    entries, rows = np.arange(adjacency.nnz), entry_rows(adjacency)
    later = adjacency.indptr[rows + 1] - entries - 1
    first = np.repeat(entries, later)
    second = np.arange(len(first)) + np.repeat(entries + 1 + later - np.cumsum(later), later)
    edges, shape = edge_numbers(adjacency), (adjacency.nnz // 2,) * 2
    if not len(first):
        return csr_array(shape)

    weights = in_mean_edges(adjacency).data
    mean_weights = np.bincount(rows, weights) / np.diff(adjacency.indptr)
    profiles = csr_array((weights, adjacency.indices, adjacency.indptr)) + diags_array(mean_weights)
    products = profiles @ profiles
    products.sort_indices()
    squares = products.diagonal()
    one, other = adjacency.indices[first], adjacency.indices[second]
    shared = products[one, other]
    distances = 2 - (shared / (squares[one] + squares[other] - shared)).round(12)
    pairs = edges[first].astype(np.int32), edges[second].astype(np.int32)
    return csr_array((distances, pairs), shape=shape)


def _partition_densities(ends: Ints, merges: Ints) -> Floats:
    """The partition density, times half the edges, before and after each merge."""
    nodes, n_edges = list(map(set, ends.tolist())), [1] * len(ends)
    terms = [0.0] * len(ends)
    for one, other in merges.tolist():
        if len(nodes[one]) < len(nodes[other]):
            one, other = other, one
        nodes[one] |= nodes[other]  # a merged cluster is never read again, so its set is reused
        nodes.append(nodes[one])
        n_edges.append(n_edges[one] + n_edges[other])
        m, n = n_edges[-1], len(nodes[-1])
        terms.append(m * (m - n + 1) / ((n - 2) * (n - 1)))
    by_cluster = np.array(terms)
    return np.r_[0, np.cumsum(by_cluster[len(ends) :] - by_cluster[merges].sum(axis=1))]
