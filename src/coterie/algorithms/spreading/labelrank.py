from collections import Counter
from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from coterie.algorithms.spreading._flow import MAX_ROUNDS, Flow, advance_flow
from coterie.core.arrays import Floats, Ints, Mask
from coterie.core.method import algorithm
from coterie.core.numerics.forests import component_labels
from coterie.core.numerics.kernel import kernel
from coterie.core.parameter import Parameter

CUTOFF = 0.1
MAX_REPEATS = 5


@algorithm(
    family="spreading",
    output="partition",
    traits=["spreading"],
    weighted=True,
    parameters={
        "inflation": Parameter(
            float, "the power that sharpens the labels' shares", grid=(1.5, 2.0, 4.0), above=1
        ),
        "agreement": Parameter(
            float,
            "a node stands still once more than this share of its neighbours agree with it",
            grid=(0.5, 0.6, 0.7),
            at_least=0,
            at_most=1,
        ),
    },
    citation="Xie and Szymanski (2013), IEEE Network Science Workshop",
)
def labelrank(adjacency: csr_array) -> Callable[[float, float], Ints]:
    """Propagate and sharpen distributions of labels, in the nodes that differ from their peers."""
    n, walk = adjacency.shape[0], Flow.of(adjacency)

    def labels(inflation: float, agreement: float) -> Ints:
        flow, seen = walk, Counter[int]()
        for _ in range(MAX_ROUNDS):
            tops = flow.indptr, flow.targets, flow.is_top()
            active = _agreeing(adjacency.indptr, adjacency.indices, *tops) <= agreement
            seen[n_active := int(active.sum())] += 1
            if n_active == 0 or seen[n_active] > MAX_REPEATS:
                break
            flow = advance_flow(walk, flow, inflation, CUTOFF, active)[0]
        # Nodes that share a top label are together, even if one of them has several.
        nodes, is_top = np.repeat(np.arange(n), np.diff(flow.indptr)), flow.is_top()
        return component_labels(2 * n, nodes[is_top], n + flow.targets[is_top])[:n]

    return labels


@kernel
def _agreeing(indptr: Ints, indices: Ints, starts: Ints, labels: Ints, is_top: Mask) -> Floats:
    """For each node, the share of its neighbours whose top labels include all of its own."""
    n = len(indptr) - 1
    shares, wanted_by = np.zeros(n), np.zeros(n, np.int64)
    for node in range(n):
        n_wanted = 0
        for entry in range(starts[node], starts[node + 1]):
            if is_top[entry]:
                wanted_by[labels[entry]] = node + 1
                n_wanted += 1
        for edge in range(indptr[node], indptr[node + 1]):
            n_found = 0
            for entry in range(starts[indices[edge]], starts[indices[edge] + 1]):
                n_found += is_top[entry] and wanted_by[labels[entry]] == node + 1
            shares[node] += n_found == n_wanted
        shares[node] /= indptr[node + 1] - indptr[node]
    return shares
