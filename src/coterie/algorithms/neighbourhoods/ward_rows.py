import numpy as np
from scipy.sparse import csr_array

from coterie.algorithms.neighbourhoods._adjacency_rows import linkage_tree, squared_distances
from coterie.core.method import algorithm
from coterie.core.numerics.units import in_mean_edges
from coterie.core.trees import Tree


@algorithm(
    output="tree",
    traits=["neighbour_similarity"],
    weighted=True,
    citation="Ward (1963), Journal of the American Statistical Association 58:236",
    dense_copies=3,
)
def ward_rows(adjacency: csr_array) -> Tree:
    """Ward's agglomeration of the rows of the adjacency matrix."""
    distances = squared_distances(in_mean_edges(adjacency))
    return linkage_tree(np.sqrt(distances, out=distances), "ward")
