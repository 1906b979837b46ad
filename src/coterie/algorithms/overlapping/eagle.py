import heapq
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, eye_array, vstack

from coterie.algorithms.overlapping._cliques import at_least, maximal_cliques, smallest_clique
from coterie.algorithms.overlapping._group import Group, fill, toggle
from coterie.algorithms.overlapping._links import edge_ends, edge_numbers
from coterie.algorithms.overlapping._sparse import csr_indices, row_groups
from coterie.algorithms.shared.edges import entry_rows
from coterie.core import progress
from coterie.core.arrays import Ints, Mask
from coterie.core.errors import TooLargeError
from coterie.core.method import algorithm
from coterie.core.numerics.forests import groups_of_pairs
from coterie.core.numerics.kernel import kernel
from coterie.core.numerics.memory import DEFAULT_ALTERNATIVE
from coterie.core.numerics.units import in_mean_edges

MAX_CLIQUES = 100_000
MAX_MEETINGS = 100_000_000
LIMIT = f"at most {MAX_CLIQUES:,} maximal cliques, with {MAX_MEETINGS:,} meetings of two at a node"

# `mass` is the volume with each node divided among its communities; `pull` is scratch space.
COMMUNITY = np.dtype([("volume", "f8"), ("mass", "f8"), ("pull", "f8"), ("changed_at", "i8")])


class _Cover(NamedTuple):
    """Node v is in the communities `holders[starts[v] : starts[v] + counts[v]]`."""

    starts: Ints
    counts: Ints
    groups_of_pairs: Ints
    communities: NDArray[Any]
    edge_numbers: Ints
    sharing: Ints  # for each edge, how many communities hold both ends


@algorithm(
    family="overlapping",
    output="cover",
    weighted=True,
    traits=["overlapping", "modularity"],
    parameters={"clique_size": smallest_clique(3, 4)},
    citation="Shen, Cheng, Cai and Hu (2009), Physica A 388:1706",
    simplifies="only communities that overlap or are linked may merge, and the best level is "
    "not divided again.",
    limit=LIMIT,
)
def eagle(adjacency: csr_array) -> Callable[..., list[Ints]]:
    """Merge maximal cliques, the most alike first, and keep the best overlapping modularity."""
    every_clique = maximal_cliques(adjacency, "eagle")

    def best_level(clique_size: int) -> list[Ints]:
        cliques = at_least(every_clique, clique_size)
        counts = np.bincount(cliques.indices, minlength=adjacency.shape[0])
        _require_few(cliques.shape[0], int(counts @ (counts - 1)) // 2)
        left_out = eye_array(len(counts), format="csr")[np.flatnonzero(counts == 0)]
        first_level = vstack([cliques, left_out], format="csr")
        merges = list(_merges(adjacency, first_level))
        modularities = np.cumsum([0.0, *(gain for _, _, gain in merges)]).round(12)
        labels = np.arange(first_level.shape[0])
        for kept, absorbed, _ in reversed(merges[: modularities.argmax()]):
            labels[absorbed] = labels[kept]
        labels = np.unique(labels, return_inverse=True)[1]
        return groups_of_pairs(first_level.indices, labels[entry_rows(first_level)])

    return best_level


def _require_few(cliques: int, meetings: int) -> None:
    if cliques > MAX_CLIQUES or meetings > MAX_MEETINGS:
        raise TooLargeError(
            f"eagle takes {LIMIT}, and this graph has {cliques:,} with {meetings:,}. "
            + DEFAULT_ALTERNATIVE
        )


def _merges(adjacency: csr_array, first_level: csr_array) -> Iterator[tuple[int, int, float]]:
    """Each merge in turn: the community kept, the one absorbed, and the change in modularity."""
    weights = in_mean_edges(adjacency).data
    group = Group.on(adjacency, weights / weights.sum())
    cover = _first_cover(adjacency, first_level, group)
    members: dict[int, Ints] = dict(
        enumerate(nodes.astype(np.int64) for nodes in row_groups(first_level))
    )
    n = len(members)
    changed_at = cover.communities["changed_at"]
    touched, is_leaving = np.empty(n, np.int64), np.zeros(adjacency.shape[0], bool)
    # Each community offers its best partner among those that have not changed since it did.
    # That set only shrinks, so an outdated offer need not be renewed until it is the best.
    queue: list[tuple[float, int, int]] = []

    def find_partner(community: int) -> None:
        partner, similarity = _most_alike(group, cover, community, members[community], touched)
        if partner >= 0:
            heapq.heappush(queue, (-similarity, community, partner))

    for community in progress.track(range(n), "Comparing cliques"):
        find_partner(community)
    now = 0
    with progress.step("Merging cliques", n - 1) as advance:
        while queue:
            _, community, partner = heapq.heappop(queue)
            if community not in members:
                continue
            if partner in members and changed_at[partner] <= changed_at[community]:
                now += 1
                staying, leaving = members[community], members.pop(partner)
                gain = _absorb(group, cover, community, partner, staying, leaving, is_leaving)
                members[community] = group.members()
                if len(members[community]) > len(staying):
                    changed_at[community] = now
                advance(1)
                yield community, partner, gain
            find_partner(community)


def _first_cover(adjacency: csr_array, first_level: csr_array, group: Group) -> _Cover:
    by_node = first_level.T.tocsr()
    starts, holding = csr_indices(by_node)
    counts, strengths = np.diff(starts), group.nodes["cost"]
    communities = np.zeros(first_level.shape[0], COMMUNITY)
    communities["volume"] = first_level @ strengths
    communities["mass"] = first_level @ (strengths / counts)
    sharing = (by_node @ first_level)[tuple(edge_ends(adjacency).T)].astype(np.int64)
    return _Cover(starts, counts, holding, communities, edge_numbers(adjacency), sharing)


@kernel
def _most_alike(
    group: Group, cover: _Cover, community: int, members: Ints, touched: Ints
) -> tuple[int, float]:
    """The partner with most weight to the community, less what chance would give."""
    fill(group, members)
    tally, communities = group.tally[0], cover.communities
    n_touched = 0
    for place in range(tally.reach):
        node = group.order[place]
        state = group.nodes[node]
        # A shared node is not paired with itself, so its share of the chance term comes back.
        pull = state.weight + (state.cost * state.cost if place < tally.size else 0.0)
        for slot in range(cover.starts[node], cover.starts[node] + cover.counts[node]):
            other = cover.holders[slot]
            if communities[other].pull == 0 and pull > 0:
                touched[n_touched] = other
                n_touched += 1
            communities[other].pull += pull
    partner, best = -1, -np.inf
    for slot in range(n_touched):
        other = touched[slot]
        similarity = communities[other].pull - tally.volume * communities[other].volume
        communities[other].pull = 0.0
        is_older = communities[other].changed_at <= communities[community].changed_at
        if other != community and is_older and similarity > best:
            partner, best = other, similarity
    return partner, best


@kernel
def _absorb(
    group: Group,
    cover: _Cover,
    kept: int,
    absorbed: int,
    staying: Ints,
    leaving: Ints,
    is_leaving: Mask,
) -> float:
    """Move the nodes over one by one, and add up what that does to the modularity."""
    fill(group, staying)
    tally, gain = group.tally[0], 0.0
    for node in leaving:
        is_leaving[node] = True
    for node in leaving:
        is_new = group.nodes[node].place >= tally.size
        count = cover.counts[node]
        before, after = 1 / count, 1 / (count if is_new else count - 1)
        for edge in range(group.indptr[node], group.indptr[node + 1]):
            other, number = group.indices[edge], cover.edge_numbers[edge]
            shared = cover.sharing[number]
            cover.sharing[number] += is_new and group.nodes[other].place < tally.size
            cover.sharing[number] -= is_leaving[other]
            change = after * cover.sharing[number] - before * shared
            gain += 2 * group.weights[edge] * change / cover.counts[other]
        gain += _spread_mass(cover, node, -before * group.nodes[node].cost)
        last = cover.starts[node] + count - 1
        for slot in range(cover.starts[node], last + 1):
            if cover.holders[slot] == absorbed:
                cover.holders[slot] = kept if is_new else cover.holders[last]
                break
        if is_new:
            toggle(group, node)
        else:
            cover.counts[node] -= 1
        gain += _spread_mass(cover, node, after * group.nodes[node].cost)
        is_leaving[node] = False
    cover.communities[kept].volume = tally.volume
    return gain


@kernel
def _spread_mass(cover: _Cover, node: int, amount: float) -> float:
    """Add to the mass of each of a node's communities. Returns the change in modularity."""
    gain = 0.0
    for slot in range(cover.starts[node], cover.starts[node] + cover.counts[node]):
        community = cover.communities[cover.holders[slot]]
        gain -= amount * (2 * community.mass + amount)
        community.mass += amount
    return gain
