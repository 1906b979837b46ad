from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from coterie.algorithms.overlapping._cliques import (
    CLIQUE_LIMIT,
    at_least,
    maximal_cliques,
    smallest_clique,
)
from coterie.algorithms.overlapping._sparse import csr_indices
from coterie.algorithms.shared.edges import entry_rows
from coterie.core.arrays import Ints
from coterie.core.method import algorithm
from coterie.core.numerics.forests import groups_of_pairs
from coterie.core.numerics.kernel import kernel


@algorithm(
    family="overlapping",
    output="cover",
    weighted=False,
    traits=["overlapping"],
    parameters={"clique_size": smallest_clique(3, 4, 5, 6)},
    citation="Palla, Derényi, Farkas and Vicsek (2005), Nature 435:814",
    limit=CLIQUE_LIMIT,
)
def kclique(adjacency: csr_array) -> Callable[..., list[Ints]]:
    """Clique percolation: chains of cliques, each sharing all but one node with the next."""
    every_clique = maximal_cliques(adjacency, "kclique")

    def find_cover(clique_size: int) -> list[Ints]:
        cliques = at_least(every_clique, clique_size)
        labels = np.full(cliques.shape[0], -1)
        starts, holding = csr_indices(cliques.T.tocsr())
        _percolate(
            *csr_indices(cliques), starts, starts[1:].copy(), holding, clique_size - 1, labels
        )
        return groups_of_pairs(cliques.indices, labels[entry_rows(cliques)])

    return find_cover


@kernel
def _percolate(
    indptr: Ints, members: Ints, starts: Ints, stops: Ints, holding: Ints, needed: int, labels: Ints
) -> None:
    """Label the maximal cliques by flooding between those that share `needed` nodes.

    A labelled clique is struck from its nodes' lists of holders, so that the many cliques of a
    dense region are not compared pair by pair.
    """
    n = len(labels)
    queue, shared, met_by = np.empty(n, np.int64), np.empty(n, np.int64), labels.copy()
    label = done = queued = 0
    for first in range(n):
        if labels[first] >= 0:
            continue
        labels[first], queue[queued] = label, first
        queued += 1
        while done < queued:
            clique = queue[done]
            done += 1
            for entry in range(indptr[clique], indptr[clique + 1]):
                node = members[entry]
                kept = starts[node]
                for slot in range(starts[node], stops[node]):
                    other = holding[slot]
                    if labels[other] < 0:
                        holding[kept] = other
                        kept += 1
                        shared[other] = shared[other] + 1 if met_by[other] == clique else 1
                        met_by[other] = clique
                        if shared[other] == needed:
                            labels[other], queue[queued] = label, other
                            queued += 1
                stops[node] = kept
        label += 1
