from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from coterie.algorithms.overlapping._group import Group, closest_neighbour, density_with, toggle
from coterie.algorithms.shared.edges import two_step_weights
from coterie.core.arrays import Ints, Mask
from coterie.core.method import algorithm
from coterie.core.numerics.kernel import kernel
from coterie.core.parameter import Parameter

MIN_BELONGING = 0.5  # the article's "cluster property", below which a node is periphery


@algorithm(
    output="cover",
    weighted=False,
    traits=["overlapping"],
    parameters={
        "min_density": Parameter(
            float, "the density that a community must keep", (0.5, 0.7, 0.9), above=0, at_most=1
        )
    },
    citation="Altaf-Ul-Amin, Shinbo, Mihara, Kurokawa and Kanaya (2006), BMC Bioinformatics 7:207",
)
def dpclus(adjacency: csr_array) -> Callable[..., list[Ints]]:
    """Peel off dense clusters one by one, letting each extend into those taken before."""
    triangles = two_step_weights(adjacency)
    n = adjacency.shape[0]

    def find_cover(min_density: float) -> list[Ints]:
        group = Group.on(adjacency, triangles)
        # A node's triangles rank it as a seed, and then its degree, both in what remains.
        ranks = group.nodes["cost"].astype(np.int64) * n + np.diff(adjacency.indptr)
        remains, everyone = np.ones(n, bool), np.ones(n, bool)
        clusters = []
        while ranks[seed := ranks.argmax()] > 0:
            group.reset(seed)
            _extend(group, min_density, remains)
            _extend(group, min_density, everyone)
            clusters.append(group.members())
            _take_out(group, remains, ranks)
        return clusters

    return find_cover


@kernel
def _extend(group: Group, min_density: float, allowed: Mask) -> None:
    tally = group.tally[0]
    while True:
        node, needed = closest_neighbour(group, allowed), MIN_BELONGING
        if node < 0 or density_with(group, node) < min_density:
            return
        if group.nodes[node].edges == 1 and tally.size > 1:
            node, promise = _most_promising(group, allowed)
            needed /= 2 if promise > 0 else 1
        if group.nodes[node].edges < needed * density_with(group, node) * (tally.size + 1) - 1e-9:
            return
        toggle(group, node)


@kernel
def _most_promising(group: Group, allowed: Mask) -> tuple[int, int]:
    """Choose among neighbours that each have a single edge into the cluster.

    The best has many edges to the others, and is linked to a member that has few inner edges.
    """
    tally = group.tally[0]
    best, most = -1, -len(allowed)
    for place in range(tally.size, tally.reach):
        node = group.order[place]
        promise = 0
        for edge in range(group.indptr[node], group.indptr[node + 1]):
            other = group.nodes[group.indices[edge]]
            if other.place < tally.size:
                promise -= other.edges
            elif other.edges and allowed[group.indices[edge]]:
                promise += 1
        if allowed[node] and promise > most:
            best, most = node, promise
    return best, most


@kernel
def _take_out(group: Group, remains: Mask, ranks: Ints) -> None:
    """Delete the members from what remains, with their edges and triangles."""
    is_neighbour = np.zeros(len(remains), np.bool_)
    for place in range(group.tally[0].size):
        node = group.order[place]
        if not remains[node]:
            continue
        remains[node], ranks[node] = False, 0
        neighbours = group.indices[group.indptr[node] : group.indptr[node + 1]]
        for other in neighbours:
            is_neighbour[other] = remains[other]
        for other in neighbours:
            if remains[other]:
                ranks[other] -= 1
                for edge in range(group.indptr[other], group.indptr[other + 1]):
                    if is_neighbour[group.indices[edge]]:
                        group.weights[edge] -= 1
                        ranks[other] -= 2 * len(remains)  # two of its edges lose a triangle
        for other in neighbours:
            is_neighbour[other] = False
