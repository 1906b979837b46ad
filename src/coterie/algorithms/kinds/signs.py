"""A positive graph from a signed one, in which edges between hostile camps count for little."""

import numpy as np
from scipy.sparse import csr_array, triu

from coterie.algorithms.kinds.signed_louvain import signed_louvain
from coterie.algorithms.kinds.step import STRONGEST, Step, mutual_edges
from coterie.algorithms.shared.contraction import contract
from coterie.algorithms.shared.edges import entry_rows
from coterie.core.arrays import Ints
from coterie.core.cleaning import positive_part
from coterie.core.numerics.threads import parallel_map

RUNS, SHUFFLES = 8, 6
NEEDED_Z = 3.0
NEAR_BEST = 0.95  # A run counts only if it reaches this share of the best run's signed modularity.
LEAST_SHARE = 0.02
ADOPTIONS = 3
# The share of all pairs from which weights are taken for correlations. Small graphs need more.
DENSE, COMPLETE = 0.4, 0.9


def resolve_signs(signed: csr_array, rng: np.random.Generator) -> Step:
    """Find camps by signed modularity, unless shuffled signs give camps as good."""
    n, positive = signed.shape[0], positive_part(signed)
    # Correlations have consistent signs even in noise, so only their positive weights are used.
    filled = COMPLETE if positive.nnz <= STRONGEST * n else DENSE
    if signed.nnz > filled * n * (n - 1) and len(np.unique(positive.data)) > STRONGEST:
        note = (
            f"The weights were taken for correlations: each node's {STRONGEST} strongest decided."
        )
        return Step(mutual_edges(positive), [note])

    def run(task: tuple[int, np.random.Generator]) -> tuple[Ints, float]:
        number, own = task
        return signed_louvain(signed if number < RUNS else _shuffle_signs(signed, own), own)

    found = parallel_map(run, enumerate(rng.spawn(RUNS + SHUFFLES)))
    scores, chance = np.split(np.array([score for _, score in found]), [RUNS])
    # Where every edge is negative, shuffling changes nothing, and camps are all there is.
    if positive.nnz and scores.mean() <= chance.mean() + NEEDED_Z * chance.std(ddof=1) + 1e-9:
        matrix = positive
        note = "The negative edges mark no camps beyond chance, so the positive ones decided."
    else:
        runs = [labels for labels, score in found[:RUNS] if score >= NEAR_BEST * scores.max()]
        matrix = sum(
            (_reweigh_by_camps(signed, positive, labels, rng) for labels in runs), csr_array((n, n))
        )
        note = "Negative edges marked the camps, and positive edges between camps counted less."
    return Step(matrix, [note])


def _shuffle_signs(signed: csr_array, rng: np.random.Generator) -> csr_array:
    upper = triu(signed, format="csr")
    upper.data = np.abs(upper.data) * rng.permutation(np.sign(upper.data))
    return upper + upper.T


def _reweigh_by_camps(
    signed: csr_array, positive: csr_array, labels: Ints, rng: np.random.Generator
) -> csr_array:
    """A positive edge keeps the share of the weight between its two camps that is positive."""
    n = len(labels)
    rows, weighed = entry_rows(positive), positive.copy()
    ends = labels[rows], labels[positive.indices]
    if positive.nnz:
        friendly, total = (contract(each, labels)[ends] for each in (positive, abs(signed)))
        weighed.data *= (friendly / total).clip(LEAST_SHARE)

    # A node with no positive edge into its camp gets a few, so that it stays in that camp.
    sizes, by_camp = np.bincount(labels), np.argsort(labels, kind="stable")
    is_held = np.bincount(rows, ends[0] == ends[1], n) > 0
    loose = np.repeat(np.flatnonzero(~is_held & (sizes[labels] > 1)), ADOPTIONS)
    camps = labels[loose]
    hosts = by_camp[np.cumsum(sizes)[camps] - 1 - rng.integers(sizes[camps])]
    weights = (loose != hosts) * np.median(np.abs(signed.data)) / ADOPTIONS
    added = csr_array((weights, (loose, hosts)), shape=(n, n))
    return weighed.maximum(weighed.T) + added + added.T
