"""The levels and the verdict of a neighbour graph, reviewed with its points at hand.

Runs agree well on how to cut a smooth cloud into pieces (tiles), so stability alone would accept
them. Only the density of the points shows that nothing divides them.
"""

import numpy as np

from coterie.algorithms.kinds.density_valleys import FEWEST, MANY_DIMENSIONS, THINNER, Valleys
from coterie.algorithms.nested.dendrogram import Dendrogram
from coterie.algorithms.nested.fit import Fit
from coterie.algorithms.nested.stability import Stabilities
from coterie.algorithms.nested.verdict import Evidence
from coterie.algorithms.shared.agglomeration import labels_after
from coterie.core.arrays import Floats, Ints

TESTED_SPLITS = (0, 1, 2, 3, 5, 7, 11, 15, 23, 31)  # counted from the top of the tree
MOST_SPLITS = 40
FEW = 6  # so few communities may just be too small to show their valleys
NEEDED_SKEW = 3.4  # standard errors
VALLEY_ERROR = 0.4  # about how much the deepest valley of one cloud varies by chance


def review_levels(found: Fit, points: Floats, rng: np.random.Generator) -> Fit:
    n, top, ensemble = len(points), len(found.forest), found.ensemble
    valleys, n_below = Valleys(points, found.network().adjacency, rng), n - ensemble.cores.network.n

    def labels(cut: int) -> Ints:
        return labels_after(found.forest[:cut], n)

    def thinning(cut: int) -> float:
        return valleys.thinning(labels(cut))

    best, *others = found.candidates
    tested = [top - splits for splits in TESTED_SPLITS if top - splits >= n_below]
    tested += [best.cut] * (top - best.cut <= MOST_SPLITS)
    depths = {cut: valleys.evidence(labels(cut)) for cut in tested}
    if (deepest := max(depths.values())) <= valleys.needed:
        if valleys.dimensions >= MANY_DIMENSIONS:
            return found
        return _without_valleys(found, valleys, labels(best.cut), deepest)

    cut = best.cut
    if n - cut == 1 or valleys.are_tiles(labels(cut)):
        shown = max(each for each in depths if depths[each] > valleys.needed)
        # The tiles that show a valley may be finer than the groups on its two sides.
        thinnest = max(range(shown, max(top, shown + 1)), key=thinning)
        if not 1 < n - cut <= FEW or thinning(thinnest) >= THINNER:
            coarser = range(max(cut, top - MOST_SPLITS), thinnest)
            cut = next((each for each in coarser if valleys.are_apart(labels(each))), thinnest)
    for level in (each for each in others if top - MOST_SPLITS <= each.cut):
        if level.cut < cut and valleys.depth_quantile(labels(level.cut), 0.25) > valleys.needed:
            cut = level.cut
    # Groups that touch are less stable than those that do not, but a valley is proof enough. It
    # must be thin, since two arcs of a ring also show one along their chord.
    thin = (at for at in range(max(top - MOST_SPLITS, n_below), cut) if thinning(at) >= THINNER)
    cut = next((each for each in thin if valleys.are_apart(labels(each))), cut)
    if cut != best.cut:
        tree = Dendrogram(ensemble.cores, ensemble.core_of[found.forest[n_below:]])
        others = [best, *others]
        best = Stabilities(tree, ensemble).level(cut - n_below)._replace(cut=cut)
    others = [
        each for each in others if each.cut != cut and not valleys.are_tiles(labels(each.cut))
    ]
    reason = "The points fall into groups that have no neighbours in common."
    if deepest < np.inf:
        reason = (
            f"The density of the points dips between groups by {deepest:.1f} standard errors, "
            f"where one unimodal cloud stays below {valleys.needed}."
        )
    evidence = _evidence(deepest, valleys.needed, reason)._replace(
        is_gradual=found.evidence.is_gradual and valleys.are_tiles(labels(cut))
    )
    return found._replace(candidates=[best, *others], evidence=evidence)


def _without_valleys(found: Fit, valleys: Valleys, labels: Ints, deepest: float) -> Fit:
    """Evidence of groups, from valleys or from skew: overlapping groups may have one mode."""
    is_halved = found.levels and labels.max() == 1 and np.bincount(labels).min() >= FEWEST
    if is_halved and (skew := valleys.skew(labels)) > NEEDED_SKEW:
        reason = (
            "The density has no valley, but runs agree on two sides, and the cloud is lopsided "
            f"between them by {skew:.1f} standard errors. They may be groups that overlap."
        )
        evidence = Evidence("skewness", skew, skew - NEEDED_SKEW, reason, is_gradual=True)
        return found._replace(candidates=found.candidates[:1], evidence=evidence)
    reason = (
        f"The points look like one unimodal cloud: the deepest dip in their density is "
        f"{deepest:.1f} standard errors, where {valleys.needed} is needed."
    )
    return found._replace(evidence=_evidence(deepest, valleys.needed, reason))


def _evidence(depth: float, needed: float, reason: str) -> Evidence:
    if depth == np.inf:
        return Evidence("agreement", 1.0, np.inf, reason)
    return Evidence("density", depth, (depth - needed) / VALLEY_ERROR, reason)
