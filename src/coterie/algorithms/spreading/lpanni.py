import numpy as np
from scipy.sparse import csr_array

from coterie.algorithms.shared.edges import entry_rows, two_step_weights
from coterie.algorithms.spreading._propagation import TIED, cast, winner
from coterie.core.arrays import Floats, Ints
from coterie.core.method import algorithm
from coterie.core.numerics.forests import groups_of_pairs
from coterie.core.numerics.kernel import kernel
from coterie.core.numerics.seeds import State, new_state

MAX_SWEEPS = 100


@algorithm(
    family="spreading",
    output="cover",
    traits=["overlapping", "spreading"],
    weighted=False,
    citation="Lu, Zhang, Qu and Kang (2019), IEEE Transactions on Knowledge and Data Engineering "
    "31:1736",
)
def lpanni(adjacency: csr_array, rng: np.random.Generator) -> list[Ints]:
    """Propagate labels in order of node importance, weighing each neighbour by its influence."""
    n, state = adjacency.shape[0], new_state(rng)
    importance, influence = importance_and_influence(adjacency)
    order = np.argsort(importance, kind="stable")
    dominant, shares = np.arange(n), np.ones(n)
    for _ in range(MAX_SWEEPS):
        held = np.full(adjacency.nnz, -1)  # a node holds at most one label for each of its edges
        graph = adjacency.indptr, adjacency.indices, influence
        if not _sweep(*graph, order, dominant, shares, held, state):
            break
    return groups_of_pairs(entry_rows(adjacency)[held >= 0], held[held >= 0])


def importance_and_influence(adjacency: csr_array) -> tuple[Floats, Floats]:
    """The importance of each node, and for each entry the influence of its column on its row."""
    rows, columns, degrees = entry_rows(adjacency), adjacency.indices, np.diff(adjacency.indptr)
    triangles = two_step_weights(adjacency)
    raw = degrees + np.bincount(rows, triangles) / 2
    importance = 1 - (raw.max() - raw) / (2 * np.ptp(raw) or 1)
    long_paths = _three_step_walks(adjacency.indptr, columns) - degrees[rows] - degrees[columns] + 1
    path_scores = 1 + triangles / 2 + long_paths / 3
    totals = np.bincount(rows, path_scores)
    similarity = path_scores / np.sqrt(totals[rows] * totals[columns])
    highest = np.maximum.reduceat(similarity, adjacency.indptr[:-1])
    return importance, np.sqrt(importance[columns] * similarity / highest[rows])


@kernel
def _three_step_walks(indptr: Ints, indices: Ints) -> Floats:
    walks, two_steps = np.zeros(len(indices)), np.zeros(len(indptr) - 1)
    for node in range(len(two_steps)):
        for stage in range(3):  # count the two-step walks, take the third step, clear the count
            for edge in range(indptr[node], indptr[node + 1]):
                for onward in range(indptr[indices[edge]], indptr[indices[edge] + 1]):
                    if stage == 0:
                        two_steps[indices[onward]] += 1
                    elif stage == 1:
                        walks[edge] += two_steps[indices[onward]]
                    else:
                        two_steps[indices[onward]] = 0
    return walks


@kernel
def _sweep(
    indptr: Ints,
    indices: Ints,
    influence: Floats,
    order: Ints,
    dominant: Ints,
    shares: Floats,
    held: Ints,
    state: State,
) -> bool:
    votes, ballot = np.zeros(len(order)), np.empty(len(order), np.int64)
    changed = False
    for node in order:
        count, total = 0, 0.0
        for edge in range(indptr[node], indptr[node + 1]):
            vote = shares[indices[edge]] * influence[edge]
            count = cast(votes, ballot, count, dominant[indices[edge]], vote)
            total += vote
        kept, most = 0.0, 0.0
        for place in range(count):
            vote = votes[ballot[place]]
            if vote >= TIED * total / count:
                held[indptr[node] + place] = ballot[place]
                kept, most = kept + vote, max(most, vote)
        label = winner(votes, ballot, count, dominant[node], state)
        changed |= label != dominant[node]
        dominant[node], shares[node] = label, most / kept
    return changed
