"""Open a table with a node on each row, and find its header and its column of names."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

from coterie.core.errors import InputError
from coterie.io.node_index import NodeIndex
from coterie.io.readers.cell_values import is_number
from coterie.io.readers.read_options import Options
from coterie.io.readers.samples import are_numbers, are_row_numbers, mostly_numbers
from coterie.io.readers.source import Source, load_source, named_errors
from coterie.io.readers.tables.delimited import Delimited
from coterie.io.readers.tables.frames import FrameTable, as_frame
from coterie.io.readers.tables.grid import Grid
from coterie.io.readers.tables.heading import (
    MAX_TITLE_ROWS,
    HeaderTest,
    Rows,
    are_titles,
    header_above,
    table_of,
    table_start,
)
from coterie.io.readers.tables.storage import open_table
from coterie.io.readers.tables.table import Table
from coterie.io.readers.text import quote_all
from coterie.io.readers.titles import GROUPS, IDENTIFIERS, LABELS, first_titled, title_key


@contextmanager
def open_node_table(
    given: Any, index: NodeIndex, encoding: str | None = None, names_suffice: bool = False
) -> Iterator[Table]:
    """The table in a file or frame. Where `names_suffice`, it may be a plain list of them."""
    if not isinstance(given, str | os.PathLike | Source):
        frame = _with_index_as_column(as_frame(given))
        yield FrameTable(frame, frame.index)
        return
    with named_errors(given.path if isinstance(given, Source) else given):
        source = given if isinstance(given, Source) else load_source(given, encoding)
        grid = open_table(source, Options(), sheets=("nodes", "vertices", "groups", "truth"))
        if not isinstance(grid, Grid):
            yield FrameTable(_with_index_as_column(grid))
            return
        if grid.spaced:
            tabbed = Delimited(source, "tab")
            grid = tabbed if _names_hold_spaces(grid, tabbed, index, names_suffice) else grid
        is_header = partial(_is_header, index)
        start = _start(grid, index, is_header)
        first, *body = (row.cells for row in grid.sample[start:])
        table = table_of(
            grid,
            start,
            is_header(first, body),
            lambda names: index.has_most(names) or are_row_numbers(names),
        )
        if table.header is None:
            table.header = header_above(grid, start, table.width, _has_identifier)
        elif not _has_identifier(first) and first[0]:
            table.notes.append(f"The first row ({quote_all(first, 3)}) was read as a header.")
        if not table.sample:
            raise InputError("There is a header but no nodes. Check the step that wrote it.")
        yield table


def _has_identifier(titles: Sequence[str]) -> bool:
    return first_titled(titles, (*IDENTIFIERS, "index")) is not None


def node_column(table: Table, index: NodeIndex) -> int:
    """The column that names the most nodes of the graph, or else the one whose title says so."""
    titled = first_titled(table.titles, IDENTIFIERS)
    if table.width == 0:
        raise InputError("The table of nodes has no columns. Give it one of names.")
    if not any(table.titles):
        return next((at for at in range(table.width) if _names_nodes(table, at, index)), 0)
    candidates = [at for at in range(table.width) if title_key(table.titles[at]) not in GROUPS]

    def merit(column: int) -> tuple[int, bool]:
        known = {cell for cell in table.sample_of(column) if cell in index}
        return len(known), column == titled

    if titled is not None and merit(titled)[0]:
        return titled
    return max(candidates or [0], key=merit)


def _names_nodes(table: Table, column: int, index: NodeIndex) -> bool:
    """Whether a column names the nodes. Past the first, numbers may match by chance."""
    cells = table.sample_of(column)
    if column == 0:
        return any(cell in index for cell in cells)
    return index.has_most(cells) and not are_numbers(cells)


def _with_index_as_column(frame: Any) -> Any:
    """A frame's index holds the names if it has a name, or is text, and no column says it does."""
    index = frame.index
    has_id_column = first_titled(list(map(str, frame.columns)), IDENTIFIERS[:3]) is not None
    is_row_numbers = index.name is None and index.dtype.kind in "iu"
    if index.nlevels > 1 or has_id_column or is_row_numbers:
        return frame
    return frame.rename_axis("node").reset_index()


def _names_hold_spaces(grid: Grid, tabbed: Grid, index: NodeIndex, names_suffice: bool) -> bool:
    """Whether the spaces are inside names, rather than between them."""
    rows = [row.cells for row in grid.sample]
    if names_suffice and not any(cells[0] in index for cells in rows):
        return True
    return _known(tabbed, index) > _known(grid, index) or (
        names_suffice and any(" ".join(cells) in index for cells in rows)
    )


def _known(grid: Grid, index: NodeIndex) -> int:
    return sum(cell in index for row in grid.sample for cell in row.cells)


def _start(grid: Grid, index: NodeIndex, is_header: HeaderTest) -> int:
    """The last header above the first known node, where there is one."""
    rows = [row.cells for row in grid.sample]
    top = rows[:MAX_TITLE_ROWS]
    for at, cells in enumerate(top):
        if any(cell in index for cell in cells[:1]):
            break
        if first_titled(cells, IDENTIFIERS) is not None and len(cells) >= len(rows[-1]):
            return at
    return table_start(grid, is_header)


def _is_header(index: NodeIndex, first: Sequence[str], body: Rows) -> bool:
    groups = (*GROUPS, *LABELS)
    if first_titled(first, IDENTIFIERS) is not None and first_titled(first, groups) is not None:
        return True
    if first[0] in index or any(map(is_number, first)):
        return False
    columns = [[row[at] for row in body if row[at:] and row[at]] for at in range(len(first))]
    if any(map(list.__contains__, columns, first)):
        return False
    titled = first_titled(first, (*IDENTIFIERS, *groups)) is not None or not first[0]
    return (
        titled
        or ({len(row) for row in body} == {len(first) + 1} and index.has_most(columns[0]))
        or are_titles(first[:1], columns)
        or (len(first) > 1 and len(body) > 1 and index.has_most(columns[0]))
        or (len(first) > 1 and are_numbers(columns[0]))
        or any(map(mostly_numbers, columns[1:]))
    )
