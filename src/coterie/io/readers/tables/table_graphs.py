"""A graph from a file or a frame with a table, which may be a list of edges or a matrix."""

import re
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

from coterie.core.errors import InputError
from coterie.core.graph import Graph
from coterie.core.numerics import scratch
from coterie.core.spelling import option
from coterie.io.readers.builder import amend_reading
from coterie.io.readers.read_options import GRID_OPTIONS, MATRICES, TABLE_OPTIONS, Options
from coterie.io.readers.source import NoRowsError, Source
from coterie.io.readers.tables.edge_list import graph_from_edge_table
from coterie.io.readers.tables.ends import FEW_ROWS, are_neighbour_lists, lists_or_edges
from coterie.io.readers.tables.frames import FrameTable, is_parquet, open_parquet
from coterie.io.readers.tables.grid import Grid, usual_width
from coterie.io.readers.tables.heading import edge_heading, edge_table, given_titles, title_notes
from coterie.io.readers.tables.matrix_table import (
    frame_is_matrix,
    graph_from_frame_matrix,
    graph_from_grid_matrix,
    is_matrix,
)
from coterie.io.readers.tables.parquet_parts import ParquetParts
from coterie.io.readers.tables.storage import open_table
from coterie.io.readers.text import quote_all
from coterie.io.readers.titles import MAX_TITLES, numbered_columns, role_pairs, twin_pairs

if TYPE_CHECKING:
    import pandas as pd

EDGE_SHEETS = ("edges", "links", "edgelist")
_KONECT = {"sym": "edges", "asym": "edges", "bip": "two-mode-edges"}  # by the first comment


def read_table(source: Source, options: Options) -> Graph:
    if options.format not in MATRICES and _is_long_parquet(source):
        options.only(TABLE_OPTIONS, "Parquet")
        return graph_from_edge_table(ParquetParts([source], named=False), options)
    grid = open_table(source, options, EDGE_SHEETS)
    if not isinstance(grid, Grid):
        if grid.empty:
            raise NoRowsError
        return graph_from_frame(grid, options, numbered_rows=True)
    if options.format is None and grid.comments:
        options = replace(options, format=_KONECT.get(grid.comments[0][0]))
        if grid.comments[0][0] == "asym" and options.directed is None:
            options = replace(options, directed=True)
    start, has_header = edge_heading(grid, options)
    rows = [row.cells for row in grid.sample[start:]]

    ragged = len({*map(len, rows)}) > 1
    if options.leave_layout_open and ragged and not has_header and are_neighbour_lists(rows):
        raise lists_or_edges(quote_all(rows[0], 5))

    def count_rows(most: int) -> int:
        return sum(1 for _ in islice(grid.rows(), start, start + most))

    if options.format in MATRICES or (options.leave_layout_open and is_matrix(rows, count_rows)):
        options.only(("format", "decimal", *GRID_OPTIONS), "a matrix")
        graph = graph_from_grid_matrix(grid, start, options)
        return amend_reading(graph, *grid.notes, *title_notes(grid, start))
    if options.header is None and not given_titles(options):
        return _with_first_row_confirmed(grid, start, has_header, options)
    return graph_from_edge_table(edge_table(grid, start, bool(has_header), options), options)


def _is_long_parquet(source: Source) -> bool:
    """Whether the file has too many rows to be a matrix, or to be read whole."""
    if not is_parquet(source):
        return False
    with open_parquet(source) as file:
        # An index of pandas may hold the ends, and only a whole frame restores it.
        index = (file.schema_arrow.pandas_metadata or {}).get("index_columns", [])
        is_plain = all(isinstance(level, dict) or level == "__index_level_0__" for level in index)
        return is_plain and bool(2 * file.metadata.num_rows >= scratch.LEAN)


def _with_first_row_confirmed(
    grid: Grid, start: int, has_header: bool | None, options: Options
) -> Graph:
    """Read the edges, and check by the whole graph whether the first row is one of them."""
    line, first = grid.sample[start]
    place = f"{grid.noun} {line} ({quote_all(first, 3)})"

    def read(start: int, has_header: bool) -> Graph:
        return graph_from_edge_table(edge_table(grid, start, has_header, options), options)

    if has_header:
        graph = read(start, True)
        if role_pairs(first) or "weight" in graph.reading.columns or not first[0]:
            return graph
        if not any(name in graph.nodes for name in first[:2]):
            cure = f"If it is not, pass {option(header=False)}."
            return amend_reading(graph, f"{place} was read as a header. {cure}")

    def doubt(alternative: str) -> InputError:
        return InputError(
            f"{place} may be an edge, or {alternative}. To skip it or keep it, pass "
            f"{option(header=True)} or {option(header=False)}."
        )

    sizes, width = _sizes(first), usual_width(grid.sample[start + 1 :])
    if sizes and len(first) != width > 1:
        below = read(start + 1, False)
        if any(m == below.reading.rows and n >= below.n_nodes for n, m in sizes):
            return below
    try:
        graph = read(start, False)
    except InputError:
        widest = 3 if grid.spaced else MAX_TITLES
        if has_header is not None or not 2 < len(first) == width <= widest:
            raise
        read(start, True)  # an error from here is clearer, as it can quote the titles
        raise doubt("a header") from None
    for n, m in sizes:
        if m > FEW_ROWS and m + 1 in (graph.reading.rows, graph.n_edges) and n <= 2 * graph.n_nodes:
            below = read(start + 1, False)
            if n == below.n_nodes and (first[2:] or not {*first} <= {*below.nodes}):
                return below
            if n >= below.n_nodes:
                raise doubt("the numbers of nodes and edges")
    degrees = np.diff(graph.adjacency.indptr)
    apart = list(graph.nodes[:2]) == first[:2] and degrees[0] == degrees[1] == 1
    if has_header is not None or not apart or graph.n_edges < 2 or _is_like_names(first, graph):
        return graph
    if graph.n_edges > FEW_ROWS:
        raise doubt("a header, as no other row has its names")
    note = f"{place} was read as an edge between two nodes that have no others."
    return amend_reading(graph, f"{note} If it is a header, pass {option(header=True)}.")


def _sizes(cells: list[str]) -> list[tuple[int, int]]:
    """The numbers of nodes and edges that `34 78`, `78 34` or `34 34 78` may stand for."""
    found = re.fullmatch(r"(\d{1,10}) (\1 )?(\d{1,10})", " ".join(cells))
    sizes = [(int(found[1]), int(found[3]))] if found else []
    return sizes if cells[2:] else sizes + [(n, m) for m, n in sizes]


def _is_like_names(first: list[str], graph: Graph) -> bool:
    """Whether the first two cells differ from other names only in their digits."""
    forms = [re.sub(r"\d+", "0", name) for name in graph.nodes[:MAX_TITLES]]
    return {*forms[:2]} <= {*forms[2:]} or (not twin_pairs(first) and all("0" in f for f in forms))


def graph_from_frame(frame: "pd.DataFrame", options: Options, numbered_rows: bool = False) -> Graph:
    if options.format in MATRICES or (options.leave_layout_open and frame_is_matrix(frame)):
        return graph_from_frame_matrix(frame, options)
    index = None if numbered_rows else frame.index
    table = FrameTable(_with_index_as_columns(frame, options), index)
    return graph_from_edge_table(table, options)


def _with_index_as_columns(frame: "pd.DataFrame", options: Options) -> "pd.DataFrame":
    """A frame from `groupby` or `set_index` holds one end or both in its index."""
    names, titles = list(frame.index.names), list(map(str, frame.columns))
    if names == [None, None] and not role_pairs(titles):
        return frame.reset_index(names=["source", "target"], allow_duplicates=True)
    if names == [None] and frame.index.dtype.kind == "O" and numbered_columns(titles):
        return frame.reset_index(allow_duplicates=True)  # it may be what `sample1,sample2` measure
    levels = [at for at, name in enumerate(names) if name is not None and name not in frame.columns]
    by_number = any(str(at).isdecimal() for at in (options.source, options.target, options.weight))
    return frame.reset_index(levels) if levels and not (by_number and len(names) == 1) else frame
