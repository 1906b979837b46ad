import numpy as np
from scipy.sparse import csr_array

from coterie.algorithms.neighbourhoods._rows import DIGITS
from coterie.algorithms.shared.edges import entry_rows, reverse_edges, two_step_weights
from coterie.core import progress
from coterie.core.arrays import Floats, Ints
from coterie.core.method import algorithm
from coterie.core.numerics.forests import merges_along
from coterie.core.numerics.kernel import kernel
from coterie.core.numerics.units import in_mean_edges
from coterie.core.trees import Tree

PENDANT, GONE = 1e300, np.inf  # the scores of an edge to a leaf, and of a removed edge
CHUNK = 20_000


@algorithm(
    family="neighbourhoods",
    output="tree",
    traits=["neighbour_similarity"],
    weighted=True,
    citation="Radicchi, Castellano, Cecconi, Loreto and Parisi (2004), PNAS 101:2658",
    simplifies="the level is chosen by modularity, not by the article's test of each split.",
)
def radicchi(adjacency: csr_array) -> Tree:
    """Keep removing the edge that is in the fewest triangles, for the degrees of its ends.

    Triangles count by the edge's weight, relative to the mean.
    """
    rows = entry_rows(adjacency)
    removed = removal_order(adjacency)[::-1]
    return Tree(merges_along(adjacency.shape[0], rows[removed], adjacency.indices[removed]))


def removal_order(adjacency: csr_array) -> Ints:
    """The edges in order of removal, each as the position of its entry above the diagonal."""
    size, indptr, indices = adjacency.nnz, adjacency.indptr, adjacency.indices
    edges = np.minimum(np.arange(size), reverse_edges(adjacency))
    triangles = two_step_weights(csr_array((np.ones(size), indices, indptr), adjacency.shape))
    weights = in_mean_edges(adjacency).data.round(DIGITS)
    graph = indptr, indices, entry_rows(adjacency), edges, weights, triangles, np.diff(indptr)
    # A knock-out tournament: entry e sits at leaves + e, and each place holds its lower child.
    leaves = 1 << size.bit_length()
    tournament, removed = np.full(2 * leaves, GONE), np.empty(size // 2, np.int64)
    _enter_all(*graph, tournament)
    for start in progress.track(range(0, len(removed), CHUNK), "Removing edges"):
        _remove(*graph, tournament, removed[start : start + CHUNK])
    return removed


@kernel
def _enter(tournament: Floats, edge: int, score: float) -> None:
    place = len(tournament) // 2 + edge
    while place > 0 and tournament[place] != score:
        tournament[place] = score
        score, place = min(score, tournament[place ^ 1]), place // 2


@kernel
def _coefficient(triangles: float, first_degree: int, second_degree: int) -> float:
    return min((triangles + 1) / (min(first_degree, second_degree) - 1), PENDANT)


@kernel
def _enter_all(
    indptr: Ints,
    indices: Ints,
    rows: Ints,
    edges: Ints,
    weights: Floats,
    triangles: Floats,
    degrees: Ints,
    tournament: Floats,
) -> None:
    for edge in edges:
        ends = degrees[rows[edge]], degrees[indices[edge]]
        _enter(tournament, edge, _coefficient(triangles[edge] * weights[edge], *ends))


@kernel
def _remove(
    indptr: Ints,
    indices: Ints,
    rows: Ints,
    edges: Ints,
    weights: Floats,
    triangles: Floats,
    degrees: Ints,
    tournament: Floats,
    removed: Ints,
) -> None:
    leaves, ends_beside = len(tournament) // 2, np.zeros(len(degrees), np.int64)
    for step in range(len(removed)):
        place = 1
        while place < leaves:
            place = 2 * place + (tournament[2 * place] > tournament[2 * place + 1])
        gone = removed[step] = place - leaves
        _enter(tournament, gone, GONE)
        both = rows[gone], np.int64(indices[gone])
        for end in both:
            degrees[end] -= 1
            for entry in range(indptr[end], indptr[end + 1]):
                ends_beside[indices[entry]] += tournament[leaves + edges[entry]] < GONE
        for end in both:
            for entry in range(indptr[end], indptr[end + 1]):
                edge, other = edges[entry], indices[entry]
                if tournament[leaves + edge] < GONE:
                    triangles[edge] -= ends_beside[other] == 2
                    score = _coefficient(
                        triangles[edge] * weights[edge], degrees[end], degrees[other]
                    )
                    _enter(tournament, edge, score)
        for end in both:
            for entry in range(indptr[end], indptr[end + 1]):
                ends_beside[indices[entry]] = 0
