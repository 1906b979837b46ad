"""From raw rows or a raw matrix to a Graph: the one place where edges are cleaned and counted."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.sparse import coo_array, csr_array, issparse

from coterie.core.arrays import Floats, Ints
from coterie.core.errors import InputError, TooLargeError
from coterie.core.graph import Graph, Reading
from coterie.core.nodes import Nodes
from coterie.core.numerics.kernel import kernel

MAX_EDGES = 2**30 - 1  # both directions of every edge have a 32-bit index


def graph_from_edges(
    names: Iterable[Hashable],
    sources: Ints,
    targets: Ints,
    weights: Floats | None = None,
    *,
    reading: Reading | None = None,
    locate: Callable[[int], str] = lambda row: f"Row {row + 1}",
) -> Graph:
    """A graph from rows of positions in `names`. `locate` says where a faulty row came from.

    Rows for the same pair add up, unless the whole input is symmetric; then each edge counts
    once. Loops and zero weights are dropped, and their nodes kept.
    """
    nodes, rows = Nodes.of(names), len(sources)
    if rows > MAX_EDGES:
        raise TooLargeError(f"The graph has {rows:,} rows, and the limit is {MAX_EDGES:,}.")
    sources, targets = np.asarray(sources, np.int32), np.asarray(targets, np.int32)
    weights = np.ones(rows) if weights is None else np.asarray(weights, np.float64)
    if (row := _first_bad_weight(weights)) is not None:
        raise InputError(
            f"{locate(row)} ({nodes[sources[row]]!r} to {nodes[targets[row]]!r}) has the weight "
            f"{weights[row]:g}. Weights must be finite and not negative. Mend or remove it."
        )
    loops = sources == targets
    kept = ~loops & (weights > 0)
    if not kept.all():
        sources, targets, weights = sources[kept], targets[kept], weights[kept]
    arcs = _summed(len(nodes), sources, targets, weights)
    mirrored = _is_symmetric(arcs.indptr, arcs.indices, arcs.data)
    adjacency = arcs if mirrored else arcs + arcs.T
    if not np.isfinite(adjacency.data).all():
        raise InputError("The weights of one pair add up to infinity. Divide all by a constant.")
    n_loops = int(loops.sum())
    counted = replace(
        reading or Reading(),
        rows=rows,
        loops=n_loops,
        zero_weights=rows - n_loops - len(sources),
        repeats=len(sources) - (arcs.nnz if mirrored else adjacency.nnz // 2),
        mirrored=arcs.nnz // 2 if mirrored else 0,
    )
    return Graph(nodes, adjacency, counted)


def graph_from_matrix(
    matrix: Any, names: Iterable[Hashable] | None = None, *, reading: Reading | None = None
) -> Graph:
    """A graph from a square matrix, dense or sparse, cleaned as its entries would be as rows."""
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        raise InputError(
            f"An adjacency matrix must be square, and this one has the shape {matrix.shape}. "
            "Pass a list of edges as a data frame."
        )
    if matrix.dtype.kind not in "biuf":
        raise InputError(f"An adjacency matrix must hold real numbers, not {matrix.dtype}.")
    nodes = Nodes.of(range(matrix.shape[0]) if names is None else names)
    if issparse(matrix) and matrix.format == "csr" and (clean := _copy_if_clean(matrix)):
        counted = replace(reading or Reading(), rows=matrix.nnz, mirrored=matrix.nnz // 2)
        return Graph(nodes, csr_array(clean, shape=matrix.shape), counted)
    entries = coo_array(matrix if issparse(matrix) else np.asarray(matrix, np.float64))
    return graph_from_edges(
        nodes,
        entries.row,
        entries.col,
        entries.data,
        reading=reading,
        locate=lambda entry: f"Row {entries.row[entry]}, column {entries.col[entry]}",
    )


def _copy_if_clean(matrix: csr_array) -> tuple[Floats, Ints, Ints] | None:
    """The arrays of a matrix that needs no cleaning, which spares a large one two conversions."""
    if not 0 < matrix.nnz <= 2 * MAX_EDGES:
        return None
    weights = matrix.data.astype(np.float64)
    indices, indptr = matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32)
    sound = weights.min() > 0 and weights.max() < np.inf
    return (weights, indices, indptr) if sound and _is_symmetric(indptr, indices, weights) else None


def _first_bad_weight(weights: Floats) -> int | None:
    bad = ~np.isfinite(weights) | (weights < 0)
    return int(bad.argmax()) if bad.any() else None


def _summed(n: int, sources: Ints, targets: Ints, weights: Floats) -> csr_array:
    arcs = csr_array((weights, (sources, targets)), shape=(n, n))
    if arcs.nnz < len(weights) and (weights != np.round(weights)).any():
        # Rounding depends on the order of a sum of three or more, so those go from light to heavy.
        merged = np.bincount(sources, minlength=n) - np.diff(arcs.indptr)
        rows = np.flatnonzero((merged > 1)[sources])
        rows = rows[np.argsort(weights[rows])]
        places = csr_array((np.arange(arcs.nnz, dtype=np.int32), arcs.indices, arcs.indptr), (n, n))
        if len(rows):
            entries = places[sources[rows], targets[rows]]
            arcs.data[entries] = 0
            np.add.at(arcs.data, entries, weights[rows])
    return arcs


@kernel
def _is_symmetric(indptr: Ints, indices: Ints, weights: Floats) -> bool:
    """Whether the matrix equals its transpose, with sorted rows, no repeats and no loops."""
    mirror = indptr[:-1].copy()
    for node in range(len(mirror)):
        previous = -1
        for edge in range(indptr[node], indptr[node + 1]):
            other = indices[edge]
            if other == node or other <= previous:
                return False
            previous = other
            if other > node:
                back = mirror[other]
                if back == indptr[other + 1] or indices[back] != node:
                    return False
                if weights[back] != weights[edge]:
                    return False
                mirror[other] += 1
            elif edge >= mirror[node]:
                return False
    return True
