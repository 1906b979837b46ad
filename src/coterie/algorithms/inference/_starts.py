"""Where the fits begin. Each has many local optima, and keeps the best of several starts."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from coterie.algorithms.shared.lloyd import MANY_GROUPS, kmeans_labels, start_count
from coterie.algorithms.shared.spectra import regularised_spectrum
from coterie.core.arrays import Floats, Ints
from coterie.core.numerics.memory import require_memory
from coterie.core.parameter import Parameter
from coterie.embeddings.embedding import normalise_rows

STARTS = Parameter(
    int,
    "the number of fits: one from spectral clustering, the rest random; by default a few, "
    f"or one for over {MANY_GROUPS} groups",
    at_least=1,
)
USUAL_STARTS = 4
SMOOTHING = 0.1  # the part of a spectral start that is spread over all groups


class Starts:
    """Starting points on one graph, for any number of groups."""

    def __init__(self, adjacency: csr_array, rng: np.random.Generator) -> None:
        self._n, self._spectrum = adjacency.shape[0], regularised_spectrum(adjacency, rng)

    def spectral_labels(self, k: int, rng: np.random.Generator) -> Ints:
        require_fit_memory(self._n, k)
        return kmeans_labels(normalise_rows(self._spectrum(k)[1]), k, rng, restarts=2)

    def memberships(self, k: int, count: int | None, rng: np.random.Generator) -> Iterator[Floats]:
        """Positive matrices of nodes by groups, each row of which sums to 1."""
        yield (1 - SMOOTHING) * one_hot(self.spectral_labels(k, rng), k) + SMOOTHING / k
        for _ in range((count or start_count(k, USUAL_STARTS)) - 1):
            shares = 1 - rng.random((self._n, k))
            yield shares / shares.sum(axis=1, keepdims=True)


def one_hot(labels: Ints, k: int) -> Floats:
    return (labels[:, None] == np.arange(k)).astype(float)


def require_fit_memory(rows: int, k: int, copies: int = 8) -> None:
    require_memory(8.0 * copies * rows * k, f"A fit of {k:,} communities", "Ask for fewer.")
