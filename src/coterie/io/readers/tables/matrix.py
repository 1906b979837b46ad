"""A table that is an adjacency matrix or a two-mode matrix, with or without labels."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import coo_array

from coterie.core.errors import InputError
from coterie.core.graph import Graph
from coterie.core.spelling import option
from coterie.io.readers.builder import amended
from coterie.io.readers.matrices import SURELY_MATRIX, is_adjacency, one_mode_graph, two_mode_graph
from coterie.io.readers.names import distinct_names, plainly_typed
from coterie.io.readers.options import Options
from coterie.io.readers.samples import MISSING, are_numbers, is_zero, mostly_numbers
from coterie.io.readers.tables.grid import Grid
from coterie.io.readers.text import NO_VALUE, listed, numbered, shown
from coterie.io.readers.titles import TOTALS, key, names_id, names_weight, role_pairs, twin_pairs
from coterie.io.readers.weights import is_number, parse_weights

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
        if count_rows(n + 2) == n + headed and (
            n >= SURELY_MATRIX
            or (
                len(block) == n * n
                and are_numbers(block)
                and is_adjacency(parse_weights(block, str).reshape(n, n))
            )
        ):
            return True
    if labelled:
        weighted = "weight" in map(key, first) or any(map(names_weight, first[3:5]))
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
            f"The table ({listed(first, 5)}) may be a matrix or a list of edges. If its rows and "
            f"columns are two kinds of node, pass {option(format='two-mode-matrix')}; if each row "
            f"is an edge, name its ends with {option('source', 'target')}."
        )
    return False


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
    spellings = {plainly_typed(title): title for title in labels.columns or ()}
    names = [spellings.get(plainly_typed(name), name) for name in names]
    graph = graph_from_labelled(matrix, names if any(names) else None, labels.columns, options)
    note = f"Cells with no value, such as NA, were read as no edge: {unknown:,}."
    return amended(graph, note) if unknown else graph


def graph_from_labelled(
    matrix: coo_array, rows: Sequence[Any] | None, columns: Sequence[Any] | None, options: Options
) -> Graph:
    """One mode if the rows and the columns are the same nodes, and otherwise two."""
    shape = matrix.shape
    matrix, rows = _without_total(matrix, rows)
    matrix, columns = _without_total(matrix.T, columns)
    notes = [] if matrix.T.shape == shape else ["The matrix's totals were left out."]
    return amended(_in_one_mode_or_two(matrix.T, rows, columns, options), *notes)


def _without_total(
    matrix: coo_array, rows: Sequence[Any] | None
) -> tuple[coo_array, Sequence[Any] | None]:
    if not rows or len(rows) < 2 or key(str(rows[-1])) not in TOTALS:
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
        labels = (columns if numbers and columns != numbered(width, "V") else rows) or range(height)
        names, notes = distinct_names(labels, numbered(height))
        return amended(one_mode_graph(matrix, names, options), *notes)
    if options.format == "matrix" and not (rows and columns):
        raise InputError(
            f"The matrix has {height:,} rows and {width:,} columns. Mend it, or pass "
            f"{option(format='two-mode-matrix')}."
        )
    labelled = bool(rows and columns)
    rows, row_notes = distinct_names(rows or range(height), numbered(height))
    columns, column_notes = distinct_names(columns or range(width), numbered(width))
    shared = set(rows) & set(columns)
    if options.format == "matrix" or (set(rows) == set(columns) and not two_mode):
        positions = {name: at for at, name in enumerate(dict.fromkeys([*rows, *columns]))}
        moved = np.array([positions[name] for name in columns])[matrix.col]
        square = coo_array((matrix.data, (matrix.row, moved)), shape=(len(positions),) * 2)
        graph = one_mode_graph(square, list(positions), options)
    elif labelled and not two_mode and 2 * len(shared) > min(height, width):
        odd = next(name for name in (*rows, *columns) if name not in shared)
        raise InputError(
            f"Most labels head both a row and a column, but {shown(odd)} does not. Mend it, or "
            f"pass {option(format='matrix')} or {option(format='two-mode-matrix')}."
        )
    else:
        graph = two_mode_graph(matrix, rows, columns, options)
    return amended(graph, *row_notes, *column_notes)


def _same_nodes(
    matrix: coo_array, rows: Sequence[Any] | None, columns: Sequence[Any] | None, options: Options
) -> bool:
    """Whether row i and column i of a square matrix are one node."""
    if rows is None or columns is None or list(rows) == list(columns):
        return True
    if set(rows) == set(columns):
        return False  # in another order
    # R turns the column `Ann Lee` into `Ann.Lee`, and `7` into `X7` or `V7`.
    spellings = zip(map(key, map(str, rows)), map(key, map(str, columns)), strict=True)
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
