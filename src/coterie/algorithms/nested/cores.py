"""A network whose nodes stand for groups of the graph's nodes."""

from typing import NamedTuple

import numpy as np

from coterie.algorithms.shared.contraction import contract_network
from coterie.algorithms.shared.network import Network
from coterie.core.arrays import Floats, Ints


class Cores(NamedTuple):
    """Core groups, contracted, with what the planted partition model must know of their members."""

    network: Network
    sizes: Floats
    squared_volumes: Floats  # summed over the members
    edge_weight: float  # of the graph's typical edge: the sum of squared weights over their sum

    @classmethod
    def of_nodes(cls, network: Network) -> "Cores":
        """Every node as a core of its own."""
        squares = np.einsum("i,i", network.weights, network.weights, dtype=np.float64)
        edge_weight = float(squares / network.volumes.sum()) if squares else 1.0
        return cls(network, np.ones(network.n), network.volumes**2, edge_weight)

    def contract(self, labels: Ints) -> "Cores":
        sizes = np.bincount(labels, self.sizes).astype(float)
        squares = np.bincount(labels, self.squared_volumes).astype(float)
        return Cores(contract_network(self.network, labels), sizes, squares, self.edge_weight)
