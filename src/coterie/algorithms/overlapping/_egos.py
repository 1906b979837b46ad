"""Every node's view of the graph: the edges among its neighbours, and their communities."""

import numpy as np
from scipy.sparse import csr_array

from coterie.algorithms.overlapping._sparse import csr_indices
from coterie.algorithms.shared.edges import entry_rows, reverse_edges, two_step_weights
from coterie.core import progress
from coterie.core.arrays import Ints
from coterie.core.numerics.forests import groups_of_pairs
from coterie.core.numerics.kernel import kernel
from coterie.core.numerics.memory import require_memory
from coterie.core.numerics.seeds import State, below, new_state

SWEEPS = 10  # after the first, which draws labels at random
BYTES_PER_ENTRY = 40  # with room for what callers derive from it


def ego_networks(adjacency: csr_array) -> csr_array:
    """All ego networks, without their egos, side by side in one graph.

    Its nodes are the stored entries of the adjacency matrix: (ego, neighbour).
    """
    adjacency = adjacency.sign()
    starts = np.r_[0, np.cumsum(two_step_weights(adjacency).astype(np.int64))]
    require_memory(BYTES_PER_ENTRY * starts[-1], f"Listing {starts[-1] // 6:,} triangles")
    linked = np.empty(starts[-1], np.int64)
    _list_triangles(adjacency.indptr, adjacency.indices, reverse_edges(adjacency), starts, linked)
    return csr_array((np.ones(len(linked)), linked, starts), shape=(adjacency.nnz,) * 2)


def local_communities(
    adjacency: csr_array, rng: np.random.Generator
) -> list[tuple[int, list[int]]]:
    """Each ego with each community that label propagation finds among its neighbours.

    As in the authors' programs, the first sweep gives each node one of its neighbours' labels at
    random, and every later sweep gives it all the labels that are tied for most frequent.
    """
    links, owners = csr_indices(ego_networks(adjacency)), entry_rows(adjacency)
    # Shuffled within each ego only, which keeps a sweep's memory accesses close together.
    order = np.argsort(owners + rng.random(adjacency.nnz), kind="stable")
    labels = np.arange(adjacency.nnz)
    _draw_labels(*links, order, labels, new_state(rng))
    starts, counts = np.arange(len(labels)), np.sign(np.diff(links[0])).astype(np.int64)
    for _ in progress.track(range(SWEEPS), "Propagating labels"):
        old_counts, old_labels = counts.copy(), labels
        labels = _sweep(*links, order, starts, counts, labels)
        if np.array_equal(counts, old_counts) and np.array_equal(labels, old_labels):
            break
    groups = groups_of_pairs(np.repeat(adjacency.indices[order], counts[order]), labels)
    egos = owners[np.unique(labels)].tolist()
    return [(ego, group.tolist()) for ego, group in zip(egos, groups, strict=True)]


@kernel
def _list_triangles(indptr: Ints, indices: Ints, mirrors: Ints, starts: Ints, linked: Ints) -> None:
    """For each entry (ego, neighbour), the ego's entries for the neighbours that they share.

    An edge is dealt with from its end of higher degree, so that a hub's row is read only once.
    """
    entry_of = np.zeros(len(indptr), np.int64)  # one more than the entry, so that 0 is none
    for ego in range(len(indptr) - 1):
        for entry in range(indptr[ego], indptr[ego + 1]):
            entry_of[indices[entry]] = entry + 1
        for entry in range(indptr[ego], indptr[ego + 1]):
            other, listed = indices[entry], 0
            if (indptr[other + 1] - indptr[other], other) > (indptr[ego + 1] - indptr[ego], ego):
                continue
            for edge in range(indptr[other], indptr[other + 1]):
                if entry_of[indices[edge]] > indptr[ego]:  # earlier egos left lower entries
                    linked[starts[entry] + listed] = entry_of[indices[edge]] - 1
                    linked[starts[mirrors[entry]] + listed] = edge
                    listed += 1


@kernel
def _draw_labels(indptr: Ints, indices: Ints, order: Ints, labels: Ints, state: State) -> None:
    """Give each node one of the distinct labels among its neighbours, all equally likely."""
    seen_by = np.full(len(labels), -1)
    for node in order:
        distinct = 0
        for edge in range(indptr[node], indptr[node + 1]):
            label = labels[indices[edge]]
            if seen_by[label] != node:
                seen_by[label] = node
                distinct += 1
                if below(state, distinct) == 0:
                    labels[node] = label


@kernel
def _sweep(
    indptr: Ints, indices: Ints, order: Ints, starts: Ints, counts: Ints, labels: Ints
) -> Ints:
    """Give each node all the most frequent labels of its neighbours, and list them in `order`.

    A node's labels are `counts` entries from `starts` on. Both arrays are updated.
    """
    n, first = len(order), len(labels)
    votes, candidates = np.zeros(n, np.int64), np.empty(n, np.int64)
    size = first  # the new labels follow the old ones, as a sweep reads both
    for node in order:
        n_candidates = most = 0
        for edge in range(indptr[node], indptr[node + 1]):
            other = indices[edge]
            for entry in range(starts[other], starts[other] + counts[other]):
                label = labels[entry]
                if votes[label] == 0:
                    candidates[n_candidates] = label
                    n_candidates += 1
                votes[label] += 1
                most = max(most, votes[label])
        if size + n_candidates > len(labels):
            labels = np.concatenate((labels, np.empty(size + n_candidates, np.int64)))
        starts[node] = size
        for place in range(n_candidates):
            if votes[candidates[place]] == most:
                labels[size] = candidates[place]
                size += 1
            votes[candidates[place]] = 0
        counts[node] = size - starts[node]
    starts -= first
    return labels[first:size]
