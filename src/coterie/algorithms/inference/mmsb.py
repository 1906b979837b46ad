"""The mixed-membership stochastic block model."""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array
from scipy.special import digamma

from coterie.algorithms.inference._fitting import edge_ratios
from coterie.algorithms.inference._starts import Starts, one_hot
from coterie.algorithms.shared.hard_labels import (
    as_cover,
    as_shares,
    share_parameter,
    strongest_groups,
)
from coterie.core.arrays import Floats, Ints
from coterie.core.method import COMMUNITY_COUNT, algorithm
from coterie.core.numerics.eigen import one_blas_thread

ROUNDS = 60
CONCENTRATION = 0.1  # of the Dirichlet prior on memberships
MARGIN = 1e-6  # no block is certainly full or certainly empty


@algorithm(
    output="cover",
    weighted=False,
    traits=["overlapping"],
    citation="Airoldi, Blei, Fienberg and Xing (2008), Journal of Machine Learning Research 9:1981",
    parameters={"k": COMMUNITY_COUNT, "share": share_parameter(0.2, 0.3, 0.4)},
    simplifies="each pair has one joint posterior over its two roles, the prior is fixed, and "
    "there is no sparsity parameter.",
    max_nodes=5000,
    dense_copies=2,
)
def mmsb(
    adjacency: csr_array, rng: np.random.Generator
) -> Callable[..., Callable[..., list[Ints]]]:
    """Infer a mixture of roles for each node, which takes one of them towards each other node."""
    spectral_labels = Starts(adjacency, rng).spectral_labels

    def at(k: int, rng: np.random.Generator) -> Callable[..., list[Ints]]:
        counts = 1 + adjacency.shape[0] * one_hot(spectral_labels(k, rng), k)
        chances: Floats = 0.01 + 0.4 * np.eye(k)
        no_gaps = _edges_and_diagonal(adjacency)
        with one_blas_thread():
            for _ in range(ROUNDS):
                counts, chances = _round(adjacency, no_gaps, counts, chances)
        shares = as_shares(counts)
        labels = strongest_groups(shares)
        return lambda share: as_cover(shares >= share, labels)

    return at


def _edges_and_diagonal(adjacency: csr_array) -> Ints:
    """The positions of the edges and of the diagonal in the flattened matrix."""
    n = adjacency.shape[0]
    return np.r_[np.ravel_multi_index(adjacency.tocoo().coords, (n, n)), np.arange(n) * (n + 1)]


def _round(
    adjacency: csr_array, no_gaps: Ints, counts: Floats, chances: Floats
) -> tuple[Floats, Floats]:
    """Update each node's Dirichlet counts, and the chance of an edge between any two roles."""
    roles = np.exp(digamma(counts))  # a factor common to a row would cancel
    to_link, to_avoid = roles @ chances, roles @ (1 - chances)
    over_edges = edge_ratios(adjacency, to_link, roles)
    ratios = to_avoid @ roles.T
    np.reciprocal(ratios, out=ratios).put(no_gaps, 0)
    over_gaps = ratios @ roles
    edges, gaps = chances * (roles.T @ over_edges), (1 - chances) * (roles.T @ over_gaps)
    counts = CONCENTRATION + roles * (over_edges @ chances + over_gaps @ (1 - chances))
    return counts, np.clip(edges / (edges + gaps), MARGIN, 1 - MARGIN)
