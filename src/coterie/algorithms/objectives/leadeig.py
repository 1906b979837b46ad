"""Division by the leading eigenvector of the modularity matrix."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from scipy.sparse import csr_array, diags_array
from scipy.sparse.linalg import LinearOperator

from coterie.algorithms.objectives._division import divide_recursively
from coterie.core.arrays import Floats, Ints
from coterie.core.method import algorithm
from coterie.core.numerics.eigen import DIRECT_SIZE, lanczos, leading_eigenpairs, one_blas_thread


@algorithm(
    output="partition",
    weighted=True,
    traits=["modularity"],
    citation="Newman (2006), Physical Review E 74:036104",
    misses_cliques="it always cuts in two, and the cut can run through a clique.",
)
def leadeig(adjacency: csr_array, rng: np.random.Generator) -> Ints:
    """Keep halving communities by the signs of the modularity matrix's leading eigenvector."""
    return divide_recursively(adjacency, partial(_by_sign, rng=rng))


def _by_sign(
    subgraph: csr_array, strengths: Floats, total: float, rng: np.random.Generator
) -> Iterator[Ints]:
    n, shares = len(strengths), strengths / total
    # With its row sums taken off the diagonal, the matrix measures the gain over no division.
    sparse = subgraph - diags_array(subgraph.sum(axis=1) - strengths * shares.sum())
    if n <= DIRECT_SIZE:
        vectors = leading_eigenpairs(sparse - np.outer(strengths, shares), 1, rng)[1]
    else:
        # The solver's tolerance is relative, so the eigenvalue 0 of no division is moved to 1.
        operator = LinearOperator(
            (n, n), lambda x: sparse @ x - strengths * (shares @ x) + x, dtype=np.float64
        )
        with one_blas_thread():
            vectors = lanczos(operator, 1, rng)[1]
    yield (vectors[:, 0] > 1e-12).astype(np.int64)
