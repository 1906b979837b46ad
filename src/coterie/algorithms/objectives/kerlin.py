"""Repeated Kernighan–Lin bisection."""

from collections.abc import Callable
from math import log2

import numpy as np
from scipy.sparse import csr_array

from coterie.core.arrays import Ints
from coterie.core.method import CRITERION, algorithm
from coterie.core.numerics.seeds import draw_seed
from coterie.core.numerics.units import in_mean_edges
from coterie.core.parameter import Parameter


@algorithm(
    output="partition",
    weighted=True,
    citation="Kernighan and Lin (1970), Bell System Technical Journal 49:291",
    parameters={
        "depth": Parameter(
            int,
            "how many times it halves",
            grid=(1, 2, 3, 4),
            at_least=1,
            for_count=lambda count: round(log2(max(count, 1))),
        ),
        "criterion": CRITERION,
    },
    misses_cliques="it makes 2, 4, 8 or more parts of equal size, whatever the graph holds.",
)
def kerlin(adjacency: csr_array, rng: np.random.Generator) -> Callable[[int], Ints]:
    """Halve the graph by swapping nodes to cut least weight, then halve each half.

    Equal halves must cut through some community. Many ways are about as good, so seeds disagree.
    """
    adjacency, n = in_mean_edges(adjacency), adjacency.shape[0]
    levels = [np.zeros(n, np.int64)]

    def at(depth: int) -> Ints:
        depth = min(depth, n.bit_length())  # by then every node is alone
        while len(levels) <= depth:
            labels = 2 * levels[-1]
            for part in np.unique(labels):
                nodes = np.flatnonzero(labels == part)
                if len(nodes) > 1:
                    labels[nodes[_one_half(adjacency[nodes][:, nodes], rng)]] += 1
            levels.append(labels)
        return levels[depth]

    return at


def _one_half(subgraph: csr_array, rng: np.random.Generator) -> list[int]:
    import networkx as nx

    graph = nx.from_scipy_sparse_array(subgraph)
    return list(nx.community.kernighan_lin_bisection(graph, seed=draw_seed(rng))[0])
