"""How much the map owes to the choices that went into it."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import squareform
from scipy.stats import rankdata

from coterie.asn.backbone_groups import GroupedBackbone
from coterie.asn.similarity_network import SimilarityNetwork
from coterie.core.arrays import Floats
from coterie.metrics.overlapping_nmi import VARIANTS, onmi


class Contrast(NamedTuple):
    """The weights of all pairs, zeros included, under two choices."""

    check: str  # "variants", "graphs" or "aggregation"
    first: str
    second: str
    first_weights: Floats
    second_weights: Floats
    groups_onmi: float = np.nan  # between the two maps' groups, for "aggregation"

    @property
    def pearson(self) -> float:
        return _correlation(self.first_weights, self.second_weights)

    @property
    def spearman(self) -> float:
        return _correlation(rankdata(self.first_weights), rankdata(self.second_weights))


def contrasts(network: SimilarityNetwork) -> Iterator[Contrast]:
    tally, settings = network.tally, network.observations.settings
    for first, second in combinations(VARIANTS, 2):
        weights = (squareform(tally.counts(variant=each)) for each in (first, second))
        yield Contrast("variants", first, second, *weights)

    kinds = tally.synthetic, ~tally.synthetic
    for variant in VARIANTS if all(kind.any() for kind in kinds) else ():
        weights = (squareform(tally.counts(kind, variant)) for kind in kinds)
        yield Contrast("graphs", f"synthetic ({variant})", f"real ({variant})", *weights)

    # The backbone's model needs something like counts, so the sum stands in for the mean.
    for name, other in (("averaged", tally.summed), ("thresholded", tally.thresholded)):
        similarity = np.nan
        if other.sum() >= 2:
            found = network.grouped, GroupedBackbone.of(other, None, settings.seed)
            ours, theirs = ([group.tolist() for group in each.groups] for each in found)
            similarity = onmi(ours, theirs)
        pairs = squareform(network.weights), squareform(other)
        yield Contrast("aggregation", "mutual top", name, *pairs, similarity)


def _correlation(first: Floats, second: Floats) -> float:
    return float(np.corrcoef(first, second)[0, 1]) if np.ptp(first) and np.ptp(second) else np.nan
