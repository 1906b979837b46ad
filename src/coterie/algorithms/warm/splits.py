"""Look inside communities for parts that have drawn apart."""

from functools import partial
from typing import NamedTuple

import numpy as np

from coterie.algorithms.nested.cores import Cores
from coterie.algorithms.nested.planted_partition import (
    INSIDE,
    SIZE,
    TINY,
    VOLUME,
    description_length_gain,
    tally_communities,
)
from coterie.algorithms.nested.subdivision import FEW_SWEEPS
from coterie.algorithms.shared.contraction import contracted
from coterie.algorithms.shared.interiors import Interior, map_interiors
from coterie.algorithms.shared.local_moving import moved, optimised
from coterie.algorithms.shared.network import representatives
from coterie.core.arrays import Floats, Ints, Mask, first_of_each
from coterie.core.numerics.seeds import State, substate


class Part(NamedTuple):
    """Some members of a community, which might leave it."""

    members: Ints
    rest: Ints
    lift: float  # between the two
    gain: float  # in the description length of the community as a graph of its own
    expected: float  # the weight between the two, by the configuration model
    explains_all: bool  # finer parts of the community describe it no better


def find_parts(
    nodes: Cores, labels: Ints, chosen: Mask, resolution: float, least_size: float, state: State
) -> list[Part]:
    """The parts of the chosen communities at a resolution, but for the largest of each."""
    if not chosen.any():
        return []
    volumes = nodes.network.volumes
    total = volumes.sum()

    def tally(interior: Interior, parts: Ints) -> tuple[Floats, Ints, Floats]:
        """The parts' tallies and blocks, and what each block gains by its parts."""
        tallies = tally_communities(Cores.of_nodes(interior.network), parts)
        block_of = interior.blocks[representatives(parts)]
        by_block = partial(np.bincount, block_of)
        gains = description_length_gain(tallies, nodes.edge_weight, by_block, block_of)
        return tallies, block_of, gains

    def divide(interior: Interior) -> list[Part]:
        inner, members, blocks = interior
        own = substate(state, members[0])
        # With these volumes, a price of 1 is a resolution of 1 in each block. Straight at a low
        # resolution, moves would run over a faint boundary.
        scaled = inner.volumes / np.sqrt(np.bincount(blocks, inner.volumes) + TINY)[blocks]
        local, whole = inner.with_volumes(scaled), inner.with_volumes(volumes[members])
        fine = optimised(local, 1.0, own, FEW_SWEEPS)
        parts = optimised(contracted(whole, fine), resolution / total, own)[fine]
        if parts.max() == blocks[-1]:
            return []
        parts = moved(local, 1.0, own, parts)
        tallies, block_of, block_gains = tally(interior, parts)
        explains_all = block_gains >= tally(interior, fine)[2]
        is_minor = tallies[:, SIZE] >= least_size
        is_minor[first_of_each(block_of, -tallies[:, SIZE])] = False
        minor = np.flatnonzero(is_minor)
        gains = _gains_of_leaving(tallies, block_of, minor, nodes.edge_weight)
        found, starts = [], np.searchsorted(blocks, np.arange(blocks[-1] + 2))
        for part, gain in zip(minor.tolist(), gains.tolist(), strict=True):
            block = slice(*starts[block_of[part] :][:2])
            sides = members[block][parts[block] == part], members[block][parts[block] != part]
            expected = volumes[sides[0]].sum() * volumes[sides[1]].sum() / total
            between = tallies[part, VOLUME] - tallies[part, INSIDE]
            found.append(
                Part(*sides, between / expected, gain, expected, explains_all[block_of[part]])
            )
        return found

    return [
        part for parts in map_interiors(divide, nodes.network, labels, chosen) for part in parts
    ]


def _gains_of_leaving(tallies: Floats, block_of: Ints, parts: Ints, edge_weight: float) -> Floats:
    """For each of the parts, what it gains to tell it from the rest of its block."""
    if not len(parts):
        return np.empty(0)
    blocks = np.column_stack([np.bincount(block_of, column) for column in tallies.T])
    own, rest = tallies[parts], blocks[block_of[parts]] - tallies[parts]
    rest[:, INSIDE] = rest[:, VOLUME] - (own[:, VOLUME] - own[:, INSIDE])
    graph_of = np.tile(np.arange(len(parts)), 2)
    total = partial(np.bincount, graph_of)
    return description_length_gain(np.vstack([own, rest]), edge_weight, total, graph_of)
