from collections.abc import Callable
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from coterie.algorithms.overlapping._group import Group, closest_neighbour, cover_from_seeds, toggle
from coterie.algorithms.shared.edges import two_step_weights
from coterie.core.arrays import Ints, Mask
from coterie.core.method import CRITERION, algorithm
from coterie.core.numerics.kernel import kernel
from coterie.core.parameter import Parameter


@algorithm(
    output="cover",
    weighted=False,
    traits=["overlapping"],
    parameters={
        "threshold": Parameter(
            float,
            "the share of a community that a new member must be linked to",
            (0.3, 0.5, 0.7, 0.9),
            at_least=0,
            at_most=1,
        ),
        # Its communities are near copies of each other, which description length penalises.
        "criterion": replace(CRITERION, default="modularity"),
    },
    citation="Li, Chen, Wang, Hu and Chen (2008), BMC Bioinformatics 9:398",
)
def ipca(adjacency: csr_array) -> Callable[..., list[Ints]]:
    """Grow well-linked communities of diameter 2 from the nodes in most triangles."""
    group = Group.on(adjacency, two_step_weights(adjacency))
    seeds = np.lexsort((-np.diff(adjacency.indptr), -group.nodes["cost"]))
    untried = np.ones(len(seeds), bool)

    def find_cover(threshold: float) -> list[Ints]:
        return cover_from_seeds(group, seeds, lambda _: _extend(group, threshold, untried))

    return find_cover


@kernel
def _extend(group: Group, threshold: float, untried: Mask) -> None:
    tally = group.tally[0]
    while True:
        node = closest_neighbour(group, untried)
        is_linked = node >= 0 and group.nodes[node].edges / tally.size >= threshold
        if is_linked and not _is_near_all(group, node):
            untried[node] = False
            continue
        for place in range(tally.size, tally.reach):
            untried[group.order[place]] = True
        if not is_linked:
            return
        toggle(group, node)


@kernel
def _is_near_all(group: Group, node: int) -> bool:
    """Whether an outsider reaches every member in two steps through the group."""
    size = group.tally[0].size
    is_near = np.zeros(size, np.bool_)
    near = 0
    for edge in range(group.indptr[node], group.indptr[node + 1]):
        member = group.indices[edge]
        if group.nodes[member].place >= size:
            continue
        # The step before the member's first edge stands for the member itself.
        for onward in range(group.indptr[member] - 1, group.indptr[member + 1]):
            reached = member if onward < group.indptr[member] else group.indices[onward]
            place = group.nodes[reached].place
            if place < size and not is_near[place]:
                is_near[place] = True
                near += 1
        if near == size:
            return True
    return False
