"""Graphs from matrices whose rows and columns have names."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.sparse import coo_array

from coterie.core.cleaning import graph_from_edges, graph_from_matrix
from coterie.core.graph import Graph, Reading
from coterie.core.kinds import Modes
from coterie.io.bipartite import with_modes
from coterie.io.readers.read_options import Options

# Below this size, a square of numbers is as likely to be a few weighted edges.
SURELY_MATRIX = 5


def is_adjacency(values: np.ndarray) -> bool:
    """Whether a block of numbers with no labels is an adjacency matrix rather than edges."""
    n = len(values)
    if values.shape != (n, n) or n < 3:
        return False
    hollow, symmetric = not values.diagonal().any(), np.array_equal(values, values.T)
    binary = np.isin(values, (0, 1)).all()
    return bool(n >= SURELY_MATRIX or binary or hollow + symmetric >= SURELY_MATRIX - n)


def graph_of_matrix(
    matrix: Any, names: Sequence[Any] | None, reading: Reading, options: Options
) -> Graph:
    """From a square array in memory, dense or sparse."""
    if not options.weighted:
        matrix = 1.0 * (matrix != 0) - 2.0 * (matrix < 0)
    return graph_from_matrix(matrix, names, reading=reading, directed=bool(options.directed))


def one_mode_graph(matrix: coo_array, names: Sequence[Any], options: Options) -> Graph:
    return _graph(matrix, names, 0, options, Reading(format="matrix"))


def two_mode_graph(
    matrix: coo_array, rows: Sequence[Any], columns: Sequence[Any], options: Options
) -> Graph:
    reading = Reading(format="two-mode matrix")
    graph = _graph(matrix, two_mode_names(rows, columns), len(rows), options, reading)
    return with_modes(graph, Modes.of(rows, columns))


def two_mode_names(
    first: Sequence[Any], second: Sequence[Any], kinds: Sequence[str] = ("row", "column")
) -> list[Any]:
    """The names of both kinds of node, each after its kind if the two have a name in common."""
    if set(first).isdisjoint(second):
        return [*first, *second]
    return [f"{kinds[0]} {name}" for name in first] + [f"{kinds[1]} {name}" for name in second]


def _graph(
    matrix: coo_array, names: Sequence[Any], offset: int, options: Options, reading: Reading
) -> Graph:
    return graph_from_edges(
        names,
        matrix.row,
        matrix.col + offset,
        matrix.data if options.weighted else np.sign(matrix.data, dtype=float),
        reading=reading,
        locate=lambda entry: "The entry",
        directed=bool(options.directed),
    )
