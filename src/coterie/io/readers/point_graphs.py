"""Points from an array or a table, as a graph in which each is linked to its nearest."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.sparse import issparse

from coterie.core.arrays import Floats
from coterie.core.errors import InputError, nearest
from coterie.core.graph import Graph, Reading
from coterie.core.kinds import Points
from coterie.core.nodes import Nodes
from coterie.core.numerics.memory import require_memory
from coterie.core.numerics.nearest import (
    METRICS,
    euclidean_coordinates,
    neighbour_count,
    neighbour_graph,
)
from coterie.core.numerics.seeds import generator
from coterie.core.parameter import Parameter
from coterie.core.spelling import option
from coterie.io.readers.builder import amend_reading, with_attributes
from coterie.io.readers.cell_values import (
    infer_type,
    is_number,
    parse_weights,
    refuse_ambiguous_points,
)
from coterie.io.readers.node_names import distinct_names
from coterie.io.readers.read_options import GRID_OPTIONS, POINT_OPTIONS, Options
from coterie.io.readers.samples import are_fractions, mostly_numbers
from coterie.io.readers.source import NoRowsError, Source, library_errors
from coterie.io.readers.tables.frames import FrameTable
from coterie.io.readers.tables.grid import Grid
from coterie.io.readers.tables.heading import table_of, table_start
from coterie.io.readers.tables.storage import open_table
from coterie.io.readers.tables.table import Table
from coterie.io.readers.tables.text_table import TextTable
from coterie.io.readers.text import numerals, quote, quote_all
from coterie.io.readers.titles import GROUPS, LABELS, TOTALS, is_blank, names_id, title_key

if TYPE_CHECKING:
    import pandas as pd

NEIGHBOURS = Parameter(int, "how many others each point is linked to", at_least=1)
BYTES_PER_VALUE, BYTES_PER_NEIGHBOUR = 40, 80
DOMINANT_SHARE = 0.9  # a column with this share of the variance decides nearly every distance
_OPTIONS = ("format", "source", "decimal", *GRID_OPTIONS, *POINT_OPTIONS)
_CLASS_TITLES = (*GROUPS, *LABELS, "target", "species")  # numbers under these are no coordinates


def graph_from_points(values: Any, names: Sequence[Any] | None, options: Options) -> Graph:
    """The neighbour graph of the rows of `values`. Without names, they are numbered from 0."""
    metric = _check_options(options)
    coordinates = _dense_coordinates(values)
    n, dimensions = coordinates.shape
    nodes, notes = Nodes.of(range(n) if names is None else names), []
    if not (is_finite := np.isfinite(coordinates).all(axis=1)).all():
        raise InputError(
            f"The point {quote(nodes[int(is_finite.argmin())])} has a missing or infinite value. "
            "Fill it in, or remove the row."
        )
    count = min(int(options.neighbours or neighbour_count(n)), n - 1)
    require_memory(
        BYTES_PER_NEIGHBOUR * n * count, "The neighbours", f"Lower {option('neighbours')}."
    )
    points = euclidean_coordinates(coordinates[nodes.order], metric)
    if metric in ("cosine", "correlation") and not (has_direction := points.any(axis=1)).all():
        raise InputError(
            f"The point {quote(nodes[nodes.order[has_direction.argmin()]])} has no {metric} with "
            f"others, as its values are all alike. Remove it, or pass {option(metric='euclidean')}."
        )
    variances = points.var(axis=0)
    if (
        options.metric is None
        and dimensions > 2
        and variances.max() > DOMINANT_SHARE * variances.sum()
    ):
        notes.append(
            "One coordinate decides nearly all distances. If the units differ, pass "
            f"{option(metric='standardised')}."
        )
    ranks = np.argsort(nodes.order)
    links = neighbour_graph(points, count, generator(0), 1 if metric == "manhattan" else 2)
    return Graph(
        nodes,
        links[ranks][:, ranks].sorted_indices(),
        Reading(format="points", rows=n, notes=tuple(notes)),
        points=Points(coordinates, count, metric),
    )


def _check_options(options: Options) -> str:
    if (count := options.neighbours) is not None and not NEIGHBOURS.accepts(count):
        raise InputError(f"{option('neighbours')} takes {NEIGHBOURS.expectation}, not {count!r}.")
    if options.directed:
        raise InputError(f"Points have no direction. Leave out {option('directed')}.")
    metric = str(options.metric or "euclidean").lower().replace("standardized", "standardised")
    if metric not in METRICS:
        raise InputError(f"There is no metric {quote(metric)}. {nearest(metric, METRICS)}")
    return metric


def _dense_coordinates(values: Any) -> Floats:
    if values.ndim not in (1, 2) or 0 in values.shape or values.dtype.kind not in "biuf":
        raise InputError(
            f"Points are rows of real numbers, and these are {values.dtype} of the shape "
            f"{values.shape}. Give each point a row, and each coordinate a column."
        )
    cure = "Reduce the columns first, such as to 50 principal components."
    require_memory(BYTES_PER_VALUE * np.prod(values.shape, dtype=float), "The points", cure)
    dense = values.toarray() if issparse(values) else values
    return np.array(dense, np.float64, order="C").reshape(values.shape[0], -1)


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
    start = table_start(grid, _is_header)
    first, *body = (row.cells for row in grid.sample[start:])
    has_header = _is_header(first, body) if options.header is None else options.header
    table = table_of(grid, start, has_header, lambda names: len({*names}) == len(names))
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
    filled = [at for at in range(table.width) if table.sample_of(at)]
    numeric = [at for at in filled if _holds_numbers(table, at)]
    seeks_names = names is None or options.source
    naming = _name_column(table, filled, numeric, options) if seeks_names else None
    axes = [at for at in numeric if at != naming and not _is_id_or_class(table, at)]
    if not axes:
        raise InputError("No column holds numbers. Give each point its coordinates.")
    others = [at for at in filled if at not in (naming, *axes)]
    notes = list(table.notes)
    if naming is not None:
        names = table.load([naming]).column(0)
        if None in names:
            raise InputError(f"{table.locate(names.index(None))} has no name. Mend or remove it.")
    if names and title_key(str(names[-1])) in TOTALS:
        raise InputError(f"{table.locate(len(names) - 1)} is a total, and no point. Remove it.")
    if names := names or numbers:
        names, shared = distinct_names(names, numerals(len(names)))
        notes += shared
    if others:
        notes.append(f"Kept as attributes, not coordinates: {quote_all(map(table.title, others))}.")
    graph = graph_from_points(_load_coordinates(table, axes, options), names, options)
    titles, _ = distinct_names(list(map(table.title, others)), others)
    cells = (table.load([at]).column(0) for at in others)
    attributes = {
        title: each if table.typed else infer_type(each)
        for title, each in zip(titles, cells, strict=True)
    }
    columns = {} if naming is None else {"names": table.title(naming)}
    return amend_reading(with_attributes(graph, attributes), *notes, columns=columns)


def _holds_numbers(table: Table, column: int) -> bool:
    dtype = table.frame.dtypes.iloc[column] if isinstance(table, FrameTable) else None
    if dtype is not None and dtype.name != "object":
        return bool(dtype.kind in "biuf")
    # Numbers with marks that we do not read, such as (4.5), are refused rather than passed over.
    return mostly_numbers([cell.strip("()%$€£-\u2212 ") for cell in table.sample_of(column)])


def _is_id_or_class(table: Table, column: int) -> bool:
    """Whether a column of whole numbers identifies or classifies the points."""
    title = table.titles[column]
    is_titled = title_key(title) in _CLASS_TITLES or (
        names_id(title) and _is_distinct(table, column)
    )
    return is_titled and not are_fractions(table.sample_of(column))


def _is_distinct(table: Table, column: int) -> bool:
    return 2 * len({*table.sample_of(column)}) > len(table.sample)


def _name_column(
    table: Table, filled: list[int], numeric: list[int], options: Options
) -> int | None:
    """The first column of ids or of text that seldom repeats."""
    if options.source is not None:
        return table.given_column(options, "source")
    for at in filled:
        title, cells = table.titles[at], table.sample_of(at)
        is_corner = at == 0 and is_blank(title) and any(table.titles)
        is_id = (is_corner or names_id(title)) and not are_fractions(cells)
        if (is_id or at not in numeric) and _is_distinct(table, at):
            return at
    return None


def _load_coordinates(table: Table, axes: list[int], options: Options) -> Floats:
    if isinstance(table, FrameTable):
        with suppress(TypeError, ValueError):
            return table.frame.iloc[:, axes].to_numpy(np.float64, na_value=np.nan)
    for at in axes if table.semicolons else ():
        refuse_ambiguous_points(table.sample_of(at), table.locate, options.decimal, "value")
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
