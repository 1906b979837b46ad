"""The stochastic block model."""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from coterie.algorithms.inference._blocks import SIMPLIFICATION, block_fitter
from coterie.algorithms.inference._starts import STARTS
from coterie.core.arrays import Ints
from coterie.core.method import COMMUNITY_COUNT, algorithm


@algorithm(
    output="partition",
    weighted=True,
    citation="Snijders and Nowicki (1997), Journal of Classification 14:75",
    parameters={"k": COMMUNITY_COUNT, "starts": STARTS},
    simplifies=SIMPLIFICATION,
)
def sbm(adjacency: csr_array, rng: np.random.Generator, starts: int | None) -> Callable[..., Ints]:
    """Fit blocks within which all nodes link alike, by maximum likelihood.

    This is the Poisson form of the model. Where degrees vary much, it groups nodes by degree.
    """
    return block_fitter(adjacency, rng, starts, corrected=False)
