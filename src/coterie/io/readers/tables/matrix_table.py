"""A table that is an adjacency matrix or a two-mode matrix, with or without labels."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.sparse import coo_array

from coterie.core.errors import InputError
from coterie.core.graph import Graph
from coterie.core.kinds import Modes
from coterie.core.spelling import option
from coterie.io.bipartite import with_modes
from coterie.io.readers.builder import amend_reading
from coterie.io.readers.cell_values import is_number, parse_weights
from coterie.io.readers.distances import refuse_distances
from coterie.io.readers.matrices import SURELY_MATRIX, is_adjacency, one_mode_graph, two_mode_graph
from coterie.io.readers.node_names import distinct_names, plain_typography
from coterie.io.readers.read_options import Options
from coterie.io.readers.samples import MISSING, are_numbers, is_zero, mostly_numbers
from coterie.io.readers.tables.grid import Grid
from coterie.io.readers.text import NO_VALUE, numerals, quote, quote_all
from coterie.io.readers.titles import (
    TOTALS,
    names_id,
    names_weight,
    role_pairs,
    title_key,
    twin_pairs,
)

if TYPE_CHECKING:
    import pandas as pd

_TICKS = dict.fromkeys(("x", "\u2713", "yes", "true"), "1") | dict.fromkeys(("no", "false"), "0")


@dataclass(frozen=True)
class _Labels:
    """Which labels surround the numbers."""

    columns: list[str] | None
    rows: bool
    width: int


def is_matrix(rows: Sequence[list[str]], count_rows: Callable[[int], int]) -> bool:
    """Whether a table with these first rows is a matrix. In doubt, the user is asked.

    `count_rows` counts all of its rows, up to a limit.
    """
    first, *body = rows
    labels = _labels(rows, None)
    cells = [cell for row in body for cell in row[labels.rows :] if cell]
    labelled, names = bool(labels.columns and labels.rows), [row[0] for row in body]
    ticked, distinct = labelled and _are_ticks(cells), len(set(names)) == len(names)
    if labels.width < 2 or not (ticked or mostly_numbers(cells)):
        return False
    if labelled and distinct and names[1:] and {*names} <= {*(labels.columns or ())}:
        return True
    if role_pairs(first):
        return False
    if distinct or not labels.rows or not any(names):
        n, headed = labels.width, bool(labels.columns)
        block = [cell for row in rows[headed:] for cell in row[labels.rows :][:n]]
        if count_rows(n + 2) == n + headed and (n >= SURELY_MATRIX or _is_small_matrix(block, n)):
            return True
    if labelled:
        weighted = "weight" in map(title_key, first) or any(map(names_weight, first[3:5]))
        titled = twin_pairs(first) or weighted or sum(map(names_id, first[1:])) > 1
        binary = distinct and len(body) > 2 and {*cells} == {"0", "1"}
        cornered = not first[0] or len(first) == labels.width
        if not binary and (
            (titled and not (cornered and labels.width > 3))
            or 2 * len(set(names)) <= len(names)
            or (are_numbers(names) and labels.width < 4)
        ):
            return False  # edges, perhaps after their row numbers
        if cornered and not are_numbers(names):
            return True
        unsure = cornered or (distinct and labels.width > 2 and (ticked or are_numbers(cells)))
    else:
        # Ids are seldom 0, and the cells of a matrix mostly are.
        leading = [cell for row in body for cell in row[labels.rows :][:2]]
        unsure = labels.width > 3 and min(map(_share_of_zeros, (leading, cells))) > 0.3
    if unsure:
        raise InputError(
            f"The table ({quote_all(first, 5)}) may be a matrix or a list of edges. If its rows "
            f"and columns are two kinds of node, pass {option(format='two-mode-matrix')}; if each "
            f"row is an edge, name its ends with {option('source', 'target')}."
        )
    return False


def _is_small_matrix(cells: list[str], n: int) -> bool:
    is_full = len(cells) == n * n and are_numbers(cells)
    return is_full and is_adjacency(parse_weights(cells, str).reshape(n, n))


def _are_ticks(cells: list[str]) -> bool:
    return bool(cells) and all(cell.lower() in _TICKS for cell in cells)


def _share_of_zeros(cells: list[str]) -> float:
    return sum(map(is_zero, cells)) / max(len(cells), 1)


def graph_from_grid_matrix(grid: Grid, start: int, options: Options) -> Graph:
    sample = [row.cells for row in grid.sample[start:]]
    labels = _labels(sample, options.header)
    unnamed = not any(row[0] for row in sample[1:])  # the column for the labels was left blank
    blocks = grid.blocks(grid.sample[start].line + (labels.columns is not None))
    names: list[str] = []
    lines, rows, columns, values, unknown = [], [], [], [], 0
    for line, cells in (row for block in blocks for row in block.rows):
        name = grid.name(cells[0]) if labels.rows else ""
        if labels.rows and not unnamed and not name and "" not in (labels.columns or ()):
            raise InputError(f"{grid.noun} {line} of the matrix has no label. Mend or remove it.")
        cells = cells[labels.rows :]
        # A triangle may stop at the diagonal.
        short = len(cells) < labels.width and len(cells) not in (len(names), len(names) + 1)
        if short or any(map(str.strip, cells[labels.width :])):
            raise InputError(
                f"{grid.noun} {line} has {len(cells):,} values, but the matrix has "
                f"{labels.width:,} columns. Mend it or, for edges, pass {option(format='edges')}."
            )
        foreign = name and labels.columns and labels.columns[len(names) :][:1] != [name]
        diagonal = None if foreign else len(names)  # where a dash or a cross may stand
        for column, cell in enumerate(cells):
            if cell == "0" or not (cell := cell.strip()):
                continue
            if column == diagonal and cell.lower() in (*MISSING, "x"):
                continue
            if cell in NO_VALUE:
                unknown += 1
            else:
                rows.append(len(names))
                columns.append(column)
                values.append(cell)
        names.append(name)
        lines.append(line)
    if _are_ticks(values):
        values = [_TICKS[value.lower()] for value in values]
    weights = parse_weights(values, lambda at: f"{grid.noun} {lines[rows[at]]}", options.decimal)
    matrix = coo_array((weights, (rows, columns)), shape=(len(names), labels.width))
    matrix.eliminate_zeros()
    spellings = {plain_typography(title): title for title in labels.columns or ()}
    names = [spellings.get(plain_typography(name), name) for name in names]
    graph = graph_from_labelled(matrix, names if any(names) else None, labels.columns, options)
    note = f"Cells with no value, such as NA, were read as no edge: {unknown:,}."
    return amend_reading(graph, note) if unknown else graph


def graph_from_labelled(
    matrix: coo_array, rows: Sequence[Any] | None, columns: Sequence[Any] | None, options: Options
) -> Graph:
    """One mode if the rows and the columns are the same nodes, and otherwise two."""
    shape = matrix.shape
    matrix, rows = _without_total(matrix, rows)
    matrix, columns = _without_total(matrix.T, columns)
    notes = [] if matrix.T.shape == shape else ["The matrix's totals were left out."]
    return amend_reading(_in_one_mode_or_two(matrix.T, rows, columns, options), *notes)


def _without_total(
    matrix: coo_array, rows: Sequence[Any] | None
) -> tuple[coo_array, Sequence[Any] | None]:
    if not rows or len(rows) < 2 or title_key(str(rows[-1])) not in TOTALS:
        return matrix, rows
    body, last = matrix.tocsr()[:-1], matrix.tocsr()[-1:]
    sums = np.allclose(body.sum(axis=0), last.toarray(), rtol=0.01, atol=0)
    return (body.tocoo(), rows[:-1]) if sums else (matrix, rows)


def _in_one_mode_or_two(
    matrix: coo_array, rows: Sequence[Any] | None, columns: Sequence[Any] | None, options: Options
) -> Graph:
    height, width = matrix.shape
    two_mode = options.format == "two-mode-matrix"
    if height == width and not two_mode and _same_nodes(matrix, rows, columns, options):
        numbers = rows is None or (columns and are_numbers(list(map(str, rows))))
        labels = (columns if numbers and columns != numerals(width, "V") else rows) or range(height)
        names, notes = distinct_names(labels, numerals(height))
        graph = refuse_distances(one_mode_graph(matrix, names, options), matrix, options)
        return amend_reading(graph, *notes)
    if options.format == "matrix" and not (rows and columns):
        raise InputError(
            f"The matrix has {height:,} rows and {width:,} columns. Mend it, or pass "
            f"{option(format='two-mode-matrix')}."
        )
    labelled = bool(rows and columns)
    rows, row_notes = distinct_names(rows or range(height), numerals(height))
    columns, column_notes = distinct_names(columns or range(width), numerals(width))
    shared = set(rows) & set(columns)
    if options.format == "matrix" or (set(rows) == set(columns) and not two_mode):
        positions = {name: at for at, name in enumerate(dict.fromkeys([*rows, *columns]))}
        moved = np.array([positions[name] for name in columns])[matrix.col]
        square = coo_array((matrix.data, (matrix.row, moved)), shape=(len(positions),) * 2)
        graph = one_mode_graph(square, list(positions), options)
        graph = refuse_distances(graph, square, options)
    elif labelled and not two_mode and 2 * len(shared) > min(height, width):
        odd = next(name for name in (*rows, *columns) if name not in shared)
        raise InputError(
            f"Most labels head both a row and a column, but {quote(odd)} does not. Mend it, or "
            f"pass {option(format='matrix')} or {option(format='two-mode-matrix')}."
        )
    else:
        graph = two_mode_graph(matrix, rows, columns, options)
    return amend_reading(graph, *row_notes, *column_notes)


def _same_nodes(
    matrix: coo_array, rows: Sequence[Any] | None, columns: Sequence[Any] | None, options: Options
) -> bool:
    """Whether row i and column i of a square matrix are one node."""
    if rows is None or columns is None or list(rows) == list(columns):
        return True
    if set(rows) == set(columns):
        return False  # in another order
    # R turns the column `Ann Lee` into `Ann.Lee`, and `7` into `X7` or `V7`.
    spellings = zip(map(title_key, map(str, rows)), map(title_key, map(str, columns)), strict=True)
    if all(column in (row, f"x{row}", f"v{row}") for row, column in spellings):
        return True
    if not set(rows).isdisjoint(columns):
        return False
    mirrored = not matrix.diagonal().any() and (matrix != matrix.T).nnz == 0
    return options.format == "matrix" or (mirrored and len(rows) > 2)


def _labels(sample: Sequence[list[str]], header: bool | None) -> _Labels:
    first, *body = sample
    width = max(map(_extent, [first, *body]))
    cornerless = width == _extent(first) + 1 and bool(first[0]) and len(first) < width
    named_rows = not all(is_number(row[0]) or not row[0] for row in body)
    if header is None:
        titles = [cell for cell in first[1:] if cell and cell.lower() not in MISSING]
        repeated = [row[0] for row in body] == first[1 : len(body) + 1] and len(set(first)) > 2
        worded = not first[0][:1].isdecimal() and not named_rows
        header = cornerless or not first[0] or not all(map(is_number, titles))
        header = header or (repeated and (worded or named_rows))
    if not header:
        return _Labels(None, named_rows, width - named_rows)
    if cornerless:
        return _Labels(first, True, width - 1)
    rows = named_rows or not first[0] or [row[0] for row in body] == first[1 : len(body) + 1]
    return _Labels((first + [""] * width)[rows:width], rows, width - rows)


def _extent(cells: Sequence[str]) -> int:
    return max((index + 1 for index, cell in enumerate(cells) if cell), default=0)


def _starts_with_labels(frame: "pd.DataFrame") -> bool:
    """Whether `read_csv` has left the labels of a matrix's rows as its first column."""
    if frame.shape[1] < 3:
        return False
    corner, *titles = frame.columns
    if len(frame) == len(titles) and set(titles) == set(map(str, frame.iloc[:, 0])):
        return True
    return corner == "Unnamed: 0" and frame.dtypes.iloc[0].kind in "OU"


def frame_is_matrix(frame: "pd.DataFrame") -> bool:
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


def graph_from_frame_matrix(frame: "pd.DataFrame", options: Options) -> Graph:
    if _starts_with_labels(frame):
        frame = frame.iloc[:, 1:].set_axis(frame.iloc[:, 0].astype(str))
    try:
        values = frame.astype(np.float64).fillna(0).to_numpy()
    except (TypeError, ValueError):
        raise InputError("A matrix holds only numbers. Move its labels to the index.") from None
    rows, columns = frame.index.tolist(), frame.columns.tolist()
    options.only(("format", "decimal"), "a matrix")
    graph = graph_from_labelled(coo_array(values), rows, columns, options)
    if graph.modes is None:
        return graph
    titles = Modes.of((), (), (frame.index.name, frame.columns.name)).titles  # of a crosstab
    return with_modes(graph, graph.modes._replace(titles=titles))
