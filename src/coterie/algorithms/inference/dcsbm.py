"""The degree-corrected stochastic block model."""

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
    citation="Karrer and Newman (2011), Physical Review E 83:016107",
    parameters={"k": COMMUNITY_COUNT, "starts": STARTS},
    simplifies=SIMPLIFICATION,
)
def dcsbm(
    adjacency: csr_array, rng: np.random.Generator, starts: int | None
) -> Callable[..., Ints]:
    """Fit blocks whose nodes link alike but for their degrees, by maximum likelihood."""
    return block_fitter(adjacency, rng, starts, corrected=True)
