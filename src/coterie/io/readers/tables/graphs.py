"""A graph from a file with a table, which may be a list of edges or a matrix."""

import re
from dataclasses import replace
from itertools import islice

import numpy as np

from coterie.core.errors import InputError
from coterie.core.graph import Graph
from coterie.core.numerics import scratch
from coterie.core.spelling import option
from coterie.io.readers.builder import amended
from coterie.io.readers.options import MATRICES, Options
from coterie.io.readers.source import NoRowsError, Source
from coterie.io.readers.tables import heading
from coterie.io.readers.tables.columns import FEW_ROWS, lists_or_edges
from coterie.io.readers.tables.edge_list import graph_from_edge_table
from coterie.io.readers.tables.ends_by_data import are_neighbour_lists
from coterie.io.readers.tables.frame_graphs import graph_from_frame
from coterie.io.readers.tables.frames import is_parquet, opened_parquet
from coterie.io.readers.tables.grid import Grid, usual_width
from coterie.io.readers.tables.matrix import graph_from_grid_matrix, is_matrix
from coterie.io.readers.tables.parquet_parts import ParquetParts
from coterie.io.readers.tables.storage import TABLE_OPTIONS, open_table
from coterie.io.readers.tables.text_table import TextTable
from coterie.io.readers.text import listed
from coterie.io.readers.titles import MAX_TITLES, key, role_pairs, twin_pairs

EDGE_SHEETS = ("edges", "links", "edgelist")
_KONECT = {"sym": "edges", "asym": "edges", "bip": "two-mode-edges"}  # its first comment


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
        raise lists_or_edges(listed(rows[0], 5))

    def count_rows(most: int) -> int:
        return sum(1 for _ in islice(grid.rows(), start, start + most))

    if options.format in MATRICES or (options.leave_layout_open and is_matrix(rows, count_rows)):
        options.only(("format", "decimal", "separator", "header", "sheet"), "a matrix")
        graph = graph_from_grid_matrix(grid, start, options)
        return amended(graph, *grid.notes, *heading.title_notes(grid, start))
    if options.header is None and not _names_columns(options):
        return _with_first_row_confirmed(grid, start, has_header, options)
    return graph_from_edge_table(edge_table(grid, start, bool(has_header), options), options)


def _is_long_parquet(source: Source) -> bool:
    """Whether the file has too many rows to be a matrix, or to be read whole."""
    if not is_parquet(source):
        return False
    with opened_parquet(source) as file:
        # An index of pandas may hold the ends, and only a whole frame restores it.
        index = (file.schema_arrow.pandas_metadata or {}).get("index_columns", [])
        is_plain = all(isinstance(level, dict) or level == "__index_level_0__" for level in index)
        return is_plain and bool(2 * file.metadata.num_rows >= scratch.LEAN)


def _names_columns(options: Options) -> set[str]:
    given = (options.source, options.target, options.weight, options.layer_column)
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
        if has_header is not None or not 2 < len(first) == width <= (
            3 if grid.spaced else MAX_TITLES
        ):
            raise
        read(start, True)  # its question, if it has one, names the columns by their titles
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
    return amended(graph, f"{note} If it is a header, pass {option(header=True)}.")


def _sizes(cells: list[str]) -> list[tuple[int, int]]:
    """The numbers of nodes and edges that `34 78`, `78 34` or `34 34 78` may stand for."""
    found = re.fullmatch(r"(\d{1,10}) (\1 )?(\d{1,10})", " ".join(cells))
    sizes = [(int(found[1]), int(found[3]))] if found else []
    return sizes if cells[2:] else sizes + [(n, m) for m, n in sizes]


def _is_like_names(first: list[str], graph: Graph) -> bool:
    """Whether the first two cells differ from other names only in their digits."""
    forms = [re.sub(r"\d+", "0", name) for name in graph.nodes[:MAX_TITLES]]
    return {*forms[:2]} <= {*forms[2:]} or (not twin_pairs(first) and all("0" in f for f in forms))
