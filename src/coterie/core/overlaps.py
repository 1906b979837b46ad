"""Let the nodes of a partition also join other communities to which they are strongly tied."""

from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from coterie.core.cover import Cover
from coterie.core.parameter import Parameter
from coterie.core.partition import Partition

OVERLAP = Parameter(bool, "whether nodes may join several communities")
SHARE = 0.6  # of a node's greatest weight to any community


def add_overlaps(partition: Partition) -> Cover:
    """Each node keeps its community, and joins those to which it has `SHARE` of its most weight.

    A membership's strength is its part of the node's weight to all of its communities. The
    weights are those of the derived graph, if the communities were found in one.
    """
    graph = partition.derived or partition.graph
    assert graph is not None
    adjacency = graph.adjacency
    order, n = partition.nodes.order, len(partition.nodes)
    # Sums in the order of the names round alike, whatever the order of the input.
    edges = adjacency[:, order].sorted_indices() / adjacency.data.max(initial=1e-300)
    own = partition.membership
    weight_to = (edges @ own[order]).tocoo()
    greatest = np.zeros(n)
    np.maximum.at(greatest, weight_to.row, weight_to.data)
    is_strong = (weight_to.data / greatest[weight_to.row]).round(9) >= SHARE
    is_kept = is_strong | (weight_to.col == partition.ranks[weight_to.row])
    rows, columns = weight_to.row[is_kept], weight_to.col[is_kept]
    weights = weight_to.data[is_kept] / greatest[rows]
    kept = csr_array((weights, (rows, columns)), own.shape)
    # A node with no edge into its own community belongs there as weakly as the rule allows.
    kept = (kept + SHARE * (own - own * kept.sign())).tocsc()
    kept.data /= (kept @ np.ones(own.shape[1]))[kept.indices]
    provenance = replace(partition.provenance, parameters=partition.parameters | {"overlap": True})
    return Cover._from_strengths(partition, kept, provenance)
