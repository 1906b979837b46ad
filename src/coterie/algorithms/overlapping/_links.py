"""Edges as the things to be clustered."""

import numpy as np
from scipy.sparse import csr_array

from coterie.algorithms.shared.edges import entry_rows
from coterie.core.arrays import Floats, Ints
from coterie.core.errors import TooLargeError
from coterie.core.numerics.forests import groups_of_pairs
from coterie.core.numerics.memory import DEFAULT_ALTERNATIVE, require_memory

MAX_PAIRS = 30_000_000
BYTES_PER_PAIR = 100


def pair_limit(most: int = MAX_PAIRS) -> str:
    return f"at most {most:,} pairs of edges that share a node"


def require_few_pairs(adjacency: csr_array, name: str, most: int = MAX_PAIRS) -> None:
    degrees = np.diff(adjacency.indptr).astype(np.int64)
    pairs = int(degrees @ (degrees - 1)) // 2
    if pairs > most:
        raise TooLargeError(
            f"{name} takes {pair_limit(most)}, and this graph has {pairs:,}. {DEFAULT_ALTERNATIVE}"
        )
    require_memory(BYTES_PER_PAIR * pairs, f"{name} on {pairs:,} pairs of edges")


def edge_numbers(adjacency: csr_array) -> Ints:
    """The edge of each stored entry, from 0. The two directions of an edge share a number."""
    rows, columns = entry_rows(adjacency), adjacency.indices
    pairs = np.minimum(rows, columns) * adjacency.shape[0] + np.maximum(rows, columns)
    return np.unique(pairs, return_inverse=True)[1]


def edge_ends(adjacency: csr_array) -> Ints:
    """A row for each edge, in the order of their numbers, with its two nodes."""
    ends = np.column_stack([entry_rows(adjacency), adjacency.indices])
    return ends[ends[:, 0] < ends[:, 1]]


def line_graph(adjacency: csr_array, leaving: Floats, entering: Floats) -> csr_array:
    """Link edges that share a node, by one's `leaving` value there times the other's `entering`.

    Both hold a value for each stored entry of the adjacency matrix.
    """
    layout = edge_numbers(adjacency), adjacency.indptr
    links = csr_array((leaving, *layout)).T.tocsr() @ csr_array((entering, *layout))
    links.data[entry_rows(links) == links.indices] = 0
    links.eliminate_zeros()
    return links


def nodes_of_clusters(adjacency: csr_array, edge_labels: Ints) -> list[Ints]:
    """The nodes that each cluster of edges touches."""
    return groups_of_pairs(edge_ends(adjacency).ravel(), np.repeat(edge_labels, 2))
