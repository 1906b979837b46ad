"""Bayesian non-negative matrix factorisation."""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array, diags_array

from coterie.algorithms.inference._assignment import as_cover, as_shares, share_parameter
from coterie.algorithms.inference._fitting import TINY, edge_ratios
from coterie.algorithms.inference._starts import require_room
from coterie.algorithms.shared.community_counts import likely_counts
from coterie.core import progress
from coterie.core.arrays import Floats, Ints
from coterie.core.method import algorithm
from coterie.core.numerics.units import in_mean_edges
from coterie.core.parameter import Parameter

ROUNDS = 200
ON_OFFER = 256
SHAPE, RATE = 5, 2  # of the Gamma prior on each community's precision
VANISHED = 1e-20  # a column with a smaller sum of squares only shrinks further


@algorithm(
    family="inference",
    output="cover",
    weighted=True,
    traits=["overlapping"],
    citation="Psorakis, Roberts, Ebden and Sheldon (2011), Physical Review E 83:066114",
    parameters={
        "max_communities": Parameter(
            int,
            f"the communities on offer, up to half the nodes; by default {ON_OFFER} or more",
            at_least=1,
        ),
        "share": share_parameter(0.2, 0.3, 0.4, 0.5),
    },
)
def bnmf(
    adjacency: csr_array, rng: np.random.Generator, max_communities: int | None
) -> Callable[[float], list[Ints]]:
    """Factorise the adjacency matrix, under a prior that shrinks unneeded communities away."""
    adjacency, n = in_mean_edges(adjacency), adjacency.shape[0]
    k = min(max_communities or max(ON_OFFER, 2 * likely_counts(adjacency)[-1]), n // 2)
    require_room(n, k)
    counts = adjacency + diags_array(adjacency.sum(axis=1))
    shares = as_shares(_factors(counts, 1 - rng.random((n, k)), 1 - rng.random((n, k)))[0])
    labels = shares.argmax(axis=1)
    return lambda share: as_cover(shares >= share, labels)


def _factors(counts: csr_array, left: Floats, right: Floats) -> tuple[Floats, Floats]:
    """Multiplicative updates towards Poisson counts of mean left @ right.T."""
    n, k = left.shape
    precisions = np.ones(k)
    for _ in progress.track(range(ROUNDS), "Factorising"):
        right = _update_factor(counts, right, left, precisions)
        left = _update_factor(counts, left, right, precisions)
        squares = np.einsum("ij,ij->j", left, left) + np.einsum("ij,ij->j", right, right)
        precisions = (n + SHAPE - 1) / (squares / 2 + RATE)
        if not (alive := squares > VANISHED).all():
            left, right = left.compress(alive, axis=1), right.compress(alive, axis=1)
            precisions = precisions[alive]
    return left, right


def _update_factor(counts: csr_array, factor: Floats, other: Floats, precisions: Floats) -> Floats:
    ratios = edge_ratios(counts, factor, other)
    return factor * ratios / (other.sum(axis=0) + precisions * factor) + TINY
