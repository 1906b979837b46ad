"""A random partition into small groups, from which a run starts."""

import numpy as np

from coterie.algorithms.shared.network import Network
from coterie.core.arrays import Ints
from coterie.core.numerics.kernel import kernel
from coterie.core.numerics.seeds import State, below


@kernel
def random_start(network: Network, scaled_resolution: float, state: State) -> Ints:
    """Each node joins a random neighbour, if that raises modularity.

    From singletons, every run would pair each node with its neighbour of least degree. Runs would
    then agree in noise, and all miss a clique whose members have lesser neighbours outside it.
    """
    indptr, indices, weights, volumes = network
    n = len(volumes)
    labels, totals, first = np.empty(n, np.int32), np.empty(n), below(state, n)
    for node in range(n):
        labels[node], totals[node] = node, volumes[node]
    for step in range(n):
        node = first + step - n * (first + step >= n)
        degree = indptr[node + 1] - indptr[node]
        if degree and totals[node] == volumes[node]:
            edge = indptr[node] + below(state, degree)
            label = labels[indices[edge]]
            if weights[edge] > scaled_resolution * volumes[node] * totals[label]:
                labels[node] = label
                totals[label] += volumes[node]
    return labels
