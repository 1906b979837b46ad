"""Local moving for the sparse route: to order the nodes, and to refine a cut."""

import numpy as np
from scipy.sparse import csr_array

from coterie.algorithms.shared.local_moving import maximise_modularity, move_nodes
from coterie.algorithms.shared.network import network_of
from coterie.core.arrays import Ints
from coterie.core.numerics.seeds import State
from coterie.core.trees import Tree, clusters_after, completed, modularity_by_k

QUICK_SWEEPS = 4
# The cut is this much finer than modularity's, as moving nodes never parts merged communities.
FINER = 4


def local_order(adjacency: csr_array, order: Ints, state: State) -> Ints:
    """The nodes of `order`, with linked ones brought together, which saves most cache misses."""
    if not adjacency.nnz:
        return order
    network = network_of(adjacency, order)
    groups = maximise_modularity(network, 1.0, state, QUICK_SWEEPS)
    return order[np.argsort(groups, kind="stable")]


def refine_groups(adjacency: csr_array, tree: Tree, state: State) -> Ints:
    """A fine cut of a tree, once each node has moved to the group that modularity prefers."""
    n = adjacency.shape[0]
    merges, _ = completed(tree, n, np.arange(n))
    count = min(FINER * int(np.nanargmax(modularity_by_k(merges, adjacency).round(12))), n)
    labels = np.unique(clusters_after(merges, n, n - count), return_inverse=True)[1]
    network = network_of(adjacency)
    return move_nodes(network, 1.0, state, labels)
