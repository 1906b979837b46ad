"""A graph from a table, which may be a list of edges or a matrix."""

import re
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np
from scipy.sparse import coo_array

from coterie.core.errors import InputError
from coterie.core.graph import Graph
from coterie.core.spelling import option
from coterie.io.readers.builder import amended
from coterie.io.readers.matrices import is_adjacency
from coterie.io.readers.options import Options
from coterie.io.readers.source import NoRowsError, Source
from coterie.io.readers.tables import heading
from coterie.io.readers.tables.edge_list import graph_from_edge_table
from coterie.io.readers.tables.frames import FrameTable
from coterie.io.readers.tables.grid import Grid, usual_width
from coterie.io.readers.tables.matrix import graph_from_grid_matrix, graph_from_labelled, is_matrix
from coterie.io.readers.tables.storage import open_table
from coterie.io.readers.tables.text_table import TextTable
from coterie.io.readers.text import listed
from coterie.io.readers.titles import MAX_TITLES, key, names_weight, role_pairs, twin_pairs

if TYPE_CHECKING:
    import pandas as pd

MATRICES = ("matrix", "two-mode-matrix")
LAYOUTS = ("edges", "two-mode-edges", *MATRICES)
EDGE_SHEETS = ("edges", "links", "edgelist")
FEW_ROWS = 5  # among fewer, an edge that touches no other is no surprise


def read_table(source: Source, options: Options) -> Graph:
    grid = open_table(source, options, EDGE_SHEETS)
    if not isinstance(grid, Grid):
        if grid.empty:
            raise NoRowsError
        return graph_from_frame(grid, options, numbered_rows=True)
    if options.format is None and grid.comments and grid.comments[0][0] == "bip":
        options = replace(options, format="two-mode-edges")  # KONECT numbers each kind from 1
    start, has_header = edge_heading(grid, options)
    rows = [row.cells for row in grid.sample[start:]]

    def count_rows(most: int) -> int:
        return sum(1 for _ in islice(grid.rows(), start, start + most))

    if options.format in MATRICES or (_undecided(options) and is_matrix(rows, count_rows)):
        options.only(("format", "decimal", "separator", "header", "sheet"), "a matrix")
        graph = graph_from_grid_matrix(grid, start, options)
        return amended(graph, *grid.notes, *heading.title_notes(grid, start))
    if options.header is None and not _names_columns(options):
        return _with_first_row_confirmed(grid, start, has_header, options)
    return graph_from_edge_table(edge_table(grid, start, bool(has_header), options), options)


def _undecided(options: Options) -> bool:
    return (options.format, options.source, options.target, options.weight) == (None,) * 4


def _names_columns(options: Options) -> set[str]:
    given = (options.source, options.target, options.weight)
    return {key(name) for name in given if isinstance(name, str) and not name.isdecimal()}


def edge_heading(grid: Grid, options: Options) -> tuple[int, bool | None]:
    """The sample's row at which the table starts, and whether it is a header, if that shows."""
    rows, wanted = [row.cells for row in grid.sample], _names_columns(options)
    for at, cells in enumerate(rows[: heading.MAX_TITLE_ROWS] if wanted else ()):
        if wanted <= set(map(key, cells)) and sum(map(bool, cells)) > 1:
            return at, options.header is not False
    start = heading.table_start(grid, heading.is_edge_header)
    if options.header is None:
        return start, heading.is_edge_header(rows[start], rows[start + 1 :])
    return start, options.header


def edge_table(grid: Grid, start: int, has_header: bool, options: Options) -> TextTable:
    table, wanted = heading.table_of(grid, start, has_header), _names_columns(options)

    def is_titled(cells: list[str]) -> object:
        return wanted <= set(map(key, cells)) if wanted else role_pairs(cells) or twin_pairs(cells)

    if not has_header and options.header is None:
        table.header = heading.header_above(grid, start, table.width, is_titled)
    return table


def _with_first_row_confirmed(
    grid: Grid, start: int, has_header: bool | None, options: Options
) -> Graph:
    """The sample suggests what the first row is, and the whole file confirms it."""
    line, first = grid.sample[start]
    place = f"{grid.noun} {line} ({listed(first, 3)})"

    def read(start: int, has_header: bool) -> Graph:
        return graph_from_edge_table(edge_table(grid, start, has_header, options), options)

    if has_header:
        graph = read(start, True)
        if role_pairs(first) or "weight" in graph.reading.columns or not first[0]:
            return graph
        if not any(name in graph.nodes for name in first[:2]):
            cure = f"If it is not, pass {option(header=False)}."
            return amended(graph, f"{place} was read as a header. {cure}")
    # `34 78` or `34 34 78` may count the nodes and the edges.
    sizes = re.fullmatch(r"(\d{1,10}) (?:\1 )?(\d{1,10})", " ".join(first))
    wider = len(first) > usual_width(grid.sample[start + 1 :]) > 0
    if sizes and wider and (graph := read(start + 1, False)).reading.rows == int(sizes[2]):
        return graph
    unsure = InputError(
        f"{place} may be a header, or an edge between two nodes that have no others. Pass "
        f"{option(header=True)} or {option(header=False)}."
    )
    try:
        graph = read(start, False)
    except InputError:
        if has_header is not None or len(first) < 3 or not grid.sample[start + 1 :]:
            raise
        read(start, True)  # its question, if it has one, names the columns by their titles
        raise unsure from None
    if sizes and int(sizes[2]) == graph.reading.rows - 1 > FEW_ROWS and _counts_nodes(first, graph):
        return read(start + 1, False)
    degrees = np.diff(graph.adjacency.indptr)
    apart = list(graph.nodes[:2]) == first[:2] and degrees[0] == degrees[1] == 1
    if has_header is not None or not apart or graph.n_edges < 2 or _is_like_names(first, graph):
        return graph
    if graph.n_edges > FEW_ROWS:
        raise unsure
    note = f"{place} was read as an edge between two nodes that have no others."
    return amended(graph, f"{note} If it is a header, pass {option(header=True)}.")


def _counts_nodes(first: list[str], graph: Graph) -> bool:
    """Whether the first number is that of the nodes, leaving out any that only its row names."""
    degrees = np.diff(graph.adjacency.indptr)[: len(set(first[:2]))]
    own = int((degrees == len(degrees) - 1).sum())
    return (len(first) == 3 or degrees[-1] == 1) and int(first[0]) == graph.n_nodes - own


def _is_like_names(first: list[str], graph: Graph) -> bool:
    """Whether the first two cells differ from other names only in their digits."""
    forms = [re.sub(r"\d+", "0", name) for name in graph.nodes[:MAX_TITLES]]
    return {*forms[:2]} <= {*forms[2:]} or (not twin_pairs(first) and all("0" in f for f in forms))


def graph_from_frame(frame: "pd.DataFrame", options: Options, numbered_rows: bool = False) -> Graph:
    if options.format in MATRICES or (_undecided(options) and _frame_is_matrix(frame)):
        if _starts_with_labels(frame):
            frame = frame.iloc[:, 1:].set_axis(frame.iloc[:, 0].astype(str))
        try:
            values = frame.astype(np.float64).fillna(0).to_numpy()
        except (TypeError, ValueError):
            raise InputError("A matrix holds only numbers. Move its labels to the index.") from None
        rows, columns = frame.index.tolist(), frame.columns.tolist()
        return graph_from_labelled(coo_array(values), rows, columns, options)
    table = FrameTable(
        _with_index_as_columns(frame, options), None if numbered_rows else frame.index
    )
    return graph_from_edge_table(table, options)


def _with_index_as_columns(frame: "pd.DataFrame", options: Options) -> "pd.DataFrame":
    """A frame from `groupby` or `set_index` holds one end or both in its index."""
    names = list(frame.index.names)
    if names == [None, None] and not role_pairs(list(map(str, frame.columns))):
        return frame.reset_index(names=["source", "target"], allow_duplicates=True)
    levels = [at for at, name in enumerate(names) if name is not None and name not in frame.columns]
    by_number = any(str(at).isdecimal() for at in (options.source, options.target, options.weight))
    return frame.reset_index(levels) if levels and not (by_number and len(names) == 1) else frame


def _starts_with_labels(frame: "pd.DataFrame") -> bool:
    """Whether `read_csv` has left the labels of a matrix's rows as its first column."""
    if frame.shape[1] < 3:
        return False
    corner, *titles = frame.columns
    if len(frame) == len(titles) and set(titles) == set(map(str, frame.iloc[:, 0])):
        return True
    return corner == "Unnamed: 0" and frame.dtypes.iloc[0].kind in "OU"


def _frame_is_matrix(frame: "pd.DataFrame") -> bool:
    labels, index, titles = _starts_with_labels(frame), frame.index, list(map(str, frame.columns))
    numeric = all(dtype.kind in "biuf" for dtype in frame.dtypes.iloc[int(labels) :])
    if frame.empty or index.nlevels > 1 or not numeric:
        return False
    square, numbered = len(frame) == len(titles), titles == list(map(str, range(len(titles))))
    if labels or (square and not numbered and set(index) == set(frame.columns)):
        return True
    if role_pairs([*titles, str(index.name)]) or twin_pairs(titles[:3]) == [(0, 1)]:
        return False
    if frame.columns.name is not None:
        return True  # from crosstab or pivot
    if index.dtype.kind in "iuM":
        return square and is_adjacency(frame.astype(np.float64).fillna(0).to_numpy())
    return len(titles) > 2 and not (len(titles) < 5 and any(map(names_weight, titles[2:])))
