"""One table that is stored as several files. The keys of partition folders are columns of it."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import islice

from coterie.core.errors import InputError
from coterie.core.graph import Graph
from coterie.io.readers.builder import amend_reading
from coterie.io.readers.cell_values import is_number
from coterie.io.readers.read_options import MATRICES, TABLE_OPTIONS, Options
from coterie.io.readers.samples import SAMPLE_ROWS
from coterie.io.readers.source import NoRowsError, Source, named_errors, unlike_parts
from coterie.io.readers.tables.delimited import text_array
from coterie.io.readers.tables.edge_list import graph_from_edge_table
from coterie.io.readers.tables.frames import is_parquet
from coterie.io.readers.tables.grid import Grid, GridRow
from coterie.io.readers.tables.heading import MAX_TITLE_ROWS, edge_heading, edge_table
from coterie.io.readers.tables.parquet_parts import ParquetParts
from coterie.io.readers.tables.storage import open_table
from coterie.io.readers.tables.table import Cells, Table
from coterie.io.readers.tables.table_graphs import EDGE_SHEETS
from coterie.io.readers.tables.text_table import Chunks, TextTable, load_text
from coterie.io.readers.text import quote_all
from coterie.io.readers.titles import role_pairs, title_key


def read_parts(parts: Sequence[Source], options: Options) -> Graph:
    if options.format in MATRICES:
        raise InputError("A matrix is read from one file. Name it.")
    for part in parts:
        if (is_parquet(part), *part.partition) != (is_parquet(parts[0]), *parts[0].partition):
            raise unlike_parts(parts[0], part, "their formats or partition folders")
    if is_parquet(parts[0]):
        options.only(TABLE_OPTIONS, "Parquet")
    table = ParquetParts(parts) if is_parquet(parts[0]) else TextParts(parts, options)
    names = quote_all((part.path for part in parts), 3)
    note = f"Files read as one table: {len(parts):,} ({names})."
    return amend_reading(graph_from_edge_table(table, options), note)


class TextParts(Table):
    """The first part shows whether there is a header. The others may order its titles freely."""

    def __init__(self, parts: Sequence[Source], options: Options) -> None:
        (first, grid, _), *others = tops = list(_first_rows(parts, options))
        start, has_header = edge_heading(grid, options)
        cells = grid.sample[start].cells
        if options.header is None and others and not any(map(is_number, cells)):
            has_header = has_header or all(rows[0].cells == cells for *_, rows in others)
        table = edge_table(grid, start, bool(has_header), options)
        self._parts = [(first, table, list(range(table.width)))]
        for part, grid, rows in tops[1:]:
            if found := _align_columns(table, cells if has_header else None, grid, rows):
                self._parts.append((part, *found))
            else:
                raise unlike_parts(first, part, "their columns")
        self.spaced, self.semicolons, self.notes = table.spaced, table.semicolons, table.notes
        self._keys = [name for name in first.partition if name not in table.titles]
        if self._keys and not table.header:
            self.notes.append(f"Partition keys not used: {quote_all(self._keys)}.")
            self._keys = []
        self.header = table.header and [*table.header, *self._keys]
        self.width = table.width + len(self._keys)
        self.partition_keys = range(table.width, self.width)
        sample = (
            [*(row[at] for at in order), *(part.partition[name] for name in self._keys)]
            for part, table, order in self._parts
            for row in table.sample
        )
        self.sample = list(islice(sample, SAMPLE_ROWS))

    def load(self, columns: Sequence[int], weight: int | None = None) -> Cells:
        return load_text(self._chunks, self._parts[0][1].grid.name, columns, weight)

    def locate(self, row: int) -> str:
        for part, table, _ in self._parts:
            if row < (size := sum(len(chunk[0]) for chunk in table.chunks([0]))):
                return f"{table.locate(row)} of {part.path}"
            row -= size
        raise IndexError(row)

    def _chunks(self, columns: Sequence[int]) -> Chunks:
        for part, table, order in self._parts:
            keys = dict(enumerate(map(part.partition.__getitem__, self._keys), len(order)))
            with named_errors(part.path):
                for chunk in table.chunks([0 if at in keys else order[at] for at in columns]):
                    yield [
                        text_array([keys[at]] * len(column)) if at in keys else column
                        for at, column in zip(columns, chunk, strict=True)
                    ]


def _first_rows(
    parts: Sequence[Source], options: Options
) -> list[tuple[Source, Grid, list[GridRow]]]:
    tops = []
    for part in parts:
        with named_errors(part.path), suppress(NoRowsError):
            grid = open_table(part, options, EDGE_SHEETS)
            assert isinstance(grid, Grid)
            rows = islice(grid.rows(), MAX_TITLE_ROWS)
            tops.append((part, grid, [GridRow(line, [*map(grid.name, row)]) for line, row in rows]))
    if not (filled := [top for top in tops if top[2]]):
        raise NoRowsError
    return sorted(filled, key=lambda top: len(top[2]) == 1)  # a header alone shows little


def _align_columns(
    model: TextTable, header: list[str] | None, grid: Grid, rows: list[GridRow]
) -> tuple[TextTable, list[int]] | None:
    """A later part's table, and where it has each of the model's columns. None if it is unlike."""
    if header is None:
        fits = len(rows[0].cells) == model.width and not role_pairs(rows[0].cells)
        table = TextTable(grid, [""] * model.width, rows[0].line)
        return (table, list(range(model.width))) if fits else None
    wanted, untitled = list(map(title_key, header)), model.width - len(header)
    for line, cells in rows:
        if sorted(keys := list(map(title_key, cells))) == sorted(wanted):
            order = range(len(keys)) if keys == wanted else map(keys.index, wanted)
            table = TextTable(grid, [""] * untitled + cells, line + 1)
            return table, [*range(untitled), *(untitled + at for at in order)]
    return None
