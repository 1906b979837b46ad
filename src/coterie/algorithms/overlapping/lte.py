from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from coterie.algorithms.overlapping._group import (
    REAL_GAIN,
    Group,
    alpha_parameter,
    cover_from_seeds,
    toggle,
)
from coterie.algorithms.shared.edges import two_step_weights
from coterie.core.arrays import Floats, Ints
from coterie.core.method import algorithm
from coterie.core.numerics.csr import entry_rows
from coterie.core.numerics.kernel import kernel
from coterie.core.numerics.units import in_mean_edges


@algorithm(
    output="cover",
    weighted=True,
    traits=["overlapping", "neighbour_similarity"],
    parameters={"alpha": alpha_parameter(0.5, 1.0, 2.0)},
    citation="Huang, Sun, Liu, Song and Weninger (2011), PLoS ONE 6:e23829",
)
def lte(adjacency: csr_array, rng: np.random.Generator) -> Callable[..., list[Ints]]:
    """Local tightness expansion: grow communities along edges whose ends share neighbours."""
    group = Group.on(adjacency, _similarities(in_mean_edges(adjacency)))
    seeds = rng.permutation(adjacency.shape[0])
    return lambda alpha: cover_from_seeds(group, seeds, lambda _: _expand(group, alpha))


def _similarities(adjacency: csr_array) -> Floats:
    """The cosine between the rows of each edge's ends, with a loop of mean weight on each."""
    weights = adjacency.data
    lengths = np.sqrt(1 + np.bincount(adjacency.indices, weights**2))
    products = two_step_weights(adjacency) + 2 * weights
    return products / (lengths[entry_rows(adjacency)] * lengths[adjacency.indices])


@kernel
def _expand(group: Group, alpha: float) -> None:
    """Try the most similar neighbour. One that is refused waits until its similarity grows."""
    tally = group.tally[0]
    refused_at = np.zeros(len(group.order), np.int64)
    while True:
        best, inside = -1, 0.0
        for place in range(tally.size, tally.reach):
            node = group.order[place]
            state = group.nodes[node]
            if state.weight > inside * REAL_GAIN and state.edges > refused_at[node]:
                best, inside = node, state.weight
        if best < 0:
            return
        outside = group.nodes[best].cost - inside
        looseness = (tally.volume - tally.inner) / tally.inner
        if looseness > (alpha * outside - inside) / (2 * inside) + 1e-9:
            toggle(group, best)
        else:
            refused_at[best] = group.nodes[best].edges
