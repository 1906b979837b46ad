"""From raw rows or a raw matrix to a Graph: the one place where edges are cleaned and counted."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.sparse import coo_array, csr_array, issparse

from coterie.core.arcs import ROUNDING, require_finite, sum_arcs
from coterie.core.arrays import Floats, Ints
from coterie.core.errors import InputError, TooLargeError
from coterie.core.graph import Graph, Reading
from coterie.core.kinds import Coded, Edges
from coterie.core.nodes import Nodes
from coterie.core.numerics import scratch
from coterie.core.numerics.kernel import kernel
from coterie.core.numerics.memory import require_memory
from coterie.core.row_blocks import adjacency_by_blocks
from coterie.core.spelling import option

MAX_EDGES = 2**30 - 1  # of a graph that is built whole; both directions have a 32-bit index
WHOLE_ROW_BYTES = 100  # the memory for each row while such a graph is built


def graph_from_edges(
    names: Iterable[Hashable],
    sources: Ints,
    targets: Ints,
    weights: Floats | None = None,
    *,
    reading: Reading | None = None,
    locate: Callable[[int], str] = lambda row: f"Row {row + 1}",
    directed: bool = False,
    layers: Coded | None = None,
) -> Graph:
    """A graph from rows of positions in `names`. `locate` says where a faulty row came from.

    Rows for the same pair add up, unless the whole input is symmetric; then each edge counts
    once. Loops and zero weights are dropped, and their nodes kept.
    """
    nodes, rows = Nodes.of(names), len(sources)
    sources, targets = np.asarray(sources, np.int32), np.asarray(targets, np.int32)
    weights = scratch.unit_weights(rows) if weights is None else np.asarray(weights, np.float64)
    lightest, heaviest = scratch.extremes(weights)
    if not -np.inf < lightest or not heaviest < np.inf:
        row = int(np.isfinite(weights).argmin())
        raise InputError(
            f"{locate(row)} ({nodes[sources[row]]!r} to {nodes[targets[row]]!r}) has the weight "
            f"{weights[row]:g}. Weights must be finite. Mend or remove it."
        )
    is_long = 2 * rows >= scratch.LEAN
    if is_long and lightest >= 0 and not directed and layers is None:
        net, n_kept, n_arcs, mirrored = adjacency_by_blocks(len(nodes), sources, targets, weights)
        n_loops = sum(int((sources[at] == targets[at]).sum()) for at in scratch.blocks(rows))
        counts = rows, n_loops, n_kept, n_arcs, net.nnz // 2
        return Graph(nodes, net, _with_counts(reading or Reading(), *counts, mirrored, False))
    if is_long:
        _require_room_for_kinds(rows, reading or Reading())
    weights = np.ascontiguousarray(weights)
    loops = sources == targets
    given, kept = Edges(sources, targets, weights, directed, layers), ~loops & (weights != 0)
    given = given if kept.all() else given.take(kept)
    arcs = sum_arcs(len(nodes), *given[:3])
    mirrored = _symmetrise(arcs)
    net = arcs if mirrored else arcs + arcs.T
    require_finite(net)
    n_kept, ties = len(given.sources), None
    n_arcs, n_pairs = arcs.nnz, net.nnz // 2
    is_signed = given.weights.min(initial=0) < 0
    if layers is not None or is_signed:
        each_arc, each_pair = _sum_repeats(given), _sum_repeats(_from_lower_end(given))
        n_arcs, n_pairs = len(each_arc.sources), len(each_pair.sources)
        # Layers that are symmetric only in their sum list no edge twice.
        if mirrored and n_arcs != 2 * n_pairs:
            mirrored, net = False, arcs + arcs.T
        ties = each_arc if directed else each_pair
        if mirrored and not directed:
            ties = ties._replace(weights=ties.weights / 2)
        ties = ties.take(ties.weights != 0)
    elif directed:
        entries = arcs.tocoo()
        ties = Edges(entries.row, entries.col, entries.data, True)
    reading, n_loops = reading or Reading(), int(loops.sum())
    if is_signed and ties and (cancelled := (n_arcs if directed else n_pairs) - len(ties.sources)):
        note = f"Pairs whose rows add up to 0, and so have no edge: {cancelled:,}."
        reading = replace(reading, notes=(*reading.notes, note))
    counted = _with_counts(reading, rows, n_loops, n_kept, n_arcs, n_pairs, mirrored, directed)
    return Graph(nodes, positive_part(net) if is_signed else net, counted, ties=ties)


def _require_room_for_kinds(rows: int, reading: Reading) -> None:
    subject = "A graph with direction, signs or layers"
    plain = option(directed=False, layer_column="none")
    cure = f"Only plain edges can go to disk. Drop the negative ones, or pass {plain}."
    if "time" in reading.columns:
        subject = "A table of snapshots"
        cure = f"Save each snapshot as a file, and track those files without {option('time')}."
    if rows > MAX_EDGES:
        raise TooLargeError(f"The graph has {rows:,} rows, and the limit is {MAX_EDGES:,}. {cure}")
    require_memory(WHOLE_ROW_BYTES * rows, subject, cure)


def _with_counts(
    reading: Reading,
    rows: int,
    n_loops: int,
    n_kept: int,
    n_arcs: int,
    n_pairs: int,
    mirrored: bool,
    directed: bool,
) -> Reading:
    return replace(
        reading,
        rows=rows,
        loops=n_loops,
        zero_weights=rows - n_loops - n_kept,
        repeats=n_kept - (n_arcs if mirrored or directed else n_pairs),
        mirrored=n_pairs if mirrored else 0,
        both_ways=0 if mirrored else n_arcs - n_pairs,
    )


def arc_matrix(edges: Edges, n: int) -> csr_array:
    """The signed weight from each node to each, over all layers. An undirected edge is two arcs."""
    arcs = sum_arcs(n, *edges[:3])
    return arcs if edges.directed else arcs + arcs.T


def net_matrix(edges: Edges, n: int) -> csr_array:
    """The signed weight between each two nodes, over both directions and all layers."""
    return arc_matrix(edges._replace(directed=False), n)


def positive_part(matrix: csr_array) -> csr_array:
    return matrix.multiply(matrix > 0)


def drop_weights(graph: Graph) -> Graph:
    """The graph with each weight replaced by its sign."""
    ties = graph.ties and graph.ties._replace(weights=np.sign(graph.ties.weights))
    return replace(graph, adjacency=graph.adjacency.sign(), ties=ties)


def graph_from_matrix(
    matrix: Any,
    names: Iterable[Hashable] | None = None,
    *,
    reading: Reading | None = None,
    directed: bool = False,
) -> Graph:
    """A graph from a square matrix, dense or sparse, cleaned as its entries would be as rows."""
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        raise InputError(
            f"An adjacency matrix must be square, and this one has the shape {matrix.shape}. "
            f"Pass edges as a data frame, or pass {option(format='points')} if rows are points."
        )
    if matrix.dtype.kind not in "biuf":
        raise InputError(f"An adjacency matrix must hold real numbers, not {matrix.dtype}.")
    nodes = Nodes.of(range(matrix.shape[0]) if names is None else names)
    is_csr = issparse(matrix) and matrix.format == "csr"
    if is_csr and not directed and (clean := _copy_if_clean(matrix)):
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
        directed=directed,
    )


def _copy_if_clean(matrix: csr_array) -> tuple[Floats, Ints, Ints] | None:
    """The arrays of a matrix that needs no cleaning, to save two conversions of a large one."""
    if not 0 < matrix.nnz <= 2 * MAX_EDGES:
        return None
    lightest, heaviest = scratch.extremes(matrix.data)
    is_unit = lightest == heaviest == 1
    weights = scratch.unit_weights(matrix.nnz) if is_unit else matrix.data.astype(np.float64)
    indices, indptr = matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32)
    is_clean = lightest > 0 and heaviest < np.inf and _is_symmetric(indptr, indices, weights, 0.0)
    return (weights, indices, indptr) if is_clean else None


def _from_lower_end(edges: Edges) -> Edges:
    return edges._replace(sources=np.minimum(*edges[:2]), targets=np.maximum(*edges[:2]))


def _sum_repeats(edges: Edges) -> Edges:
    """One row for each source, target and layer. Weights are summed in rising order."""
    keys = [edges.targets, edges.sources, *([edges.layers.codes] if edges.layers else [])]
    order = np.lexsort([edges.weights, *keys])
    starts = np.flatnonzero(np.diff([key[order] for key in keys], prepend=-1).any(axis=0))
    weights = np.add.reduceat(edges.weights[order], starts)
    return edges.take(order[starts])._replace(weights=weights)


def _symmetrise(arcs: csr_array) -> bool:
    """Whether the matrix is symmetric. If only rounding differs, as in correlations, mend that."""
    if _is_symmetric(arcs.indptr, arcs.indices, arcs.data, 0.0):
        return True
    if not _is_symmetric(arcs.indptr, arcs.indices, arcs.data, ROUNDING):
        return False
    arcs.data = np.maximum(arcs.data, arcs.T.tocsr().data)
    return True


@kernel
def _is_symmetric(indptr: Ints, indices: Ints, weights: Floats, tolerance: float) -> bool:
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
                if abs(weights[back] - weights[edge]) > tolerance * abs(weights[edge]):
                    return False
                mirror[other] += 1
            elif edge >= mirror[node]:
                return False
    return True
