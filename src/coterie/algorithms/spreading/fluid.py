from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from coterie.algorithms.shared.edges import heaviest_edges
from coterie.algorithms.shared.label_weights import add_weight
from coterie.algorithms.shared.rows import Rows
from coterie.algorithms.spreading._propagation import heaviest_label
from coterie.core.aggregation import newman_modularity
from coterie.core.arrays import Floats, Ints
from coterie.core.method import COMMUNITY_COUNT, algorithm
from coterie.core.numerics.kernel import kernel
from coterie.core.numerics.seeds import State, new_state
from coterie.core.parameter import Parameter

MAX_SWEEPS = 100  # counted once the fluids have reached every node that they can


@algorithm(
    output="partition",
    traits=["spreading"],
    weighted=True,
    parameters={
        "k": COMMUNITY_COUNT,
        "trials": Parameter(int, "the runs to pick from, by modularity", default=10, at_least=1),
    },
    citation="Parés et al. (2017), Complex Networks",
)
def fluid(adjacency: csr_array, trials: int) -> Callable[..., Ints]:
    """Let k fluids, each thinner the more nodes it holds, push against each other."""
    n = adjacency.shape[0]
    pieces = connected_components(adjacency, directed=False)[1]
    largest_first = np.argsort(-np.bincount(pieces), kind="stable")
    rows, own_weights = Rows.of(adjacency), heaviest_edges(adjacency)

    def propagate_fluids(k: int, rng: np.random.Generator) -> Ints:
        # No fluid can leave its component, so each gets one before any gets a second.
        order, state = rng.permutation(n), new_state(rng)
        firsts = np.unique(pieces[order], return_index=True)[1][largest_first]
        labels, sizes = np.full(n, -1), np.ones(k)
        labels[np.r_[order[firsts], np.delete(order, firsts)][:k]] = np.arange(k)
        sweeps = 0
        while sweeps < MAX_SWEEPS:
            filled = sizes.sum()
            if not _sweep(rows, own_weights, rng.permutation(n), labels, sizes, state):
                break
            sweeps += sizes.sum() == filled
        return labels % k  # Components that got no fluid join the last one.

    def best(k: int, rng: np.random.Generator) -> Ints:
        runs = (propagate_fluids(k, rng) for _ in range(trials))
        return max(runs, key=partial(newman_modularity, adjacency))

    return best


@kernel
def _sweep(
    rows: Rows, own_weights: Floats, order: Ints, labels: Ints, sizes: Floats, state: State
) -> bool:
    indptr, indices, weights = rows
    weight_to, seen = np.zeros(len(sizes)), np.empty(len(sizes), np.int64)
    changed = False
    for node in order:
        own, count = labels[node], 0
        if own >= 0:
            if sizes[own] == 1:  # nothing is denser, so no fluid vanishes
                continue
            count = add_weight(weight_to, seen, count, own, own_weights[node] / sizes[own])
        for edge in range(indptr[node], indptr[node + 1]):
            label = labels[indices[edge]]
            if label >= 0:
                count = add_weight(weight_to, seen, count, label, weights[edge] / sizes[label])
        labels[node] = heaviest_label(weight_to, seen, count, own, state)
        if labels[node] != own:
            changed = True
            sizes[labels[node]] += 1
            if own >= 0:
                sizes[own] -= 1
    return changed
