from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from coterie.algorithms.shared.edges import lazy_walk, with_loops
from coterie.algorithms.shared.lloyd import fill_empty, kmeans_labels, start_count
from coterie.algorithms.shared.rows import Rows
from coterie.algorithms.shared.spectra import normalised_spectrum
from coterie.core.arrays import Floats, Ints
from coterie.core.method import COMMUNITY_COUNT, algorithm
from coterie.core.numerics.csr import node_strengths
from coterie.core.numerics.kernel import kernel

MAX_ROUNDS = 50
RESTARTS = 5


@algorithm(
    output="partition",
    traits=["spreading"],
    weighted=True,
    parameters={"k": COMMUNITY_COUNT},
    citation="E, Li and Vanden-Eijnden (2008), PNAS 105:7907",
)
def optpred(adjacency: csr_array, rng: np.random.Generator) -> Callable[..., Ints]:
    """Optimal prediction: lump the nodes so that the lumped walk is closest to the real one."""
    looped, walk = with_loops(adjacency), lazy_walk(adjacency)
    strengths = node_strengths(looped)
    spectrum, visits = normalised_spectrum(looped, strengths, rng), strengths / strengths.sum()

    def labels(k: int, rng: np.random.Generator) -> Ints:
        # Each start clusters the nodes by where three steps take them, as k eigenvectors tell it.
        values, vectors = spectrum(k)
        points = vectors * values**3 / np.sqrt(visits)[:, None]
        best: Ints = np.empty(0, np.int64)
        highest = -np.inf
        for _ in range(start_count(k, RESTARTS)):
            groups = kmeans_labels(points, k, rng, restarts=1)
            for _ in range(MAX_ROUNDS):
                before = groups.copy()
                explained = _reassign(Rows.of(walk), visits, groups, k)
                # Moving all nodes at once can overshoot, so every round is a candidate.
                if explained > highest + 1e-9:
                    best, highest = before, explained
                if np.array_equal(before, groups):
                    break
        return best

    return labels


@kernel
def _reassign(walk: Rows, visits: Floats, labels: Ints, k: int) -> float:
    """Move each node to the group that predicts its next step best.

    Returns the squared norm of the lumped walk before the move. The error of the prediction is
    the squared norm of the real walk less this.
    """
    indptr, indices, chances = walk
    n = len(labels)
    masses, into = np.zeros(k), np.zeros((k, k))  # into[h, g]: the flow from g to h
    for node in range(n):
        masses[labels[node]] += visits[node]
        for edge in range(indptr[node], indptr[node + 1]):
            into[labels[indices[edge]], labels[node]] += visits[node] * chances[edge]
    norms, explained = np.zeros(k), 0.0
    for target in range(k):
        for group in range(k):
            into[target, group] /= masses[group] * masses[target]
            norms[group] += masses[target] * into[target, group] * into[target, group]
    for group in range(k):
        explained += masses[group] * norms[group]

    chosen, costs, misfits, sizes = np.empty(n, np.int64), np.empty(k), np.zeros(n), np.zeros(k)
    for node in range(n):
        for group in range(k):
            costs[group] = norms[group]
        for edge in range(indptr[node], indptr[node + 1]):
            misfits[node] += chances[edge] * chances[edge] / visits[indices[edge]]
            target, twice = labels[indices[edge]], 2 * chances[edge]
            for group in range(k):
                costs[group] -= twice * into[target, group]
        best = labels[node]
        for group in range(k):
            if costs[group] < costs[best] - 1e-10:
                best = group
        chosen[node], misfits[node] = best, visits[node] * (misfits[node] + costs[best])
        sizes[best] += 1
    for node in range(n):
        labels[node] = chosen[node]
    fill_empty(labels, misfits, sizes)
    return explained
