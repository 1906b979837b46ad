"""What the neural methods share: their number of communities, and a spectral start."""

from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from coterie.algorithms.shared.lloyd import kmeans_labels
from coterie.core.arrays import Floats
from coterie.core.method import COMMUNITY_COUNT
from coterie.core.numerics.csr import normalised_adjacency
from coterie.core.numerics.dimension import estimated_k
from coterie.core.numerics.eigen import leading_eigenpairs
from coterie.core.parameter import Parameter
from coterie.embeddings.embedding import normalise_rows
from coterie.embeddings.shared.padding import padded_size

ESTIMATED_COUNT = replace(COMMUNITY_COUNT, grid=())  # Training costs too much to repeat for a grid.
STEPS = Parameter(int, "the steps of training", default=200, at_least=1, at_most=10**6)
FEWEST_SLOTS = 16
RESTARTS = 20  # of k-means
IMPOSSIBLE = -1e9  # the score of padding in a softmax


def community_count(adjacency: csr_array, k: int | None, rng: np.random.Generator) -> int:
    """The given k, or an estimate. Either way `rng` draws the same numbers afterwards."""
    return k or estimated_k(adjacency, rng.spawn(1)[0])


def community_slots(k: int) -> int:
    return padded_size(k, FEWEST_SLOTS)


def spectral_rows(adjacency: csr_array, k: int, rng: np.random.Generator) -> tuple[Floats, float]:
    """Unit rows of k eigenvectors, and their ratio of signal to noise.

    The matrix is regularised against dangling parts, after Qin and Rohe (2013).
    """
    strengths = adjacency.sum(axis=1)
    matrix = normalised_adjacency(adjacency, strengths + strengths.mean())
    values, vectors = leading_eigenpairs(matrix, k, rng)
    # A random matrix's eigenvalues end at 2, in units of its rows' length. A signal of strength
    # s > 1 shows at s + 1/s, in a vector that has s² - 1 parts of signal to one of noise.
    halves = np.maximum(values[1:] / (2 * np.sqrt((matrix.data**2).sum() / len(vectors))), 1)
    ratios = (halves + np.sqrt(halves**2 - 1)) ** 2 - 1
    return normalise_rows(vectors), float(ratios.sum() / max(len(ratios), 1))


def kmeans_centres(points: Floats, k: int, rng: np.random.Generator) -> Floats:
    groups = kmeans_labels(points, k, rng, RESTARTS)
    return np.array([points[groups == group].mean(axis=0) for group in range(k)])
