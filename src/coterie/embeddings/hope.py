import numpy as np
from scipy.sparse import csr_array, diags_array

from coterie.core.arrays import Floats
from coterie.core.component import DIMENSION
from coterie.core.numerics.csr import transitions
from coterie.core.numerics.eigen import spectral_radius
from coterie.core.numerics.memory import require_dense
from coterie.core.numerics.subspace import LANCZOS_SIZE, dominant_eigenpairs, needs_sketch, sketch
from coterie.core.parameter import Parameter
from coterie.embeddings.embedding import Embedder
from coterie.embeddings.shared.svd import left_factor
from coterie.similarities import rooted_pagerank
from coterie.similarities.partners import SERIES_POWERS, strongest_partners
from coterie.similarities.path_counts import RELATIVE_DECAY


@Embedder.declare(
    citation="Ou, Cui, Pei, Zhang and Zhu (2016), KDD",
    parameters={
        "dim": DIMENSION,
        "proximity": Parameter(
            str,
            "the matrix to factorise",
            default="katz",
            choices=("katz", "rooted_pagerank", "common_neighbours", "adamic_adar"),
        ),
        "damping": Parameter(
            float,
            "Katz's decay times the largest eigenvalue, or PageRank's chance of walking on",
            default=RELATIVE_DECAY,
            above=0,
            at_most=0.999,
        ),
    },
    distance="cosine",
)
def hope(
    adjacency: csr_array,
    rng: np.random.Generator,
    *,
    dim: int | None,
    proximity: str,
    damping: float,
    k: int,
) -> Floats:
    """The source vectors of the best low-rank fit to a matrix of proximities.

    Examples:
        >>> import coterie as ct
        >>> ct.embeddings.hope("karate", dim=4, proximity="adamic_adar").vectors.shape
        (34, 4)
    """
    is_sketched = not dim and needs_sketch(adjacency.shape[0], k)
    dim = dim or max(2, k)
    if proximity == "katz":
        return _katz_factor(adjacency, damping, dim, rng, is_sketched)
    if proximity == "rooted_pagerank":
        return left_factor(_visits(adjacency, damping), dim, rng, is_sketched)
    # Both of the others are a sparse matrix times its own transpose.
    scaling = diags_array((2 * adjacency.sum(axis=1)) ** -0.5)
    half = adjacency @ scaling if proximity == "adamic_adar" else adjacency
    return left_factor(half, dim, rng, is_sketched, power=1)


def _visits(adjacency: csr_array, damping: float) -> Floats | csr_array:
    """Rooted PageRank, or on a large graph the largest entries of each of its rows."""
    n = adjacency.shape[0]
    if n <= LANCZOS_SIZE:
        require_dense(n, "hope with rooted_pagerank", 3)
        return rooted_pagerank(continuation=damping).compute(adjacency)
    found = strongest_partners(transitions(adjacency), damping**SERIES_POWERS)
    return (1 - damping) * (found.matrix() + diags_array(1 + found.diagonal))


def _katz_factor(
    adjacency: csr_array, damping: float, dim: int, rng: np.random.Generator, is_sketched: bool
) -> Floats:
    """Katz's matrix has the eigenvectors of the adjacency matrix, so it need not be formed."""

    def singular(eigenvalues: Floats) -> Floats:
        return np.abs(damping * eigenvalues / (radius - damping * eigenvalues))

    if is_sketched:
        radius = spectral_radius(adjacency)
        return sketch(adjacency, dim, rng, lambda values: singular(values.clip(0, radius)) ** 0.5)
    values, vectors = dominant_eigenpairs(adjacency, dim, rng)
    radius = values[0]
    # Eigenvalues go down to -radius, and the lowest ones may have a place too.
    if values[-1] < 0 or singular(values[-1]) < singular(-radius):
        count = min(dim, len(vectors) - len(values))
        lows, low_vectors = dominant_eigenpairs(-adjacency, count, rng)
        values, vectors = np.r_[values, -lows], np.hstack([vectors, low_vectors])
    leading = np.argsort(-singular(values), kind="stable")[:dim]
    return vectors[:, leading] * np.sqrt(singular(values[leading]))
