"""Louvain's method for signed modularity (Gómez, Jensen and Arenas 2009).

It sums w_ij - p_i p_j / P + n_i n_j / N inside camps, for the positive and the negative strengths p
and n with totals P and N. Unlike in ordinary local moving, a node may gain by joining a camp to
which it has no edge.
"""

import numpy as np
from scipy.sparse import csr_array

from coterie.algorithms.shared.contraction import contract
from coterie.algorithms.shared.edges import entry_rows
from coterie.core.arrays import Floats, Ints
from coterie.core.cleaning import positive_part
from coterie.core.numerics.kernel import kernel
from coterie.metrics.objectives import newman_modularity

ROUNDS, SWEEPS = 3, 20
LARGEST = 16  # Every node also considers this many camps with the most negative weight.


def signed_louvain(signed: csr_array, rng: np.random.Generator) -> tuple[Ints, float]:
    """Returns each node's camp, and the signed modularity of the partition."""
    n, rows = signed.shape[0], entry_rows(signed)
    strengths: Floats = np.column_stack(
        [np.bincount(rows, (sign * signed.data).clip(0), n) for sign in (1, -1)]
    ).astype(float)
    strengths /= np.sqrt(strengths.sum(axis=0).clip(1e-300))
    labels = np.arange(n)
    for _ in range(ROUNDS):
        # Nodes move, and then whole camps merge, until no more do.
        labels, count = _move_nodes(signed, strengths, labels, rng), n + 1
        while count > (count := labels.max() + 1):
            totals = _camp_strengths(strengths, labels, count)
            labels = _move_nodes(contract(signed, labels), totals, np.arange(count), rng)[labels]
    labels = _move_nodes(signed, strengths, labels, rng)
    # Signed modularity is (P Q+ - N Q-) / (P + N), for the modularities of the two parts.
    positive, negative = (
        part.sum() * newman_modularity(part, labels)
        for part in (positive_part(signed), positive_part(-signed))
    )
    return labels, float((positive - negative) / np.abs(signed.data).sum())


def _camp_strengths(strengths: Floats, labels: Ints, count: int) -> Floats:
    return np.column_stack([np.bincount(labels, each, count) for each in strengths.T]).astype(float)


def _move_nodes(
    matrix: csr_array, strengths: Floats, labels: Ints, rng: np.random.Generator
) -> Ints:
    n, labels = len(labels), labels.astype(np.int64)
    edges = matrix.indptr.astype(np.int64), matrix.indices.astype(np.int64), matrix.data
    for _ in range(SWEEPS):
        totals = _camp_strengths(strengths, labels, n)
        largest = np.argsort(-totals[:, 1], kind="stable")[:LARGEST]
        if _sweep(*edges, strengths, totals, largest, rng.permutation(n), labels) <= n // 1000:
            break
    return np.unique(labels, return_inverse=True)[1]


@kernel
def _sweep(
    indptr: Ints,
    indices: Ints,
    weights: Floats,
    strengths: Floats,
    totals: Floats,
    largest: Ints,
    order: Ints,
    labels: Ints,
) -> int:
    """Move each node to its best camp, in place. Returns the number of moves."""
    weight_to, moves = np.zeros(len(labels)), 0
    for node in order:
        own, first, degree = labels[node], indptr[node], indptr[node + 1] - indptr[node]
        friendly, hostile = strengths[node, 0], strengths[node, 1]
        totals[own, 0] -= friendly
        totals[own, 1] -= hostile
        for edge in range(first, first + degree):
            weight_to[labels[indices[edge]]] += weights[edge] * (indices[edge] != node)
        best, most = own, weight_to[own] - friendly * totals[own, 0] + hostile * totals[own, 1]
        for at in range(degree + len(largest)):
            camp = labels[indices[first + at]] if at < degree else largest[at - degree]
            gain = weight_to[camp] - friendly * totals[camp, 0] + hostile * totals[camp, 1]
            if gain > most + 1e-12:
                best, most = camp, gain
        for edge in range(first, first + degree):
            weight_to[labels[indices[edge]]] = 0
        totals[best, 0] += friendly
        totals[best, 1] += hostile
        labels[node], moves = best, moves + (best != own)
    return moves
