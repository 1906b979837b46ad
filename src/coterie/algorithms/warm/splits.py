"""Look inside communities for parts that have drawn apart."""

from functools import partial
from typing import NamedTuple

import numpy as np

from coterie.algorithms.nested.cores import Cores
from coterie.algorithms.nested.planted_partition import (
    INSIDE,
    SIZE,
    VOLUME,
    description_length_gain,
)
from coterie.algorithms.nested.subdivision import FEW_SWEEPS, separate_blocks, tally_parts
from coterie.algorithms.shared.contraction import contract_network
from coterie.algorithms.shared.interiors import Interior, map_interiors
from coterie.algorithms.shared.local_moving import maximise_modularity, move_nodes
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

    def divide(interior: Interior) -> list[Part]:
        inner, members, blocks = interior
        own = substate(state, members[0])
        # Parts are found finely and then merged, as moves at a low resolution cross faint borders.
        separate, whole = separate_blocks(interior), inner.with_volumes(volumes[members])
        fine = maximise_modularity(*separate, own, FEW_SWEEPS)
        share = whole.volumes.sum() / total
        parts = maximise_modularity(contract_network(whole, fine), resolution * share, own)[fine]
        if parts.max() == blocks[-1]:
            return []
        parts = move_nodes(*separate, own, parts)
        tallies, block_of, block_gains = tally_parts(interior, parts, nodes.edge_weight)
        explains_all = block_gains >= tally_parts(interior, fine, nodes.edge_weight).block_gains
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
