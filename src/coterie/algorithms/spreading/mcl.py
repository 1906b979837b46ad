from functools import partial

from scipy.sparse import csr_array

from coterie.algorithms.spreading._flow import Flow, markov_clusters
from coterie.core.arrays import Ints
from coterie.core.method import CRITERION, algorithm
from coterie.core.parameter import Parameter


@algorithm(
    output="partition",
    traits=["spreading"],
    weighted=True,
    parameters={
        "inflation": Parameter(
            float, "the power that sharpens the flow", grid=(1.4, 1.6, 2.0, 2.5), above=1
        ),
        "criterion": CRITERION,
    },
    citation="van Dongen (2000), PhD thesis, Utrecht",
    revision=1,
)
def mcl(adjacency: csr_array) -> partial[Ints]:
    """Markov clustering: square and sharpen the walk's matrix until the flow settles."""
    return partial(markov_clusters, Flow.of(adjacency))
