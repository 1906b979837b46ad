from collections.abc import Callable
from math import log

import numpy as np
from scipy.sparse import csr_array

from coterie.algorithms.shared.lloyd import fill_empty, start_count
from coterie.algorithms.shared.rows import Rows
from coterie.core.arrays import Floats, Ints
from coterie.core.method import COMMUNITY_COUNT, algorithm
from coterie.core.numerics.csr import node_strengths, transitions
from coterie.core.numerics.kernel import kernel
from coterie.core.numerics.memory import require_memory
from coterie.core.parameter import Parameter

MAX_ROUNDS = 50
RESTARTS = 5


@algorithm(
    output="partition",
    traits=["spreading"],
    weighted=True,
    parameters={
        "k": COMMUNITY_COUNT,
        "steps": Parameter(int, "the length of the walks", grid=(3, 5), at_least=1, at_most=1000),
    },
    citation="Kozdoba and Mannor (2015), NIPS",
)
def der(adjacency: csr_array) -> Callable[..., Ints]:
    """Diffusion entropy reducer: k-means by likelihood, on where short walks from each node go."""
    n = adjacency.shape[0]
    walk, strengths = Rows.of(transitions(adjacency)), node_strengths(adjacency)
    visits = strengths / strengths.sum()

    def labels(k: int, steps: int, rng: np.random.Generator) -> Ints:
        require_memory(32.0 * n * k, f"der with {k:,} communities")
        best, highest = np.empty(0, np.int64), -np.inf
        for _ in range(start_count(k, RESTARTS)):
            groups = rng.permutation(n) % k
            for _ in range(MAX_ROUNDS):
                before = groups.copy()
                likelihood = _reassign(walk, visits, groups, k, steps)
                if np.array_equal(before, groups):
                    break
            if likelihood > highest + 1e-9:
                best, highest = groups, likelihood
        return best

    return labels


@kernel
def _reassign(walk: Rows, visits: Floats, labels: Ints, k: int, steps: int) -> float:
    """Move each node to the group whose walks explain its own best. Returns the likelihood."""
    n = len(labels)
    members, volumes, sizes = np.zeros((n, k)), np.zeros(k), np.zeros(k)
    for node in range(n):
        members[node, labels[node]] = 1
        volumes[labels[node]] += visits[node]
    # The walk is reversible, so walks into a group tell where the walks out of it go.
    centres = _walk_mean(walk, members, steps)
    for node in range(n):
        for group in range(k):
            chance = centres[node, group] * visits[node] / volumes[group]
            centres[node, group] = log(max(chance, 1e-12))
    scores = _walk_mean(walk, centres, steps)
    misfits, likelihood = np.empty(n), 0.0
    for node in range(n):
        for group in range(k):
            if scores[node, group] > scores[node, labels[node]] + 1e-10:
                labels[node] = group
        sizes[labels[node]] += 1
        misfits[node] = -scores[node, labels[node]]
        likelihood -= visits[node] * misfits[node]
    fill_empty(labels, misfits, sizes)
    return likelihood


@kernel
def _walk_mean(walk: Rows, values: Floats, steps: int) -> Floats:
    """(T + T² + ... + T^steps) @ values / steps, for the walk T. It overwrites `values`."""
    indptr, indices, chances = walk
    n, k = values.shape
    mean, stepped = np.zeros((n, k)), np.empty((n, k))
    for _ in range(steps):
        stepped.fill(0)
        for node in range(n):
            for edge in range(indptr[node], indptr[node + 1]):
                other, chance = np.uint32(indices[edge]), chances[edge]
                for column in range(k):
                    stepped[node, column] += chance * values[other, column]
            for column in range(k):
                mean[node, column] += stepped[node, column] / steps
        values, stepped = stepped, values
    return mean
