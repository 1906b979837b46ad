"""Label propagation under the constraint of modularity."""

import numpy as np
from scipy.sparse import csr_array

from coterie.algorithms.shared.local_moving import move_nodes
from coterie.algorithms.shared.network import network_of
from coterie.core.arrays import Ints
from coterie.core.method import algorithm
from coterie.core.numerics.seeds import new_state

MAX_ROUNDS = 20


@algorithm(
    family="objectives",
    output="partition",
    weighted=True,
    traits=["modularity", "spreading"],
    revision=1,
    citation="Barber and Clark (2009), Physical Review E 80:026129",
)
def lpam(adjacency: csr_array, rng: np.random.Generator) -> Ints:
    """Let each node take the neighbouring label that raises modularity most.

    This is the first level of Louvain. Groups are never merged, so more of them remain.
    """
    network, state = network_of(adjacency), new_state(rng)
    labels: Ints = np.arange(network.n)
    # A round revisits only the neighbours of a node that moved, but volumes change for all.
    for _ in range(MAX_ROUNDS):
        earlier, labels = labels, move_nodes(network, 1.0, state, labels)
        if np.array_equal(labels, earlier):
            break
    return labels
