"""Values for the stored entries of a symmetric matrix with sorted indices and no empty row."""

import numpy as np
from scipy.sparse import csr_array, diags_array

from coterie.core.arrays import Floats, Ints
from coterie.core.numerics.csr import transitions
from coterie.core.numerics.kernel import kernel


def reverse_edges(adjacency: csr_array) -> Ints:
    """Where each entry's mirror image is stored."""
    return np.argsort(adjacency.indices, kind="stable")


def two_step_weights(adjacency: csr_array) -> Floats:
    """The matrix's square, on the edges alone. With weights of 1, their common neighbours."""
    found = _two_steps_down(adjacency.indptr, adjacency.indices, adjacency.data)
    return np.maximum(found, found[reverse_edges(adjacency)])


@kernel
def _two_steps_down(indptr: Ints, indices: Ints, weights: Floats) -> Floats:
    """Only from each edge's end of higher degree, so that a hub's row is not read many times."""
    found, row = np.zeros(len(indices)), np.zeros(len(indptr))
    for node in range(len(indptr) - 1):
        start, stop = indptr[node], indptr[node + 1]
        for edge in range(start, stop):
            row[indices[edge]] = weights[edge]
        for edge in range(start, stop):
            other, total = indices[edge], 0.0
            if indptr[other + 1] - indptr[other] <= stop - start:
                for onward in range(indptr[other], indptr[other + 1]):
                    total += weights[onward] * row[indices[onward]]
            found[edge] = total
        for edge in range(start, stop):
            row[indices[edge]] = 0.0
    return found


def heaviest_edges(adjacency: csr_array) -> Floats:
    """The largest weight at each node."""
    return np.maximum.reduceat(adjacency.data, adjacency.indptr[:-1])


def with_loops(adjacency: csr_array) -> csr_array:
    """A + I, at any scale: each loop weighs as much as its node's heaviest edge, at most 1."""
    return (adjacency + diags_array(heaviest_edges(adjacency))).tocsr() / adjacency.data.max()


def lazy_walk(adjacency: csr_array) -> csr_array:
    """The transition matrix of the walk on the graph `with_loops`."""
    return transitions(with_loops(adjacency))
