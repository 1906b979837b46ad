"""Look inside communities for smaller ones, which tell how high the resolution must go."""

from functools import partial
from typing import NamedTuple

import numpy as np

from coterie.algorithms.nested.cores import Cores
from coterie.algorithms.nested.planted_partition import (
    TINY,
    description_length_gain,
    tally_communities,
)
from coterie.algorithms.shared.interiors import Interior, map_interiors
from coterie.algorithms.shared.local_moving import maximise_modularity
from coterie.algorithms.shared.network import Network, renumber, representatives
from coterie.core.arrays import Floats, Ints
from coterie.core.numerics.seeds import State, substate

FEW_SWEEPS = 3  # enough to find groups, and cheap in a community that has none
MAX_DEPTH = 8


class PartTallies(NamedTuple):
    tallies: Floats
    block_of: Ints  # for each part
    block_gains: Floats  # the description length that each block gains by its parts


def subdivide(nodes: Cores, labels: Ints, state: State) -> Ints:
    """Split each community, as a graph of its own, for as long as that shortens its description."""

    def split(interior: Interior) -> tuple[Ints, Ints]:
        _, members, blocks = interior
        parts = maximise_modularity(
            *separate_blocks(interior), substate(state, members[0]), FEW_SWEEPS
        )
        is_split = (tally_parts(interior, parts, nodes.edge_weight).block_gains > 0)[blocks]
        leaders = representatives(parts)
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


def separate_blocks(interior: Interior) -> tuple[Network, float]:
    """A network and a resolution that give each block a resolution of 1, as a graph of its own."""
    inner, _, blocks = interior
    volumes = inner.volumes / np.sqrt(np.bincount(blocks, inner.volumes) + TINY)[blocks]
    return inner.with_volumes(volumes), volumes.sum()


def tally_parts(interior: Interior, parts: Ints, edge_weight: float) -> PartTallies:
    tallies = tally_communities(Cores.of_nodes(interior.network), parts)
    block_of = interior.blocks[representatives(parts)]
    gains = description_length_gain(tallies, edge_weight, partial(np.bincount, block_of), block_of)
    return PartTallies(tallies, block_of, gains)
