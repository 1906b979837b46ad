import numpy as np
from scipy.sparse import csr_array

from coterie.algorithms.neighbourhoods._rows import DIGITS, linkage_tree
from coterie.core.method import algorithm
from coterie.core.numerics.csr import entry_rows, node_strengths
from coterie.core.trees import Tree


@algorithm(
    family="neighbourhoods",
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
    links = adjacency / adjacency.data.max()
    strengths, nodes = node_strengths(links), entry_rows(links)
    overlaps = (links @ links + links).toarray()
    most = np.minimum.outer(strengths, strengths)
    most += 1
    most[nodes, links.indices] -= links.data
    overlaps /= most
    return linkage_tree(np.subtract(1, overlaps, out=most).round(DIGITS, out=most), "average")
