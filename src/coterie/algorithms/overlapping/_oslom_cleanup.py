"""OSLOM's kernels: propose groups, and clean one until all its members are significant."""

from typing import Any

import numpy as np

from coterie.algorithms.overlapping._group import Group, fill, toggle
from coterie.algorithms.overlapping._oslom_scores import (
    critical_chance,
    link_score,
    rank_chance,
    weighted_score,
)
from coterie.core.arrays import Floats, Ints, Mask
from coterie.core.numerics.kernel import kernel
from coterie.core.numerics.seeds import State, uniform

WORST_ADMITTED = 0.1
LONGEST_QUEUE = 100  # scores beyond about this rank among uniform ones are not tested
GROWTH_ROUNDS = 10
EXPELLED_SHARE = 50  # a large group sheds one in this many members between tests


@kernel
def regroup(group: Group, weighted: bool, labels: Ints, order: Ints, state: State) -> int:
    """Move each node to the neighbouring label where it scores best. Returns how many moved."""
    n, indptr, indices = len(labels), group.indptr, group.indices
    sizes, ends = np.zeros(n, np.int64), np.zeros(n, np.int64)
    boundaries, edges, surprises = np.zeros(n, np.int64), np.zeros(n, np.int64), np.zeros(n)
    for node in range(n):
        sizes[labels[node]] += 1
        for edge in range(indptr[node], indptr[node + 1]):
            ends[labels[node]] += 1
            boundaries[labels[node]] += labels[indices[edge]] != labels[node]
    moved = 0
    for node in order:
        own, degree = labels[node], indptr[node + 1] - indptr[node]
        for edge in range(indptr[node], indptr[node + 1]):
            edges[labels[indices[edge]]] += 1
            surprises[labels[indices[edge]]] += group.weights[edge]
        sizes[own] -= 1
        ends[own] -= degree
        boundaries[own] += 2 * edges[own] - degree
        best, lowest, best_edges = own, 2.0, edges[own]
        for edge in range(indptr[node], indptr[node + 1]):
            label = labels[indices[edge]]
            inside, boundary = edges[label], boundaries[label]
            if inside:
                free_ends = len(indices) - ends[label]
                score = link_score(inside, degree, boundary, free_ends, uniform(state))
                if weighted:
                    crowding = (n - sizes[label] + 1) / (boundary // inside + 2)
                    crowding = crowding if crowding > 1 else 1.0
                    score = weighted_score(score, crowding, inside, surprises[label])
                if score < lowest:
                    best, lowest, best_edges = label, score, inside
                edges[label], surprises[label] = 0, 0.0
        sizes[best] += 1
        ends[best] += degree
        boundaries[best] += degree - 2 * best_edges
        labels[node] = best
        moved += best != own
    return moved


@kernel
def add_neighbours(group: Group, weighted: bool, count: int, state: State) -> None:
    """Add the best neighbour so many times, significant or not."""
    tally = group.tally[0]
    for _ in range(count):
        drawn = draw_scores(group, weighted, tally.size, tally.reach, state)
        if len(drawn):
            best = 0
            for place in range(len(drawn)):
                if drawn[place] < drawn[best]:
                    best = place
            toggle(group, group.order[tally.size + best])


@kernel
def clean_group(
    group: Group, weighted: bool, members: Ints, grows: bool, threshold: float, state: State
) -> None:
    """One random trial: admit outsiders if it `grows`, then shed what chance explains."""
    fill(group, members)
    tally = group.tally[0]
    is_own = np.zeros(len(group.order), np.bool_)
    rounds = GROWTH_ROUNDS if grows else 0
    while True:
        size = tally.size
        if not rounds:
            for place in range(size):
                is_own[group.order[place]] = True
        while tally.size and not _admit(group, weighted, rounds > 0, is_own, threshold, state):
            _expel_worst(group, weighted, state)
        if not rounds:
            return
        rounds = rounds - 1 if tally.size > size else 0


@kernel
def draw_scores(group: Group, weighted: bool, first: int, last: int, state: State) -> Floats:
    """A random score for the node at each of these places. A member is scored as if it left."""
    tally = group.tally[0]
    drawn = np.empty(last - first)
    for place in range(first, last):
        node = group.order[place]
        inside, degree = group.nodes[node].edges, group.indptr[node + 1] - group.indptr[node]
        is_member = place < tally.size
        boundary = tally.ends - tally.inner_ends + is_member * (2 * inside - degree)
        free_ends = len(group.indices) - tally.ends + is_member * degree
        score = link_score(inside, degree, boundary, free_ends, uniform(state))
        if weighted:
            outsiders, neighbours = len(group.order) - tally.size, tally.reach - tally.size
            crowding = (outsiders + 1 + is_member) / (neighbours + 1 + is_member)
            score = weighted_score(score, crowding, inside, group.nodes[node].weight)
        drawn[place - first] = score
    return drawn


@kernel
def _admit(
    group: Group, weighted: bool, anyone: bool, is_own: Mask, threshold: float, state: State
) -> bool:
    """Add the best neighbours, if some number of them are together too good for chance."""
    tally = group.tally[0]
    outsiders = (tally.reach if weighted else len(group.order)) - tally.size
    drawn = draw_scores(group, weighted, tally.size, tally.reach, state)
    queue, queued = np.empty(len(drawn), np.int64), 0
    for place in range(len(drawn)):  # sorts the hopeful ones in place, by insertion
        node, score = group.order[tally.size + place], drawn[place]
        if (
            (anyone or is_own[node])
            and score <= WORST_ADMITTED
            and score * outsiders <= LONGEST_QUEUE
        ):
            slot = queued
            while slot and drawn[slot - 1] > score:
                drawn[slot], queue[slot] = drawn[slot - 1], queue[slot - 1]
                slot -= 1
            drawn[slot], queue[slot] = score, node
            queued += 1
    admitted, critical = 0, critical_chance(outsiders, threshold)
    for rank in range(1, queued + 1):
        if rank_chance(rank, outsiders, drawn[rank - 1]) < critical:
            admitted = rank
            if anyone:
                break
        elif admitted:
            break
    for slot in range(admitted):
        toggle(group, queue[slot])
    return admitted > 0


@kernel
def _expel_worst(group: Group, weighted: bool, state: State) -> None:
    size = group.tally[0].size
    first: Any = np.int64(0)  # a literal 0 would compile `draw_scores` a second time
    drawn, members = draw_scores(group, weighted, first, size, state), group.order[:size].copy()
    for _ in range(1 + size // EXPELLED_SHARE):
        worst = 0
        for place in range(size):
            if drawn[place] > drawn[worst]:
                worst = place
        drawn[worst] = -1.0
        toggle(group, members[worst])
