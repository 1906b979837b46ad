"""Steps that several fits share."""

import numpy as np
from scipy.sparse import csr_array

from coterie.core.arrays import Floats, Ints
from coterie.core.numerics.kernel import kernel, kernel_with

TINY = 1e-60  # a floor whose products stay clear of subnormal numbers, which are slow


def edge_ratios(matrix: csr_array, left: Floats, right: Floats) -> Floats:
    """(matrix / (left @ right.T)) @ right, in time that grows with the stored entries."""
    return _edge_ratios(matrix.indptr, matrix.indices, matrix.data, left, right)


# The order of a sum is left to the compiler, which can then use vector instructions.
@kernel_with(fastmath={"reassoc"})
def _edge_ratios(
    indptr: Ints, indices: Ints, weights: Floats, left: Floats, right: Floats
) -> Floats:
    ratios = np.zeros(left.shape)
    for node in range(len(left)):
        for edge in range(indptr[node], indptr[node + 1]):
            other, expected = indices[edge], 0.0
            for group in range(left.shape[1]):
                expected += left[node, group] * right[other, group]
            ratio = weights[edge] / expected
            for group in range(left.shape[1]):
                ratios[node, group] += ratio * right[other, group]
    return ratios


@kernel
def softmax(values: Floats) -> float:
    """Turn logarithms into chances, in place. Return the logarithm of their former sum."""
    top, total = -np.inf, 0.0
    for value in values:
        top = max(top, value)
    for place in range(len(values)):
        values[place] = np.exp(values[place] - top) if values[place] > top - 40 else 0.0
        total += values[place]
    for place in range(len(values)):
        values[place] /= total
    return top + np.log(total)


def excess_degree(adjacency: csr_array) -> float:
    """The mean number of further edges at the end of a random edge."""
    degrees = np.diff(adjacency.indptr).astype(float)
    return float((degrees**2).sum() / degrees.sum() - 1)
