import math

import numpy as np
from scipy.sparse import csr_array

from coterie.algorithms.overlapping._group import Group, cover_from_seeds, toggle
from coterie.core.arrays import Ints
from coterie.core.method import algorithm
from coterie.core.numerics.kernel import kernel
from coterie.core.numerics.units import in_mean_edges

ROUNDING = 1e-9


@algorithm(
    output="cover",
    weighted=True,
    traits=["overlapping"],
    citation="Kenley and Cho (2011), Proteomics 11:3835",
)
def graph_entropy(adjacency: csr_array, rng: np.random.Generator) -> list[Ints]:
    """Trim and extend neighbourhoods until few nodes have edges on both sides of the border.

    A neighbourhood is trimmed in one sweep. If only its seed is left, that is no community.
    """
    group = Group.on(in_mean_edges(adjacency))

    def grow(seed: int) -> None:
        neighbourhood = group.neighbourhood(seed)
        group.reset(neighbourhood)
        # The empty group has no entropy at all, so further sweeps would wear most groups away.
        _lower_entropy(group, neighbourhood[1:], -1)
        while _lower_entropy(group, group.boundary(), 1):
            pass

    clusters = cover_from_seeds(group, rng.permutation(adjacency.shape[0]), grow)
    return [cluster for cluster in clusters if len(cluster) > 1]


@kernel
def _lower_entropy(group: Group, nodes: Ints, sign: int) -> bool:
    """Add (sign 1) or remove (-1) each node in turn if that lowers the entropy. True if any did."""
    changed = False
    for node in nodes:
        change = 0.0
        for edge in range(group.indptr[node], group.indptr[node + 1]):
            other = group.nodes[group.indices[edge]]
            change += _entropy((other.weight + sign * group.weights[edge]) / other.cost)
            change -= _entropy(other.weight / other.cost)
        if change < -ROUNDING:
            toggle(group, node)
            changed = True
    return changed


@kernel
def _entropy(share: float) -> float:
    if share <= 0 or share >= 1:
        return 0.0
    return -share * math.log(share) - (1 - share) * math.log(1 - share)
