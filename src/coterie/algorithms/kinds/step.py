"""What each step hands on, and how one keeps only the strongest edges."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import minimum_spanning_tree

from coterie.algorithms.shared.neighbours import entry_rows
from coterie.core.arrays import Ints

STRONGEST = 15


class Step(NamedTuple):
    matrix: csr_array  # symmetric
    notes: list[str]  # what was done, for the result to say


def strongest_edges(adjacency: csr_array, counts: Ints | int = STRONGEST) -> csr_array:
    """Each node's heaviest edges, all that tie with them, and enough to keep every path."""
    rows, degrees = entry_rows(adjacency), np.diff(adjacency.indptr)
    falling = adjacency.data[np.lexsort((-adjacency.data, rows))]
    least = falling[adjacency.indptr[:-1] + np.minimum(counts, degrees) - 1]
    is_kept = adjacency.data >= least[rows]
    kept = csr_array((is_kept * 1.0, adjacency.indices, adjacency.indptr), adjacency.shape)
    kept = kept - minimum_spanning_tree(-adjacency)
    return (adjacency * (kept + kept.T).sign()).sorted_indices()
