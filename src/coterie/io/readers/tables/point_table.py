"""A table with a point on each row: a name, coordinates, and perhaps other attributes."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from coterie.core.arrays import Floats
from coterie.core.errors import InputError
from coterie.core.graph import Graph
from coterie.io.readers.attributes import typed, with_attributes
from coterie.io.readers.builder import amended
from coterie.io.readers.names import distinct_names
from coterie.io.readers.options import POINT_OPTIONS, Options, choose
from coterie.io.readers.points import graph_from_points
from coterie.io.readers.samples import are_fractions, mostly_numbers
from coterie.io.readers.source import NoRowsError, Source
from coterie.io.readers.tables import heading
from coterie.io.readers.tables.frames import FrameTable
from coterie.io.readers.tables.grid import Grid
from coterie.io.readers.tables.storage import open_table
from coterie.io.readers.tables.table import Table
from coterie.io.readers.tables.text_table import TextTable
from coterie.io.readers.text import listed, numbered
from coterie.io.readers.titles import GROUPS, LABELS, TOTALS, key, names_id
from coterie.io.readers.unpacking import library_errors
from coterie.io.readers.weights import is_number, parse_weights, refuse_doubtful_points

if TYPE_CHECKING:
    import pandas as pd

_OPTIONS = ("format", "source", "decimal", "separator", "header", "sheet", *POINT_OPTIONS)
_ANSWERS = (*GROUPS, *LABELS, "target", "species")  # numbers under these are no coordinates


def read_points(source: Source, options: Options) -> Graph:
    if source.head.startswith(b"\x93NUMPY"):
        options.only(("format", *POINT_OPTIONS), "an array of points")
        with source.open() as file, library_errors("The NumPy file"):
            values = np.lib.format.read_array(file)
        return graph_from_points(values, None, options)
    options.only(_OPTIONS, "points")
    grid = open_table(source, replace(options, neighbours=None, metric=None), ("points", "data"))
    if not isinstance(grid, Grid):
        return points_of_frame(grid, options)
    start = heading.table_start(grid, _is_header)
    first, *body = (row.cells for row in grid.sample[start:])
    has_header = _is_header(first, body) if options.header is None else options.header
    table = heading.table_of(grid, start, has_header, lambda names: len({*names}) == len(names))
    return _points_of_table(table, None, options)


def _is_header(first: Sequence[str], body: Sequence[Sequence[str]]) -> bool:
    """Whether words stand above numbers, or numbers count the columns as pandas writes them."""
    if not body:
        return False
    below = [[row[at] for row in body if row[at:]] for at in range(len(first))]
    above_numbers = [
        cell for cell, cells in zip(first, below, strict=True) if mostly_numbers(cells)
    ]
    counts = list(first) == list(map(str, range(len(first)))) and any(map(are_fractions, below))
    is_cornered = not first[0] and any(below[0])
    words = sum(not is_number(cell) for cell in above_numbers)
    return counts or is_cornered or 2 * words > len(above_numbers) or len(first) < len(body[0])


def points_of_frame(frame: "pd.DataFrame", options: Options) -> Graph:
    """The index names the points, unless it only counts them and a column has names."""
    counts = frame.index.name is None and frame.index.dtype.kind in "iu"
    names = None if counts else frame.index.tolist()
    return _points_of_table(FrameTable(frame, frame.index), names, options, frame.index.tolist())


def _points_of_table(
    table: Table, names: list[Any] | None, options: Options, numbers: list[Any] | None = None
) -> Graph:
    if not table.sample:
        raise NoRowsError
    filled = [at for at in range(table.width) if table.sampled(at)]
    numeric = [at for at in filled if _holds_numbers(table, at)]
    naming = (
        _name_column(table, filled, numeric, options) if names is None or options.source else None
    )
    axes = [at for at in numeric if at != naming and not _describes(table, at)]
    if not axes:
        raise InputError("No column holds numbers. Give each point its coordinates.")
    others = [at for at in filled if at not in (naming, *axes)]
    notes = list(table.notes)
    if naming is not None:
        names = table.load([naming]).column(0)
        if None in names:
            raise InputError(f"{table.locate(names.index(None))} has no name. Mend or remove it.")
    if names and key(str(names[-1])) in TOTALS:
        raise InputError(f"{table.locate(len(names) - 1)} is a total, and no point. Remove it.")
    if names := names or numbers:
        names, shared = distinct_names(names, numbered(len(names)))
        notes += shared
    if others:
        notes.append(f"Kept as attributes, not coordinates: {listed(map(table.title, others))}.")
    graph = graph_from_points(_coordinates(table, axes, options), names, options)
    titles, _ = distinct_names(list(map(table.title, others)), others)
    cells = (table.load([at]).column(0) for at in others)
    attributes = {
        title: each if table.typed else typed(each)
        for title, each in zip(titles, cells, strict=True)
    }
    columns = {} if naming is None else {"names": table.title(naming)}
    return amended(with_attributes(graph, attributes), *notes, columns=columns)


def _holds_numbers(table: Table, column: int) -> bool:
    if (
        isinstance(table, FrameTable)
        and (dtype := table.frame.dtypes.iloc[column]).name != "object"
    ):
        return bool(dtype.kind in "biuf")
    # Numbers with marks that we do not read, such as (4.5), are refused rather than passed over.
    return mostly_numbers([cell.strip("()%$€£-\u2212 ") for cell in table.sampled(column)])


def _describes(table: Table, column: int) -> bool:
    """Whether a column of whole numbers identifies or classifies the points."""
    title = table.titles[column]
    is_titled = key(title) in _ANSWERS or (names_id(title) and _is_distinct(table, column))
    return is_titled and not are_fractions(table.sampled(column))


def _is_distinct(table: Table, column: int) -> bool:
    return 2 * len({*table.sampled(column)}) > len(table.sample)


def _name_column(
    table: Table, filled: list[int], numeric: list[int], options: Options
) -> int | None:
    """The first column of ids or of text that seldom repeats."""
    if options.source is not None:
        return choose(options.source, table.header or numbered(table.width), "column", "source")
    for at in filled:
        title, cells = table.titles[at], table.sampled(at)
        is_corner = at == 0 and key(title) in ("", "unnamed0") and any(table.titles)
        is_id = (is_corner or names_id(title)) and not are_fractions(cells)
        if (is_id or at not in numeric) and _is_distinct(table, at):
            return at
    return None


def _coordinates(table: Table, axes: list[int], options: Options) -> Floats:
    if isinstance(table, FrameTable):
        with suppress(TypeError, ValueError):
            return table.frame.iloc[:, axes].to_numpy(np.float64, na_value=np.nan)
    for at in axes if table.continental else ():
        refuse_doubtful_points(table.sampled(at), table.locate, options.decimal, "value")
    if isinstance(table, TextTable) and options.decimal != ",":
        with suppress(ValueError):  # a cell that is no plain number takes the slow way
            chunks = (
                [np.from_dlpack(each.cast("float64")) for each in chunk]
                for chunk in table.chunks(axes)
            )
            return np.vstack(list(map(np.column_stack, chunks)))
    cells = table.load(axes)

    def locate(value: int) -> str:
        row, axis = np.argwhere(value == cells.codes.T)[0].tolist()
        return f"{table.locate(row)}, under {table.title(axes[axis])},"

    texts = ["" if value is None else str(value).replace("\u2212", "-") for value in cells.values]
    return parse_weights(texts, locate, options.decimal, "value")[cells.codes.T]
