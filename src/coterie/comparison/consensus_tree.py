"""One hierarchy from many answers."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from coterie.algorithms.shared import strays
from coterie.algorithms.shared.agglomeration import (
    agglomerate_network,
    agglomerate_within,
    labels_after,
)
from coterie.algorithms.shared.contraction import contract_network
from coterie.algorithms.shared.network import Network, network_of, pieces, representatives
from coterie.comparison.votes import MAJORITY, Votes, agglomerate_by_votes
from coterie.core.arrays import Floats, Ints
from coterie.core.errors import InputError
from coterie.core.hierarchy import Hierarchy, validate_k
from coterie.core.numerics.forests import merges_along, spanning_edges
from coterie.core.numerics.seeds import generator
from coterie.core.result import Provenance
from coterie.io import read
from coterie.metrics.groupings import membership_on


def consensus(
    graph: Any, results: Iterable[Any], *, k: int | None = None, seed: int = 0
) -> Hierarchy:
    """A hierarchy in which nodes join the sooner, the more of the results put them together.

    A height is the share of votes against a merge. Where the results cannot tell, because they
    all join two groups or next to none does, the graph's edges decide.

    Args:
        graph: Anything that `read` takes.
        results: Partitions, covers or lists of communities, on the graph's nodes.
        k: What `cut()` gives. By default, it makes the merges that have most of the votes.
        seed: Breaks ties.

    Returns:
        A `Hierarchy` of the graph's nodes.

    Examples:
        >>> import coterie as ct
        >>> path, halves = [("a", "b"), ("b", "c"), ("c", "d")], [["a", "b"], ["c", "d"]]
        >>> other = [["a"], ["b", "c", "d"]]
        >>> ct.comparison.consensus(path, [halves, halves, other]).cut().sizes.tolist()
        [2, 2]
    """
    graph, rng = read(graph), generator(seed)
    n, memberships = graph.n_nodes, [membership_on(result, graph.nodes) for result in results]
    if not n or not memberships:
        raise InputError("A consensus needs a graph with nodes, and at least one result.")
    k = None if k is None else validate_k(k, n)
    order = graph.nodes.shuffled(rng)
    network = network_of(graph.adjacency, order)
    votes = Votes.of([each[order] for each in memberships], network.adjacency)

    links, heights = _build_forest(network, votes, rng)
    agreed = int(np.searchsorted(heights, 1 - MAJORITY))
    # In coarser cuts, tiny components join another community, so that k is not spent on them.
    whole, times = strays.join_components(links.astype(np.int32), n)
    later = np.r_[heights, 1.0][np.clip(times, agreed, len(heights)).astype(np.int64)]
    ends, heights = np.vstack([links[:agreed], whole]).T, np.r_[heights[:agreed], later]
    merges = np.r_[order, n : 2 * n - 1][merges_along(n, *ends)]
    made = Provenance("consensus", {"results": len(memberships)}, int(seed), k or n - agreed)
    return Hierarchy(graph, merges, heights[spanning_edges(n, *ends)], made)


def _build_forest(network: Network, votes: Votes, rng: np.random.Generator) -> tuple[Ints, Floats]:
    """The links that make a tree of each component, and their heights."""
    if not len(network.indices):
        return np.empty((0, 2), np.int64), np.empty(0)
    cores = _find_cores(network, votes, rng)
    inner = agglomerate_within(network, cores)
    voted, shares = agglomerate_by_votes(votes.aggregate(cores))
    lower = np.vstack([inner, representatives(cores)[voted]])
    tops = labels_after(lower, network.n)
    outer = representatives(tops)[
        agglomerate_network(contract_network(network, tops), exponent=1.0)
    ]
    return np.vstack([lower, outer]), np.r_[np.zeros(len(inner)), 1 - shares, np.ones(len(outer))]


def _find_cores(network: Network, votes: Votes, rng: np.random.Generator) -> Ints:
    """Connected groups of nodes that every answer treats alike."""
    fingerprints = votes.weights @ rng.random(votes.weights.shape[1])
    unplaced = np.flatnonzero(~votes.placed.any(axis=1))
    fingerprints[unplaced] = -1 - unplaced
    return pieces(network, np.unique(fingerprints, return_inverse=True)[1].astype(np.int32))
