"""BigClam, the cluster affiliation model."""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from coterie.algorithms.inference._starts import require_fit_memory
from coterie.algorithms.shared.edges import two_step_weights
from coterie.algorithms.shared.hard_labels import as_cover, strongest_groups
from coterie.core.arrays import Floats, Ints
from coterie.core.cover import distinct_groups
from coterie.core.method import COMMUNITY_COUNT, algorithm
from coterie.core.numerics.kernel import kernel

MAX_SWEEPS, MAX_TRIES = 40, 10
TOLERANCE = 1e-4  # of a sweep's gain in log-likelihood, for each edge end
FAINT = 0.01  # the most that an unseeded node's affiliations start at
BOUND = 10.0  # on affiliations and gradients


@algorithm(
    output="cover",
    weighted=False,
    traits=["overlapping"],
    citation="Yang and Leskovec (2013), WSDM",
    parameters={"k": COMMUNITY_COUNT},
    revision=1,
)
def bigclam(adjacency: csr_array) -> Callable[..., list[Ints]]:
    """Fit affiliations such that each community that two nodes share may link them."""
    n = adjacency.shape[0]
    seeds = _seeds(adjacency)
    # A node is a member if its affiliation makes an edge likelier than between a random pair.
    threshold = np.sqrt(-np.log1p(-min(adjacency.nnz / (n * (n - 1)), 0.9999)))

    def at(k: int, rng: np.random.Generator) -> list[Ints]:
        affiliations = _fit_affiliations(adjacency, seeds, k, rng)
        belongs = affiliations >= threshold
        groups = distinct_groups(map(np.flatnonzero, belongs.T))
        return groups if len(groups) == k else as_cover(belongs, strongest_groups(affiliations))

    return at


def _seeds(adjacency: csr_array) -> list[Ints]:
    """Closed neighbourhoods by rising conductance, but for those whose centre is covered."""
    degrees = np.diff(adjacency.indptr)
    inside = 2 * degrees + np.add.reduceat(two_step_weights(adjacency), adjacency.indptr[:-1])
    volumes = degrees + adjacency @ degrees
    rest = adjacency.nnz - volumes
    conductance = np.where(rest, (volumes - inside) / np.minimum(volumes, rest).clip(1), 1)
    seeds, covered = [], np.zeros(len(degrees), bool)
    for node in np.argsort(conductance, kind="stable"):
        if not covered[node]:
            neighbours = adjacency.indices[adjacency.indptr[node] : adjacency.indptr[node + 1]]
            seeds.append(np.append(neighbours, node))
            covered[seeds[-1]] = True
    return seeds


def _fit_affiliations(
    adjacency: csr_array, seeds: list[Ints], k: int, rng: np.random.Generator
) -> Floats:
    n = adjacency.shape[0]
    require_fit_memory(n, k)
    affiliations = np.zeros((n, k))
    for group in range(k):
        if group < len(seeds):
            affiliations[seeds[group], group] = 1
        else:
            affiliations[rng.integers(n, size=10), group] = rng.random(10)
    # A component that no seed reaches would have no gradient, and so never join a community.
    unseeded = np.flatnonzero(~affiliations.any(axis=1))
    affiliations[unseeded] = FAINT * rng.random((len(unseeded), k))
    steps = np.ones(n)
    for _ in range(MAX_SWEEPS):
        totals = affiliations.sum(axis=0)
        gain = _sweep(adjacency.indptr, adjacency.indices, affiliations, totals, steps)
        if gain < TOLERANCE * adjacency.nnz:
            break
    return affiliations


@kernel
def _sweep(
    indptr: Ints, indices: Ints, affiliations: Floats, totals: Floats, steps: Floats
) -> float:
    """Take a projected gradient step for each node, and return the gain in log-likelihood."""
    n, k = affiliations.shape
    row, slope, trial, unused = np.empty(k), np.empty(k), np.empty(k), np.empty(0)
    gain = 0.0
    for node in range(n):
        neighbours = indices[indptr[node] : indptr[node + 1]]
        for group in range(k):
            row[group] = affiliations[node, group]
            totals[group] -= row[group]
            slope[group] = -totals[group]
        before = _likelihood(row, neighbours, affiliations, totals, slope)
        for _ in range(MAX_TRIES):
            promised = 0.0
            for group in range(k):
                direction = min(max(slope[group], -BOUND), BOUND)
                trial[group] = min(max(row[group] + steps[node] * direction, 0.0), BOUND)
                promised += direction * (trial[group] - row[group])
            if promised < 1e-9:
                break
            change = _likelihood(trial, neighbours, affiliations, totals, unused) - before
            if change >= 0.05 * promised:
                for group in range(k):
                    affiliations[node, group] = trial[group]
                gain += change
                steps[node] = min(2 * steps[node], 1.0)  # the next search starts near this one
                break
            steps[node] *= 0.3
        for group in range(k):
            totals[group] += affiliations[node, group]
    return gain


@kernel
def _likelihood(
    row: Floats, neighbours: Ints, affiliations: Floats, others: Floats, slope: Floats
) -> float:
    """One node's part of the log-likelihood. Its edges' part of the gradient goes to `slope`."""
    # Two nodes that share nothing are linked with a chance of 1/n.
    likelihood, background = 0.0, -np.log1p(-1 / len(affiliations))
    for group in range(len(row)):
        likelihood -= row[group] * others[group]
    for other in neighbours:
        shared = background
        for group in range(len(row)):
            shared += row[group] * affiliations[other, group]
        chance = 1 - np.exp(-shared)
        likelihood += np.log(chance) + shared
        for group in range(len(slope)):
            slope[group] += affiliations[other, group] / chance
    return likelihood
