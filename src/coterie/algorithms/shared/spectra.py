"""One eigendecomposition for a whole grid of k."""

from collections.abc import Callable
from functools import cache

import numpy as np
from scipy.sparse import csr_array

from coterie.core.arrays import Floats
from coterie.core.method import COMMUNITY_COUNT
from coterie.core.numerics.csr import normalised_adjacency
from coterie.core.numerics.eigen import leading_eigenpairs
from coterie.core.numerics.seeds import draw_seed, generator


def normalised_spectrum(
    adjacency: csr_array, degrees: Floats, rng: np.random.Generator
) -> Callable[[int], tuple[Floats, Floats]]:
    """A function from k to the k leading eigenvalues and eigenvectors of D^-1/2 A D^-1/2."""
    seed = draw_seed(rng)

    @cache
    def solved(count: int) -> tuple[Floats, Floats]:
        return leading_eigenpairs(normalised_adjacency(adjacency, degrees), count, generator(seed))

    def leading(k: int) -> tuple[Floats, Floats]:
        values, vectors = solved(max(k, *COMMUNITY_COUNT.grid))
        return values[:k], vectors[:, :k]

    return leading


def regularised_spectrum(
    adjacency: csr_array, rng: np.random.Generator
) -> Callable[[int], tuple[Floats, Floats]]:
    """With the mean degree added to each, so that dangling trees do not take the first vectors."""
    strengths = adjacency.sum(axis=1)
    return normalised_spectrum(adjacency, strengths + strengths.mean(), rng)
