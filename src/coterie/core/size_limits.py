"""Limits on size: merge small communities with their neighbours, and split large ones."""

from dataclasses import replace
from numbers import Integral

import numpy as np
from scipy.sparse import csr_array

from coterie.core.arrays import Ints, first_of_each
from coterie.core.errors import InputError
from coterie.core.graph import Graph
from coterie.core.numerics.disjoint_sets import connected_pieces, find, set_labels, unite
from coterie.core.numerics.kernel import kernel
from coterie.core.partition import Partition
from coterie.core.spelling import option
from coterie.core.trees import clusters_up_to

FRAGMENT = 1 / 4  # of `max_size`: a smaller piece of a split community joins another


def check_sizes(min_size: object, max_size: object, overlap: bool = False) -> None:
    for name, size in (("min_size", min_size), ("max_size", max_size)):
        is_whole = isinstance(size, Integral) and not isinstance(size, bool)
        if size is not None and not (is_whole and size >= 1):  # type: ignore[operator]
            raise InputError(f"{name} must be a whole number, 1 or more, not {size!r}.")
    if max_size is not None and overlap:
        cure = f"Leave out {option('max_size')} or {option('overlap')}."
        raise InputError(f"Overlaps would take communities past their largest size. {cure}")
    if min_size is not None and max_size is not None and min_size > max_size:  # type: ignore[operator]
        limits = option(min_size=min_size), option(max_size=max_size)
        raise InputError(f"{limits[0]} is above {limits[1]}. Lower the one, or raise the other.")


def merge_small(partition: Partition, min_size: int, max_size: int | None = None) -> Partition:
    """Join each community under `min_size` to the neighbour with which modularity is highest.

    The smallest go first. One with no neighbour that has room for it stays as it is. Neighbours
    are those in the derived graph, if the communities were found in one.
    """
    check_sizes(min_size, max_size)
    if (graph := partition.derived or partition.graph) is None:
        raise InputError("min_size needs the graph that the communities were found in.")
    labels = _merge_with_neighbours(graph, partition.ranks, min_size, max_size or graph.n_nodes)
    return _with_labels(partition, labels, min_size=int(min_size))


def split_large(partition: Partition, merges: Ints, max_size: int) -> Partition:
    """Replace each community over `max_size` by its largest subtrees that are within it.

    `merges` are those that made the communities. Low in a tree, nodes often join one at a time,
    so the fragments are merged with other pieces of the same community.
    """
    graph, whole = partition.derived or partition.graph, partition.ranks
    assert graph is not None
    n, adjacency = graph.n_nodes, graph.adjacency
    labels, is_large = whole, partition.sizes[whole] > max_size
    to_split, least = is_large, int(np.ceil(FRAGMENT * max_size))
    for limit in (max_size, max_size // 2 + 1):
        if not to_split.any():
            break
        subtrees = clusters_up_to(merges.copy(), n, limit)
        pieces = connected_pieces(adjacency.indptr, adjacency.indices, subtrees * n + labels)
        ranks = Partition.of(graph.nodes, np.where(to_split, n + pieces, labels)).ranks
        labels = _merge_with_neighbours(graph, ranks, least, max_size, whole)
        # Pieces that are too full for the last few nodes are split further, to make room.
        is_left = is_large & (np.bincount(labels)[labels] < FRAGMENT * least)
        to_split = is_large & np.isin(labels, labels[adjacency[is_left].indices])
    strays = partition.strays & ~is_large  # type: ignore[operator]
    return _with_labels(replace(partition, strays=strays), labels, max_size=int(max_size))


def _with_labels(partition: Partition, labels: Ints, **limit: int) -> Partition:
    provenance = replace(partition.provenance, parameters=partition.parameters | limit)
    kept = {name: getattr(partition, name) for name in ("graph", "strays", "derived")}
    return Partition.of(partition.nodes, labels, provenance=provenance, **kept).following(
        partition.previous
    )


def _merge_with_neighbours(
    graph: Graph, labels: Ints, min_size: int, max_size: int, bounds: Ints | None = None
) -> Ints:
    """Communities only join others that have the same label in `bounds`."""
    weights, groups = graph.summable, labels
    between, total = weights.adjacency, weights.strengths.sum()
    while weights.n_edges:
        sizes, shares = np.bincount(labels), np.bincount(labels, weights.strengths) / total
        members = csr_array((np.ones(len(groups)), (np.arange(len(groups)), groups)))
        between = members.T @ between @ members
        links = between.tocoo()
        is_open = (links.row != links.col) & (sizes[links.row] < min_size)
        is_open &= sizes[links.row] + sizes[links.col] <= max_size
        if bounds is not None:
            bound_of = np.empty(len(sizes), np.int64)
            bound_of[labels] = bounds
            is_open &= bound_of[links.row] == bound_of[links.col]
        if not is_open.any():
            break
        is_open &= sizes[links.row] < 2 * sizes[links.row[is_open]].min()
        small, other = links.row[is_open], links.col[is_open]
        gains = (links.data[is_open] / total - shares[small] * shares[other]).round(13)
        best = first_of_each(small, -gains, other)
        pairs = np.column_stack([small[best], other[best]]).astype(np.int64)
        groups = _join_up_to(np.arange(len(sizes)), sizes, pairs, max_size)
        labels = groups[labels]
    return labels


@kernel
def _join_up_to(parents: Ints, sizes: Ints, pairs: Ints, max_size: int) -> Ints:
    for pair in range(len(pairs)):
        first, second = find(parents, pairs[pair, 0]), find(parents, pairs[pair, 1])
        size = sizes[first] + sizes[second]
        if size <= max_size and unite(parents, first, second):
            sizes[first] = sizes[second] = size
    return set_labels(parents)
