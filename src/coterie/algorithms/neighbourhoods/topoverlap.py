import numpy as np
from scipy.sparse import csr_array

from coterie.algorithms.neighbourhoods._adjacency_rows import DIGITS, linkage_tree
from coterie.core.method import algorithm
from coterie.core.numerics.csr import entry_rows, node_strengths
from coterie.core.trees import Tree


@algorithm(
    output="tree",
    traits=["neighbour_similarity"],
    weighted=True,
    citation="Ravasz, Somera, Mongru, Oltvai and Barabási (2002), Science 297:1551",
    dense_copies=4,
)
def topoverlap(adjacency: csr_array) -> Tree:
    """Average linkage on topological overlap: the share of neighbours that two nodes have alike.

    The overlap is Zhang and Horvath's form, with weights as shares of the largest.
    """
    scaled = adjacency / adjacency.data.max()
    strengths, nodes = node_strengths(scaled), entry_rows(scaled)
    overlaps = (scaled @ scaled + scaled).toarray()
    most = np.minimum.outer(strengths, strengths)
    most += 1
    most[nodes, scaled.indices] -= scaled.data
    overlaps /= most
    return linkage_tree(np.subtract(1, overlaps, out=most).round(DIGITS, out=most), "average")
