"""Measures that compare the neighbours of two nodes."""

import numpy as np
from scipy.sparse import csr_array

from coterie.core.arrays import Floats
from coterie.core.errors import InputError
from coterie.core.numerics.csr import entry_rows, node_strengths, with_weights
from coterie.core.numerics.device import assign_at, entrywise, namespace
from coterie.core.numerics.pairs import PairDistances
from coterie.similarities.algebra import product
from coterie.similarities.partners import strongest_partners
from coterie.similarities.similarity import Similarity

TWO_STEPS = np.array([0.0, 1.0])


def _sparse_wasserman_faust(adjacency: csr_array) -> PairDistances:
    unit, scale = _at_most_one(adjacency)
    squares = unit.power(2)
    common = strongest_partners(unit, TWO_STEPS).symmetric() + squares.astype(np.float32)
    return PairDistances(2 * common, node_strengths(squares), scale, exponent=0.5)


@Similarity.declare(
    citation="Wasserman and Faust (1994), Social Network Analysis",
    is_distance=True,
    sparse=_sparse_wasserman_faust,
)
def wasserman_faust(adjacency: csr_array) -> Floats:
    """The Euclidean distance between two nodes' links to all other nodes.

    It is the one measure here that is low for alike nodes.

    Examples:
        >>> import coterie as ct
        >>> ct.similarities.wasserman_faust([(0, 1), (1, 2), (2, 3)])[0].round(2).tolist()
        [0.0, 1.0, 1.0, 1.41]
    """
    unit, scale = _at_most_one(adjacency)
    squares = product(unit, unit)
    norms = squares.diagonal().copy()
    links = entry_rows(unit), unit.indices
    squares = assign_at(squares, links, squares[links] + unit.data**2)  # leaves out their own link
    distances = entrywise(_distances, squares, norms)
    distances *= scale
    return distances


def _distances(products: Floats, first_norms: Floats, second_norms: Floats) -> Floats:
    xp = namespace(products)
    return xp.sqrt(xp.maximum(first_norms + second_norms - 2 * products, 0))


def _sparse_overlap(adjacency: csr_array) -> PairDistances:
    unit, _ = _at_most_one(adjacency)
    norms = np.maximum(node_strengths(unit.power(2)), 1e-30).astype(np.float32)
    found = strongest_partners(unit, TWO_STEPS, sizes=norms)
    found.values[:] = _shares(found.values, norms[:, None], norms[found.columns])
    return PairDistances.of_similarity(found.symmetric())


@Similarity.declare(
    citation="Jaccard (1901); Fortunato (2010), Physics Reports 486", sparse=_sparse_overlap
)
def overlap(adjacency: csr_array) -> Floats:
    """The share of two nodes' neighbours that they have in common (Jaccard's index).

    With weights it is Tanimoto's form, a.b / (a.a + b.b - a.b). It is 0 for an isolated node.

    Examples:
        >>> import coterie as ct
        >>> ct.similarities.overlap([(0, 1), (1, 2), (2, 3)])[0].round(2).tolist()
        [1.0, 0.0, 0.5, 0.0]
    """
    unit, _ = _at_most_one(adjacency)
    common = product(unit, unit)
    return entrywise(_shares, common, common.diagonal().copy())


def _shares(common: Floats, first_norms: Floats, second_norms: Floats) -> Floats:
    either = first_norms + second_norms - common
    return common / namespace(common).where(either > 0, either, 1)


def _sparse_adamic_adar(adjacency: csr_array) -> PairDistances:
    unit, scale = _at_most_one(adjacency)
    found = strongest_partners(unit, TWO_STEPS, first=_discount_by_degree(adjacency) / scale)
    return PairDistances.of_similarity(found.symmetric(), scale**2)


@Similarity.declare(
    citation="Adamic and Adar (2003), Social Networks 25", sparse=_sparse_adamic_adar
)
def adamic_adar(adjacency: csr_array) -> Floats:
    """Common neighbours, each worth 1 / log of its own number of neighbours.

    With weights, each is also multiplied by the weights of its two links.

    Examples:
        >>> import coterie as ct
        >>> ct.similarities.adamic_adar([(0, 1), (1, 2), (2, 3)])[0].round(2).tolist()
        [1.44, 0.0, 1.44, 0.0]
    """
    return product(with_weights(adjacency, _discount_by_degree(adjacency)), adjacency)


def _discount_by_degree(adjacency: csr_array) -> Floats:
    """Each weight times the worth of the node that it leads to."""
    if adjacency.nnz and not 1e-140 < adjacency.data.max() < 1e140:
        raise InputError("adamic_adar cannot multiply weights this extreme. Scale them towards 1.")
    degrees = np.diff(adjacency.indptr)
    worth = np.where(degrees > 1, 1 / np.log(np.maximum(degrees, 2)), 0)
    return adjacency.data * worth[adjacency.indices]


def _at_most_one(adjacency: csr_array) -> tuple[csr_array, float]:
    """The weights over a power of two, which is exact and keeps their squares in range."""
    scale = 2.0 ** np.frexp(adjacency.data.max(initial=0))[1]
    return with_weights(adjacency, adjacency.data / scale), scale
