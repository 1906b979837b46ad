from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from coterie.algorithms.overlapping._egos import ego_networks
from coterie.algorithms.shared.edges import entry_rows, reverse_edges
from coterie.algorithms.shared.louvain_levels import louvain
from coterie.core.arrays import Ints
from coterie.core.method import algorithm
from coterie.core.numerics.forests import groups_of_pairs
from coterie.core.parameter import Parameter

MIN_SIZE = 3


@algorithm(
    family="overlapping",
    output="cover",
    weighted=True,
    traits=["overlapping", "modularity"],
    revision=1,
    parameters={
        "resolution": Parameter(
            float, "higher values give smaller communities", (0.5, 1.0, 2.0), above=0
        )
    },
    citation="Epasto, Lattanzi and Paes Leme (2017), KDD",
)
def egosplit(adjacency: csr_array) -> Callable[..., list[Ints]]:
    """Give a node a persona for each separate circle of neighbours, and partition the personas.

    Circles are the components of the ego network, and Louvain finds the partition.
    """
    n_personas, personas = connected_components(ego_networks(adjacency), connection="strong")
    partners = personas[reverse_edges(adjacency)]
    persona_graph = csr_array(
        (adjacency.data, (personas, partners)), shape=(n_personas, n_personas)
    )

    def partition_personas(rng: np.random.Generator, resolution: float) -> list[Ints]:
        labels = louvain(persona_graph, rng, resolution)
        groups = groups_of_pairs(entry_rows(adjacency), labels[personas])
        return [group for group in groups if len(group) >= MIN_SIZE]

    return partition_personas
