import numpy as np
from scipy.sparse import csr_array, diags_array, triu

from coterie.core.arrays import Floats, Ints
from coterie.core.component import DIMENSION
from coterie.core.numerics.kernel import kernel
from coterie.core.parameter import Parameter
from coterie.embeddings.embedding import Embedder, suitable_dimension
from coterie.embeddings.node2vec import BIASES
from coterie.embeddings.shared.corpus import (
    WALK_PARAMETERS,
    biased_walker,
    corpus_of_edges,
    corpus_of_walks,
    suitable_walks,
)
from coterie.embeddings.shared.skip_gram import NEGATIVES, WINDOW, skip_gram, starting_vectors

COARSEST = 100
LEAST_SHRINKAGE = 0.1  # so that all levels together cost a bounded multiple of the finest


@Embedder.declare(
    citation="Chen, Perozzi, Hu and Skiena (2018), AAAI",
    parameters={
        "dim": DIMENSION,
        "base": Parameter(
            str,
            "the method that trains each level",
            default="deepwalk",
            choices=("deepwalk", "node2vec", "line"),
        ),
        "coarsest": Parameter(int, "the number of nodes at which coarsening stops", at_least=1),
        **BIASES,
        **WALK_PARAMETERS,
        "window": WINDOW,
        "negatives": NEGATIVES,
    },
)
def harp(
    adjacency: csr_array,
    rng: np.random.Generator,
    *,
    dim: int | None,
    base: str,
    coarsest: int | None,
    p: float,
    q: float,
    walks: int | None,
    length: int,
    window: int,
    negatives: int,
) -> Floats:
    """Skip-gram on ever finer versions of the graph, each starting from the one before.

    Examples:
        >>> import coterie as ct
        >>> ct.embeddings.harp("karate", dim=4).vectors.shape
        (34, 4)
    """
    n = adjacency.shape[0]
    levels, mergers = coarsen_graph(adjacency, coarsest or min(COARSEST, n // 2), rng)
    dim = dim or suitable_dimension(n)
    # All levels together take about as many steps as the base method would alone.
    walks = walks or -(-suitable_walks(n, length) * n // sum(level.shape[0] for level in levels))
    noise = 0 if base == "deepwalk" else negatives

    def train_level(level: csr_array, vectors: Floats) -> Floats:
        if base == "line":
            corpus = corpus_of_edges(level, rng, len(vectors) * walks * length)
        else:
            corpus = corpus_of_walks(biased_walker(level, p, q), len(vectors), rng, walks, length)
        return skip_gram(corpus, vectors, rng, window=window, negatives=noise, tied=base == "line")

    vectors = train_level(levels[-1], starting_vectors(levels[-1].shape[0], dim, rng))
    for level, merged_into in zip(levels[-2::-1], mergers[::-1], strict=True):
        start = starting_vectors(level.shape[0], dim, rng)
        start[:] = vectors[merged_into]
        vectors = train_level(level, start)
    return vectors


def coarsen_graph(
    adjacency: csr_array, coarsest: int, rng: np.random.Generator
) -> tuple[list[csr_array], list[Ints]]:
    """The graphs from fine to coarse, and the node of the next one that each node went into."""
    levels, mergers = [adjacency], []
    while (n := levels[-1].shape[0]) > coarsest:
        by_star = _star_collapse(levels[-1], rng)
        between = _contract_without_loops(levels[-1], by_star)
        by_edge = _edge_collapse(between, rng)
        if by_edge.max() + 1 > (1 - LEAST_SHRINKAGE) * n:
            break
        levels.append(_contract_without_loops(between, by_edge))
        mergers.append(by_edge[by_star])
    return levels, mergers


def _star_collapse(adjacency: csr_array, rng: np.random.Generator) -> Ints:
    """Pair off nodes that have the same neighbours."""
    n = adjacency.shape[0]
    marks = rng.integers(2**64, size=n, dtype=np.uint64)
    fingerprints = np.add.reduceat(marks[adjacency.indices], adjacency.indptr[:-1])
    order = np.argsort(fingerprints, kind="stable")
    is_twin = fingerprints[order[1:]] == fingerprints[order[:-1]]
    return _matching_labels(order[:-1][is_twin], order[1:][is_twin], n)


def _edge_collapse(adjacency: csr_array, rng: np.random.Generator) -> Ints:
    """Pair off the ends of a maximal matching, heavy edges first."""
    edges = triu(adjacency, k=1, format="coo")
    order = np.lexsort((rng.random(edges.nnz), -edges.data.astype(np.float32)))
    return _matching_labels(edges.row[order], edges.col[order], adjacency.shape[0])


def _matching_labels(firsts: Ints, seconds: Ints, n: int) -> Ints:
    partners = np.arange(n)
    _match_greedily(firsts.astype(np.int64), seconds.astype(np.int64), partners)
    return np.unique(np.minimum(partners, np.arange(n)), return_inverse=True)[1]


@kernel
def _match_greedily(firsts: Ints, seconds: Ints, partners: Ints) -> None:
    for pair in range(len(firsts)):
        first, second = firsts[pair], seconds[pair]
        if partners[first] == first and partners[second] == second:
            partners[first], partners[second] = second, first


def _contract_without_loops(adjacency: csr_array, labels: Ints) -> csr_array:
    """Contract the graph. Only a node that would be isolated keeps a loop, for its walks."""
    # `aggregate` adds weights in another order, and that rounding would change a seed's walks.
    edges, size = adjacency.tocoo(), labels.max() + 1
    rows, columns = labels[edges.row], labels[edges.col]
    apart = rows != columns
    coarse = csr_array((edges.data[apart], (rows[apart], columns[apart])), shape=(size, size))
    return coarse + diags_array((np.diff(coarse.indptr) == 0).astype(float), format="csr")
