from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from coterie.algorithms.shared.lloyd import kmeans_labels
from coterie.algorithms.shared.spectra import regularised_spectrum
from coterie.core.arrays import Ints
from coterie.core.method import COMMUNITY_COUNT, algorithm
from coterie.embeddings.embedding import normalise_rows


@algorithm(
    output="partition",
    traits=["neighbour_similarity"],
    weighted=True,
    parameters={"k": COMMUNITY_COUNT},
    citation="Qin and Rohe (2013), NIPS",
)
def rsc(adjacency: csr_array, rng: np.random.Generator) -> Callable[..., Ints]:
    """Regularised spectral clustering: add the mean degree to each, and cluster directions."""
    spectrum = regularised_spectrum(adjacency, rng)
    return lambda k, rng: kmeans_labels(normalise_rows(spectrum(k)[1]), k, rng)
