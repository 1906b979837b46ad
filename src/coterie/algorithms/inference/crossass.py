"""AutoPart, the square form of cross-associations."""

import numpy as np
from scipy.sparse import csr_array
from scipy.special import entr

from coterie.core import progress
from coterie.core.aggregation import block_weights, label_matrix
from coterie.core.arrays import Floats, Ints
from coterie.core.method import algorithm
from coterie.core.numerics.eigen import one_blas_thread
from coterie.core.numerics.kernel import kernel

MAX_ROUNDS = 30
ROUNDING = 1e-9


@algorithm(
    output="partition",
    weighted=False,
    traits=["neighbour_similarity"],
    citation="Chakrabarti (2004), PKDD",
    simplifies="the article tries one split of the costliest group, and stops if that fails. This "
    "tries every group, and also splits off a neighbourhood, which finds far shorter codes.",
    revision=1,
)
def crossass(adjacency: csr_array) -> Ints:
    """Cross-associations: add groups for as long as they compress the adjacency matrix further.

    A group's nodes link alike, and need not link to each other. Small sparse graphs often
    compress best as one group.
    """
    labels = np.zeros(adjacency.shape[0], np.int64)
    bits, bits_before = _total_bits(adjacency, labels), np.inf
    with one_blas_thread():
        while bits < bits_before:
            bits_before, (sizes, ones) = bits, _blocks(adjacency, labels)
            by_cost = np.argsort(-_code_bits(sizes, ones).sum(axis=1) / sizes, kind="stable")
            for group in progress.track(by_cost, "Splitting groups"):
                if group > labels.max():  # a group has emptied since
                    continue
                starts = [split(adjacency, labels, group) for split in (_thin, _cut_neighbourhood)]
                for finer in (_reassign_nodes(adjacency, start) for start in starts):
                    if (finer_bits := _total_bits(adjacency, finer)) < bits - ROUNDING:
                        labels, bits = finer, finer_bits
    return labels


def _blocks(adjacency: csr_array, labels: Ints) -> tuple[Ints, Floats]:
    """The size of each group, and the ones in each block of the matrix."""
    sizes = np.bincount(labels)
    return sizes, block_weights(adjacency, labels, len(sizes))


def _code_bits(sizes: Ints, ones: Floats) -> Floats:
    cells = np.outer(sizes, sizes)
    return cells * (entr(ones / cells) + entr(1 - ones / cells)) / np.log(2)


def _total_bits(adjacency: csr_array, labels: Ints) -> float:
    """The bits for the number of groups, their sizes, each block's count, and its cells."""
    sizes, ones = _blocks(adjacency, labels)
    bits, term = 0.0, float(len(sizes))
    while (term := np.log2(term)) > 0:
        bits += term
    bits += np.ceil(np.log2(np.cumsum(np.sort(sizes) - 1)[1:] + 1)).sum()
    bits += np.ceil(np.log2(np.outer(sizes, sizes) + 1)).sum()
    return float(bits + _code_bits(sizes, ones).sum())


def _reassign_nodes(adjacency: csr_array, labels: Ints) -> Ints:
    """Move all nodes to the groups that encode their rows best, for as long as that helps."""
    best, least = labels, np.inf
    for _ in range(MAX_ROUNDS):
        labels = np.unique(labels, return_inverse=True)[1]
        sizes, ones = _blocks(adjacency, labels)
        if (bits := _code_bits(sizes, ones).sum()) > least - ROUNDING:
            break
        best, least = labels, bits
        densities = (ones + 0.5) / (np.outer(sizes, sizes) + 1)
        for_zero = -np.log1p(-densities)
        edges_to = adjacency @ label_matrix(labels)
        costs = edges_to @ (-np.log(densities) - for_zero) + sizes @ for_zero
        labels = costs.argmin(axis=1)
    return best


def _cut_neighbourhood(adjacency: csr_array, labels: Ints, group: int) -> Ints:
    """Make a new group of the member with most neighbours in the group, and of those neighbours.

    This breaks the tie between rows that compress equally well, as in communities of one size.
    """
    is_member = labels == group
    centre = np.where(is_member, adjacency @ is_member, -1).argmax()
    near = np.r_[centre, adjacency.indices[adjacency.indptr[centre] : adjacency.indptr[centre + 1]]]
    labels = labels.copy()
    labels[near[is_member[near]]] = labels.max() + 1
    return labels


def _thin(adjacency: csr_array, labels: Ints, group: int) -> Ints:
    """The article's split: take out each node whose leaving lowers the group's cost per node."""
    sizes, ones = _blocks(adjacency, labels)
    labels, strip = labels.copy(), np.append(ones[group], 0)
    _thin_out(adjacency.indptr, adjacency.indices, labels, group, np.append(sizes, 0), strip)
    return labels


@kernel
def _thin_out(
    indptr: Ints, indices: Ints, labels: Ints, group: int, sizes: Ints, strip: Floats
) -> None:
    """`strip` holds the ones of the group's blocks. The last group is the new one."""
    new, cost = len(sizes) - 1, _cost_per_node(sizes, strip, group)
    for node in range(len(labels)):
        if labels[node] != group or sizes[group] == 1:
            continue
        for change in (1, -1):  # move it out, and back unless that helped
            sizes[group] -= change
            sizes[new] += change
            for edge in range(indptr[node], indptr[node + 1]):
                other = labels[indices[edge]]
                strip[other] -= change
                if other == group:
                    strip[group] -= change
                    strip[new] += change
            trial = _cost_per_node(sizes, strip, group)
            if trial < cost - ROUNDING:
                labels[node], cost = new, trial
                break


@kernel
def _cost_per_node(sizes: Ints, strip: Floats, group: int) -> float:
    cost = 0.0
    for other in range(len(sizes)):
        cells, ones = sizes[group] * sizes[other], strip[other]
        if ones > 0 and ones < cells:
            cost -= ones * np.log(ones / cells) + (cells - ones) * np.log(1 - ones / cells)
    return cost / sizes[group]
