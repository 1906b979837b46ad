"""Measures that count the paths of a graph."""

import numpy as np
from scipy.sparse import csr_array

from coterie.core.arrays import Floats
from coterie.core.errors import MethodError
from coterie.core.numerics.device import assign_at, namespace, on_device
from coterie.core.numerics.eigen import spectral_radius
from coterie.core.numerics.pairs import PairDistances
from coterie.core.parameter import Parameter
from coterie.similarities.algebra import resolvent
from coterie.similarities.partners import SERIES_POWERS, strongest_partners
from coterie.similarities.similarity import Similarity

RELATIVE_DECAY = 0.5


def _divergence(adjacency: csr_array, *, decay: float | None) -> str:
    if decay is None or decay * (radius := spectral_radius(adjacency)) < 1:
        return ""
    return (
        f"Katz's series diverges on this graph for a decay above {1 / radius:.3g}, so the result "
        "means little. Leave out decay."
    )


def _decay(adjacency: csr_array, given: float | None) -> float:
    return given or RELATIVE_DECAY / (spectral_radius(adjacency) or 1)


def _sparse_katz(adjacency: csr_array, *, decay: float | None) -> PairDistances:
    found = strongest_partners(_decay(adjacency, decay) * adjacency, np.ones(len(SERIES_POWERS)))
    return PairDistances.of_similarity(found.symmetric())


@Similarity.declare(
    citation="Katz (1953), Psychometrika 18",
    parameters={
        "decay": Parameter(
            float, "the worth of each step; by default 0.5 / the largest eigenvalue", above=0
        )
    },
    caveat=_divergence,
    sparse=_sparse_katz,
    obstacle=_divergence,
)
def katz(adjacency: csr_array, *, decay: float | None) -> Floats:
    """The paths between two nodes, each worth `decay` to the power of its length.

    The matrix is inverse(I - decay * A) - I. That is the sum over paths only while `decay` is below
    1 / the largest eigenvalue of A, as the default is.

    Examples:
        >>> import coterie as ct
        >>> ct.similarities.katz([(0, 1), (1, 2), (2, 3)], decay=0.1)[0].round(2).tolist()
        [0.01, 0.1, 0.01, 0.0]
    """
    decay = _decay(adjacency, decay)
    paths = resolvent(adjacency, decay)
    if paths is None:
        raise MethodError(f"katz is undefined on this graph for decay={decay:g}. Leave out decay.")
    return assign_at(paths, np.diag_indices(len(paths)), paths.diagonal() - 1)


@Similarity.declare(
    citation="Blondel, Gajardo, Heymans, Senellart and Van Dooren (2004), SIAM Review 46",
    parameters={
        "iterations": Parameter(int, "the rounds of updates", default=10, at_least=1, at_most=10**4)
    },
)
def blondel_gajardo(adjacency: csr_array, *, iterations: int) -> Floats:
    """Nodes are alike if their neighbours are: S <- A S A, from all ones, at unit norm.

    On an undirected graph this is the product of two centralities, and says nothing of communities.

    Examples:
        >>> import coterie as ct
        >>> ct.similarities.blondel_gajardo([(0, 1), (1, 2), (2, 3)])[0].round(2).tolist()
        [0.14, 0.22, 0.22, 0.14]
    """
    centrality = np.ones(adjacency.shape[0])
    for _ in range(iterations):
        centrality = adjacency @ centrality
        centrality /= centrality.max() or 1
    shares = on_device(centrality / (centrality @ centrality or 1))
    return namespace(shares).outer(shares, centrality)
