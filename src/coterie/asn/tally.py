"""From the similarities on each graph to weights over all graphs, in Coscia's three ways."""

from collections.abc import Mapping

import numpy as np
from scipy.spatial.distance import squareform

from coterie.asn.settings import MapSettings
from coterie.core.arrays import Floats, Ints, Mask
from coterie.core.numerics.seeds import generator
from coterie.metrics.overlapping_nmi import VARIANTS

DECIMALS = 12  # similarities that differ only by rounding are tied


def mutual_top(similarity: Floats, top: int = 5, rng: np.random.Generator | None = None) -> Mask:
    """Which pairs of methods are each among the other's `top` most similar, on one graph.

    All methods that tie for the last place get it, unless `rng` is given. A similarity of 0
    or NaN never counts.

    Args:
        similarity: A symmetric matrix with a row for each method.
        top: The length of each method's list.
        rng: Breaks the ties for the last place at random.

    Returns:
        A symmetric matrix of booleans.

    Examples:
        >>> import coterie as ct
        >>> similarity = [[1, 0.9, 0.2], [0.9, 1, 0.5], [0.2, 0.5, 1]]
        >>> ct.asn.mutual_top(similarity, top=1).astype(int).tolist()
        [[0, 1, 0], [1, 0, 0], [0, 0, 0]]
    """
    scores = np.nan_to_num(similarity).round(DECIMALS)
    np.fill_diagonal(scores, 0)
    if rng is None:
        listed = scores >= np.sort(scores)[:, -top:][:, :1]
    else:
        listed = np.lexsort((rng.random(scores.shape), -scores)).argsort() < top
    listed &= scores > 0
    return listed & listed.T


class AgreementTally:
    """A tally, graph by graph, of how alike the results of some methods are."""

    def __init__(self, n_methods: int, settings: MapSettings) -> None:
        self._settings = settings
        self._tie_breaker = generator(settings.seed) if settings.ties == "random" else None
        # A row for each graph and a column for each pair, since the bootstrap recounts them.
        self._votes: dict[str, list[Mask]] = {variant: [] for variant in VARIANTS}
        self._synthetic: list[bool] = []
        self.compared = np.zeros((n_methods, n_methods), np.int64)  # graphs, for each pair
        self.thresholded = np.zeros_like(self.compared)
        self.summed = np.zeros(self.compared.shape)

    def add(self, similarities: Mapping[str, Floats], synthetic: bool) -> None:
        """Count one graph, from each variant's matrix. NaN marks pairs that cannot be compared."""
        for variant, votes in self._votes.items():
            mutual = mutual_top(similarities[variant], self._settings.top, self._tie_breaker)
            votes.append(squareform(mutual, checks=False))
        self._synthetic.append(synthetic)
        chosen = similarities[self._settings.variant].round(DECIMALS)
        np.fill_diagonal(chosen, np.nan)
        self.compared += ~np.isnan(chosen)
        self.thresholded += chosen >= self._settings.threshold
        self.summed += np.nan_to_num(chosen)

    @property
    def synthetic(self) -> Mask:
        """For each graph, whether a generator made it."""
        return np.array(self._synthetic, bool)

    @property
    def mean(self) -> Floats:
        """Each pair's mean similarity over the graphs on which it was compared, or NaN."""
        return self.summed / np.where(self.compared > 0, self.compared, np.nan)

    def counts(self, graphs: Ints | Mask | slice = slice(None), variant: str = "") -> Ints:
        """On how many of these graphs, which may repeat, each pair was in each other's top."""
        votes = self._votes[variant or self._settings.variant]
        total = np.zeros(len(self.compared) * (len(self.compared) - 1) // 2, np.int64)
        for graph in np.arange(len(votes))[graphs]:
            total += votes[graph]
        return squareform(total)
