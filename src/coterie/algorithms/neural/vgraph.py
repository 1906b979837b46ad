import numpy as np
from scipy.sparse import csr_array

from coterie.algorithms.neural._edge_model import (
    PARAMETERS,
    at_nodes,
    edge_posteriors,
    vgraph_algorithm,
)
from coterie.algorithms.shared.hard_labels import as_shares, strongest_groups
from coterie.core.arrays import Ints


@vgraph_algorithm(output="partition", parameters=PARAMETERS)
def vgraph(
    adjacency: csr_array, rng: np.random.Generator, *, k: int | None, smoothing: float, steps: int
) -> Ints:
    """Learn which community made each edge, and put each node where most of its edges are."""
    shares = at_nodes(*edge_posteriors(adjacency, rng, k, smoothing, steps))
    return strongest_groups(as_shares(shares))
