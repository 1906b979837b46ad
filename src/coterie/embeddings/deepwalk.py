import numpy as np
from scipy.sparse import csr_array

from coterie.core.arrays import Floats
from coterie.core.component import DIMENSION
from coterie.embeddings.embedding import Embedder, suitable_dimension
from coterie.embeddings.shared.corpus import WALK_PARAMETERS, corpus_of_walks, plain_walker
from coterie.embeddings.shared.skip_gram import WINDOW, skip_gram, starting_vectors


@Embedder.declare(
    citation="Perozzi, Al-Rfou and Skiena (2014), KDD",
    parameters={"dim": DIMENSION, **WALK_PARAMETERS, "window": WINDOW},
)
def deepwalk(
    adjacency: csr_array,
    rng: np.random.Generator,
    *,
    dim: int | None,
    walks: int | None,
    length: int,
    window: int,
) -> Floats:
    """Skip-gram with hierarchical softmax on random walks.

    Examples:
        >>> import coterie as ct
        >>> ct.embeddings.deepwalk("karate", dim=4).vectors.shape
        (34, 4)
    """
    n = adjacency.shape[0]
    corpus = corpus_of_walks(plain_walker(adjacency), n, rng, walks, length)
    vectors = starting_vectors(n, dim or suitable_dimension(n), rng)
    return skip_gram(corpus, vectors, rng, window=window)
