"""One group of nodes that grows and shrinks, with its edges to every node kept up to date."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from coterie.core import progress
from coterie.core.arrays import Floats, Ints, Mask
from coterie.core.numerics.csr import csr_indices
from coterie.core.numerics.kernel import kernel
from coterie.core.parameter import Parameter

# What a node adds to the volume; the weight and number of its edges into the group; its place.
NODE = np.dtype([("cost", "f8"), ("weight", "f8"), ("edges", "i8"), ("place", "i8")])
# Inner edges count twice, in `inner` by weight and in `inner_ends` by number.
TALLY = np.dtype(
    [
        ("size", "i8"),
        ("reach", "i8"),
        ("inner", "f8"),
        ("volume", "f8"),
        ("inner_ends", "i8"),
        ("ends", "i8"),
    ]
)
# A move must gain this factor, so that rounding errors cannot undo and redo it for ever.
REAL_GAIN = 1 + 1e-9
UNLABELLED = -2


class Group(NamedTuple):
    """`order` lists the members up to `size`, then their neighbours up to `reach`."""

    indptr: Ints
    indices: Ints
    weights: Floats
    nodes: NDArray[Any]
    order: Ints
    tally: NDArray[Any]

    @classmethod
    def on(
        cls, adjacency: csr_array, weights: Floats | None = None, costs: Floats | None = None
    ) -> "Group":
        """An empty group. By default, weights are the graph's and costs are their sums."""
        n = adjacency.shape[0]
        weights = np.array(adjacency.data if weights is None else weights, float)
        nodes = np.zeros(n, NODE)
        nodes["place"] = np.arange(n)
        nodes["cost"] = np.bincount(adjacency.indices, weights, n) if costs is None else costs
        layout = csr_indices(adjacency, np.int32)
        return cls(*layout, weights, nodes, np.arange(n), np.zeros(1, TALLY))

    def members(self) -> Ints:
        return self.order[: self.tally["size"][0]].copy()

    def boundary(self) -> Ints:
        """The outsiders that have an edge into the group."""
        return self.order[self.tally["size"][0] : self.tally["reach"][0]].copy()

    def neighbourhood(self, node: int) -> Ints:
        """A node, and then its neighbours."""
        neighbours = self.indices[self.indptr[node] : self.indptr[node + 1]]
        return np.concatenate(([node], neighbours), dtype=np.int64)

    def reset(self, members: Any) -> None:
        fill(self, np.array(members, np.int64, ndmin=1))


def alpha_parameter(*grid: float) -> Parameter:
    return Parameter(float, "higher values give smaller communities", grid, above=0, at_most=10)


def cover_from_seeds(group: Group, seeds: Ints, grow: Callable[[int], bool | None]) -> list[Ints]:
    """Start the group at each seed that is in no community yet, and see what it grows into.

    If `grow` returns False the group is dropped, and its nodes may still be seeds.
    """
    covered = np.zeros(len(group.order), bool)
    communities = []
    for seed in progress.track(seeds.tolist(), "Growing communities"):
        if not covered[seed]:
            group.reset(seed)
            if grow(seed) is not False:
                communities.append(group.members())
                covered[communities[-1]] = True
    return communities


@kernel
def fill(group: Group, members: Ints) -> None:
    """Make the group hold these distinct nodes and no others."""
    tally = group.tally[0]
    for place in range(tally.reach):
        state = group.nodes[group.order[place]]
        state.weight, state.edges = 0.0, 0
    tally.size = tally.reach = tally.inner_ends = tally.ends = 0
    tally.inner = tally.volume = 0.0
    for node in members:
        toggle(group, node)


@kernel
def toggle(group: Group, node: int) -> None:
    """Add a node, or remove it if it is a member."""
    nodes, order, tally = group.nodes, group.order, group.tally[0]
    state = nodes[node]
    sign = -1 if state.place < tally.size else 1
    if state.place >= tally.reach:
        _move(nodes, order, node, tally.reach)
        tally.reach += 1
    _move(nodes, order, node, tally.size - (sign < 0))
    tally.size += sign
    tally.inner += 2 * sign * state.weight
    tally.volume += sign * state.cost
    tally.inner_ends += 2 * sign * state.edges
    tally.ends += sign * (group.indptr[node + 1] - group.indptr[node])
    for edge in range(group.indptr[node], group.indptr[node + 1]):
        neighbour: Any = np.int64(group.indices[edge])
        other = nodes[neighbour]
        other.edges += sign
        other.weight = other.weight + sign * group.weights[edge] if other.edges else 0.0
        if other.place >= tally.reach:
            _move(nodes, order, neighbour, tally.reach)
            tally.reach += 1
        elif other.edges == 0 and other.place >= tally.size:
            tally.reach -= 1
            _move(nodes, order, neighbour, tally.reach)
    if sign < 0 and state.edges == 0:
        tally.reach -= 1
        _move(nodes, order, node, tally.reach)


@kernel
def closest_neighbour(group: Group, allowed: Mask) -> int:
    """The allowed outsider with most edges into the group, then most weight; -1 if none."""
    tally = group.tally[0]
    best, most, heaviest = -1, 0, 0.0
    for place in range(tally.size, tally.reach):
        node = group.order[place]
        state = group.nodes[node]
        if allowed[node] and (
            state.edges > most or (state.edges == most and state.weight > heaviest)
        ):
            best, most, heaviest = node, state.edges, state.weight
    return best


@kernel
def density_with(group: Group, node: int) -> float:
    """The share of its pairs that the group would have linked, if an outsider joined."""
    tally = group.tally[0]
    return (tally.inner_ends + 2 * group.nodes[node].edges) / (tally.size * (tally.size + 1))


@kernel
def _move(nodes: NDArray[Any], order: Ints, node: int, place: int) -> None:
    displaced, vacated = order[place], nodes[node].place
    order[vacated], nodes[displaced].place = displaced, vacated
    order[place], nodes[node].place = node, place


@kernel
def label_pieces(group: Group, labels: Ints) -> int:
    """Number the connected pieces among the members that are `UNLABELLED`, and count them.

    `labels` has an entry for each member's place.
    """
    size, count = len(labels), 0
    stack = np.empty(size, np.int64)
    for first in range(size):
        if labels[first] == UNLABELLED:
            labels[first], stack[0], height = count, group.order[first], 1
            while height:
                height -= 1
                node = stack[height]
                for edge in range(group.indptr[node], group.indptr[node + 1]):
                    place = group.nodes[group.indices[edge]].place
                    if place < size and labels[place] == UNLABELLED:
                        labels[place], stack[height] = count, group.order[place]
                        height += 1
            count += 1
    return count


@kernel
def climb(group: Group, alpha: float, sheds: bool) -> None:
    """Add single nodes while that raises the fitness. If it `sheds`, removals come first."""
    tally = group.tally[0]
    for _ in range(10 * len(group.order)):
        needed = tally.inner / tally.volume**alpha * REAL_GAIN
        chosen = -1
        first = 0 if sheds and tally.size >= 3 else tally.size
        for place in range(first, tally.reach):
            if place == tally.size and chosen >= 0:
                break
            fitness = fitness_after(group.nodes[group.order[place]], tally, alpha)
            if fitness > needed:
                chosen, needed = group.order[place], fitness * REAL_GAIN
        if chosen < 0:
            return
        toggle(group, chosen)


@kernel
def fitness_after(state: Any, tally: Any, alpha: float) -> float:
    """inner / volume ** alpha (Lancichinetti et al. 2009), if this state's node changed sides."""
    sign = -1 if state.place < tally.size else 1
    volume = tally.volume + sign * state.cost
    return (tally.inner + 2 * sign * state.weight) / (volume if alpha == 1 else volume**alpha)
