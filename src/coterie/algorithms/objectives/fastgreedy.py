"""Greedy agglomeration by modularity."""

import numpy as np
from scipy.sparse import csr_array

from coterie.algorithms.shared.igraph_bridge import as_igraph
from coterie.core.method import algorithm
from coterie.core.numerics.units import in_mean_edges
from coterie.core.trees import Tree


@algorithm(
    output="tree",
    weighted=True,
    traits=["modularity"],
    citation="Clauset, Newman and Moore (2004), Physical Review E 70:066111",
)
def fastgreedy(adjacency: csr_array) -> Tree:
    """Keep merging the two linked communities whose union raises modularity most."""
    dendrogram = as_igraph(in_mean_edges(adjacency)).community_fastgreedy("weight")
    return Tree(np.array(dendrogram.merges))
