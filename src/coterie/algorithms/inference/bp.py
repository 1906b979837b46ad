"""Belief propagation for modularity."""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from coterie.algorithms.inference._fitting import excess_degree, softmax
from coterie.algorithms.inference._starts import STARTS, Starts, require_fit_memory
from coterie.algorithms.shared.edges import reverse_edges
from coterie.algorithms.shared.hard_labels import strongest_groups
from coterie.algorithms.shared.lloyd import start_count
from coterie.core.aggregation import newman_modularity
from coterie.core.arrays import Floats, Ints
from coterie.core.method import COMMUNITY_COUNT, algorithm
from coterie.core.numerics.kernel import kernel

MAX_SWEEPS = 80
TOLERANCE = 1e-4
LEANING = 0.2  # how far the first beliefs are from uniform
LEAST_BRANCHING = 1.2  # on paths and rings the formula's temperature would be zero


@algorithm(
    output="partition",
    weighted=False,
    traits=["modularity"],
    citation="Zhang and Moore (2014), PNAS 111:18144",
    parameters={"k": COMMUNITY_COUNT, "starts": STARTS},
    simplifies="it gives each node's likeliest group even where the beliefs do not settle, or "
    "settle on no structure, and k is chosen by modularity.",
)
def bp(adjacency: csr_array, rng: np.random.Generator, starts: int | None) -> Callable[..., Ints]:
    """Find the consensus of many partitions of high modularity, by belief propagation."""
    memberships = Starts(adjacency, rng).memberships

    def at(k: int, rng: np.random.Generator) -> Ints:
        candidates = memberships(k, starts or start_count(k, 2), rng)
        fits = (_marginals(adjacency, start, rng) for start in candidates)
        return max(
            map(strongest_groups, fits), key=lambda labels: newman_modularity(adjacency, labels)
        )

    return at


def _marginals(adjacency: csr_array, start: Floats, rng: np.random.Generator) -> Floats:
    (n, k), reverse = start.shape, reverse_edges(adjacency)
    require_fit_memory(adjacency.nnz, k, copies=3)
    beta = np.log1p(k / (np.sqrt(max(excess_degree(adjacency), LEAST_BRANCHING)) - 1))
    marginals = (1 - LEANING) / k + LEANING * start
    messages = marginals[adjacency.indices]
    volumes = messages.sum(axis=0)
    for _ in range(MAX_SWEEPS):
        order = rng.permutation(n)
        if _sweep(adjacency.indptr, reverse, order, beta, messages, marginals, volumes) < TOLERANCE:
            break
    return marginals


@kernel
def _sweep(
    indptr: Ints,
    reverse: Ints,
    order: Ints,
    beta: float,
    messages: Floats,
    marginals: Floats,
    volumes: Floats,
) -> float:
    """Update each node's messages to its neighbours. Return the largest change of a marginal."""
    k, bonus = len(volumes), np.exp(beta) - 1
    odds, product, message = np.empty(k), np.empty(k), np.empty(k)
    change = 0.0
    for node in order:
        start, stop = indptr[node], indptr[node + 1]
        for group in range(k):
            odds[group] = -beta * (stop - start) * volumes[group] / len(reverse)
        # Logarithms are slow, so one is taken for as many factors as cannot overflow.
        for first in range(start, stop, 32):
            for group in range(k):
                product[group] = 1.0
            for edge in range(first, min(first + 32, stop)):
                for group in range(k):
                    product[group] *= 1 + bonus * messages[edge, group]
            for group in range(k):
                odds[group] += np.log(product[group])
        softmax(odds)
        for group in range(k):
            change = max(change, abs(odds[group] - marginals[node, group]))
            volumes[group] += (stop - start) * (odds[group] - marginals[node, group])
            marginals[node, group] = odds[group]
        for edge in range(start, stop):
            total, back = 0.0, reverse[edge]
            for group in range(k):
                message[group] = odds[group] / (1 + bonus * messages[edge, group])
                total += message[group]
            for group in range(k):
                messages[back, group] = message[group] * (1 / total)
    return change
