from collections import defaultdict

import numpy as np
from scipy.sparse import csr_array

from coterie.algorithms.overlapping._group import REAL_GAIN, Group, fitness_after, toggle
from coterie.algorithms.overlapping._indexed_cover import IndexedCover
from coterie.core import progress
from coterie.core.arrays import Floats, Ints
from coterie.core.method import algorithm
from coterie.core.numerics.kernel import kernel
from coterie.core.numerics.units import in_mean_edges

DAMPING = 0.85
MAX_SWEEPS = 100


@algorithm(
    output="cover",
    weighted=True,
    traits=["overlapping"],
    citation="Baumes, Goldberg and Magdon-Ismail (2005), Intelligence and Security Informatics",
    misses_cliques="two equal cliques and an edge between them have a higher mean degree than one.",
)
def lais2(adjacency: csr_array) -> list[Ints]:
    """Gather nodes by PageRank, then refine each cluster to a peak of mean inner degree."""
    adjacency = in_mean_edges(adjacency)
    group = Group.on(adjacency, costs=np.ones(adjacency.shape[0]))
    order = np.argsort(-_pagerank(adjacency).round(9), kind="stable")
    refined = []
    for cluster in progress.track(_aggregate_links(group, order), "Refining clusters"):
        group.reset(sorted(cluster))
        _scan(group)
        refined.append(group.members())
    return refined


def _pagerank(adjacency: csr_array) -> Floats:
    ranks = np.ones(adjacency.shape[0])
    strengths = adjacency @ ranks
    for _ in range(MAX_SWEEPS):
        ranks = 1 - DAMPING + DAMPING * (adjacency @ (ranks / strengths))
    return ranks


def _aggregate_links(group: Group, order: Ints) -> list[set[int]]:
    """Link aggregation: a node joins each cluster that it improves, or else opens its own."""
    cover, inside = IndexedCover(), defaultdict[int, float](float)
    for node in order.tolist():
        edges = slice(group.indptr[node], group.indptr[node + 1])
        weight_to = defaultdict[int, float](float)
        for other, weight in zip(
            group.indices[edges].tolist(), group.weights[edges].tolist(), strict=True
        ):
            for cluster in cover.memberships[other]:
                weight_to[cluster] += weight
        for cluster, weight in weight_to.items():
            if weight * cover.size(cluster) > inside[cluster] * REAL_GAIN:
                cover.extend(cluster, [node])
                inside[cluster] += weight
        if not cover.memberships[node]:
            cover.add([node])
    return list(cover.communities.values())


@kernel
def _scan(group: Group) -> None:
    """The improved iterative scan, over the members and their neighbours only."""
    tally = group.tally[0]
    for _ in range(MAX_SWEEPS):
        changed = False
        for node in group.order[: tally.reach].copy():
            needed = tally.inner / tally.volume * REAL_GAIN
            is_last = tally.size < 3 and group.nodes[node].place < tally.size
            if not is_last and fitness_after(group.nodes[node], tally, 1.0) > needed:
                toggle(group, node)
                changed = True
        if not changed:
            return
