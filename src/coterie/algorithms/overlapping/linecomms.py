from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from coterie.algorithms.overlapping._links import (
    edge_numbers,
    line_graph,
    pair_limit,
    require_few_pairs,
)
from coterie.algorithms.shared.edges import entry_rows
from coterie.algorithms.shared.louvain_levels import louvain
from coterie.core.arrays import Ints
from coterie.core.method import algorithm
from coterie.core.numerics.forests import groups_of_pairs
from coterie.core.numerics.units import in_mean_edges
from coterie.core.parameter import Parameter


@algorithm(
    family="overlapping",
    output="cover",
    weighted=True,
    traits=["overlapping", "modularity"],
    revision=1,
    parameters={
        "share": Parameter(
            float,
            "a node is in its main community, and in any other with this share of its edges",
            (0.0, 0.1, 0.2, 0.3, 0.4, 0.5),
            at_least=0,
            at_most=1,
        )
    },
    citation="Evans and Lambiotte (2009), Physical Review E 80:016105",
    simplifies="the article's rule is share=0, and with weights its directed walk between "
    "edges is made symmetric.",
    limit=pair_limit(),
)
def linecomms(adjacency: csr_array, rng: np.random.Generator) -> Callable[..., list[Ints]]:
    """Partition the edges, by the modularity of a random walk from edge to edge."""
    require_few_pairs(adjacency, "linecomms")
    clusters = louvain(walk_between_edges(adjacency), rng)[edge_numbers(adjacency)]
    stakes = csr_array((in_mean_edges(adjacency).data, (entry_rows(adjacency), clusters)))
    nodes = entry_rows(stakes)
    shares = (stakes.data / np.bincount(nodes, stakes.data)[nodes]).round(12)
    main_shares = np.maximum.reduceat(shares, stakes.indptr[:-1])[nodes]

    def find_cover(share: float) -> list[Ints]:
        is_member = shares >= np.minimum(share, main_shares)
        return groups_of_pairs(nodes[is_member], stakes.indices[is_member])

    return find_cover


def walk_between_edges(adjacency: csr_array) -> csr_array:
    """The flow of a walker who leaves an edge by either end and picks another there by weight.

    Without weights, two edges that meet at a node of degree d are linked by 1 / (d - 1).
    """
    weights, nodes = in_mean_edges(adjacency).data, entry_rows(adjacency)
    others = np.bincount(nodes, weights)[nodes] - weights
    leaving = np.divide(weights, others, out=np.zeros(len(weights)), where=others > 0)
    flow = line_graph(adjacency, leaving, weights)
    return flow if np.ptp(weights) == 0 else csr_array(flow + flow.T) / 2
