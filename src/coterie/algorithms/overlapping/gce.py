from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from coterie.algorithms.overlapping._cliques import (
    CLIQUE_LIMIT,
    at_least,
    maximal_cliques,
    smallest_clique,
)
from coterie.algorithms.overlapping._fitness import climb, resolution
from coterie.algorithms.overlapping._group import Group
from coterie.algorithms.overlapping._pool import Pool
from coterie.core import progress
from coterie.core.arrays import Ints, Mask
from coterie.core.method import algorithm
from coterie.core.numerics.csr import csr_indices, row_groups
from coterie.core.numerics.kernel import kernel
from coterie.core.numerics.units import in_mean_edges
from coterie.core.parameter import Parameter

STALE_SHARE = 0.75  # a clique is no seed once this share of its nodes lie in two larger seeds


@algorithm(
    family="overlapping",
    output="cover",
    weighted=True,
    traits=["overlapping"],
    parameters={
        "clique_size": smallest_clique(3, 4),
        "alpha": resolution(0.8, 1.0, 1.25, 1.5),
        "max_overlap": Parameter(
            float,
            "a community is dropped if it and an earlier one share this much of the smaller",
            default=0.6,
            above=0,
            at_most=1,
        ),
    },
    citation="Lee, Reid, McDaid and Hurley (2010), SNA-KDD",
    limit=CLIQUE_LIMIT,
    revision=1,
)
def gce(adjacency: csr_array) -> Callable[..., list[set[int]]]:
    """Greedy clique expansion: grow the largest cliques while their fitness rises."""
    cliques = maximal_cliques(adjacency, "gce")
    seeds = cliques[np.flatnonzero(_fresh(*csr_indices(cliques), np.zeros(cliques.shape[1], int)))]
    group = Group.on(in_mean_edges(adjacency))

    def find_cover(clique_size: int, alpha: float, max_overlap: float) -> list[set[int]]:
        pool = Pool()

        def is_new(nodes: list[int]) -> bool:
            return all(
                shared / min(len(nodes), pool.size(number)) < max_overlap
                for number, shared in pool.overlaps(nodes).items()
            )

        for seed in progress.track(row_groups(at_least(seeds, clique_size)), "Growing cliques"):
            if is_new(seed.tolist()):
                group.reset(seed)
                climb(group, alpha, sheds=False)
                if is_new(grown := group.members().tolist()):
                    pool.add(grown)
        return list(pool.communities.values())

    return find_cover


@kernel
def _fresh(indptr: Ints, members: Ints, uses: Ints) -> Mask:
    """The authors' clique coverage heuristic, which leaves a few seeds for each node."""
    is_fresh = np.empty(len(indptr) - 1, np.bool_)
    for clique in range(len(is_fresh)):
        stale = 0
        for entry in range(indptr[clique], indptr[clique + 1]):
            stale += uses[members[entry]] >= 2
        is_fresh[clique] = stale < STALE_SHARE * (indptr[clique + 1] - indptr[clique])
        for entry in range(indptr[clique], indptr[clique + 1]):
            uses[members[entry]] += is_fresh[clique]
    return is_fresh
