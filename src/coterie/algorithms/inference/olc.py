"""Ball, Karrer and Newman's model of link communities."""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from coterie.algorithms.inference._fitting import TINY, edge_ratios
from coterie.algorithms.inference._starts import STARTS, Starts
from coterie.algorithms.shared.hard_labels import as_cover, as_shares, strongest_groups
from coterie.core.arrays import Floats, Ints
from coterie.core.method import COMMUNITY_COUNT, algorithm
from coterie.core.numerics.units import in_mean_edges

MAX_ROUNDS = 100
TOLERANCE = 1e-3
ONE_EDGE = 1.01  # a lone edge into a community tends to exactly 1, from either side


@algorithm(
    output="cover",
    weighted=True,
    traits=["overlapping"],
    citation="Ball, Karrer and Newman (2011), Physical Review E 84:036103",
    parameters={"k": COMMUNITY_COUNT, "starts": STARTS},
)
def olc(
    adjacency: csr_array, rng: np.random.Generator, starts: int | None
) -> Callable[..., list[Ints]]:
    """Give each edge one of k colours, and each node the colours of which it has over one edge.

    A node also has its commonest colour. Weights count in edges of mean weight.
    """
    adjacency = in_mean_edges(adjacency)
    memberships = Starts(adjacency, rng).memberships

    def at(k: int, rng: np.random.Generator) -> list[Ints]:
        fits = (_fit_colours(adjacency, shares) for shares in memberships(k, starts, rng))
        ends = max(fits, key=lambda ends: _likelihood(adjacency, ends))
        return as_cover(ends > ONE_EDGE, strongest_groups(as_shares(ends)))

    return at


def _fit_colours(adjacency: csr_array, shares: Floats) -> Floats:
    """The expected edge ends of each colour at each node."""
    ends = shares * adjacency.sum(axis=1)[:, None]
    for done in range(1, MAX_ROUNDS + 1):
        earlier, propensities = ends, _propensities(ends)
        ends = propensities * edge_ratios(adjacency, propensities, propensities)
        if done % 5 == 0 and np.abs(ends - earlier).max() < TOLERANCE:
            break
    return ends


def _propensities(ends: Floats) -> Floats:
    return ends / np.sqrt(np.einsum("ij->j", ends)) + TINY


def _likelihood(adjacency: csr_array, ends: Floats) -> float:
    """The log-likelihood, less the expected number of edges, which is the same in every fit."""
    rows, columns = adjacency.tocoo().coords
    expected = sum(colour[rows] * colour[columns] for colour in _propensities(ends).T)
    return float((adjacency.data * np.log(expected)).sum())
