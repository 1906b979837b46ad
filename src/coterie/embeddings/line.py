import numpy as np
from scipy.sparse import csr_array

from coterie.core.arrays import Floats
from coterie.core.component import DIMENSION
from coterie.core.parameter import Parameter
from coterie.embeddings.embedding import Embedder, normalise_rows, suitable_dimension
from coterie.embeddings.shared.corpus import corpus_of_edges
from coterie.embeddings.shared.skip_gram import NEGATIVES, skip_gram, starting_vectors

SAMPLES_PER_NODE, FEWEST_SAMPLES = 400, 2**16


@Embedder.declare(
    citation="Tang, Qu, Wang, Zhang, Yan and Mei (2015), WWW",
    parameters={
        "dim": DIMENSION,
        "order": Parameter(
            str, "the proximity to keep", default="both", choices=("first", "second", "both")
        ),
        "samples": Parameter(int, "the edges drawn for each order", at_least=1),
        "negatives": NEGATIVES,
    },
)
def line(
    adjacency: csr_array,
    rng: np.random.Generator,
    *,
    dim: int | None,
    order: str,
    samples: int | None,
    negatives: int,
) -> Floats:
    """Draws together linked nodes (first order) and nodes with like neighbours (second order).

    Examples:
        >>> import coterie as ct
        >>> ct.embeddings.line("karate", dim=4, order="second").vectors.shape
        (34, 4)
    """
    n = adjacency.shape[0]
    dim = dim or 2 * suitable_dimension(n)
    samples = samples or max(FEWEST_SAMPLES, SAMPLES_PER_NODE * n)

    def part(width: int, tied: bool) -> Floats:
        corpus, vectors = corpus_of_edges(adjacency, rng, samples), starting_vectors(n, width, rng)
        return normalise_rows(
            skip_gram(corpus, vectors, rng, window=1, negatives=negatives, tied=tied)
        )

    first = {"first": dim, "second": 0, "both": (dim + 1) // 2}[order]
    widths = {True: first, False: dim - first}
    return np.hstack([part(width, tied) for tied, width in widths.items() if width])
