"""A tree that has given communities as one of its cuts."""

import numpy as np

from coterie.algorithms.nested.cores import Cores
from coterie.algorithms.nested.subdivision import subdivide
from coterie.algorithms.shared import strays
from coterie.algorithms.shared.agglomeration import agglomerate_network, agglomerate_within
from coterie.algorithms.shared.contraction import contract_network
from coterie.algorithms.shared.network import pieces, representatives
from coterie.core.arrays import Ints, first_of_each
from coterie.core.numerics.forests import spanning_edges
from coterie.core.numerics.seeds import State


def tree_around(nodes: Cores, labels: Ints, state: State) -> tuple[Ints, int]:
    """The edges of a tree, and the k at which its connected pieces are those of the `labels`.

    The labels go on past the network, for the nodes that have no edges.
    """
    network, n = nodes.network, len(labels)
    whole = pieces(network, labels[: network.n])
    fine = pieces(network, subdivide(nodes, whole, state))
    leaders = representatives(fine)
    inside = [
        agglomerate_within(network, fine),
        leaders[agglomerate_within(contract_network(network, fine), whole[leaders])],
    ]
    between = representatives(whole)[agglomerate_network(contract_network(network, whole))]
    cut = sum(map(len, inside))
    forest, times = strays.join_components(np.vstack([*inside, between]), n, cut)
    return forest, n - int(np.searchsorted(times, cut - 0.25))


def keep_strays_in_place(forest: Ints, labels: Ints, piece_of: Ints) -> Ints:
    """The tree changed so that the labels are a cut, though some hold several connected pieces."""
    members, sizes = representatives(piece_of), np.bincount(piece_of)
    hosts = members[first_of_each(labels[members], -sizes)][labels]
    # An edge between pieces becomes redundant, as edges from its ends to their hosts come first.
    is_between = piece_of[forest[:, 0]] != piece_of[forest[:, 1]]
    ends = forest[is_between].ravel()
    offered = np.vstack([np.column_stack([ends, hosts[ends]]), forest])
    times = np.r_[np.repeat(np.flatnonzero(is_between), 2), np.arange(len(forest))]
    is_outer = labels[offered[:, 0]] != labels[offered[:, 1]]
    is_outer[len(ends) :] |= is_between
    is_kept = np.r_[piece_of[ends] != piece_of[hosts[ends]], np.ones(len(forest), np.bool_)]
    offered = offered[is_kept][np.lexsort((times[is_kept], is_outer[is_kept]))]
    return offered[spanning_edges(len(labels), offered[:, 0], offered[:, 1])]
