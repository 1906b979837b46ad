"""The table in a grid, from its first row of data on."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from itertools import islice

import numpy as np
import pyarrow as pa

from coterie.core.errors import InputError
from coterie.core.numerics.scratch import EdgeArray
from coterie.core.numerics.threads import alongside
from coterie.core.spelling import option
from coterie.io.readers.node_names import plain_typography
from coterie.io.readers.tables.delimited import any_match, text_array
from coterie.io.readers.tables.grid import Block, Grid, GridRow, is_marked, usual_width
from coterie.io.readers.tables.name_pool import NamePool
from coterie.io.readers.tables.table import Cells, Table
from coterie.io.readers.text import quote_all

Chunks = Iterator[list[pa.StringArray]]  # successive rows of some columns


class TextTable(Table):
    def __init__(
        self, grid: Grid, header: list[str] | None, first_line: int, notes: Sequence[str] = ()
    ) -> None:
        self.grid, self.header, self.first_line = grid, header, first_line
        self.notes = [*grid.notes, *notes]
        self.spaced, self.semicolons = grid.spaced, grid.semicolons
        self.width = len(header) if header else usual_width(self._first_rows())

    @cached_property
    def sample(self) -> list[list[str]]:  # type: ignore[override]
        rows = self._first_rows()
        plain = [row for row in rows if not is_marked(row.cells[0])]
        rows = plain if 2 * len(plain) > len(rows) else rows
        return [(row.cells + [""] * self.width)[: self.width] for row in rows]

    def _first_rows(self) -> list[GridRow]:
        rows = self.grid.sample
        return [row for row in rows if row.line >= self.first_line and row.cells != self.header]

    def rows(self) -> Iterator[GridRow]:
        """The rows of data, each of the table's width."""
        return (row for block in self.grid.blocks(self.first_line) for row in self._pad_rows(block))

    def chunks(self, columns: Sequence[int]) -> Chunks:
        for block in self.grid.blocks(self.first_line, self.width):
            if block.columns and len(block.columns[0]):
                yield [block.columns[column] for column in columns]
            elif rows := list(self._pad_rows(block)):
                yield [text_array([cells[column] for _, cells in rows]) for column in columns]

    def load(self, columns: Sequence[int], weight: int | None = None) -> Cells:
        return load_text(self.chunks, self.grid.name, columns, weight)

    def locate(self, row: int) -> str:
        return f"{self.grid.noun} {next(islice(self.rows(), row, None)).line}"

    def _pad_rows(self, block: Block) -> Iterator[GridRow]:
        for row in block.rows:
            if len(row.cells) == self.width:
                yield row
            elif not is_marked(row.cells[0]):
                if any(map(str.strip, row.cells[self.width :])):
                    raise self._too_wide(*row)
                yield GridRow(row.line, (row.cells + [""] * self.width)[: self.width])

    def _too_wide(self, line: int, cells: list[str]) -> InputError:
        widths = {len(row.cells) for row in self._first_rows()}
        if self.header and len(self.sample) > 1 and widths == {self.width + 1}:
            cure = "Give every column a title, that of row names too."
        else:
            held = "a space" if self.spaced else "the separator"
            cure = f"Put a name or number that holds {held} in double quotes."
            heads = [row[0] for row in self.sample]
            repeats = self.spaced and len({*heads}) < len(heads)
            if not self.header and len(widths) > 1 and not repeats:
                cure += f" If rows are lists of neighbours, pass {option(format='adjlist')}."
        return InputError(
            f"{self.grid.noun} {line} has {len(cells):,} cells ({quote_all(cells, 5)}), but the "
            f"table has {self.width:,} columns. {cure}"
        )


def load_text(
    chunks_of: Callable[[Sequence[int]], Chunks],
    name: Callable[[str], str],
    columns: Sequence[int],
    weight: int | None,
) -> Cells:
    """Number the names of one chunk while the next is parsed."""
    pool, codes = NamePool(), EdgeArray(np.int32, 0)
    weights = [] if weight is None else [EdgeArray(np.float64, 0)]  # until a cell is no number

    def keep(chunk: list[pa.StringArray]) -> None:
        codes.extend(pool.number(chunk[: len(columns)]))
        if weights:
            try:
                weights[0].extend(np.from_dlpack(chunk[-1].cast("float64")))
            except ValueError:
                weights.clear()

    parse = partial(next, chunks_of([*columns, *([] if weight is None else [weight])]), None)
    chunk = parse()
    while chunk is not None:
        chunk, _ = alongside(parse, partial(keep, chunk))
    by_column = codes.finish().reshape(-1, len(columns)).T
    cells = Cells(pool.values(), by_column, weights[0].finish() if weights else None)
    if not any_match(pool.texts(), r"^$|^[^!-&(-~]|[^!-~]$|[^\x00-\x7f]"):
        return cells
    names = [name(value or "") for value in cells.values]
    known = set(names)
    return cells.with_values(
        [(plain if (plain := plain_typography(each)) in known else each) or None for each in names]
    )
