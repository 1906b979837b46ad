from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from coterie.algorithms.overlapping._group import Group, fill, toggle
from coterie.core.arrays import Floats, Ints
from coterie.core.method import COMMUNITY_COUNT, algorithm
from coterie.core.numerics.kernel import kernel
from coterie.core.numerics.units import in_mean_edges
from coterie.core.parameter import Parameter

CONTINUATION = 0.99
PRECISION = 2  # the walk is followed until it has spread over this many times the volume allowed


@algorithm(
    output="cover",
    weighted=True,
    traits=["overlapping", "spreading"],
    parameters={
        "k": COMMUNITY_COUNT,
        "growth": Parameter(
            float,
            "a community's largest volume, as a multiple of its seed's neighbourhood",
            (1.0, 3.0, 10.0),
            at_least=1,
        ),
    },
    citation="Whang, Gleich and Dhillon (2013), CIKM",
    simplifies="growth, a cap on a community's volume, is Coterie's own and decides the answer: "
    "the authors try many sizes for each seed and keep the least conductance, so their program "
    "gives other communities. Instead of setting aside the parts that hang by one edge, it ends by "
    "spreading the communities to every node left out.",
)
def nise(adjacency: csr_array, growth: float) -> Callable[..., list[Ints]]:
    """Spread personalised PageRank from k scattered hubs, and cut each at least conductance."""
    group = Group.on(in_mean_edges(adjacency))
    seeds = iter(_spread_hubs(group))
    found: dict[bytes, Ints] = {}

    def first_communities(k: int) -> list[Ints]:
        while len(found) < k and (seed := next(seeds, None)) is not None:
            community = np.sort(_expand_seed(group, seed, growth))
            found[community.tobytes()] = community
        return _spread(group, list(found.values())[:k])

    return first_communities


def _spread_hubs(group: Group) -> list[int]:
    """Nodes by falling degree, with those next to an earlier seed put off until the end."""
    is_near_seed = np.zeros(len(group.order), bool)
    seeds: list[int] = []
    reserves: list[int] = []
    for node in np.argsort(-group.nodes["cost"].round(9), kind="stable").tolist():
        if is_near_seed[node]:
            reserves.append(node)
        else:
            seeds.append(node)
            is_near_seed[group.neighbourhood(node)] = True
    return seeds + reserves


def _expand_seed(group: Group, seed: int, growth: float) -> Ints:
    strengths, start = group.nodes["cost"], group.neighbourhood(seed)
    allowed = min(growth * strengths[start].sum(), strengths.sum())
    scores = _pagerank(group, start, 1 / (PRECISION * allowed))
    reached = np.flatnonzero(scores)
    ranked = reached[np.argsort(-(scores[reached] / strengths[reached]), kind="stable")]
    return ranked[: _best_prefix(group, ranked, allowed, strengths.sum())]


def _spread(group: Group, communities: list[Ints]) -> list[Ints]:
    """Hand each uncovered node to a community. Components without a seed go to the last."""
    labels = np.full(len(group.order), -1)
    for label, community in enumerate(communities):
        labels[community] = label
    uncovered = np.flatnonzero(labels < 0)
    _adopt_labels(group, np.flatnonzero(labels >= 0), labels, np.zeros(len(communities)))
    adopted = labels[uncovered] % len(communities)
    return [
        np.concatenate([community, uncovered[adopted == label]])
        for label, community in enumerate(communities)
    ]


@kernel
def _adopt_labels(group: Group, covered: Ints, labels: Ints, weight_to: Floats) -> None:
    """Nearest first, each unlabelled node takes the label with most weight around it."""
    fill(group, covered)
    tally = group.tally[0]
    while tally.size < tally.reach:
        node, best = group.order[tally.size], 0
        for edge in range(group.indptr[node], group.indptr[node + 1]):
            label = labels[group.indices[edge]]
            if label >= 0:
                weight_to[label] += group.weights[edge]
                if weight_to[label] > weight_to[best]:
                    best = label
        for label in range(len(weight_to)):
            weight_to[label] = 0.0
        labels[node] = best
        toggle(group, node)


@kernel
def _pagerank(group: Group, start: Ints, tolerance: float) -> Floats:
    """Push probability onwards from each node that holds more than `tolerance` of its volume."""
    n = len(group.order)
    scores, residues = np.zeros(n), np.zeros(n)
    queue, is_queued = np.empty(n, np.int64), np.zeros(n, np.bool_)
    done = queued = 0
    for node in start:
        residues[node], is_queued[node], queue[queued] = 1 / len(start), True, node
        queued += 1
    while done < queued:
        node = queue[done % n]
        done += 1
        scores[node] += residues[node]
        pushed = CONTINUATION * residues[node] / group.nodes[node].cost
        residues[node], is_queued[node] = 0.0, False
        for edge in range(group.indptr[node], group.indptr[node + 1]):
            other = group.indices[edge]
            residues[other] += pushed * group.weights[edge]
            if not is_queued[other] and residues[other] > tolerance * group.nodes[other].cost:
                is_queued[other], queue[queued % n] = True, other
                queued += 1
    return scores


@kernel
def _best_prefix(group: Group, ranked: Ints, allowed: float, total: float) -> int:
    """How many of the ranked nodes give the least conductance within the volume allowed."""
    fill(group, ranked[:0])
    tally = group.tally[0]
    best, lowest = 1, np.inf
    for node in ranked:
        toggle(group, node)
        if tally.volume > allowed * (1 + 1e-9):
            break
        if tally.reach == tally.size:
            return tally.size if tally.size < len(group.order) or tally.size < 3 else best
        smaller_side = tally.volume if 2 * tally.volume < total else total - tally.volume
        conductance = (tally.volume - tally.inner) / smaller_side
        if conductance < lowest - 1e-9:
            best, lowest = tally.size, conductance
    return best
