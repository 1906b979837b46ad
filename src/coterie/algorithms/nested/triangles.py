"""Count the triangles that communities do not explain."""

import numpy as np

from coterie.algorithms.nested.rewiring import has_edge
from coterie.algorithms.shared.network import Network, outer_weights
from coterie.core.arrays import Ints
from coterie.core.numerics.kernel import kernel
from coterie.core.numerics.scratch import unit_weights

WEDGES = 2**16  # the most that are sampled


def excess_triangles(network: Network, labels: Ints, rng: np.random.Generator) -> float:
    """How many times more often two neighbours of a node are linked than a block model expects.

    The model is the degree-corrected planted partition with these labels, so the ratio is near 1
    wherever edges fall independently. It is far above 1 among nearest neighbours, correlations
    and projections of two-mode graphs. Three standard errors are taken off.
    """
    indptr, indices = network.indptr, network.indices
    degrees, count = np.diff(indptr), int(min((np.diff(indptr) ** 2.0).sum() / 6 + 1, WEDGES))
    edges = rng.integers(len(indices), size=count)
    first, middle = np.searchsorted(indptr, edges, side="right") - 1, indices[edges]
    last = indices[indptr[middle] + rng.integers(degrees[middle])]
    first, last = first[first != last], last[first != last]
    if not len(first):
        return 0.0
    closed = _count_edges(indptr, indices, first, last)

    volumes = np.bincount(labels, degrees).astype(float)
    unweighted = network._replace(weights=unit_weights(len(indices), np.float32))
    inside = np.bincount(labels, degrees - outer_weights(unweighted, labels))
    within = inside / np.maximum(volumes**2 - np.bincount(labels, degrees**2.0), 1)
    between = (len(indices) - inside.sum()) / max(volumes.sum() ** 2 - (volumes**2).sum(), 1)
    rates = np.where(labels[first] == labels[last], within[labels[first]], between)
    expected = np.minimum(rates * degrees[first] * degrees[last], 1).sum()
    return float((closed - 3 * np.sqrt(closed)) / (expected + 1))


@kernel
def _count_edges(indptr: Ints, indices: Ints, firsts: Ints, lasts: Ints) -> int:
    count = 0
    for pair in range(len(firsts)):
        count += has_edge(indptr, indices, np.int32(firsts[pair]), lasts[pair])  # type: ignore[arg-type]
    return count
