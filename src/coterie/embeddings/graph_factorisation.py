import numpy as np
from scipy.sparse import csr_array

from coterie.core.arrays import Floats, Ints
from coterie.core.component import DIMENSION
from coterie.core.numerics.kernel import kernel_with
from coterie.core.parameter import Parameter
from coterie.core.progress import track
from coterie.embeddings.embedding import Embedder, suitable_dimension

FEWEST_DIMENSIONS = 16  # the axes are random, so it takes more of them to keep distances
FIRST_RATE = 1.5  # shared among the edges of a typical node
# From short vectors, the adjacency matrix's leading eigenvectors grow first and drown the noise.
STARTING_LENGTH = 0.01


@Embedder.declare(
    citation="Ahmed, Shervashidze, Narayanamurthy, Josifovski and Smola (2013), WWW",
    parameters={
        "dim": DIMENSION,
        "penalty": Parameter(
            float, "the weight of the vectors' lengths", default=0.1, at_least=0, below=1
        ),
        "epochs": Parameter(
            int, "the passes over the edges", default=50, at_least=1, at_most=10**6
        ),
    },
    distance="cosine",
)
def graph_factorisation(
    adjacency: csr_array,
    rng: np.random.Generator,
    *,
    dim: int | None,
    penalty: float,
    epochs: int,
) -> Floats:
    """Vectors whose dot products fit the weights of the edges. Other pairs play no part.

    Examples:
        >>> import coterie as ct
        >>> ct.embeddings.graph_factorisation("karate", dim=4).vectors.shape
        (34, 4)
    """
    n = adjacency.shape[0]
    dim = dim or max(FEWEST_DIMENSIONS, suitable_dimension(n))
    vectors = rng.normal(scale=STARTING_LENGTH / dim**0.5, size=(n, dim))
    edges = adjacency.tocoo()
    for epoch in track(range(1, epochs + 1), "Factorising"):
        order = rng.permutation(edges.nnz)
        rate = FIRST_RATE / epoch**0.5 * n / edges.nnz
        _descend(edges.row, edges.col, edges.data, order, vectors, rate, penalty)
    return vectors


@kernel_with(fastmath={"reassoc", "contract"})
def _descend(
    sources: Ints,
    targets: Ints,
    weights: Floats,
    order: Ints,
    vectors: Floats,
    rate: float,
    penalty: float,
) -> None:
    for edge in order:
        source, target = sources[edge], targets[edge]
        error, curvature = weights[edge], penalty
        for axis in range(vectors.shape[1]):
            error -= vectors[source, axis] * vectors[target, axis]
            curvature += vectors[target, axis] ** 2
        # Damping by the curvature stops a heavy edge from overshooting.
        pace = rate / (1 + rate * curvature)
        for axis in range(vectors.shape[1]):
            slope = error * vectors[target, axis] - penalty * vectors[source, axis]
            vectors[source, axis] += pace * slope
