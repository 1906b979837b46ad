"""Choose the finest communities one by one along the tree, since no one resolution suits groups of
very different sizes, and modularity merges those of three or four nodes.

The map equation (Rosvall and Bergstrom 2008) has next to no such limit. Up to a constant it is

    L = q ln q - 2 sum_c q_c ln q_c + sum_c (q_c + p_c) ln (q_c + p_c),

where p_c is the volume of community c, q_c the weight that leaves it, and q the sum of the q_c.
A partition is given here as the mask of the merges that make it.
"""

import numpy as np
from scipy.special import xlogy

from coterie.algorithms.nested import constants
from coterie.algorithms.nested.dendrogram import Dendrogram
from coterie.algorithms.nested.planted_partition import (
    INSIDE,
    SIZE,
    VOLUME,
    description_length_gain,
)
from coterie.core.arrays import Floats, Mask


def smallest_groups(tree: Dendrogram, finest: int, coarser: int) -> Mask:
    """The partition below the cut `coarser` that has the shortest map equation.

    No community is a single node, or has two sides that are shorter to describe apart. The map
    equation also cuts up sparse random blocks; so where it only amends the cut `finest`, the block
    model must not object.
    """
    is_barred = tree.tallies[:, SIZE] == 1
    is_barred[tree.cores.network.n :] = (tree.gain_of_sides > 0) & ~is_barred[tree.merges].any(1)
    penalties = np.where(is_barred, -np.inf, 0)
    opened = tree.best_subtrees(penalties - 1, finest)
    coded = _shortest_code(tree, penalties, coarser)
    if tree.similarity(coded, opened) <= constants.SAME_LEVEL:
        return coded
    allowance = constants.SMALL_GROUP_NATS * max(opened.sum() - coded.sum(), 0)
    return coded if _gain(tree, coded) + allowance >= _gain(tree, opened) else opened


def _shortest_code(tree: Dendrogram, penalties: Floats, cut: int) -> Mask:
    volumes = tree.tallies[:, VOLUME]
    exits = np.maximum(volumes - tree.tallies[:, INSIDE], 0)
    lengths = xlogy(exits + volumes, exits + volumes) - 2 * xlogy(exits, exits)

    def code_length(made: Mask) -> float:
        communities = tree.communities(made)
        q = exits[communities].sum()
        return xlogy(q, q) + lengths[communities].sum()

    # With a tangent in place of q ln q, L is a sum over communities, which the tree can minimise.
    least = max(exits[tree.communities(tree.below(cut))].sum(), tree.cores.edge_weight)
    slopes = 1 + np.linspace(np.log(least), np.log(tree.cores.network.volumes.sum()), 8)
    choices = (tree.best_subtrees(penalties - lengths - slope * exits, cut) for slope in slopes)
    return min(choices, key=code_length)


def _gain(tree: Dendrogram, made: Mask) -> Floats:
    return description_length_gain(tree.tallies[tree.communities(made)], tree.cores.edge_weight)
