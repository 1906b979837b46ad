from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from coterie.algorithms.shared.lloyd import kmeans_labels
from coterie.algorithms.shared.spectra import normalised_spectrum
from coterie.core.arrays import Ints
from coterie.core.method import COMMUNITY_COUNT, algorithm
from coterie.core.numerics.csr import node_strengths


@algorithm(
    output="partition",
    traits=["neighbour_similarity"],
    weighted=True,
    parameters={"k": COMMUNITY_COUNT},
    citation="Shi and Malik (2000), IEEE Transactions on Pattern Analysis and Machine Intelligence"
    " 22:888",
)
def normalised_cut(adjacency: csr_array, rng: np.random.Generator) -> Callable[..., Ints]:
    """Spectral clustering: k-means on the k leading eigenvectors of the random walk."""
    strengths = node_strengths(adjacency)
    spectrum = normalised_spectrum(adjacency, strengths, rng)
    return lambda k, rng: kmeans_labels(spectrum(k)[1] / np.sqrt(strengths)[:, None], k, rng)
