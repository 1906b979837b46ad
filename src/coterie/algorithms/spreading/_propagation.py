"""What the label propagations share: counting neighbours' labels, and labels to communities."""

import numpy as np
from scipy.sparse import csr_array

from coterie.core.arrays import Floats, Ints
from coterie.core.numerics.disjoint_sets import set_labels, unite
from coterie.core.numerics.forests import groups_of_pairs
from coterie.core.numerics.kernel import kernel
from coterie.core.numerics.seeds import State, below

TIED = 1 - 1e-9  # a total of at least this share of another ties with it


@kernel
def cast(votes: Floats, ballot: Ints, count: int, label: int, weight: float) -> int:
    """Add a vote. The first `count` of `ballot` are the labels with any; returns the new count."""
    if votes[label] == 0 and weight > 0:
        ballot[count] = label
        count += 1
    votes[label] += weight
    return count


@kernel
def winner(votes: Floats, ballot: Ints, count: int, incumbent: int, state: State) -> int:
    """The label with most votes: on a tie the incumbent, or else any. Clears the votes."""
    most = 0.0
    for place in range(count):
        most = max(most, votes[ballot[place]])
    chosen, n_tied = incumbent, 0
    stays = incumbent >= 0 and votes[incumbent] >= TIED * most
    for place in range(count):
        if not stays and votes[ballot[place]] >= TIED * most:
            n_tied += 1
            if n_tied == 1 or below(state, n_tied) == 0:
                chosen = ballot[place]
        votes[ballot[place]] = 0
    return chosen


def connected_communities(adjacency: csr_array, nodes: Ints, labels: Ints) -> list[Ints]:
    """The connected pieces of each label, but for nested ones, from sorted (node, label) pairs."""
    starts = np.searchsorted(nodes, np.arange(adjacency.shape[0] + 1))
    parents = np.arange(len(nodes), dtype=np.int32)
    _join_along_edges(adjacency.indptr, adjacency.indices, starts, labels.astype(np.int64), parents)
    pieces = set_labels(parents)
    members, sizes = csr_array((np.ones(len(nodes)), pieces, starts)), np.bincount(pieces)
    common = (members.T @ members).tocoo()
    is_inside = (common.data == sizes[common.row]) & (common.data < sizes[common.col])
    kept = ~np.isin(pieces, common.row[is_inside])
    return groups_of_pairs(nodes[kept], pieces[kept])


@kernel
def _join_along_edges(
    indptr: Ints, indices: Ints, starts: Ints, labels: Ints, parents: Ints
) -> None:
    for node in range(len(indptr) - 1):
        for edge in range(indptr[node], indptr[node + 1]):
            mine, theirs = starts[node], starts[indices[edge]]
            while mine < starts[node + 1] and theirs < starts[indices[edge] + 1]:
                if labels[mine] == labels[theirs]:
                    unite(parents, mine, theirs)
                if labels[mine] < labels[theirs]:
                    mine += 1
                else:
                    theirs += 1
