"""Louvain's method, for the algorithms that build on it."""

import numpy as np
from scipy.sparse import csr_array

from coterie.algorithms.shared.contraction import contract_network
from coterie.algorithms.shared.local_moving import move_nodes
from coterie.algorithms.shared.network import network_of
from coterie.core.arrays import Ints
from coterie.core.numerics.seeds import new_state


def louvain_levels(
    adjacency: csr_array, rng: np.random.Generator, resolution: float = 1.0
) -> list[Ints]:
    """The labels after each round of moving and contracting, fine to coarse."""
    levels = [np.arange(adjacency.shape[0])]
    if not adjacency.count_nonzero():
        return levels
    network, state = network_of(adjacency), new_state(rng)
    if adjacency.diagonal().any():
        # A loop adds to its node's volume, but is no edge to a community.
        network = contract_network(network, levels[0].astype(np.int32))
    while (labels := move_nodes(network, resolution, state)).max() + 1 < network.n:
        levels.append(labels[levels[-1]].astype(np.int64))
        network = contract_network(network, labels)
    return levels[1:] or levels


def louvain(adjacency: csr_array, rng: np.random.Generator, resolution: float = 1.0) -> Ints:
    return louvain_levels(adjacency, rng, resolution)[-1]
