"""Small operations on the rows and entries of CSR matrices."""

from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array, diags_array

from coterie.core.arrays import Floats, Ints


def entry_rows(matrix: csr_array) -> Ints:
    """The row of each entry."""
    return np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))


def row_groups(matrix: csr_array) -> list[Ints]:
    """The columns that each row holds."""
    return [matrix.indices[start:stop] for start, stop in pairwise(matrix.indptr.tolist())]


def csr_indices(matrix: csr_array, dtype: type = np.int64) -> tuple[Ints, Ints]:
    """Copies of `indptr` and `indices` in one type, so that a kernel is compiled only once."""
    return matrix.indptr.astype(dtype), matrix.indices.astype(dtype)


def with_weights(matrix: csr_array, weights: Floats) -> csr_array:
    return csr_array((weights, matrix.indices, matrix.indptr), shape=matrix.shape)


def node_strengths(adjacency: csr_array) -> Floats:
    return adjacency @ np.ones(adjacency.shape[1])


def transitions(adjacency: csr_array) -> csr_array:
    """D^-1 A, the chance of each step of a random walk. An isolated node's row is empty."""
    strengths = np.repeat(node_strengths(adjacency), np.diff(adjacency.indptr))
    return with_weights(adjacency, adjacency.data / strengths)


def normalised_adjacency(adjacency: csr_array, degrees: Floats) -> csr_array:
    """D^-1/2 A D^-1/2, with these degrees on the diagonal of D."""
    scaling = diags_array(np.where(degrees > 0, degrees, 1) ** -0.5)
    return scaling @ adjacency @ scaling
