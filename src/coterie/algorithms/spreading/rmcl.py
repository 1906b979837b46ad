from functools import partial

import numpy as np
from scipy.sparse import csr_array

from coterie.algorithms.spreading._flow import Flow, markov_clusters
from coterie.core.arrays import Ints
from coterie.core.method import algorithm
from coterie.core.parameter import Parameter


@algorithm(
    output="partition",
    traits=["spreading"],
    weighted=True,
    parameters={
        "inflation": Parameter(
            float, "the power that sharpens the flow", grid=(1.5, 2.0, 2.5, 3.0, 4.0), above=1
        )
    },
    citation="Satuluri and Parthasarathy (2009), KDD",
    revision=1,
)
def rmcl(adjacency: csr_array, rng: np.random.Generator) -> partial[Ints]:
    """Regularised Markov clustering: each node's flow follows the mean of its neighbours'."""
    walk = Flow.of(adjacency)
    # Two exactly equal attractors would share a community for ever, so one gets a slight lead.
    leads = 1 + 1e-3 * rng.random(adjacency.shape[0])
    start = walk._replace(shares=walk.shares * leads[walk.targets])
    return partial(markov_clusters, start, step=walk)
