"""The community around some seed nodes, found without looking at the rest of the graph.

Nodes are ranked by personalised PageRank over their strength, and each prefix of the ranking is
scored by its conductance (Andersen, Chung and Lang 2006). The community is the first minimum that
the conductance then clearly rises from (Yang and Leskovec 2012). The region that is looked at
doubles until there is one.
"""

from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array, tril
from scipy.sparse.csgraph import connected_components

from coterie.algorithms.shared.local_moving import maximise_modularity
from coterie.algorithms.shared.network import network_of
from coterie.core.arrays import Floats, Ints, Mask
from coterie.core.graph import Graph
from coterie.core.nodes import Nodes
from coterie.core.numerics.seeds import generator, new_state

FIRST_REGION = 16  # nodes
DAMPING, STEPS = 0.9, 16  # of PageRank
RISE = 1.2  # the factor by which conductance must rise after a minimum
# Conductance must also rise by this many standard errors, which rules out chance minima.
RISE_Z = 2.5
# The least share of the seeds' weight that is inside the community, over that of all its members.
LEAST_SEED_SHARE = 1 / 3
PART_RESOLUTION = 0.3  # at this resolution, the community must hold together as a graph of its own
LOOSER = 3.0  # the factor by which the conductance of the seeds' part may be above the whole's
REFINEMENTS = 8
DIGITS = 9  # scores are rounded, as the order of the input changes their last digits


class Region(NamedTuple):
    """Some nodes, the seeds first, with the edges among them and to their other neighbours."""

    nodes: Ints
    inner: csr_array
    strengths: Floats
    degrees: Ints
    shares: Floats  # of the ends of all the graph's edges
    frontier: Ints
    outer: csr_array  # the nodes by the frontier

    @classmethod
    def of(cls, adjacency: csr_array, nodes: Ints) -> "Region":
        starts = adjacency.indptr[nodes]
        degrees = adjacency.indptr[nodes + 1] - starts
        rows = np.repeat(np.arange(len(nodes)), degrees)
        edges = np.arange(len(rows)) + (starts - np.cumsum(degrees) + degrees)[rows]
        weights = adjacency.data[edges] / adjacency.data[edges].max(initial=1e-300)
        seen, places = np.unique(np.r_[nodes, adjacency.indices[edges]], return_inverse=True)
        own, columns = places[: len(nodes)], places[len(nodes) :]
        matrix = csr_array(
            (weights, columns, np.r_[0, np.cumsum(degrees)]), (len(nodes), len(seen))
        )
        others = np.delete(np.arange(len(seen)), own)
        strengths = np.bincount(rows, weights, len(nodes)).clip(1e-300)
        shares = degrees / max(adjacency.nnz, 1)
        return cls(
            nodes, matrix[:, own], strengths, degrees, shares, seen[others], matrix[:, others]
        )

    def conductance(self, members: Mask) -> float:
        sums = members @ self.inner @ members, self.strengths @ members, self.shares @ members
        return float(_conductance(*sums))


def local_community(graph: Graph, seeds: Ints, max_size: int) -> list[Any]:
    """The names of the seeds, and then of the other members from the closest down."""
    adjacency, nodes, n_seeds = graph.adjacency, seeds, len(seeds)
    while True:
        region = Region.of(adjacency, nodes)
        pagerank = _normalised_pagerank(region, n_seeds)
        is_last = not len(region.frontier) or len(nodes) >= 4 * max_size
        if is_last or len(nodes) >= FIRST_REGION:
            members = _first_minimum(region, pagerank, n_seeds, max_size, is_last)
            if members is not None:
                break
        degrees = adjacency.indptr[region.frontier + 1] - adjacency.indptr[region.frontier]
        inflow = _round_scores(pagerank @ region.outer / degrees)
        count = min(max(len(nodes), FIRST_REGION // 2), len(inflow))
        nodes = np.r_[nodes, region.frontier[inflow >= np.partition(inflow, -count)[-count]]]

    def rank_members(members: Mask) -> Ints:
        others = n_seeds + np.flatnonzero(members[n_seeds:])
        others = others[Nodes.of(graph.nodes[node] for node in nodes[others].tolist()).order]
        return np.r_[:n_seeds, others[np.argsort(-pagerank[others], kind="stable")]]

    part = _refine_members(
        region, _seeds_part(region, rank_members(members), n_seeds), n_seeds, max_size
    )
    if region.conductance(part) <= LOOSER * region.conductance(members):
        members = part
    return [graph.nodes[node] for node in nodes[rank_members(members)].tolist()]


def _normalised_pagerank(region: Region, n_seeds: int) -> Floats:
    """PageRank over strength, for walks from the seeds that end when they leave the region."""
    start = 1.0 * (np.arange(len(region.nodes)) < n_seeds)
    pagerank = start
    for _ in range(STEPS):
        pagerank = start + DAMPING * (region.inner @ pagerank) / region.strengths
    return _round_scores(pagerank)


def _round_scores(scores: Floats) -> Floats:
    fractions, exponents = np.frexp(scores)
    return np.ldexp(fractions.round(DIGITS), exponents)


def _conductance(inside: Floats, volume: Floats, share: Floats) -> Floats:
    """The share of a group's weight that leaves it, over the share that would by chance."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(share < 1 - 1e-9, (1 - inside / volume) / (1 - share), 1).round(DIGITS)


def _first_minimum(
    region: Region, pagerank: Floats, n_seeds: int, max_size: int, is_last: bool
) -> Mask | None:
    """The members at the first minimum of conductance, or None if the region is too small."""
    ranking = np.r_[np.full(n_seeds, np.inf), pagerank[n_seeds:]]
    order = np.argsort(-ranking, kind="stable")
    to_earlier = tril(region.inner[order][:, order]).sum(axis=1)
    # Nodes with equal scores enter together, so that their order makes no difference.
    ends = np.flatnonzero(np.r_[ranking[order][1:] != ranking[order][:-1], True])
    columns = 2 * to_earlier, region.strengths[order], region.shares[order], region.degrees[order]
    *sums, edge_ends = (np.cumsum(column)[ends] for column in columns)
    scores = _conductance(*sums)
    errors = scores / np.sqrt(edge_ends.clip(1))
    start, stop = 0, max(int(np.searchsorted(ends, max_size)), 1)
    while start < stop:
        bounds = np.minimum.accumulate(np.maximum(RISE * scores, scores + RISE_Z * errors)[start:])
        if not (has_risen := scores[start:] > bounds).any():
            break
        risen = start + int(has_risen.argmax())
        size = ends[start + scores[start : min(risen, stop)].argmin()] + 1
        if 2 * size > len(order) and not is_last:
            return None
        members = _refine_members(region, ranking >= ranking[order[size - 1]], n_seeds, max_size)
        if _holds_seeds(region, members, n_seeds):
            return members
        start = risen
    if not is_last:
        return None
    size = len(order) if len(order) <= max_size else ends[scores[:stop].argmin()] + 1
    members = ranking >= ranking[order[size - 1]]
    return members if members.all() else _refine_members(region, members, n_seeds, max_size)


def _holds_seeds(region: Region, members: Mask, n_seeds: int) -> bool:
    """Whether the seeds belong to the group, and do not just lie next to it."""
    inside = (region.inner @ members)[:n_seeds].sum() / region.strengths[:n_seeds].sum()
    return round(inside, DIGITS) >= LEAST_SEED_SHARE * (1 - region.conductance(members))


def _seeds_part(region: Region, members: Ints, n_seeds: int) -> Mask:
    """The members without any parts that are barely linked to the seeds' parts.

    Walks reach the communities of the seeds' neighbours too, which can hide the first minimum.
    """
    kept = np.zeros(len(region.nodes), np.bool_)
    network = network_of(region.inner[members][:, members])
    parts = maximise_modularity(network, PART_RESOLUTION, new_state(generator(0)))
    kept[members] = np.isin(parts, parts[:n_seeds])
    return kept


def _refine_members(region: Region, members: Mask, n_seeds: int, max_size: int) -> Mask:
    """Let nodes join and leave while that lowers the conductance. Those cut off then leave."""
    best, lowest = members, np.inf
    for _ in range(REFINEMENTS):
        score = region.conductance(members)
        if score >= lowest or members.sum() > max_size:
            break
        best, lowest = members, score
        needed = (1 - score * (1 - 2 * region.shares @ members)) / 2
        members = (region.inner @ members / region.strengths - needed).round(DIGITS) > 0
        members[:n_seeds] = True
    piece_of = connected_components(region.inner[best][:, best], directed=False)[1]
    best[best] = np.isin(piece_of, piece_of[:n_seeds])
    return best
