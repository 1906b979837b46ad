"""The scale of the earlier communities, against which splits and merges are judged.

The lift between two groups is the weight between them over that which the configuration model
expects. Modularity at the resolution r joins two groups if their lift is above r.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import rel_entr

from coterie.algorithms.nested.planted_partition import INSIDE, SIZE, SQUARES, TINY, VOLUME
from coterie.algorithms.warm import constants
from coterie.core.arrays import Floats


class Lifts(NamedTuple):
    inner_lift: float  # inside the communities
    outer_lift: float  # between them
    resolution: float  # (w_in - w_out) / ln(w_in / w_out), from Newman (2016)
    small_size: float  # smaller communities hold a share `SMALL` of the nodes
    evidence: float  # the log likelihood ratio of the communities against the configuration model

    @property
    def least_size(self) -> float:
        """Of a part that splits off."""
        return max(constants.LEAST_SIZE * self.small_size, 3)

    @classmethod
    def of(cls, tallies: Floats, edge_weight: float) -> "Lifts":
        volume, squares = tallies[:, VOLUME].sum(), tallies[:, SQUARES].sum()
        edges, inside = volume / (2 * edge_weight), tallies[:, INSIDE].sum() / (2 * edge_weight)
        share = ((tallies[:, VOLUME] ** 2).sum() - squares) / (volume**2 - squares)
        observed = np.array([inside, edges - inside]).clip(0)
        expected = edges * np.array([share, 1 - share]).clip(TINY)
        # One more edge on each side keeps the lifts finite and above 0.
        inner, outer = (observed + 1) / (expected + 1)
        is_assortative = inner > outer * (1 + 1e-6)
        resolution = (inner - outer) / np.log(inner / outer) if is_assortative else 1.0
        # Whole components say nothing of the scale at which the graph is divided.
        is_linked = tallies[:, INSIDE] < tallies[:, VOLUME] * (1 - 1e-9)
        sizes = np.sort(tallies[is_linked if is_linked.any() else slice(None), SIZE])
        small = sizes[np.searchsorted(np.cumsum(sizes), constants.SMALL * sizes.sum())]
        evidence = rel_entr(observed, expected).sum() * is_assortative
        return cls(inner, outer, resolution, small, float(evidence))
