"""Moves of one node, for the searches that also accept a loss of modularity.

A gain is the change in modularity times the number of edges, so that it is near 1 at any size.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from coterie.core.arrays import Floats, Ints
from coterie.core.numerics.kernel import kernel
from coterie.core.numerics.seeds import State, below
from coterie.core.numerics.units import in_mean_edges

ALONE = -1  # As the target of a move, this stands for a new group.
LEAST_GAIN = 1e-9  # anything less may be rounding
QUENCH = (1e-9,) * 10  # the last temperatures of an annealing settle the smallest gains


class ScaledGraph(NamedTuple):
    """A graph with a mean weight of 1, as kernels take it."""

    indptr: Ints
    indices: Ints
    weights: Floats
    strengths: Floats
    total: float

    @classmethod
    def of(cls, adjacency: csr_array) -> "ScaledGraph":
        scaled = in_mean_edges(adjacency)
        strengths = scaled.sum(axis=1)
        return cls(scaled.indptr, scaled.indices, scaled.data, strengths, float(strengths.sum()))


class Groups(NamedTuple):
    """A partition that changes in place."""

    labels: Ints
    sizes: Ints
    volumes: Floats

    @classmethod
    def of(cls, graph: ScaledGraph, labels: Ints, room: int) -> "Groups":
        """A copy of the labels, with tallies for `room` groups."""
        volumes = np.bincount(labels, graph.strengths, minlength=room).astype(float)
        return cls(labels.copy(), np.bincount(labels, minlength=room), volumes)


@kernel
def random_target(graph: ScaledGraph, groups: Groups, node: int, state: State) -> int:
    """The group of a random neighbour from outside, or `ALONE`."""
    start, stop = graph.indptr[node], graph.indptr[node + 1]
    own, target = groups.labels[node], ALONE
    edge = start + below(state, stop - start + (groups.sizes[own] > 1))
    while edge < stop and target == ALONE:
        group = groups.labels[graph.indices[edge]]
        target = ALONE if group == own else group
        edge += 1
    return target


@kernel
def gain_of_move(graph: ScaledGraph, groups: Groups, node: int, target: int) -> float:
    own, weight_gain = groups.labels[node], 0.0
    for edge in range(graph.indptr[node], graph.indptr[node + 1]):
        group = groups.labels[graph.indices[edge]]
        weight_gain += graph.weights[edge] * ((group == target) - (group == own))
    strength = graph.strengths[node]
    volume = 0.0 if target == ALONE else groups.volumes[target]
    return weight_gain - strength * (volume - groups.volumes[own] + strength) / graph.total


@kernel
def move(graph: ScaledGraph, groups: Groups, node: int, target: int) -> None:
    own = groups.labels[node]
    groups.sizes[own] -= 1
    groups.volumes[own] -= graph.strengths[node]
    if target == ALONE:
        target = vacant_group(groups.sizes, node)
    groups.labels[node] = target
    groups.sizes[target] += 1
    groups.volumes[target] += graph.strengths[node]


@kernel
def vacant_group(sizes: Ints, start: int) -> int:
    """The first empty group from `start` on. The caller makes sure that there is one."""
    while sizes[start]:
        start = (start + 1) % len(sizes)
    return start
