"""The degree-corrected planted partition model, of which modularity is the likelihood.

All that it needs of a community is a tally of four numbers. Each score here is a sum over
communities, so the cuts of a tree are scored one merge at a time.
"""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from scipy.special import entr, gammaln, rel_entr

from coterie.algorithms.nested.cores import Cores
from coterie.algorithms.shared.network import outer_weights
from coterie.core.arrays import Floats, Ints
from coterie.core.numerics.kernel import kernel

TINY = 1e-300
LEAST_VARIANCE = 0.2  # relative to Poisson's; denser graphs are not trusted to be more regular

# A tally's columns: the members, their volume, their squared volumes, and the volume inside.
SIZE, VOLUME, SQUARES, INSIDE = range(4)

# Adds up a value of every tally, over one partition or over each of many.
Summation: TypeAlias = Callable[[Floats], Any]


def tally_communities(cores: Cores, labels: Ints) -> Floats:
    """A row for each label up to the highest."""
    network, sizes, squares, _ = cores
    return _tally(labels, sizes, network.volumes, squares, outer_weights(network, labels))


@kernel
def _tally(labels: Ints, sizes: Floats, volumes: Floats, squares: Floats, outer: Floats) -> Floats:
    k = 0
    for label in labels:
        k = max(k, label + 1)
    tallies = np.zeros((k, 4))
    for node, label in enumerate(labels):
        inside = volumes[node] - outer[node]
        add_to_tally(tallies, label, sizes[node], volumes[node], squares[node], inside)
    return tallies


@kernel
def add_to_tally(
    tallies: Floats, label: int, size: float, volume: float, squares: float, inside: float
) -> None:
    tallies[label, SIZE] += size
    tallies[label, VOLUME] += volume
    tallies[label, SQUARES] += squares
    tallies[label, INSIDE] += inside


def modularity(tallies: Floats, total: Summation = np.sum) -> Floats:
    """The sum of inside / 2m - (volume / 2m) ** 2 (Newman and Girvan 2004)."""
    volume = total(tallies[:, VOLUME])
    return total(tallies[:, INSIDE]) / volume - total(tallies[:, VOLUME] ** 2) / volume**2


def implied_resolution(tallies: Floats, edge_weight: float) -> float:
    """(w_in - w_out) / ln(w_in / w_out), from Newman (2016), Physical Review E 94:052315.

    w_in and w_out are the weight inside and between communities, each over its expectation. The
    communities are taken to be equal, with the entropy of the given ones, so that one large
    community does not hide many small ones.
    """
    n, volume, _, inside = tallies.sum(axis=0)
    observed = inside / (volume + 2 * edge_weight)  # one more edge between keeps w_out above 0
    expected = np.exp(-entr(tallies[:, SIZE] / n).sum())
    if observed <= expected * (1 + 1e-9):
        return 1.0
    within, between = observed / expected, (1 - observed) / (1 - expected)
    return float((within - between) / np.log(within / between))


def description_length_gain(
    tallies: Floats, edge_weight: float, total: Summation = np.sum, graph_of: Ints | int = 0
) -> Floats:
    """The nats by which communities shorten the description of a graph, after their own cost.

    The gain is the log likelihood ratio against the configuration model, with a rate inside each
    community and one between them, less the code length of the rates and of the partition. In a
    random graph it is seldom above 0. If the tallies are from several graphs, `graph_of` says
    from which, and `total` sums over each.
    """
    sizes, volumes, squares, inside = tallies.T
    n, k, volume = total(sizes), total(np.ones_like(sizes)), total(volumes)
    # Edges that are there or not vary less than Poisson's counts, the more so the denser they are.
    density = volume / edge_weight / np.maximum(n * (n - 1), 1)
    per_edge = 2 * edge_weight * np.maximum(1 - density, LEAST_VARIANCE)
    edges, inside = volume / per_edge, np.maximum(inside, 0) / np.atleast_1d(per_edge)[graph_of]
    rate = np.atleast_1d(edges / (volume**2 - total(squares) + TINY))[graph_of]
    expected = np.maximum((volumes**2 - squares) * rate, inside * 1e-12)
    between = np.maximum(edges - total(inside), 0)
    expected_between = np.maximum(edges - total(expected), between * 1e-9 + TINY)
    log_ratio = total(rel_entr(inside, expected)) + rel_entr(between, expected_between)
    rates = total(np.log1p(inside)) / 2
    members = gammaln(n + 1) - total(gammaln(sizes + 1)) - gammaln(k + 1)
    return log_ratio - rates - members - (gammaln(n) - gammaln(k) - gammaln(n - k + 1)) - np.log(n)
