"""The description length of a graph under a cover, by which the search ranks covers.

The model is the affiliation model of Yang and Leskovec (2012), corrected for degrees. Each
community c links its members i and j at a rate in proportion to (k_i / O_i) (k_j / O_j), where k is
a node's strength and O the number of its communities. A background links every pair in proportion
to k_i k_j. The rates add up, and a pair is an edge with the chance 1 - exp(-rate). If weights
differ, each is a Poisson count at that rate instead, in edges of mean weight.
"""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array
from scipy.special import gammaln

from coterie.core.arrays import Floats, Ints
from coterie.core.numerics.csr import entry_rows
from coterie.core.numerics.kernel import kernel
from coterie.core.numerics.units import in_mean_edges

ROUNDS = 20  # of expectation-maximisation, which fits each community's expected number of edges
TINY = 1e-100


def description_length(adjacency: csr_array) -> Callable[[list[Ints]], float]:
    """A function that gives the nats for some groups, and for the edges once those are known.

    With weights that differ, it is up to a constant of the graph.
    """
    n, degrees = adjacency.shape[0], np.diff(adjacency.indptr)
    scaled = in_mean_edges(adjacency)
    strengths, rows, columns = scaled.sum(axis=1), entry_rows(scaled), scaled.indices
    # Each edge is listed at its end of lower degree, so that a hub's row is never read.
    ranks = degrees.astype(np.int64) * n + np.arange(n)
    is_listed = ranks[rows] < ranks[columns]
    rows, columns = rows[is_listed], columns[is_listed].astype(np.int64)
    indptr = np.searchsorted(rows, np.arange(n + 1))
    weights = scaled.data[is_listed] if np.ptp(adjacency.data) else None
    background = strengths[rows] * strengths[columns] / _pair_sums(strengths, np.array([0]))

    def length(groups: list[Ints]) -> float:
        members, sizes = np.concatenate(groups).astype(np.int64), np.array([*map(len, groups)])
        starts, memberships = np.r_[0, np.cumsum(sizes)], np.bincount(members, minlength=n)
        propensities = strengths / memberships.clip(1)
        firsts, edges = _inner_edges(indptr, columns, starts, members)
        totals = np.repeat(_pair_sums(propensities[members], starts[:-1]), np.diff(firsts))
        chances = propensities[rows[edges]] * propensities[columns[edges]] / totals
        inside = csr_array((chances, edges, firsts), (len(groups), len(rows)))
        return cover_length(sizes, memberships) - _log_likelihood(inside, background, weights)

    return length


def cover_length(sizes: Ints, memberships: Ints) -> float:
    """The nats for how many communities each node is in, for their sizes, and for which they are.

    The order of the communities is not paid for, nor that of a node's memberships.
    """
    k, total = len(sizes), sizes.sum()
    counts = gammaln(len(memberships) + 1) - gammaln(np.bincount(memberships) + 1).sum()
    compositions = gammaln(total) - gammaln(k) - gammaln(total - k + 1)
    labels = gammaln(total + 1) - gammaln(sizes + 1).sum()
    return float(counts + compositions + labels - gammaln(k + 1) - gammaln(memberships + 1).sum())


def _pair_sums(values: Floats, starts: Ints) -> Floats:
    """For each run of values, the sum of their products over its pairs."""
    sums = np.add.reduceat(values, starts) ** 2 - np.add.reduceat(values**2, starts)
    return (sums / 2).clip(TINY)


def _log_likelihood(inside: csr_array, background: Floats, weights: Floats | None) -> float:
    """Fit the rates by EM. `inside` and `background` give each source's chance of each edge."""
    k, m = inside.shape
    by_edge, expected, stray = inside.T, np.full(k, m / 2 / k), m / 2
    for _ in range(ROUNDS):
        rates = (stray * background + by_edge @ expected).clip(TINY)
        ratios = -1 / np.expm1(-rates) if weights is None else weights / rates
        expected, stray = expected * (inside @ ratios), stray * (background * ratios).sum()
    rates = (stray * background + by_edge @ expected).clip(TINY)
    terms = rates + np.log(-np.expm1(-rates)) if weights is None else weights * np.log(rates)
    return float(terms.sum() - expected.sum() - stray)


@kernel
def _inner_edges(indptr: Ints, others: Ints, starts: Ints, members: Ints) -> tuple[Ints, Ints]:
    """The edges inside each group in turn, and where each group's begin."""
    marks, firsts = np.full(len(indptr), -1), np.zeros(len(starts), np.int64)
    edges, count = np.empty(len(others), np.int64), 0
    for group in range(len(starts) - 1):
        if count + len(others) > len(edges):
            edges = np.concatenate((edges, edges))
        for entry in range(starts[group], starts[group + 1]):
            marks[members[entry]] = group
        for entry in range(starts[group], starts[group + 1]):
            for edge in range(indptr[members[entry]], indptr[members[entry] + 1]):
                if marks[others[edge]] == group:
                    edges[count] = edge
                    count += 1
        firsts[group + 1] = count
    return firsts, edges[:count]
