"""Maximal cliques, up to a limit: a few hundred nodes can hold millions of them."""

from itertools import chain

import numpy as np
from scipy.sparse import csr_array

from coterie.algorithms.shared.igraph_bridge import as_igraph
from coterie.core.numerics.memory import too_large
from coterie.core.parameter import Parameter

MAX_CLIQUES = 250_000
CLIQUE_LIMIT = f"at most {MAX_CLIQUES:,} more maximal cliques than edges"


def smallest_clique(*grid: int) -> Parameter:
    return Parameter(int, "the fewest nodes of a clique that counts", grid, at_least=2)


def maximal_cliques(adjacency: csr_array, name: str) -> csr_array:
    """A matrix of cliques by nodes, the largest clique first."""
    most = MAX_CLIQUES + adjacency.nnz // 2
    cliques = as_igraph(adjacency).maximal_cliques(max_results=most + 1)
    if len(cliques) > most:
        raise too_large(name, CLIQUE_LIMIT, f"over {most:,} of them")
    cliques.sort(key=len, reverse=True)
    starts = np.r_[0, np.cumsum(list(map(len, cliques)))]
    members = np.fromiter(chain.from_iterable(cliques), np.int64, starts[-1])
    shape = len(cliques), adjacency.shape[0]
    return csr_array((np.ones(len(members)), members, starts), shape=shape)


def at_least(cliques: csr_array, size: int) -> csr_array:
    """The cliques of `size` nodes or more."""
    return cliques[: np.count_nonzero(np.diff(cliques.indptr) >= size)]
