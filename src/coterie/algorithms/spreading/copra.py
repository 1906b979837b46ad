import numpy as np
from scipy.sparse import csr_array

from coterie.algorithms.shared.label_weights import add_weight
from coterie.algorithms.shared.rows import Rows
from coterie.algorithms.spreading._propagation import TIED, connected_communities, heaviest_label
from coterie.core.arrays import Floats, Ints
from coterie.core.graph import row_sums
from coterie.core.method import algorithm
from coterie.core.numerics.kernel import kernel
from coterie.core.numerics.memory import require_memory
from coterie.core.numerics.seeds import State, new_state
from coterie.core.parameter import Parameter

MAX_ROUNDS = 100


@algorithm(
    output="cover",
    traits=["overlapping", "spreading"],
    weighted=True,
    parameters={
        "memberships": Parameter(
            int, "the most communities that a node can be in", grid=(1, 2, 3, 4), at_least=1
        )
    },
    citation="Gregory (2010), New Journal of Physics 12:103018",
    simplifies="labels swap sides for ever in a bipartite piece, such as a star, so a node that "
    "ends with none of its neighbours' labels takes the strongest of them.",
)
def copra(adjacency: csr_array, rng: np.random.Generator, memberships: int) -> list[Ints]:
    """Propagate shares of labels, all nodes at once, dropping the shares that are too small."""
    n, state = adjacency.shape[0], new_state(rng)
    width = min(memberships, n)
    require_memory(40.0 * n * width, f"copra with {memberships:,} memberships", "Allow fewer.")
    labels, shares = np.full((n, width), n), np.zeros((n, width))  # n marks an empty place
    labels[:, 0], shares[:, 0] = np.arange(n), 1
    rows, fewest = Rows.of(adjacency), np.ones(n, np.int64)
    for round_ in range(MAX_ROUNDS):
        labels, shares = _propagate(rows, labels, shares, 1 / memberships, state)
        counts = np.bincount(labels.ravel(), minlength=n)[:n]
        if round_ == 0 or np.count_nonzero(counts) < np.count_nonzero(fewest):
            fewest = counts
        elif (counts >= fewest).all():
            break
        fewest = np.minimum(fewest, counts)
    _adopt_strays(rows, labels, shares, state)
    labels.sort(axis=1)
    return connected_communities(adjacency, np.nonzero(labels < n)[0], labels[labels < n])


@kernel
def _propagate(
    rows: Rows, old_labels: Ints, old_shares: Floats, least_share: float, state: State
) -> tuple[Ints, Floats]:
    n, strengths = len(old_labels), row_sums(rows.indptr, rows.weights)
    labels, shares = np.full(old_labels.shape, n), np.zeros(old_labels.shape)
    weight_to, seen = np.zeros(n), np.empty(n, np.int64)
    for node in range(n):
        count = _weigh_labels(rows, old_labels, old_shares, node, weight_to, seen)
        n_kept, total = 0, 0.0
        for place in range(count):
            if weight_to[seen[place]] >= TIED * least_share * strengths[node]:
                labels[node, n_kept], shares[node, n_kept] = seen[place], weight_to[seen[place]]
                n_kept, total = n_kept + 1, total + weight_to[seen[place]]
        for place in range(n_kept):
            shares[node, place] /= total
        strongest = heaviest_label(weight_to, seen, count, -1, state)
        if n_kept == 0:
            labels[node, 0], shares[node, 0] = strongest, 1
    return labels, shares


@kernel
def _adopt_strays(rows: Rows, labels: Ints, shares: Floats, state: State) -> None:
    """Relabel stray nodes one at a time, so that two of them cannot swap labels again."""
    n, width = labels.shape
    weight_to, seen = np.zeros(n + 1), np.empty(n, np.int64)
    for node in range(n):
        count = _weigh_labels(rows, labels, shares, node, weight_to, seen)
        support = 0.0
        for place in range(width):
            support += weight_to[labels[node, place]]
        strongest = heaviest_label(weight_to, seen, count, -1, state)
        if support == 0:
            for place in range(width):
                labels[node, place] = n
            labels[node, 0], shares[node, 0] = strongest, 1


@kernel
def _weigh_labels(
    rows: Rows, labels: Ints, shares: Floats, node: int, weight_to: Floats, seen: Ints
) -> int:
    """Add up the labels of a node's neighbours, and return how many got any weight."""
    indptr, indices, weights = rows
    count = 0
    for edge in range(indptr[node], indptr[node + 1]):
        other = indices[edge]
        for place in range(labels.shape[1]):
            if labels[other, place] == len(labels):
                break
            weight = weights[edge] * shares[other, place]
            count = add_weight(weight_to, seen, count, labels[other, place], weight)
    return count
