"""The levels: the cuts of the tree on which runs agree over a range of resolutions."""

from typing import NamedTuple

import numpy as np

from coterie.algorithms.nested import constants
from coterie.algorithms.nested.dendrogram import Dendrogram
from coterie.algorithms.nested.ensemble import Ensemble
from coterie.algorithms.nested.small_groups import smallest_groups
from coterie.algorithms.nested.stability import Level, Stabilities
from coterie.core.arrays import Floats

COARSE = 6  # the most communities in a coarse cut


class Levels(NamedTuple):
    tree: Dendrogram  # with its merges in their final order
    levels: list[Level]  # the recommended one first
    coarse_agreement: float  # the best stability x share of the top modularity of a coarse cut


def find_levels(tree: Dendrogram, ensemble: Ensemble) -> Levels:
    stabilities = Stabilities(tree, ensemble)
    shares = tree.modularity / max(tree.modularity.max(), 1e-6)
    coarse_agreement = float((stabilities.by_cut * shares)[-COARSE:-1].max(initial=0))
    levels = [stabilities.level(int(_merits(tree, stabilities.by_cut).argmax()))]
    for level in sorted(stabilities.peaks(), key=lambda level: -level.stability):
        if level.stability >= constants.SHARP and _is_new(tree, level, levels):
            levels.append(level)
    tree, (best, *others) = _with_smallest_groups(tree, ensemble, levels)
    for level in others[::-1]:
        if _is_mixture(tree, level, [best, *others]):
            others.remove(level)
    return Levels(tree, [best, *others], coarse_agreement)


def _merits(tree: Dendrogram, stability: Floats) -> Floats:
    """s / (1.01 - s) x Q ** 2 / k ** (DOUBT_PENALTY x (1 - s) ** (1 / 4)), for stability s.

    Near unanimity wins at any k. Where runs disagree, few communities of high modularity Q do.
    """
    modularity, stability = np.maximum(tree.modularity, 1e-6), np.clip(stability, 1e-6, 1)
    # All runs agree on the components, but that says little if one has nearly all the nodes.
    stability[-1] = min(3 * modularity[-1], 1)
    penalty = tree.k ** (constants.DOUBT_PENALTY * (1 - stability) ** 0.25)
    return stability / (1.01 - stability) * modularity**2 / penalty


def _with_smallest_groups(
    tree: Dendrogram, ensemble: Ensemble, levels: list[Level]
) -> tuple[Dendrogram, list[Level]]:
    """The smallest groups either amend the finest level or add one below it, if they are stable
    or describe the graph better."""
    finest, *coarser = sorted(levels)
    made = smallest_groups(tree, finest.cut, coarser[0].cut if coarser else len(tree.forest))
    if tree.similarity(made, tree.below(finest.cut)) > constants.SAME_LEVEL:
        amended = finest._replace(cut=int(made.sum()))
        return tree.starting_with(made), [amended if each == finest else each for each in levels]
    made &= tree.below(finest.cut)
    opened = tree.starting_with(made)
    level = Stabilities(opened, ensemble).level(int(made.sum()), is_extra=True)
    is_supported = (
        level.stability >= constants.STABLE or opened.gain[level.cut] > tree.gain[finest.cut]
    )
    if is_supported and _is_new(opened, level, levels):
        return opened, [*levels, level]
    return tree, levels


def _is_new(tree: Dendrogram, level: Level, levels: list[Level]) -> bool:
    """Whether a cut differs from all the levels, and says more than noise would."""
    made = tree.below(level.cut)
    similarity = max(tree.similarity(made, tree.below(other.cut)) for other in levels)
    return similarity <= constants.SAME_LEVEL and tree.gain[level.cut] > 0


def _is_mixture(tree: Dendrogram, level: Level, levels: list[Level]) -> bool:
    """Whether most nodes are in communities that the next finer or coarser level has too.

    Such a cut is stable only because groups of unequal size split at different resolutions.
    """
    cuts = sorted(each.cut for each in levels)
    place = cuts.index(level.cut)
    if place in (0, len(cuts) - 1):
        return False
    finer, own, coarser = map(tree.community_sizes, cuts[place - 1 : place + 2])
    is_repeated = np.maximum(finer / own, own / coarser) >= constants.SHARP
    return bool(np.average(is_repeated, weights=tree.cores.sizes) > 0.5)
