"""The rows of the adjacency matrix as points, and how alike they are."""

import random
from types import ModuleType

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.sparse import csr_array
from scipy.spatial.distance import squareform

from coterie.algorithms.shared.edges import with_loops
from coterie.core.arrays import Floats
from coterie.core.numerics.csr import entry_rows
from coterie.core.numerics.memory import require_memory
from coterie.core.trees import Tree

DIGITS = 10  # rounding to these makes ties fall the same way at any scale of weights


def import_sklearn_cluster() -> ModuleType:
    """`sklearn.cluster`, imported without changing the global random state."""
    state = random.getstate()
    from sklearn import cluster

    random.setstate(state)  # scikit-learn imports Rich, which draws a number as it loads
    return cluster


def squared_distances(rows: csr_array) -> Floats:
    """The squared Euclidean distances between all rows, whose entries should be near 1."""
    distances = (rows @ rows.T).toarray()
    norms = distances.diagonal().copy()
    distances *= -2
    distances += norms
    distances += norms[:, None]
    return distances.round(DIGITS, out=distances).clip(0, out=distances)


def linkage_tree(distances: Floats, method: str) -> Tree:
    """SciPy's agglomeration of a square matrix of distances."""
    steps = linkage(squareform(distances, checks=False), method)
    return Tree(steps[:, :2].astype(np.int64), steps[:, 2])


def jaccard_similarities(adjacency: csr_array, step: str) -> csr_array:
    """Jaccard's index (with weights, Tanimoto's) of the closed neighbourhoods that meet."""
    closed = with_loops(adjacency)
    n_pairs = min((np.diff(closed.indptr) ** 2.0).sum(), closed.shape[0] ** 2)
    require_memory(64 * n_pairs, f"{step}, comparing up to {n_pairs:,.0f} pairs of nodes,")
    common = closed @ closed
    norms = common.diagonal()
    either = norms[entry_rows(common)] + norms[common.indices] - common.data
    common.data = (common.data / either).round(DIGITS)
    return common
