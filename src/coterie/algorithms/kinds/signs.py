"""A positive graph from a signed one, in which edges between hostile camps count for little."""

import numpy as np
from scipy.sparse import csr_array, triu
from scipy.special import entr

from coterie.algorithms.kinds.signed_louvain import signed_louvain
from coterie.algorithms.kinds.step import STRONGEST, Step, mutual_edges
from coterie.core.aggregation import aggregate
from coterie.core.arrays import Ints
from coterie.core.cleaning import positive_part
from coterie.core.numerics.csr import entry_rows
from coterie.core.numerics.eigen import one_blas_thread
from coterie.core.numerics.nearest import unit_rows
from coterie.core.numerics.threads import parallel_map

RUNS, SHUFFLES = 8, 6
NEEDED_Z = 3.0
NEAR_BEST = 0.95  # A run counts only if it reaches this share of the best run's signed modularity.
LEAST_SHARE = 0.02
ADOPTIONS = 3
SAMPLED_NODES = 500
# The share of all pairs from which a matrix is dense. Small graphs need more.
DENSE, COMPLETE = 0.4, 0.9


def resolve_signs(signed: csr_array, rng: np.random.Generator) -> Step:
    """Find camps by signed modularity, unless shuffled signs give camps as good."""
    n, positive = signed.shape[0], positive_part(signed)
    filled = COMPLETE if positive.nnz <= STRONGEST * n else DENSE
    if signed.nnz > filled * n * (n - 1) and len(np.unique(positive.data)) > STRONGEST:
        return _resolve_dense(signed, positive, rng)
    if not (runs := _significant_camps(signed, rng)):
        note = "The negative edges mark no camps beyond chance, so the positive ones decided."
        return Step(positive, [note])
    matrices = (_reweigh_by_camps(signed, positive, labels, rng) for labels in runs)
    note = "Negative edges marked the camps, and positive edges between camps counted less."
    return Step(sum(matrices, csr_array((n, n))), [note])


def _resolve_dense(signed: csr_array, positive: csr_array, rng: np.random.Generator) -> Step:
    """Keep the strongest positive edges. If there are camps, those between like nodes are stronger.

    Correlations have consistent signs even in noise, so to beat shuffled signs is not enough.
    """
    sample = signed[:SAMPLED_NODES, :SAMPLED_NODES]  # the nodes are in a random order
    if not any(_are_planted(sample, labels) for labels in _significant_camps(sample, rng)):
        note = (
            f"The weights were taken for correlations: each node's {STRONGEST} strongest decided."
        )
        return Step(mutual_edges(positive), [note], is_dependent=True)
    matrix = signed.toarray()
    rows = unit_rows(matrix - matrix.mean(axis=0))
    with one_blas_thread():
        cosines = (rows @ rows.T).round(6).clip(LEAST_SHARE)
    note = (
        "Negative edges marked the camps, so edges between nodes with like friends and enemies "
        f"counted more, and each node's {STRONGEST} strongest decided."
    )
    return Step(mutual_edges(csr_array(positive * cosines**2)), [note])


def _significant_camps(signed: csr_array, rng: np.random.Generator) -> list[Ints]:
    """The camps of the best runs, or none if shuffled signs give camps as good."""

    def run(task: tuple[int, np.random.Generator]) -> tuple[Ints, float]:
        number, own = task
        return signed_louvain(signed if number < RUNS else _shuffle_signs(signed, own), own)

    found = parallel_map(run, enumerate(rng.spawn(RUNS + SHUFFLES)))
    scores, chance = np.split(np.array([score for _, score in found]), [RUNS])
    needed = chance.mean() + NEEDED_Z * chance.std(ddof=1) + 1e-9
    # Where every edge is negative, shuffling changes nothing, and camps are all there is.
    if signed.data.max() > 0 and scores.mean() <= needed:
        return []
    return [labels for labels, score in found[:RUNS] if score >= NEAR_BEST * scores.max()]


def _are_planted(signed: csr_array, labels: Ints) -> bool:
    """Whether the weights are a mean for each two camps, plus independent errors.

    The means must shorten the description of the weights by more than they and the camps cost.
    The product of the errors around a triangle must be 0 on average. In correlations it is
    positive, even if the series are independent.
    """
    n, sizes = len(labels), np.bincount(labels)
    pairs = (np.outer(sizes, sizes) - np.diag(sizes)).clip(1)
    means = aggregate(signed, labels).toarray() / pairs
    weights, is_pair = signed.toarray(), ~np.eye(n, dtype=bool)
    errors = (weights - means[np.ix_(labels, labels)]) * is_pair
    log_ratio = n * (n - 1) / 4 * np.log(weights[is_pair].var() / (errors[is_pair].var() + 1e-100))
    cost = n * entr(sizes / n).sum() + np.triu(np.log(pairs)).sum() / 2
    with one_blas_thread():
        products, variance = ((each @ each * each).sum() / 6 for each in (errors, errors**2))
    return bool(log_ratio > cost and products <= NEEDED_Z * np.sqrt(variance))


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
        friendly, total = (aggregate(each, labels)[ends] for each in (positive, abs(signed)))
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
