"""Agreement between two sets of communities that may overlap: best-match F1 and omega."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
from scipy.sparse import csr_array, hstack

from coterie.core.arrays import Ints
from coterie.core.numerics.kernel import kernel
from coterie.metrics.groupings import align_covers


def f1(a: Any, b: Any, *, nodes: Iterable[Hashable] | None = None) -> float:
    """The average F1 score of Yang and Leskovec (2013), for communities that may overlap.

    Each community X scores 2 |X ∩ Y| / (|X| + |Y|) with its best match Y on the other side. The
    scores are averaged within each side, and then over both.

    Args:
        a: A result, lists of nodes, a mapping from node to label, or a label for each node.
        b: Likewise.
        nodes: The nodes to score on. By default, those in a community of either side.

    Returns:
        A score from 0 to 1, which is 1 for equal communities.

    Examples:
        >>> import coterie as ct
        >>> round(ct.metrics.f1([[1, 2, 3], [3, 4, 5]], [[1, 2], [3, 4, 5]]), 3)
        0.9
    """
    first, second = align_covers(a, b, nodes)
    scores = (first.T @ second).tocoo()
    if scores.nnz == 0:
        return 0.0
    scores.data *= 2 / (first.sum(axis=0)[scores.row] + second.sum(axis=0)[scores.col])
    means = (scores.max(axis=axis).sum() / scores.shape[1 - axis] for axis in (0, 1))
    return min(float(sum(means)) / 2, 1.0)


def omega(a: Any, b: Any, *, nodes: Iterable[Hashable] | None = None) -> float:
    """The omega index of Collins and Dent (1988), for communities that may overlap.

    It is (O − E) / (1 − E), where O is the share of the pairs of nodes that share equally many
    communities on both sides, and E is its expected value. On partitions it equals `ari`.

    Args:
        a: A result, lists of nodes, a mapping from node to label, or a label for each node.
        b: Likewise.
        nodes: The nodes to score on. By default, those in a community of either side.

    Returns:
        1 for equal communities, and about 0 for unrelated ones.

    Examples:
        >>> import coterie as ct
        >>> round(ct.metrics.omega([[1, 2, 3], [3, 4, 5]], [[1, 2], [3, 4, 5]]), 3)
        0.615
    """
    first, second = align_covers(a, b, nodes)
    n = first.shape[0]
    if n < 2:
        return float(first.nnz > 0 and second.nnz > 0)
    pairs, everyone = n * (n - 1), csr_array(np.ones((n, 1)))
    in_first, in_second = (_pairs_together(side, everyone)[0] for side in (first, second))
    in_both, equally_often = _pairs_together(first, second)
    agreeing = pairs - sum(in_first) - sum(in_second) + sum(in_both) + equally_often
    in_first[0], in_second[0] = pairs - sum(in_first), pairs - sum(in_second)
    by_chance = sum(one * other for one, other in zip(in_first, in_second, strict=False))
    return (agreeing * pairs - by_chance) / (pairs**2 - by_chance) if agreeing < pairs else 1.0


def _pairs_together(first: csr_array, second: csr_array) -> tuple[list[int], int]:
    """Count the ordered pairs of nodes that share a community on both sides.

    The answer is how many share 0, 1, 2... on the first side, and how many share equally many on
    both. Nodes with the same memberships share a profile. A cell is the intersection of two
    communities, one from each side.
    """
    joined = hstack([first, second], format="csr")
    keys = np.random.default_rng(0).integers(2**64, size=joined.shape[1], dtype=np.uint64)
    _, profiles, repeats = np.unique(
        joined.astype(np.uint64) @ keys, return_index=True, return_counts=True
    )
    joined, first, second = joined[profiles], first[profiles].tocoo(), second[profiles]
    crossed = second[first.row].tocoo()
    codes = first.col[crossed.row].astype(np.int64) * second.shape[1] + crossed.col
    names, cell = np.unique(codes, return_inverse=True)
    cells = csr_array(
        (np.ones(len(cell)), (first.row[crossed.row], cell)), (len(profiles), len(names))
    )
    lists = *_index_arrays(joined), *_index_arrays(cells), *_index_arrays(cells.tocsc())
    counts = np.zeros(np.diff(joined.indptr).max() + 2, np.int64)
    marks = np.full(len(profiles), -1), np.full(joined.shape[1], -1)
    sizes = (cells.T @ repeats).astype(np.int64)
    equal = _count_pairs(*lists, repeats, sizes, first.shape[1], *marks, counts)
    return counts.tolist(), int(equal)


def _index_arrays(matrix: csr_array) -> tuple[Ints, Ints]:
    return matrix.indptr.astype(np.int64), matrix.indices.astype(np.int64)


@kernel
def _count_pairs(
    group_starts: Ints,
    groups: Ints,
    cell_starts: Ints,
    cells: Ints,
    profile_starts: Ints,
    profiles: Ints,
    repeats: Ints,
    cell_sizes: Ints,
    n_first: int,
    met_by: Ints,
    held_by: Ints,
    counts: Ints,
) -> int:
    equal = 0
    for profile in range(len(repeats)):
        if cell_starts[profile] == cell_starts[profile + 1]:
            continue
        for entry in range(group_starts[profile], group_starts[profile + 1]):
            held_by[groups[entry]] = profile
        # Skip the largest cell: a node that is found in no other cell shares only that one.
        largest = cells[cell_starts[profile]]
        for entry in range(cell_starts[profile], cell_starts[profile + 1]):
            if cell_sizes[cells[entry]] > cell_sizes[largest]:
                largest = cells[entry]
        only_there = cell_sizes[largest] - 1
        for entry in range(cell_starts[profile], cell_starts[profile + 1]):
            if cells[entry] == largest:
                continue
            for place in range(profile_starts[cells[entry]], profile_starts[cells[entry] + 1]):
                other = profiles[place]
                if met_by[other] == profile:
                    continue
                met_by[other] = profile
                partners, on_first, on_both = repeats[other] - (other == profile), 0, 0
                for theirs in range(group_starts[other], group_starts[other + 1]):
                    if held_by[groups[theirs]] == profile:
                        on_first += groups[theirs] < n_first
                        on_both += 1
                for theirs in range(cell_starts[other], cell_starts[other + 1]):
                    only_there -= partners * (cells[theirs] == largest)
                counts[on_first] += repeats[profile] * partners
                equal += repeats[profile] * partners * (2 * on_first == on_both)
        counts[1] += repeats[profile] * only_there
        equal += repeats[profile] * only_there
    return equal
