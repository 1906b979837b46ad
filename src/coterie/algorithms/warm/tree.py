"""A tree that has given communities as one of its cuts."""

import numpy as np

from coterie.algorithms.nested.cores import Cores
from coterie.algorithms.nested.subdivision import subdivide
from coterie.algorithms.shared import strays
from coterie.algorithms.shared.contraction import contracted
from coterie.algorithms.shared.linkage import Rule, linked, linked_within
from coterie.algorithms.shared.network import pieces, representatives
from coterie.core.arrays import Ints, first_of_each
from coterie.core.numerics.links import merging_links
from coterie.core.numerics.seeds import State


def links_around(nodes: Cores, labels: Ints, state: State) -> tuple[Ints, int]:
    """The links of a tree, and the k at which its connected pieces are those of the `labels`.

    The labels go on past the network, for the nodes that have no edges.
    """
    network, n = nodes.network, len(labels)
    rule = Rule(1 / network.volumes.sum(), 0.5)
    whole = pieces(network, labels[: network.n])
    fine = pieces(network, subdivide(nodes, whole, state))
    leaders = representatives(fine)
    inside = [
        linked_within(network, fine, rule),
        leaders[linked_within(contracted(network, fine), whole[leaders], rule)],
    ]
    between = representatives(whole)[linked(contracted(network, whole), rule)]
    cut = sum(map(len, inside))
    links, times = strays.joined(np.vstack([*inside, between]), n, cut)
    return links, n - int(np.searchsorted(times, cut - 0.25))


def with_strays_in_place(links: Ints, labels: Ints, piece_of: Ints) -> Ints:
    """The tree changed so that the labels are a cut, though some hold several connected pieces."""
    members, sizes = representatives(piece_of), np.bincount(piece_of)
    hosts = members[first_of_each(labels[members], -sizes)][labels]
    # Each link between pieces is preceded by those of its ends to their hosts, which make it void.
    is_between = piece_of[links[:, 0]] != piece_of[links[:, 1]]
    ends = links[is_between].ravel()
    offered = np.vstack([np.column_stack([ends, hosts[ends]]), links])
    times = np.r_[np.repeat(np.flatnonzero(is_between), 2), np.arange(len(links))]
    is_outer = labels[offered[:, 0]] != labels[offered[:, 1]]
    is_outer[len(ends) :] |= is_between
    is_kept = np.r_[piece_of[ends] != piece_of[hosts[ends]], np.ones(len(links), np.bool_)]
    offered = offered[is_kept][np.lexsort((times[is_kept], is_outer[is_kept]))]
    return offered[merging_links(len(labels), offered[:, 0], offered[:, 1])]
