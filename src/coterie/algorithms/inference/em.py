"""Newman and Leicht's mixture model."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.sparse import csr_array

from coterie.algorithms.inference._fitting import TINY, softmax
from coterie.algorithms.inference._starts import STARTS, Starts
from coterie.algorithms.shared.hard_labels import strongest_groups
from coterie.core.arrays import Floats, Ints
from coterie.core.method import COMMUNITY_COUNT, algorithm
from coterie.core.numerics.kernel import kernel
from coterie.core.numerics.units import in_mean_edges

MAX_ROUNDS = 100
TOLERANCE = 1e-6  # of the log-likelihood, for each edge end


@algorithm(
    output="partition",
    weighted=True,
    traits=["neighbour_similarity"],
    citation="Newman and Leicht (2007), PNAS 104:9564",
    parameters={"k": COMMUNITY_COUNT, "starts": STARTS},
)
def em(adjacency: csr_array, rng: np.random.Generator, starts: int | None) -> Callable[..., Ints]:
    """Group nodes that draw their neighbours from one distribution, by expectation–maximisation."""
    adjacency = in_mean_edges(adjacency)
    memberships = Starts(adjacency, rng).memberships

    def at(k: int, rng: np.random.Generator) -> Ints:
        return strongest_groups(max(memberships(k, starts, rng), key=partial(_fit, adjacency)))

    return at


def _fit(adjacency: csr_array, shares: Floats) -> float:
    """Improve the memberships in place, and return the log-likelihood."""
    likelihood = -np.inf
    for _ in range(MAX_ROUNDS):
        earlier = likelihood
        likelihood = _round(adjacency.indptr, adjacency.indices, adjacency.data, shares)
        if likelihood - earlier < TOLERANCE * adjacency.nnz:
            break
    return likelihood


@kernel
def _round(indptr: Ints, indices: Ints, weights: Floats, shares: Floats) -> float:
    n, k = shares.shape
    log_chances, volumes, sizes = np.zeros((n, k)), np.zeros(k), np.zeros(k)
    for node in range(n):
        for edge in range(indptr[node], indptr[node + 1]):
            other, weight = indices[edge], weights[edge]
            for group in range(k):
                log_chances[node, group] += weight * shares[other, group]
        for group in range(k):
            volumes[group] += log_chances[node, group]
            sizes[group] += shares[node, group]
    for node in range(n):
        for group in range(k):
            log_chances[node, group] = np.log(
                TINY + log_chances[node, group] / (TINY + volumes[group])
            )
    for group in range(k):
        sizes[group] = np.log(TINY + sizes[group] / n)

    likelihood, odds = 0.0, np.empty(k)
    for node in range(n):
        for group in range(k):
            odds[group] = sizes[group]
        for edge in range(indptr[node], indptr[node + 1]):
            other, weight = indices[edge], weights[edge]
            for group in range(k):
                odds[group] += weight * log_chances[other, group]
        likelihood += softmax(odds)
        for group in range(k):
            shares[node, group] = odds[group]
    return likelihood
