"""Which community of the consensus each answer puts each node with."""

from typing import NamedTuple

import numpy as np

from coterie.core.arrays import Ints, first_of_each
from coterie.core.cover import Cover
from coterie.core.graph import Graph
from coterie.core.partition import Partition

NOWHERE = -1


class Matching(NamedTuple):
    """One answer, set against the agreed communities."""

    counterparts: Ints  # for each of its communities, the agreed one that holds most of it
    communities: Ints  # for each node, one of its communities; NOWHERE if it is left out or alone
    places: Ints  # for each node, the agreed community that it is put with, or NOWHERE

    @classmethod
    def of(cls, answer: Partition | Cover, agreed: Partition) -> "Matching":
        shared = (answer.membership.T @ agreed.membership).tocoo()
        counterparts = shared.col[first_of_each(shared.row, -shared.data, shared.col)]
        chosen = _main_communities(answer, counterparts, agreed)
        return cls(counterparts, chosen, _places(np.r_[counterparts, NOWHERE][chosen], agreed))


def is_undivided(answer: Partition | Cover, graph: Graph) -> bool:
    """Whether the answer is one community, or a partition that cuts no edge."""
    if isinstance(answer, Cover):
        return answer.k == 1
    sources, targets = graph.adjacency.tocoo().coords
    return bool((answer.labels[sources] == answer.labels[targets]).all())


def _main_communities(answer: Partition | Cover, counterparts: Ints, agreed: Partition) -> Ints:
    """Each node's largest community, preferring those that match its agreed community."""
    nodes, communities = answer.membership.tocoo().coords
    is_shared = answer.sizes[communities] > 1
    nodes, communities = nodes[is_shared], communities[is_shared]
    best = first_of_each(nodes, counterparts[communities] != agreed.labels[nodes], communities)
    chosen = np.full(len(agreed.nodes), NOWHERE, np.int32)
    chosen[nodes[best]] = communities[best]
    return chosen


def _places(matched: Ints, agreed: Partition) -> Ints:
    """A node that goes with most of the others of its agreed community counts as staying in it.

    So an answer that only merges or splits those communities moves no node.
    """
    places, placed = matched.astype(np.int32), np.flatnonzero(matched != NOWHERE)
    own = agreed.labels[placed]
    _, pairs, sizes = np.unique(
        own * agreed.k + places[placed], return_inverse=True, return_counts=True
    )
    is_with_most = 2 * (sizes[pairs] - 1) > np.bincount(own)[own] - 1
    places[placed[is_with_most]] = own[is_with_most]
    return places
