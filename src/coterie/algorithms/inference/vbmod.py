"""Variational Bayes for the planted partition model."""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array
from scipy.special import betaln, digamma, gammaln, xlogy

from coterie.algorithms.inference._fitting import softmax
from coterie.algorithms.inference._starts import STARTS, Starts
from coterie.core.arrays import Floats, Ints
from coterie.core.method import CRITERION, algorithm
from coterie.core.numerics.kernel import kernel
from coterie.core.parameter import Parameter

MAX_SWEEPS = 60
TOLERANCE = 1e-5  # of the free energy, for each node
# Beta laws for the chance of an edge. Rows: within and between groups. Columns: edges and gaps.
PRIOR = np.array([[2.0, 1.0], [1.0, 2.0]])


@algorithm(
    output="partition",
    weighted=False,
    citation="Hofman and Wiggins (2008), Physical Review Letters 100:258701",
    parameters={
        "max_communities": Parameter(
            int,
            "the groups on offer; unneeded ones empty",
            grid=(4, 8, 12, 16, 20),
            at_least=1,
            for_count=int,
        ),
        "starts": STARTS,
        "criterion": CRITERION,
    },
)
def vbmod(
    adjacency: csr_array, rng: np.random.Generator, starts: int | None
) -> Callable[..., Ints]:
    """Infer groups with one chance of an edge within them and another between them."""
    memberships = Starts(adjacency, rng).memberships

    def at(max_communities: int, rng: np.random.Generator) -> Ints:
        candidates = memberships(min(max_communities, adjacency.shape[0]), starts, rng)
        best = min(candidates, key=lambda shares: _free_energies(adjacency, shares)[-1])
        return best.argmax(axis=1)

    return at


def _free_energies(adjacency: csr_array, shares: Floats) -> list[float]:
    """Improve the memberships in place, and return the free energy after each sweep."""
    n, k = shares.shape
    density = adjacency.nnz / (n * (n - 1))
    # The first sweep takes the groups to be dense. Judged by a random start, they would merge.
    inside = min(0.9, 0.8 * k * density)
    laws = np.array([[100 * inside, 100 * (1 - inside)], [20 * density + 1, 100]])
    sizes = shares.sum(axis=0)
    energies: list[float] = []
    while len(energies) < MAX_SWEEPS:
        within, between = digamma(laws) - digamma(laws.sum(axis=1, keepdims=True))
        on_edge, on_gap = within - between
        fields = digamma(1 + sizes)
        _sweep(adjacency.indptr, adjacency.indices, shares, sizes, on_edge - on_gap, on_gap, fields)
        laws = PRIOR + _expected_counts(adjacency, shares, sizes)
        evidence = (betaln(*laws.T) - betaln(*PRIOR.T)).sum()
        evidence += gammaln(1 + sizes).sum() - gammaln(k + n) + gammaln(k)
        energies.append(float(xlogy(shares, shares).sum() - evidence))
        if len(energies) > 1 and energies[-2] - energies[-1] < TOLERANCE * n:
            break
    return energies


def _expected_counts(adjacency: csr_array, shares: Floats, sizes: Floats) -> Floats:
    n, m = len(shares), adjacency.nnz / 2
    edges = (shares * (adjacency @ shares)).sum() / 2
    gaps = ((sizes**2).sum() - (shares**2).sum()) / 2 - edges
    return np.array([[edges, gaps], [m - edges, n * (n - 1) / 2 - m - gaps]])


@kernel
def _sweep(
    indptr: Ints,
    indices: Ints,
    shares: Floats,
    sizes: Floats,
    per_edge: float,
    per_pair: float,
    fields: Floats,
) -> None:
    n, k = shares.shape
    odds = np.empty(k)
    for node in range(n):
        for group in range(k):
            sizes[group] -= shares[node, group]
            odds[group] = fields[group] + per_pair * sizes[group]
        for edge in range(indptr[node], indptr[node + 1]):
            other = indices[edge]
            for group in range(k):
                odds[group] += per_edge * shares[other, group]
        softmax(odds)
        for group in range(k):
            shares[node, group] = odds[group]
            sizes[group] += odds[group]
