"""Compare a graph's modularity with that of random graphs with the same degrees."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from coterie.algorithms.nested.cores import Cores
from coterie.algorithms.nested.planted_partition import modularity, tally_communities
from coterie.algorithms.shared.interiors import map_interiors
from coterie.algorithms.shared.local_moving import maximise_modularity
from coterie.algorithms.shared.network import Network
from coterie.core.arrays import Ints, Mask
from coterie.core.numerics import scratch
from coterie.core.numerics.kernel import kernel
from coterie.core.numerics.seeds import State, below

# Rewiring stops at the fewest if the score is by then outside the undecided range.
FEWEST, MOST, UNDECIDED = 6, 24, (0.0, 6.0)
LEAST_SPREAD = 0.004  # relative; in a large graph a negligible excess would be significant


def modularity_z_score(network: Network, state: State) -> float:
    """By how many standard deviations modularity beats that of rewirings with shuffled weights.

    Only the 2-core is compared. The trees that hang from it are as modular in any graph, and
    would break off in a rewiring, which makes a sparse connected graph look unlike its null.
    """
    in_core = _in_two_core(network.indptr, network.indices).astype(np.int32)
    if not in_core.any():
        return 0.0
    network = map_interiors(lambda core: core.network, network, in_core, np.array([False, True]))[0]
    observed = np.mean([modularity_found(network, state) for _ in range(FEWEST)])
    scores = []
    for rewired in islice(rewirings(network, state), MOST):
        scores.append(modularity_found(rewired, state))
        if len(scores) >= FEWEST:
            mean = np.mean(scores)
            z = (observed - mean) / max(np.std(scores, ddof=1), LEAST_SPREAD * mean, 1e-6)
            if not UNDECIDED[0] < z < UNDECIDED[1]:
                break
    return float(z)


def rewirings(network: Network, state: State) -> Iterator[Network]:
    """The network itself, rewired again at every step. Its rows must be sorted."""
    twins = scratch.blank(len(network.indices), network.indptr.dtype)
    _find_twins(network.indptr, network.indices, twins)
    _rewire(network, twins, state)
    while True:
        _rewire(network, twins, state)
        yield network


def modularity_found(network: Network, state: State) -> float:
    labels = maximise_modularity(network, 1.0, state)
    return float(modularity(tally_communities(Cores.of_nodes(network), labels)))


@kernel
def _in_two_core(indptr: Ints, indices: Ints) -> Mask:
    """The nodes that remain when leaves are removed until there are none."""
    n = len(indptr) - 1
    degrees, remains = np.empty(n, np.int32), np.empty(n, np.bool_)
    for node in range(n):
        degrees[node], remains[node] = indptr[node + 1] - indptr[node], True
    for node in range(n):
        while remains[node] and degrees[node] < 2:
            remains[node], leaf = False, node
            for edge in range(indptr[leaf], indptr[leaf + 1]):
                if remains[indices[edge]]:
                    node = indices[edge]
                    degrees[node] -= 1
    return remains


@kernel
def _find_twins(indptr: Ints, indices: Ints, twins: Ints) -> None:
    """Where each edge is stored in the other direction."""
    cursors = indptr.copy()
    for edge in range(len(indices)):
        twins[edge] = cursors[indices[edge]]
        cursors[indices[edge]] += 1


@kernel
def _rewire(network: Network, twins: Ints, state: State) -> None:
    """Offer each edge a swap of ends with another, twice, and shuffle the weights."""
    indptr, indices, weights, volumes = network
    for first in range(len(indices)):
        second = below(state, len(indices))
        first_back, second_back = twins[first], twins[second]
        weight, other_weight = weights[first], weights[second]
        a, b, c, d = indices[first_back], indices[first], indices[second_back], indices[second]
        if (
            a != d
            and c != b
            and not (has_edge(indptr, indices, a, d) or has_edge(indptr, indices, c, b))
        ):
            indices[first], indices[second_back], indices[second], indices[first_back] = d, a, b, c
            twins[first], twins[second_back] = second_back, first
            twins[second], twins[first_back] = first_back, second
        weights[first] = weights[twins[first]] = other_weight
        weights[second] = weights[twins[second]] = weight
    for node in range(len(volumes)):
        volumes[node] = 0
        for edge in range(indptr[node], indptr[node + 1]):
            volumes[node] += weights[edge]


@kernel
def has_edge(indptr: Ints, indices: Ints, node: int, other: int) -> bool:
    if indptr[node + 1] - indptr[node] > indptr[other + 1] - indptr[other]:
        node, other = other, node
    found = False
    for edge in range(np.uint64(indptr[node]), np.uint64(indptr[node + 1])):
        found |= indices[edge] == other
    return found
