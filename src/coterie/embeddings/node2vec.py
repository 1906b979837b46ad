import numpy as np
from scipy.sparse import csr_array

from coterie.core.arrays import Floats
from coterie.core.component import DIMENSION
from coterie.core.parameter import Parameter
from coterie.embeddings.embedding import Embedder, suitable_dimension
from coterie.embeddings.shared.corpus import WALK_PARAMETERS, biased_walker, corpus_of_walks
from coterie.embeddings.shared.skip_gram import NEGATIVES, WINDOW, skip_gram, starting_vectors

BIASES = {
    "p": Parameter(float, "a walk's reluctance to step back", default=1.0, at_least=1e-100),
    "q": Parameter(float, "a walk's reluctance to move away", default=1.0, at_least=1e-100),
}


@Embedder.declare(
    citation="Grover and Leskovec (2016), KDD",
    parameters={
        "dim": DIMENSION,
        **BIASES,
        **WALK_PARAMETERS,
        "window": WINDOW,
        "negatives": NEGATIVES,
    },
)
def node2vec(
    adjacency: csr_array,
    rng: np.random.Generator,
    *,
    dim: int | None,
    p: float,
    q: float,
    walks: int | None,
    length: int,
    window: int,
    negatives: int,
) -> Floats:
    """Skip-gram with negative sampling on walks that remember their last step.

    Examples:
        >>> import coterie as ct
        >>> ct.embeddings.node2vec("karate", dim=4, q=0.5).vectors.shape
        (34, 4)
    """
    n = adjacency.shape[0]
    corpus = corpus_of_walks(biased_walker(adjacency, p, q), n, rng, walks, length)
    vectors = starting_vectors(n, dim or suitable_dimension(n), rng)
    return skip_gram(corpus, vectors, rng, window=window, negatives=negatives)
