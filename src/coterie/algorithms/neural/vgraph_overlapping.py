import numpy as np
from scipy.sparse import csr_array

from coterie.algorithms.neural._edge_model import (
    PARAMETERS,
    at_nodes,
    edge_posteriors,
    vgraph_algorithm,
)
from coterie.algorithms.shared.hard_labels import strongest_groups
from coterie.core.arrays import Ints
from coterie.core.parameter import Parameter


@vgraph_algorithm(
    output="cover",
    traits=["overlapping"],
    parameters={
        **PARAMETERS,
        "threshold": Parameter(
            float,
            "the edges that a node needs in a community, as a share of those in its main one",
            default=0.5,
            at_least=0,
            at_most=1,
        ),
    },
)
def vgraph_overlapping(
    adjacency: csr_array,
    rng: np.random.Generator,
    *,
    k: int | None,
    smoothing: float,
    steps: int,
    threshold: float,
) -> list[Ints]:
    """Learn which community made each edge, and put each node in the communities of its edges."""
    edges, chances = edge_posteriors(adjacency, rng, k, smoothing, steps)
    totals = at_nodes(edges, strongest_groups(chances)[:, None] == np.arange(chances.shape[1]))
    shares = totals / totals.max(axis=1, keepdims=True)
    # A community that no node has enough edges in keeps those that come nearest.
    needed = np.minimum(threshold, shares.max(axis=0)) * (1 - 1e-9)
    return [np.flatnonzero(members) for members in (shares > needed).T]
