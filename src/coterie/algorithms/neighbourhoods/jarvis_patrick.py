from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from coterie.algorithms.neighbourhoods._rows import jaccard_similarities
from coterie.algorithms.shared.edges import entry_rows
from coterie.core.arrays import Ints
from coterie.core.method import algorithm
from coterie.core.numerics.forests import component_labels
from coterie.core.parameter import Parameter


@algorithm(
    family="neighbourhoods",
    output="partition",
    traits=["neighbour_similarity"],
    weighted=True,
    parameters={
        "list_size": Parameter(
            int,
            "the most similar nodes that each node lists",
            grid=(4, 6, 8, 12),
            at_least=1,
            at_most=100,
        ),
        "shared": Parameter(
            int, "the nodes that two lists must have in common", grid=(1, 2, 3, 4), at_least=0
        ),
    },
    citation="Jarvis and Patrick (1973), IEEE Transactions on Computers C-22:1025",
)
def jarvis_patrick(adjacency: csr_array) -> Callable[[int], Callable[[int], Ints]]:
    """Link nodes that are on each other's lists of most similar nodes, if the lists overlap.

    The article puts each node on its own list too, so its threshold is `shared` + 2.
    """
    n, similarities = adjacency.shape[0], jaccard_similarities(adjacency, "jarvis_patrick")
    nodes, others = entry_rows(similarities), similarities.indices
    order = np.lexsort((others, -similarities.data, nodes != others, nodes))
    others, ranks = others[order], np.arange(len(nodes)) - similarities.indptr[nodes]

    def with_lists(list_size: int) -> Callable[[int], Ints]:
        is_listed = (ranks > 0) & (ranks <= list_size)
        pairs = nodes[is_listed], others[is_listed]
        lists = csr_array((np.ones(len(pairs[0])), pairs), shape=(n, n))
        mutual = lists.multiply(lists.T).tocoo()
        in_common = lists[mutual.row].multiply(lists[mutual.col]).sum(axis=1)
        return lambda shared: component_labels(
            n, mutual.row[in_common >= shared], mutual.col[in_common >= shared]
        )

    return with_lists
