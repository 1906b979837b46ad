"""Random simple graphs with given degrees, inside each community and between communities.

The ends of edges are paired at random. A pair that would be a loop, a repeat or on the wrong
side of a boundary then swaps ends with other pairs, until it fits or runs out of tries.
"""

import numpy as np

from coterie.core import progress
from coterie.core.arrays import Ints
from coterie.core.numerics.kernel import kernel
from coterie.core.numerics.seeds import State, below, new_state, shuffle

ENDS_PER_CALL = 500_000
MOST_SWAPS = 1000


def wire(
    members: Ints, communities: Ints, shares: Ints, outer: Ints, rng: np.random.Generator
) -> tuple[Ints, Ints]:
    """The edges inside communities, and those whose ends share none.

    Node `members[i]` needs `shares[i]` edges in `communities[i]`; `members` never falls. Node i
    needs `outer[i]` edges besides.
    """
    n, state = len(outer), new_state(rng)
    degrees = outer + np.bincount(members, shares, n).astype(np.int64)
    starts = np.cumsum(degrees) - degrees
    lists = starts, starts.copy(), np.empty(degrees.sum(), np.int32)

    def pair_ends(ends: Ints, bounds: Ints, first_membership: Ints) -> Ints:
        made = np.zeros(len(ends), bool)
        _pair_up(ends, bounds, made, *lists, first_membership, communities, state)
        advance(len(ends))
        return ends[made].reshape(-1, 2)

    order = np.argsort(communities * (shares.max() + 1) + shares, kind="stable")
    ends = np.repeat(members[order], shares[order]).astype(np.int32)
    bounds = np.r_[0, np.cumsum(np.bincount(communities, shares))].astype(np.int64)
    step = max(1, len(bounds) * ENDS_PER_CALL // max(len(ends), 1))
    batches = [bounds[first : first + step + 1] for first in range(0, len(bounds) - 1, step)]
    no_memberships = np.zeros(n + 1, np.int64)
    with progress.step("Wiring the graph", float(degrees.sum())) as advance:
        inside = [
            pair_ends(ends[each[0] : each[-1]], each - each[0], no_memberships) for each in batches
        ]
        order = np.argsort(degrees, kind="stable")
        ends = np.repeat(order.astype(np.int32), outer[order])
        first_membership = np.r_[0, np.cumsum(np.bincount(members))]
        return np.vstack(inside), pair_ends(ends, np.array([0, len(ends)]), first_membership)


@kernel
def _pair_up(
    ends: Ints,
    bounds: Ints,
    made: np.ndarray,
    starts: Ints,
    stops: Ints,
    neighbours: Ints,
    first_membership: Ints,
    communities: Ints,
    state: State,
) -> None:
    """Rearrange each segment of `ends` into pairs, and mark those that became edges.

    A node's neighbours so far lie from its start to its stop. Two nodes may not be paired if
    they share a community. An odd segment leaves out its last end, which should belong to a node
    of high degree.
    """

    def may_add_edge(node: int, other: int) -> bool:
        fits = node != other
        for mine in range(first_membership[node], first_membership[node + 1]):
            for theirs in range(first_membership[other], first_membership[other + 1]):
                fits &= communities[mine] != communities[theirs]
        for place in range(starts[node], stops[node]):
            fits &= neighbours[place] != other
        return fits

    def add_edge(node: int, other: int) -> None:
        neighbours[stops[node]], neighbours[stops[other]] = other, node
        stops[node] += 1
        stops[other] += 1

    def drop_neighbour(node: int, other: int) -> None:
        place = starts[node]
        while neighbours[place] != other:
            place += 1
        stops[node] -= 1
        neighbours[place] = neighbours[stops[node]]

    for segment in range(len(bounds) - 1):
        first, count = bounds[segment], (bounds[segment + 1] - bounds[segment]) // 2
        shuffle(state, ends[first : first + 2 * count])
        # A segment that cannot be wired must not cost more than a constant for each pair.
        budget = 150 * count + MOST_SWAPS
        for swaps in (0, MOST_SWAPS // 10, MOST_SWAPS, MOST_SWAPS):
            for pair in range(first, first + 2 * count, 2):
                left = swaps
                while not made[pair]:
                    if may_add_edge(ends[pair], ends[pair + 1]):
                        add_edge(ends[pair], ends[pair + 1])
                        made[pair] = made[pair + 1] = True
                        break
                    if min(left, budget) == 0:
                        break
                    left, budget = left - 1, budget - 1
                    side, offset = below(state, 2), below(state, 2 * count)
                    mover, partner = pair + side, pair + 1 - side
                    stays, leaves = first + offset, first + (offset ^ 1)
                    if not may_add_edge(ends[mover], ends[stays]):
                        continue
                    if not made[stays]:
                        ends[partner], ends[stays] = ends[stays], ends[partner]
                    # The late swaps, which may be the last, take no node's only edge.
                    elif 2 * left > swaps or stops[ends[leaves]] > starts[ends[leaves]] + 1:
                        drop_neighbour(ends[stays], ends[leaves])
                        drop_neighbour(ends[leaves], ends[stays])
                        add_edge(ends[mover], ends[stays])
                        ends[mover], ends[leaves] = ends[leaves], ends[mover]
