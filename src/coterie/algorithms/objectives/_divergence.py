"""Multilevel local moving for surprise and significance.

Both are Kullback–Leibler divergences, and both follow from two tallies for each community: its
nodes and the weight inside it.
"""

import numpy as np
from scipy.sparse import csr_array

from coterie.algorithms.objectives._moves import ALONE, LEAST_GAIN, vacant_group
from coterie.algorithms.shared.label_weights import add_weight
from coterie.algorithms.shared.rows import Rows
from coterie.core.aggregation import aggregate
from coterie.core.arrays import Floats, Ints
from coterie.core.numerics.csr import csr_indices
from coterie.core.numerics.kernel import kernel
from coterie.core.numerics.units import in_mean_edges

ROUNDS, MAX_SWEEPS = 6, 100


def maximise_divergence(adjacency: csr_array, rng: np.random.Generator, *, pooled: bool) -> Ints:
    """Maximise surprise, which is `pooled` over the communities, or else significance."""
    adjacency, n = in_mean_edges(adjacency), adjacency.shape[0]
    singles = np.arange(n)

    def move_parts(parts: Ints, labels: Ints) -> Ints:
        """Move whole parts, each of which lies in one community."""
        sizes = np.bincount(parts)
        homes = labels[np.unique(parts, return_index=True)[1]]
        return _move_nodes(aggregate(adjacency, parts), sizes, homes, pooled, rng)[parts]

    labels = singles
    for _ in range(ROUNDS):
        # A fresh division cuts each community into parts that can undo an earlier merge.
        parts = np.unique(labels * n + move_parts(singles, singles), return_inverse=True)[1]
        labels = move_parts(parts, labels)
        while (merged := move_parts(labels, labels)).max() < labels.max():
            labels = merged
        labels = move_parts(singles, labels)
    # No merge gains only if all pairs are linked alike. Then one community scores as well.
    return labels if labels.max() + 1 < n else np.zeros(n, np.int64)


def _move_nodes(
    level: csr_array, sizes: Ints, labels: Ints, pooled: bool, rng: np.random.Generator
) -> Ints:
    """Labels from 0, once no node of this level gains by moving."""
    n, labels = len(sizes), labels.copy()
    rows = Rows(*csr_indices(level, np.int32), level.data)
    homes = np.repeat(labels, np.diff(level.indptr))
    inner = np.bincount(homes, level.data * (homes == labels[level.indices]), minlength=n) / 2
    members = np.bincount(labels, sizes, minlength=n).astype(np.int64)
    weight, pairs = level.data.sum() / 2, sizes.sum() * (sizes.sum() - 1) / 2
    for _ in range(MAX_SWEEPS):
        order = rng.permutation(n)
        if not _sweep(rows, sizes, labels, members, inner, order, weight, pairs, pooled):
            break
    return np.unique(labels, return_inverse=True)[1]


@kernel
def _excess(observed: float, expected: float) -> float:
    """The divergence of one chance from another, negative if it is the lower."""
    divergence = 0.0
    if observed > 0 and expected > 0:
        divergence += observed * np.log(observed / expected)
    if observed < 1 and expected < 1:
        divergence += (1 - observed) * np.log((1 - observed) / (1 - expected))
    return divergence if observed > expected else -divergence


@kernel
def _significance(size: int, inner: float, density: float) -> float:
    pairs = size * (size - 1) / 2
    return pairs * _excess(inner / pairs, density) if size > 1 else 0.0


@kernel
def _sweep(
    rows: Rows,
    sizes: Ints,
    labels: Ints,
    members: Ints,
    inner: Floats,
    order: Ints,
    weight: float,
    pairs: float,
    pooled: bool,
) -> bool:
    indptr, indices, weights = rows
    weight_to, seen = np.zeros(len(order)), np.empty(len(order) + 2, np.int64)
    inner_weight = inner_pairs = 0.0
    for group in range(len(order)):
        inner_weight += inner[group]
        inner_pairs += members[group] * (members[group] - 1) / 2
    moved = False
    for node in order:
        own, size, loop, count = labels[node], sizes[node], 0.0, 2
        seen[0], seen[1] = own, ALONE
        for edge in range(indptr[node], indptr[node + 1]):
            if indices[edge] == node:
                loop = weights[edge] / 2
            else:
                count = add_weight(weight_to, seen, count, labels[indices[edge]], weights[edge])
        members[own] -= size
        inner[own] -= weight_to[own] + loop
        inner_weight -= weight_to[own]
        inner_pairs -= size * members[own]

        best, top = own, -np.inf
        for place in range(count):
            group = seen[place]
            between, others, inside = 0.0, 0, 0.0
            if group != ALONE:
                between, others, inside = weight_to[group], members[group], inner[group]
            if pooled:
                observed = (inner_weight + between) / weight
                score = weight * _excess(observed, (inner_pairs + size * others) / pairs)
            else:
                score = _significance(others + size, inside + between + loop, weight / pairs)
                score -= _significance(others, inside, weight / pairs)
            if score > top + LEAST_GAIN:
                best, top = group, score

        best = vacant_group(members, node) if best == ALONE else best
        inner_weight += weight_to[best]
        inner_pairs += size * members[best]
        members[best] += size
        inner[best] += weight_to[best] + loop
        labels[node] = best
        moved |= best != own
        for group in seen[2:count]:
            weight_to[group] = 0.0
    return moved
