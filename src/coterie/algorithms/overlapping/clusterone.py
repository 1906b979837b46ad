from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from coterie.algorithms.overlapping._fitness import fitness_after
from coterie.algorithms.overlapping._group import REAL_GAIN, Group, toggle
from coterie.algorithms.shared.edges import entry_rows
from coterie.core import progress
from coterie.core.arrays import Ints
from coterie.core.cover import membership_matrix
from coterie.core.method import algorithm
from coterie.core.numerics.forests import component_labels, groups_of_pairs
from coterie.core.numerics.kernel import kernel
from coterie.core.numerics.units import in_mean_edges
from coterie.core.parameter import Parameter

MAX_MATCH = 0.8
MIN_SIZE = 3
FREE_SIZE = 4  # as in the authors' program, a group reaches this size at any density


@algorithm(
    family="overlapping",
    output="cover",
    weighted=True,
    traits=["overlapping"],
    parameters={
        "min_density": Parameter(
            float, "the density that a growing group keeps", (0.2, 0.3, 0.5), at_least=0, at_most=1
        ),
        "penalty": Parameter(
            float, "the unseen edges that each node is assumed to have", default=2.0, at_least=0
        ),
    },
    citation="Nepusz, Yu and Paccanaro (2012), Nature Methods 9:471",
    revision=1,
)
def clusterone(adjacency: csr_array, penalty: float) -> Callable[..., list[Ints]]:
    """ClusterONE: grow cohesive groups from the best-connected nodes, and unite near copies.

    The penalty and the density are measured in edges of mean weight.
    """
    weights = in_mean_edges(adjacency).data
    strengths = np.bincount(adjacency.indices, weights)
    # Cohesiveness, inside / (inside + boundary + penalties), rises and falls with this fitness.
    group = Group.on(adjacency, weights, strengths + penalty)
    seeds = np.argsort(-strengths.round(9), kind="stable").tolist()

    def communities(min_density: float) -> list[Ints]:
        covered, grown = np.zeros(len(seeds), bool), []
        for seed in progress.track(seeds, "Growing communities"):
            if not covered[seed]:
                group.reset(seed)
                # The nodes of a rejected group may still be seeds.
                if _grow(group, min_density):
                    grown.append(group.members())
                    covered[grown[-1]] = True
        return _unite_near_copies(grown, len(seeds)) if grown else []

    return communities


def _unite_near_copies(groups: list[Ints], n: int) -> list[Ints]:
    membership = membership_matrix(groups, n)
    shared = csr_array(membership.T @ membership)
    sizes = shared.diagonal()
    one, other = entry_rows(shared), shared.indices
    is_match = shared.data**2 / (sizes[one] * sizes[other]) > MAX_MATCH
    labels = component_labels(len(groups), one[is_match], other[is_match])
    return groups_of_pairs(entry_rows(membership), labels[membership.indices])


@kernel
def _grow(group: Group, min_density: float) -> bool:
    """Climb to a peak of cohesiveness. False if the group ends too small or too sparse."""
    tally = group.tally[0]
    moves = _best_moves(group, min_density)
    while len(moves):
        for node in moves:
            toggle(group, node)
        moves = _best_moves(group, min_density)
    needed = min_density * tally.size * (tally.size - 1)
    return tally.size >= MIN_SIZE and tally.inner * REAL_GAIN >= needed


@kernel
def _best_moves(group: Group, min_density: float) -> Ints:
    """All the additions, or else all the removals, that tie for the greatest gain."""
    tally = group.tally[0]
    needed = min_density * tally.size * (tally.size + 1) if tally.size >= FREE_SIZE else 0.0
    present = tally.inner / tally.volume
    moves, count, best = np.empty(tally.reach, np.int64), 0, present
    # Members come last, so that a removal wins a tie with an addition.
    for place in range(tally.reach - 1, -1 if tally.size > 1 else 0, -1):
        node = group.order[place]
        fitness = fitness_after(group.nodes[node], tally, 1.0)
        if fitness <= present * REAL_GAIN or fitness * REAL_GAIN < best:
            continue
        if place < tally.size:
            if _is_cut_node(group, place):
                continue
            if count and group.nodes[moves[0]].place >= tally.size:
                count = 0
        elif (tally.inner + 2 * group.nodes[node].weight) * REAL_GAIN < needed:
            continue
        if fitness > best * REAL_GAIN:
            count, best = 0, fitness
        moves[count] = node
        count += 1
    return moves[:count]


@kernel
def _is_cut_node(group: Group, place: int) -> bool:
    """Whether the group would fall apart without the member at this place."""
    size = group.tally[0].size
    queue, is_seen = np.empty(size, np.int64), np.zeros(size, np.bool_)
    queue[0], done, queued = (place + 1) % size, 0, 1
    is_seen[place] = is_seen[queue[0]] = True
    while done < queued:
        node = group.order[queue[done]]
        done += 1
        for edge in range(group.indptr[node], group.indptr[node + 1]):
            other = group.nodes[group.indices[edge]].place
            if other < size and not is_seen[other]:
                is_seen[other], queue[queued] = True, other
                queued += 1
    return queued < size - 1
