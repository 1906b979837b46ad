"""The four agglomerative linkages that SciPy computes."""

import numpy as np
from scipy.cluster.hierarchy import linkage

from coterie.core.arrays import Floats
from coterie.linkages import sparse
from coterie.linkages.linkage import Linkage
from coterie.linkages.spanning import single_of_edges

# SciPy keeps a mask of the distances, and for all but single linkage a copy of them.
MASK, COPY = 1 / 16, 1 / 2


@Linkage.declare(
    citation="Sneath (1957), Journal of General Microbiology 17",
    dense_copies=MASK,
    on_pairs=single_of_edges,
    on_points=single_of_edges,
)
def single(distances: Floats) -> Floats:
    """Join the two clusters whose nearest members are nearest.

    Examples:
        >>> import coterie as ct
        >>> ct.linkages.single([1, 3, 2])[:, 2].tolist()  # the heights of the merges
        [1.0, 2.0]
    """
    return linkage(distances, "single")


@Linkage.declare(
    citation="Sørensen (1948), Biologiske Skrifter 5",
    dense_copies=COPY,
    on_pairs=sparse.complete_of_pairs,
)
def complete(distances: Floats) -> Floats:
    """Join the two clusters whose farthest members are nearest.

    Examples:
        >>> import coterie as ct
        >>> ct.linkages.complete([1, 3, 2])[:, 2].tolist()  # the heights of the merges
        [1.0, 3.0]
    """
    return linkage(distances, "complete")


@Linkage.declare(
    citation="Sokal and Michener (1958), University of Kansas Science Bulletin 38",
    dense_copies=COPY,
    on_pairs=sparse.average_of_pairs,
    on_points=sparse.average_of_points,
)
def average(distances: Floats) -> Floats:
    """Join the two clusters whose members are nearest on average.

    Examples:
        >>> import coterie as ct
        >>> ct.linkages.average([1, 3, 2])[:, 2].tolist()  # the heights of the merges
        [1.0, 2.5]
    """
    return _within_range(distances, "average")


@Linkage.declare(
    citation="Ward (1963), Journal of the American Statistical Association 58",
    dense_copies=COPY,
    on_points=sparse.ward_of_points,
)
def ward(distances: Floats) -> Floats:
    """Join the two clusters whose union adds least to the variance within clusters.

    Examples:
        >>> import coterie as ct
        >>> ct.linkages.ward([1, 3, 2])[:, 2].round(2).tolist()  # the heights of the merges
        [1.0, 2.89]
    """
    return _within_range(distances, "ward")


def _within_range(distances: Floats, method: str) -> Floats:
    """Sums and squares of extreme distances would overflow or vanish, so those are scaled first."""
    largest = distances.max()
    if largest == 0 or 1e-100 < largest < 1e100:
        return linkage(distances, method)
    return linkage(distances / largest, method) * np.array([1, 1, largest, 1])
