"""Recursive spectral division into a few parts at a time."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from coterie.algorithms.objectives._division import divide_recursively
from coterie.algorithms.shared.lloyd import kmeans_labels
from coterie.core.arrays import Floats, Ints
from coterie.core.method import algorithm
from coterie.core.numerics.csr import normalised_adjacency
from coterie.core.numerics.eigen import leading_eigenpairs
from coterie.core.parameter import Parameter
from coterie.embeddings.embedding import normalise_rows


@algorithm(
    output="partition",
    weighted=True,
    traits=["modularity"],
    citation="Ruan and Zhang (2007), ICDM",
    parameters={
        "max_parts": Parameter(int, "the most parts of one division", grid=(2, 3, 4), at_least=2)
    },
)
def kcut(adjacency: csr_array, rng: np.random.Generator, max_parts: int) -> Ints:
    """Keep dividing communities by spectral clustering, into the parts of highest modularity."""

    def divisions(subgraph: csr_array, _strengths: Floats, _total: float) -> Iterator[Ints]:
        normalised = normalised_adjacency(subgraph, subgraph.sum(axis=1))
        vectors = leading_eigenpairs(normalised, max_parts, rng)[1]
        for parts in range(2, vectors.shape[1] + 1):
            yield kmeans_labels(normalise_rows(vectors[:, :parts]), parts, rng, restarts=3)

    return divide_recursively(adjacency, divisions)
