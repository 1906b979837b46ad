from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from coterie.algorithms.overlapping._cliques import (
    CLIQUE_LIMIT,
    at_least,
    maximal_cliques,
    smallest_clique,
)
from coterie.algorithms.overlapping._group import Group, alpha_parameter, climb
from coterie.algorithms.overlapping._indexed_cover import IndexedCover
from coterie.core import progress
from coterie.core.arrays import Ints, Mask
from coterie.core.method import algorithm
from coterie.core.numerics.csr import csr_indices, row_groups
from coterie.core.numerics.kernel import kernel
from coterie.core.numerics.units import in_mean_edges
from coterie.core.parameter import Parameter

COVERED_SHARE = 0.75  # a clique is no seed once this share of its nodes lie in two larger seeds


@algorithm(
    output="cover",
    weighted=True,
    traits=["overlapping"],
    parameters={
        "clique_size": smallest_clique(3, 4),
        "alpha": alpha_parameter(0.8, 1.0, 1.25, 1.5),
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
    seeds = cliques[
        np.flatnonzero(_choose_seeds(*csr_indices(cliques), np.zeros(cliques.shape[1], int)))
    ]
    group = Group.on(in_mean_edges(adjacency))

    def find_cover(clique_size: int, alpha: float, max_overlap: float) -> list[set[int]]:
        cover = IndexedCover()

        def is_new(nodes: list[int]) -> bool:
            return all(
                shared / min(len(nodes), cover.size(number)) < max_overlap
                for number, shared in cover.overlaps(nodes).items()
            )

        for seed in progress.track(row_groups(at_least(seeds, clique_size)), "Growing cliques"):
            if is_new(seed.tolist()):
                group.reset(seed)
                climb(group, alpha, sheds=False)
                if is_new(grown := group.members().tolist()):
                    cover.add(grown)
        return list(cover.communities.values())

    return find_cover


@kernel
def _choose_seeds(indptr: Ints, members: Ints, uses: Ints) -> Mask:
    """The authors' clique coverage heuristic, which leaves a few seeds for each node."""
    is_seed = np.empty(len(indptr) - 1, np.bool_)
    for clique in range(len(is_seed)):
        n_covered = 0
        for entry in range(indptr[clique], indptr[clique + 1]):
            n_covered += uses[members[entry]] >= 2
        is_seed[clique] = n_covered < COVERED_SHARE * (indptr[clique + 1] - indptr[clique])
        for entry in range(indptr[clique], indptr[clique + 1]):
            uses[members[entry]] += is_seed[clique]
    return is_seed
