"""Clusters of cores and their borders, as in DBSCAN and SCAN."""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from coterie.algorithms.shared.edges import entry_rows
from coterie.core.arrays import Ints
from coterie.core.numerics.forests import component_labels, groups_of_pairs
from coterie.core.parameter import Parameter

CORE_SIZE = Parameter(
    int, "the close nodes, itself included, that make a node a core", grid=(2, 3, 4), at_least=1
)
THRESHOLDS = (0.3, 0.4, 0.5, 0.6, 0.7, 0.8)


def density_clusters(similarities: csr_array, least: float) -> Callable[[int], list[Ints]]:
    """The clusters for each core size. Each node must be stored as similar to itself."""
    n, is_close = similarities.shape[0], similarities.data >= least - 1e-9
    nodes, others = entry_rows(similarities)[is_close], similarities.indices[is_close]
    n_close = np.bincount(nodes, minlength=n)

    def clusters(core_size: int) -> list[Ints]:
        is_core = n_close >= core_size
        cores, reached = nodes[is_core[nodes]], others[is_core[nodes]]
        of_core = component_labels(n, cores[is_core[reached]], reached[is_core[reached]])
        labels = np.full(n, n)  # a border node goes to the first cluster that reaches it
        np.minimum.at(labels, reached, of_core[cores])
        return groups_of_pairs(np.flatnonzero(labels < n), labels[labels < n])

    return clusters
