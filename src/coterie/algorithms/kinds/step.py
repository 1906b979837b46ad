"""The result of a step that derives a graph, and ways to keep only the strongest edges."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import minimum_spanning_tree

from coterie.core.arrays import Ints
from coterie.core.numerics.csr import entry_rows

STRONGEST = 15
ONE_SIDED = 0.1


class Step(NamedTuple):
    matrix: csr_array  # symmetric
    notes: list[str]  # what was done, for the result to say
    is_dependent: bool = False  # whether its edges depend on each other, as correlations do


def strongest_edges(adjacency: csr_array, counts: Ints) -> csr_array:
    """The edges that either end counts among its heaviest, and enough others to keep every path."""
    chosen = _choices(adjacency, counts) - minimum_spanning_tree(-adjacency)
    return (adjacency * (chosen + chosen.T).sign()).sorted_indices()


def mutual_edges(adjacency: csr_array) -> csr_array:
    """The strongest edges, of which only those that both ends choose keep their full weight."""
    counts = np.full(adjacency.shape[0], STRONGEST)
    chosen = _choices(adjacency, counts)
    return (adjacency * chosen * chosen.T).maximum(ONE_SIDED * strongest_edges(adjacency, counts))


def _choices(adjacency: csr_array, counts: Ints) -> csr_array:
    """1 for each node's heaviest edges, and for all that tie with them."""
    rows, degrees = entry_rows(adjacency), np.diff(adjacency.indptr)
    falling = adjacency.data[np.lexsort((-adjacency.data, rows))]
    least = falling[adjacency.indptr[:-1] + np.minimum(counts, degrees) - 1]
    is_chosen = adjacency.data >= least[rows]
    return csr_array((is_chosen * 1.0, adjacency.indices, adjacency.indptr), adjacency.shape)
