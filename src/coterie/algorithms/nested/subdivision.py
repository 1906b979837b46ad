"""Look inside communities for smaller ones, which tell how high the resolution must go."""

from functools import partial

import numpy as np

from coterie.algorithms.nested.cores import Cores
from coterie.algorithms.nested.planted_partition import (
    TINY,
    description_length_gain,
    tally_communities,
)
from coterie.algorithms.shared.interiors import Interior, map_interiors
from coterie.algorithms.shared.local_moving import optimised
from coterie.algorithms.shared.network import renumber, representatives
from coterie.core.arrays import Ints
from coterie.core.numerics.seeds import State, substate

FEW_SWEEPS = 3  # enough to find groups, and cheap in a community that has none
MAX_DEPTH = 8


def subdivide(nodes: Cores, labels: Ints, state: State) -> Ints:
    """Split each community, as a graph of its own, for as long as that shortens its description."""

    def split(interior: Interior) -> tuple[Ints, Ints]:
        inner, members, blocks = interior
        # With these volumes, a price of 1 is a resolution of 1 in each block.
        scaled = inner.volumes / np.sqrt(np.bincount(blocks, inner.volumes) + TINY)[blocks]
        parts = optimised(inner.with_volumes(scaled), 1.0, substate(state, members[0]), FEW_SWEEPS)
        leaders = representatives(parts)
        tallies, graph_of = tally_communities(Cores.of_nodes(inner), parts), blocks[leaders]
        by_block = partial(np.bincount, graph_of)
        gains = description_length_gain(tallies, nodes.edge_weight, by_block, graph_of)
        is_split = (gains > 0)[blocks]
        return members[is_split], members[leaders[parts[is_split]]]

    chosen = None
    for _ in range(MAX_DEPTH):
        splits = map_interiors(split, nodes.network, labels, chosen)
        moved, leaders = map(np.concatenate, zip(*splits, strict=True))
        if not len(moved):
            break
        labels = representatives(labels)[labels]
        labels[moved] = leaders
        chosen = np.zeros(renumber(labels), np.bool_)
        chosen[labels[moved]] = True
    return labels
