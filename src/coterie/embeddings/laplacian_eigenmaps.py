import numpy as np
from scipy.sparse import csr_array, diags_array
from scipy.sparse.csgraph import connected_components

from coterie.core.arrays import Floats, Mask
from coterie.core.component import DIMENSION
from coterie.core.numerics.csr import normalised_adjacency
from coterie.core.numerics.subspace import dominant_eigenpairs, needs_sketch, sketch
from coterie.embeddings.embedding import Embedder

# A stray component is this many times smaller than a community of the largest component.
STRAY_RATIO = 4


@Embedder.declare(citation="Belkin and Niyogi (2001), NIPS", parameters={"dim": DIMENSION})
def laplacian_eigenmaps(
    adjacency: csr_array, rng: np.random.Generator, *, dim: int | None, k: int
) -> Floats:
    """The smoothest solutions of Lz = λDz after the constant one; k − 1 of them by default.

    Examples:
        >>> import coterie as ct
        >>> ct.embeddings.laplacian_eigenmaps("karate", dim=4).vectors.shape
        (34, 4)
    """
    is_sketched = not dim and needs_sketch(adjacency.shape[0], k - 1)
    dim = dim or max(1, k - 1)
    kept = _not_strays(adjacency, dim)
    solve = _sketched_eigenmap if is_sketched else _eigenmap
    found = solve(adjacency if kept.all() else adjacency[kept][:, kept], dim, rng)
    vectors = np.zeros((len(kept), found.shape[1]))
    vectors[kept] = found
    return vectors


def _not_strays(adjacency: csr_array, dim: int) -> Mask:
    """Each component takes a dimension. When there are too few, the small ones get none."""
    count, components = connected_components(adjacency, directed=False)
    sizes = np.bincount(components)
    is_small = STRAY_RATIO * (dim + 1.0) * sizes < sizes.max()
    return ~is_small[components] | (count <= dim + 1)


def _eigenmap(adjacency: csr_array, dim: int, rng: np.random.Generator) -> Floats:
    count, components = connected_components(adjacency, directed=False)
    strengths = adjacency.sum(axis=1)
    # Solutions with λ = 0 are constant on each component, and any mixtures of them will do.
    roots = np.sqrt(np.bincount(components, strengths))[:, None]
    mixtures = np.linalg.qr(np.hstack([roots, rng.normal(size=(count, min(count - 1, dim)))]))[0]
    flat = (mixtures[:, 1:] / roots)[components]
    if count > dim:
        return flat
    _, vectors = dominant_eigenpairs(normalised_adjacency(adjacency, strengths), dim + 1, rng)
    return np.hstack([flat, diags_array(strengths**-0.5) @ vectors[:, count:]])


def _sketched_eigenmap(adjacency: csr_array, dim: int, rng: np.random.Generator) -> Floats:
    strengths = adjacency.sum(axis=1)
    vectors = sketch(normalised_adjacency(adjacency, strengths), dim + 1, rng)
    vectors *= strengths[:, None] ** -0.5
    vectors -= np.average(vectors, axis=0, weights=strengths)  # the constant solution
    return vectors
