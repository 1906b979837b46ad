from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from coterie.algorithms.neighbourhoods._adjacency_rows import (
    DIGITS,
    import_sklearn_cluster,
    linkage_tree,
    squared_distances,
)
from coterie.core.arrays import Ints
from coterie.core.method import COMMUNITY_COUNT, algorithm
from coterie.core.numerics.eigen import one_blas_thread
from coterie.core.numerics.units import in_mean_edges
from coterie.core.parameter import Parameter
from coterie.core.trees import clusters_after


@algorithm(
    output="partition",
    traits=["neighbour_similarity"],
    weighted=True,
    parameters={
        "k": COMMUNITY_COUNT,
        "threshold": Parameter(
            float, "the largest radius of a subcluster, in mean weights", default=0.5, above=0
        ),
    },
    citation="Zhang, Ramakrishnan and Livny (1996), SIGMOD",
    dense_copies=8,
)
def birch(adjacency: csr_array, threshold: float) -> Callable[[int], Ints]:
    """Gather like rows of the adjacency matrix in one pass, then join these by Ward's method."""
    cluster = import_sklearn_cluster()
    rows = in_mean_edges(adjacency)
    with one_blas_thread():
        model = cluster.Birch(threshold=threshold, n_clusters=None, compute_labels=False).fit(rows)
    centres = csr_array(model.subcluster_centers_)
    gaps = centres.power(2).sum(axis=1) - 2 * (rows @ centres.T).toarray()
    used, nearest = np.unique(gaps.round(DIGITS).argmin(axis=1), return_inverse=True)
    merges = _ward_merges(centres[used])

    def labels(k: int) -> Ints:
        if k <= len(used):
            return clusters_after(merges, len(used), len(used) - k)[nearest]
        # Too few subclusters: as with a threshold of 0, each row is its own.
        return clusters_after(_ward_merges(rows), len(nearest), len(nearest) - k)

    return labels


def _ward_merges(points: csr_array) -> Ints:
    if points.shape[0] == 1:
        return np.empty((0, 2), np.int64)
    return linkage_tree(np.sqrt(squared_distances(points)), "ward").merges
