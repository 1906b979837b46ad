import math
from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array, eye_array, vstack

from coterie.core.aggregation import label_matrix
from coterie.core.arrays import Floats, Ints
from coterie.core.component import DIMENSION
from coterie.core.numerics.kernel import kernel
from coterie.core.numerics.memory import require_memory
from coterie.core.numerics.seeds import State, uniform
from coterie.core.parameter import Parameter
from coterie.core.progress import track
from coterie.embeddings.embedding import Embedder, suitable_dimension
from coterie.embeddings.shared.alias_tables import AliasTable, alias_table_by_row, draw
from coterie.embeddings.shared.corpus import WALK_PARAMETERS, Walker, corpus_of_walks
from coterie.embeddings.shared.skip_gram import WINDOW, skip_gram, starting_vectors

DEFAULT_LAYERS = 6
AFFORDABLE_WORK = 5e7  # edges followed to find one more ring around every node
ALL_PAIRS_UP_TO = 100
STRENGTHS_PER_DOUBLING = 16
BYTES_PER_PAIR, BYTES_PER_RING_ENTRY = 150, 30
CHUNK_PAIRS = 2**16


@Embedder.declare(
    citation="Ribeiro, Saverese and Figueiredo (2017), KDD",
    parameters={
        "dim": DIMENSION,
        "layers": Parameter(int, "the rings compared, the node itself included", at_least=1),
        "partners": Parameter(int, "the nodes compared on each side in degree order", at_least=1),
        "stay": Parameter(
            float, "the chance of a step within a layer", default=0.3, at_least=0.01, at_most=1
        ),
        **WALK_PARAMETERS,
        "window": WINDOW,
    },
)
def struc2vec(
    adjacency: csr_array,
    rng: np.random.Generator,
    *,
    dim: int | None,
    layers: int | None,
    partners: int | None,
    stay: float,
    walks: int | None,
    length: int,
    window: int,
) -> Floats:
    """Structural roles, from walks between nodes whose surroundings have like degrees.

    Examples:
        >>> import coterie as ct
        >>> ct.embeddings.struc2vec("karate", dim=4).vectors.shape
        (34, 4)
    """
    n = adjacency.shape[0]
    partners = partners or (n if n <= ALL_PAIRS_UP_TO else n.bit_length())
    walker = layered_walker(structural_distances(adjacency, layers, partners), n, stay)
    corpus = corpus_of_walks(walker, n, rng, walks, length)
    vectors = starting_vectors(n, dim or suitable_dimension(n), rng)
    return skip_gram(corpus, vectors, rng, window=window)


def structural_distances(
    adjacency: csr_array, layers: int | None, partners: int
) -> Iterator[tuple[Ints, Floats]]:
    """For each layer, the pairs that both have a ring that far out, and their distances so far."""
    n, degrees = adjacency.shape[0], _degrees(adjacency)
    values, classes = np.unique(degrees, return_inverse=True)
    membership = label_matrix(classes)
    gaps = range(1, min(partners, n - 1) + 1)
    room = BYTES_PER_PAIR * n * len(gaps)
    require_memory(room, "struc2vec", "Use fewer partners.")
    order = np.lexsort((adjacency.astype(bool) @ degrees, degrees))
    pairs = np.vstack([np.c_[order[:-gap], order[gap:]] for gap in gaps])
    distances = np.zeros(len(pairs))

    for ring in _rings(adjacency, layers):
        has_both = (np.diff(ring.indptr) > 0)[pairs].all(axis=1)
        pairs, distances = pairs[has_both], distances[has_both]
        if not len(pairs):
            return
        require_memory(room, "Another layer of struc2vec", "Use fewer layers or partners.")
        tally = (ring @ membership).sorted_indices()
        sequences = tally.indptr.astype(np.int64), values[tally.indices], tally.data
        for first in track(range(0, len(pairs), CHUNK_PAIRS), "Comparing neighbourhoods"):
            chunk = slice(first, first + CHUNK_PAIRS)
            _add_warping_costs(*sequences, pairs[chunk], distances[chunk], np.empty(n + 1))
        yield pairs, distances


def _degrees(adjacency: csr_array) -> Floats:
    """With weights, strengths stand in, rounded so that a ring has few different ones."""
    strengths = adjacency.sum(axis=1)
    if np.ptp(adjacency.data) == 0:
        return strengths
    return 2 ** (np.round(np.log2(strengths) * STRENGTHS_PER_DOUBLING) / STRENGTHS_PER_DOUBLING)


def _rings(adjacency: csr_array, layers: int | None) -> Iterator[csr_array]:
    """Row u of the kth matrix marks the nodes exactly k hops from u."""
    n, links = adjacency.shape[0], adjacency.astype(bool)
    inner = ring = eye_array(n, dtype=bool, format="csr")
    yield ring
    for hops in range(1, layers or DEFAULT_LAYERS):
        work = ring @ np.diff(links.indptr).astype(np.int64)
        if layers is None and hops > 1 and work.sum() > AFFORDABLE_WORK:
            return
        room = BYTES_PER_RING_ENTRY * np.minimum(work, n).sum()
        require_memory(room, f"Layer {hops + 1} of struc2vec", "Use fewer layers.")
        inner, ring = ring, (ring @ links) > (ring + inner)
        yield ring


@kernel
def _add_warping_costs(
    indptr: Ints, degrees: Floats, counts: Floats, pairs: Ints, distances: Floats, best: Floats
) -> None:
    """Dynamic time warping between two sorted lists of (degree, count), a row at a time."""
    for pair in range(len(pairs)):
        one, other = pairs[pair, 0], pairs[pair, 1]
        first, width = indptr[other], indptr[other + 1] - indptr[other]
        for column in range(width):
            best[column] = np.inf
        for mine in range(indptr[one], indptr[one + 1]):
            left, corner = np.inf, 0.0 if mine == indptr[one] else np.inf
            for column in range(width):
                theirs = first + column
                ratio = max(degrees[mine], degrees[theirs]) / min(degrees[mine], degrees[theirs])
                cost = (ratio - 1) * max(counts[mine], counts[theirs])
                left = cost + min(left, min(corner, best[column]))
                corner, best[column] = best[column], left
        distances[pair] += best[width - 1]


def layered_walker(layers: Iterator[tuple[Ints, Floats]], n: int, stay: float) -> Walker:
    likenesses, upward = [], []
    for pairs, distances in layers:
        rows, columns = np.r_[pairs, pairs[:, ::-1]].astype(np.int32).T
        distances = np.tile(distances, 2)
        # Only ratios within a row matter, and exp(−distance) could be 0 for all of it.
        nearest = np.full(n, np.inf)
        np.minimum.at(nearest, rows, distances)
        weights = np.exp(nearest[rows] - distances)
        likenesses.append(csr_array((weights, (rows, columns)), shape=(n, n)))
        weights = np.exp(distances.min() - distances)
        upward.append(np.log(np.bincount(rows[weights > weights.mean()], minlength=n) + math.e))

    steps = alias_table_by_row(vstack(likenesses, format="csr"))
    climbs = np.array(upward) / (np.array(upward) + 1)
    climbs[0], climbs[-1] = 1, 0
    climbs[:-1] *= np.diff(steps.indptr).reshape(-1, n)[1:] > 0
    return lambda walks, state: _walk_layers(steps, climbs, stay, walks, state)


@kernel
def _walk_layers(steps: AliasTable, climbs: Floats, stay: float, walks: Ints, state: State) -> None:
    for walk in range(len(walks)):
        layer = 0
        for position in range(1, walks.shape[1]):
            node = walks[walk, position - 1]
            while uniform(state) >= stay:
                layer = layer + 1 if uniform(state) < climbs[layer, node] else max(0, layer - 1)
            walks[walk, position] = draw(steps, layer * climbs.shape[1] + node, state)
