"""How many communities a graph seems to have, which sets the default dimension of an embedding."""

import numpy as np
from scipy.linalg import qr, svd
from scipy.sparse import csr_array

from coterie.core.aggregation import newman_modularity
from coterie.core.arrays import Floats, Ints
from coterie.core.numerics.csr import node_strengths, normalised_adjacency
from coterie.core.numerics.eigen import one_blas_thread
from coterie.core.numerics.subspace import dominant_eigenpairs

CANDIDATES = (*range(2, 13), 14, 16, 18, 20, 23, 26, 30, 35, 40, 46, 54, 64)


def estimated_k(adjacency: csr_array, rng: np.random.Generator) -> int:
    """The number of eigenvectors, from 2 to 64, whose spectral clustering has most modularity."""
    strengths = node_strengths(adjacency)
    if not strengths.any():
        return 1
    normalised = normalised_adjacency(adjacency, strengths)
    values, vectors = dominant_eigenpairs(normalised, CANDIDATES[-1], rng)
    counts = [count for count in CANDIDATES if count <= max(2, (values > 1e-9).sum())]
    with one_blas_thread():
        scores = [newman_modularity(adjacency, _groups(vectors[:, :n])) for n in counts]
    return counts[int(np.argmax(np.round(scores, 9)))]


def _groups(vectors: Floats) -> Ints:
    """Spectral clustering by pivoted QR, after Damle, Minden and Ying (2019)."""
    pivots = qr(vectors.T, mode="r", pivoting=True, check_finite=False)[1][: vectors.shape[1]]
    left, _, right = svd(vectors[pivots].T, check_finite=False, lapack_driver="gesvd")
    return np.abs(vectors @ (left @ right)).argmax(axis=1)
