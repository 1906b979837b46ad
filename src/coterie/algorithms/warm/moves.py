"""Move the nodes for which the edges outweigh the earlier community."""

import numpy as np

from coterie.algorithms.nested.constants import POOLING
from coterie.algorithms.nested.cores import Cores
from coterie.algorithms.nested.planted_partition import (
    SIZE,
    VOLUME,
    add_to_tally,
    tally_communities,
)
from coterie.algorithms.nested.sampler import estimate_odds, sum_by_community
from coterie.algorithms.shared.local_moving import MAX_SWEEPS
from coterie.core.arrays import Floats, Ints, Mask
from coterie.core.numerics.kernel import kernel


def move_to_mode(
    nodes: Cores, labels: Ints, favoured: Ints, prior_nats: float, active: Mask, max_size: int
) -> Ints:
    """The nearest mode of the default method's model, with a prior for the `favoured` labels.

    The prior is worth `prior_nats`. Only the `active` nodes choose, and then the neighbours of
    those that move. A node whose favoured label is -1 has no prior.
    """
    labels, active = labels.astype(np.int32), active.copy()
    tallies = tally_communities(nodes, labels)
    terms = np.zeros((len(tallies), 3))
    for _ in range(MAX_SWEEPS):
        estimate_odds(tallies, nodes.edge_weight, 1.0, POOLING, terms)
        if not _sweep(nodes, labels, favoured, active, tallies, terms, prior_nats, max_size):
            break
    return labels


@kernel
def _sweep(
    nodes: Cores,
    labels: Ints,
    favoured: Ints,
    active: Mask,
    tallies: Floats,
    terms: Floats,
    prior_nats: float,
    max_size: int,
) -> int:
    indptr, indices, _, volumes = nodes.network
    weight_to, seen, n_moved = np.zeros(len(tallies)), np.zeros(len(tallies) + 1, np.int32), 0
    for node in range(len(labels)):
        if not active[node]:
            continue
        active[node] = False
        own, volume = labels[node], volumes[node]
        count, _ = sum_by_community(nodes.network, labels, node, weight_to, seen)
        add_to_tally(tallies, own, -1.0, -volume, -(volume**2), -2 * weight_to[own])
        best, top = own, -np.inf
        for label in seen[:count]:
            pairs = volume * tallies[label, VOLUME]
            odds = terms[label, 0] * weight_to[label] - terms[label, 1] * pairs + terms[label, 2]
            odds += prior_nats * (label == favoured[node]) + 1e-6 * (label == own)
            if odds > top and (label == own or tallies[label, SIZE] < max_size):
                best, top = label, odds
        add_to_tally(tallies, best, 1.0, volume, volume**2, 2 * weight_to[best])
        for label in seen[:count]:
            weight_to[label] = 0
        if best != own:
            labels[node], n_moved = best, n_moved + 1
            for edge in range(np.uint64(indptr[node]), np.uint64(indptr[node + 1])):
                active[np.uint32(indices[edge])] = True
    return n_moved
