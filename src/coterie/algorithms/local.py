"""The community around some seed nodes, found without looking at the rest of the graph.

Nodes are ranked by personalised PageRank over their strength, and each prefix of the ranking is
scored by its conductance (Andersen, Chung and Lang 2006). The community is the first minimum that
the conductance then clearly rises from (Yang and Leskovec 2012). The region that is looked at
doubles until there is one.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, tril
from scipy.sparse.csgraph import connected_components

from coterie.core.arrays import Floats, Ints, Mask

FIRST_REGION = 16  # nodes
GROWTH = 1.0
DAMPING, STEPS = 0.9, 16  # of PageRank
RISE = 1.2  # the factor by which conductance must rise after a minimum
POLISHES = 8
DIGITS = 9  # scores are rounded, as the order of the input changes their last digits


class Region(NamedTuple):
    """Some nodes, the seeds first, with the edges among them and to their other neighbours."""

    nodes: Ints
    inner: csr_array
    strengths: Floats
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
        return cls(nodes, matrix[:, own], strengths, shares, seen[others], matrix[:, others])


def local_community(adjacency: csr_array, seeds: Ints, max_size: int) -> tuple[Ints, Floats]:
    """The members, seeds included, and how close each is to the seeds."""
    nodes, n_seeds = seeds, len(seeds)
    while True:
        region = Region.of(adjacency, nodes)
        closeness = _closeness(region, n_seeds)
        is_last = not len(region.frontier) or len(nodes) >= 4 * max_size
        if is_last or len(nodes) >= FIRST_REGION:
            members = _first_minimum(region, closeness, n_seeds, max_size, is_last)
            if members is not None:
                return nodes[members], closeness[members]
        degrees = adjacency.indptr[region.frontier + 1] - adjacency.indptr[region.frontier]
        pull = _rounded(closeness @ region.outer / degrees)
        count = min(max(int(GROWTH * len(nodes)), FIRST_REGION // 2), len(pull))
        nodes = np.r_[nodes, region.frontier[pull >= np.partition(pull, -count)[-count]]]


def _closeness(region: Region, n_seeds: int) -> Floats:
    """PageRank over strength, for walks from the seeds that end when they leave the region."""
    start = 1.0 * (np.arange(len(region.nodes)) < n_seeds)
    closeness = start
    for _ in range(STEPS):
        closeness = start + DAMPING * (region.inner @ closeness) / region.strengths
    return _rounded(closeness)


def _rounded(scores: Floats) -> Floats:
    fractions, exponents = np.frexp(scores)
    return np.ldexp(fractions.round(DIGITS), exponents)


def _conductance(inside: Floats, volume: Floats, share: Floats) -> Floats:
    """The share of a group's weight that leaves it, over the share that would by chance."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(share < 1 - 1e-9, (1 - inside / volume) / (1 - share), 1).round(DIGITS)


def _first_minimum(
    region: Region, closeness: Floats, n_seeds: int, max_size: int, is_last: bool
) -> Mask | None:
    ranking = np.r_[np.full(n_seeds, np.inf), closeness[n_seeds:]]
    order = np.argsort(-ranking, kind="stable")
    to_earlier = tril(region.inner[order][:, order]).sum(axis=1)
    sums = (
        np.cumsum(each) for each in (2 * to_earlier, region.strengths[order], region.shares[order])
    )
    # Nodes with equal scores enter together, so that their order makes no difference.
    ends = np.flatnonzero(np.r_[ranking[order][1:] != ranking[order][:-1], True])
    scores = _conductance(*(each[ends] for each in sums))
    lowest = np.minimum.accumulate(scores)
    has_risen = scores > RISE * lowest
    if not has_risen.any() and not is_last:
        return None
    stop = min(
        has_risen.argmax() if has_risen.any() else len(ends), np.searchsorted(ends, max_size)
    )
    size = ends[scores[: max(stop, 1)].argmin()] + 1
    if not is_last and 2 * size > len(order):
        return None
    if not has_risen.any() and len(order) <= max_size:
        return np.ones(len(order), np.bool_)
    return _polished(region, ranking >= ranking[order[size - 1]], n_seeds, max_size)


def _polished(region: Region, members: Mask, n_seeds: int, max_size: int) -> Mask:
    """Let nodes join and leave while that lowers the conductance. Those cut off then leave."""
    best, lowest = members, np.inf
    for _ in range(POLISHES):
        weight_to = region.inner @ members
        volume, share = region.strengths @ members, region.shares @ members
        score = float(_conductance(weight_to @ members, volume, share))
        if score >= lowest or members.sum() > max_size:
            break
        best, lowest = members, score
        needed = (1 - score * (1 - 2 * share)) / 2
        members = (weight_to / region.strengths - needed).round(DIGITS) > 0
        members[:n_seeds] = True
    piece_of = connected_components(region.inner[best][:, best], directed=False)[1]
    best[best] = np.isin(piece_of, piece_of[:n_seeds])
    return best
