"""A cut's stability: its mean adjusted Rand index with the window of runs that suits it best."""

from typing import NamedTuple

import numpy as np

from coterie.algorithms.nested import constants
from coterie.algorithms.nested.agreement import agreement_with_cuts
from coterie.algorithms.nested.dendrogram import Dendrogram
from coterie.algorithms.nested.ensemble import Ensemble


class Level(NamedTuple):
    cut: int  # the number of merges below it
    stability: float
    window: slice  # of the runs; none for the components, on which all runs agree


class Stabilities:
    """The mean agreement of each cut with each window of `WINDOW` octaves of runs.

    The top resolution may cut short the range of a fine level. So a level other than the
    recommended one may also have a window at the top that is as little as half as wide.
    """

    def __init__(self, tree: Dendrogram, ensemble: Ensemble) -> None:
        width = min(round(constants.WINDOW * ensemble.per_octave), len(ensemble.runs))
        stops = range((width + 1) // 2, len(ensemble.runs) + 1)
        self.windows = [slice(max(stop - width, 0), stop) for stop in stops]
        self.n_short = width - stops[0]
        sums = agreement_with_cuts(tree.merges, tree.cores.sizes, ensemble.runs)
        np.cumsum(sums, axis=0, out=sums)
        self.means = sums[stops[0] - 1 :].copy()
        self.means[self.n_short + 1 :] -= sums[:-width]
        self.means /= np.minimum(stops, width)[:, None]
        self.by_cut = self.means[self.n_short :].max(axis=0).astype(float)

    def level(self, cut: int, is_extra: bool = False) -> Level:
        if cut == len(self.by_cut) - 1:
            return Level(cut, 1.0, slice(0))
        skipped = 0 if is_extra else self.n_short
        best = skipped + int(self.means[skipped:, cut].argmax())
        return Level(cut, round(float(np.clip(self.means[best, cut], 0, 1)), 4), self.windows[best])

    def peaks(self) -> list[Level]:
        """The cuts that agree with their own best window better than any other cut does."""
        best = self.means.argmax(axis=1)
        cuts = [cut for cut in np.unique(best).tolist() if best[self.means[:, cut].argmax()] == cut]
        return [self.level(cut, is_extra=True) for cut in cuts]
