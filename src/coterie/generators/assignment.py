"""Assign each node to communities that are large enough for its edges inside them."""

import numpy as np

from coterie.core.arrays import Floats, Ints
from coterie.core.numerics.kernel import kernel
from coterie.generators.power_laws import draw_sizes

SIZE_SAMPLES = 20
SWAP_TRIES = 2000


def assign_communities(
    members: Ints,
    shares: Ints,
    smallest: int,
    largest: int,
    exponent: float,
    rng: np.random.Generator,
) -> Ints | None:
    """The community of each membership. None if a node is in one twice, or two are identical.

    `members` is the node of each membership, in rising order, and `shares` its degree there.
    """
    law = len(members), smallest, largest, exponent
    samples = [draw_sizes(*law, rng) for _ in range(SIZE_SAMPLES)]
    # If there is room, an overlapping node joins communities that fit its whole inner degree,
    # and not only the small ones that would fit its share in each.
    for wanted in (np.bincount(members, shares).astype(np.int64)[members], shares):
        by_degree = np.argsort(-wanted, kind="stable")
        needs = np.minimum(wanted[by_degree] + 1, largest)
        shortfalls = [np.maximum(needs - np.repeat(each, each), 0).sum() for each in samples]
        if min(shortfalls) == 0:
            break
    sizes = samples[np.argmin(shortfalls)]
    slots = np.repeat(np.arange(len(sizes)), sizes)
    large_enough = np.searchsorted(-sizes[slots], -needs, side="right")
    _shuffle_slots(slots, large_enough, rng.random(len(slots)))
    communities = np.empty_like(slots)
    communities[by_degree] = slots
    if not _remove_repeats(members, communities, shares, sizes, rng):
        return None
    signatures = np.bincount(communities, rng.random(members[-1] + 1)[members])
    return communities if len(np.unique(signatures)) == len(sizes) else None


@kernel
def _shuffle_slots(slots: Ints, large_enough: Ints, uniform: Floats) -> None:
    """A shuffle in which turn t takes a free one of the first `large_enough[t]` slots."""
    for turn in range(len(slots)):
        taken = turn + int(uniform[turn] * max(large_enough[turn] - turn, 1))
        slots[turn], slots[taken] = slots[taken], slots[turn]


def _remove_repeats(
    members: Ints, communities: Ints, shares: Ints, sizes: Ints, rng: np.random.Generator
) -> bool:
    """Swap slots until no node is twice in one community. False if that cannot be done."""
    starts = np.r_[0, np.cumsum(np.bincount(members))]
    if len(starts) > len(members):
        return True

    def may_move(membership: int, community: int) -> bool:
        node = members[membership]
        room = min(shares[membership] + 1, sizes[communities[membership]])
        held = communities[starts[node] : starts[node + 1]].tolist()
        return sizes[community] >= room and community not in held

    pairs = members * len(sizes) + communities
    order = np.argsort(pairs, kind="stable")
    for twice in order[1:][np.diff(pairs[order]) == 0]:
        for other in rng.integers(len(members), size=SWAP_TRIES):
            if may_move(twice, communities[other]) and may_move(other, communities[twice]):
                communities[[twice, other]] = communities[[other, twice]]
                break
        else:
            return False
    return True
