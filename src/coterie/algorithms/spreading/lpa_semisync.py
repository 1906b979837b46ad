import numpy as np
from scipy.sparse import csr_array

from coterie.algorithms.shared.label_weights import add_weight
from coterie.algorithms.spreading._propagation import TIED
from coterie.core.arrays import Floats, Ints
from coterie.core.method import algorithm
from coterie.core.numerics.kernel import kernel

MAX_SWEEPS = 1000


@algorithm(
    output="partition",
    traits=["spreading"],
    weighted=True,
    citation="Cordasco and Gargano (2010), BASNA",
    misses_cliques="ties go to the highest label, which can cross a bridge in the first round.",
)
def lpa_semisync(adjacency: csr_array) -> Ints:
    """Propagate labels through the colour classes of the graph, one class at a time."""
    indptr, indices = adjacency.indptr, adjacency.indices
    colours = _greedy_colours(indptr, indices, np.argsort(-np.diff(indptr), kind="stable"))
    # No two nodes of a colour are neighbours, so updating them in turn is updating them at once.
    order, labels = np.argsort(colours, kind="stable"), np.arange(len(colours))
    for _ in range(MAX_SWEEPS):
        if not _sweep(indptr, indices, adjacency.data, order, labels):
            break
    return labels


@kernel
def _greedy_colours(indptr: Ints, indices: Ints, order: Ints) -> Ints:
    """Each node in turn gets the lowest colour, from 1, that no neighbour has."""
    colours, barred_for = np.zeros(len(order), np.int64), np.zeros(len(order) + 2, np.int64)
    for node in order:
        for edge in range(indptr[node], indptr[node + 1]):
            barred_for[colours[indices[edge]]] = node + 1
        colours[node] = 1
        while barred_for[colours[node]] == node + 1:
            colours[node] += 1
    return colours


@kernel
def _sweep(indptr: Ints, indices: Ints, weights: Floats, order: Ints, labels: Ints) -> bool:
    """The article's Prec-Max rule: on a tie keep the label, or else take the highest."""
    weight_to, seen = np.zeros(len(order)), np.empty(len(order), np.int64)
    changed = False
    for node in order:
        count, most = 0, 0.0
        for edge in range(indptr[node], indptr[node + 1]):
            count = add_weight(weight_to, seen, count, labels[indices[edge]], weights[edge])
            most = max(most, weight_to[labels[indices[edge]]])
        if weight_to[labels[node]] < TIED * most:
            changed, labels[node] = True, 0
            for place in range(count):
                if weight_to[seen[place]] >= TIED * most:
                    labels[node] = max(labels[node], seen[place])
        for place in range(count):
            weight_to[seen[place]] = 0
    return changed
