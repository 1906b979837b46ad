"""The maximum-likelihood fit of a Poisson block model, with or without degree correction.

The likelihood is the sum of m ln(m / (x y)) over ordered pairs of blocks, where m is the weight
between them, and x and y are their masses: their sizes, or else their volumes.
"""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array
from scipy.special import xlogy

from coterie.algorithms.inference._starts import USUAL_STARTS, Starts
from coterie.algorithms.shared.label_weights import add_weight
from coterie.algorithms.shared.lloyd import start_count
from coterie.algorithms.shared.rows import Rows
from coterie.core.aggregation import block_weights
from coterie.core.arrays import Floats, Ints
from coterie.core.numerics.kernel import kernel
from coterie.core.numerics.units import in_mean_edges

MAX_SWEEPS = 30
SIMPLIFICATION = "nodes move greedily, from several starts, instead of in Kernighan–Lin passes."


def block_fitter(
    adjacency: csr_array, rng: np.random.Generator, starts: int | None, *, corrected: bool
) -> Callable[..., Ints]:
    adjacency, n = in_mean_edges(adjacency), adjacency.shape[0]
    masses = adjacency.sum(axis=1) if corrected else np.ones(n)
    spectral_labels = Starts(adjacency, rng).spectral_labels

    def at(k: int, rng: np.random.Generator) -> Ints:
        candidates = (
            rng.permutation(n) % k if start else spectral_labels(k, rng)
            for start in range(starts or start_count(k, USUAL_STARTS))
        )
        return max(candidates, key=lambda labels: round(_fit(adjacency, masses, labels, k), 7))

    return at


def _fit(adjacency: csr_array, masses: Floats, labels: Ints, k: int) -> float:
    """Improve the labels in place, and return their log-likelihood."""
    between = block_weights(adjacency, labels, k)
    sizes, totals = np.bincount(labels), np.bincount(labels, masses).astype(float)
    for _ in range(MAX_SWEEPS):
        if not _sweep(Rows.of(adjacency), masses, labels, between, sizes, totals):
            break
    between, logs = np.maximum(between, 0), np.log(np.bincount(labels, masses))
    return float(xlogy(between, between).sum() - 2 * between.sum(axis=1) @ logs)


@kernel
def _xlogy(x: float, y: float) -> float:
    return x * np.log(y) if y > 0 else 0.0


@kernel
def _sweep(
    rows: Rows, masses: Floats, labels: Ints, between: Floats, sizes: Ints, totals: Floats
) -> bool:
    """Take each node out and put it in the likeliest block, leaving none empty."""
    indptr, indices, weights = rows
    k = len(sizes)
    weight_to, seen, volumes = np.zeros(k), np.empty(k, np.int64), np.zeros(k)
    for block in range(k):
        for other in range(k):
            volumes[block] += between[block, other]
    moved = False
    for node in range(len(labels)):
        own, count, strength = labels[node], 0, 0.0
        if sizes[own] == 1:
            continue
        for edge in range(indptr[node], indptr[node + 1]):
            count = add_weight(weight_to, seen, count, labels[indices[edge]], weights[edge])
            strength += weights[edge]
        for place in range(count):
            between[own, seen[place]] -= weight_to[seen[place]]
            between[seen[place], own] -= weight_to[seen[place]]
        volumes[own] -= strength
        totals[own] -= masses[node]

        best, top = own, -np.inf
        for block in range(k):
            gain = 1e-9 * (block == own) + _xlogy(volumes[block], totals[block])
            gain -= _xlogy(volumes[block] + strength, totals[block] + masses[node])
            for place in range(count):
                other = seen[place]
                ends = 2 if other == block else 1
                before = between[block, other]
                after = before + ends * weight_to[other]
                gain += (_xlogy(after, after) - _xlogy(before, before)) / ends
            if gain > top:
                best, top = block, gain

        for place in range(count):
            between[best, seen[place]] += weight_to[seen[place]]
            between[seen[place], best] += weight_to[seen[place]]
            weight_to[seen[place]] = 0.0
        volumes[best] += strength
        totals[best] += masses[node]
        sizes[own] -= 1
        sizes[best] += 1
        labels[node] = best
        moved |= best != own
    return moved
