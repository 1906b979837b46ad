"""Rows of text cells, from a delimited file or a worksheet, in which a table is yet to be found."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import pyarrow as pa

from coterie.io.readers.node_names import tidy_name
from coterie.io.readers.samples import SAMPLE_CELLS, SAMPLE_ROWS
from coterie.io.readers.source import NoRowsError

_SPREADSHEET_ERRORS = ("#N/A", "#NAME?", "#REF!", "#VALUE!", "#DIV/0!", "#NUM!", "#NULL!")
MARKS = ("#", "%")


class GridRow(NamedTuple):
    line: int
    cells: list[str]


class Block(NamedTuple):
    """Successive rows: as columns if all are alike, and otherwise one by one."""

    columns: list[pa.StringArray] | None
    rows: Iterable[GridRow]


class Grid(ABC):
    noun = "Line"
    spaced = False  # whether any run of spaces divides cells
    semicolons = False  # whether they divide cells, as in countries where 1.500 is a whole number
    comments: Sequence[list[str]] = ()  # the cells of the comment lines at the top
    notes: Sequence[str] = ()

    @abstractmethod
    def blocks(self, first_line: int = 1, width: int = 0) -> Iterator[Block]:
        """The rows that are neither blank nor plainly comments, as columns if of this width."""

    def rows(self) -> Iterator[GridRow]:
        return (row for block in self.blocks() for row in block.rows)

    def name(self, cell: str) -> str:
        """A cell's text, without surrounding spaces or the format's escapes."""
        return tidy_name(cell)

    @cached_property
    def sample(self) -> list[GridRow]:
        """The first rows. One that starts with # or % and has an unusual width is a comment."""
        rows, cells_seen = [], 0
        for line, cells in islice(self.rows(), SAMPLE_ROWS):
            rows.append(GridRow(line, [self.name(cell) for cell in cells]))
            if (cells_seen := cells_seen + len(cells)) > SAMPLE_CELLS and len(rows) > 3:
                break
        if not rows:
            raise NoRowsError
        width = usual_width([row for row in rows if not is_marked(row.cells[0])] or rows)
        return [row for row in rows if len(row.cells) == width or not is_marked(row.cells[0])]


def is_marked(cell: str) -> bool:
    """Whether a row that starts with this cell may be a comment."""
    return cell.startswith(MARKS) and cell not in _SPREADSHEET_ERRORS


def usual_width(rows: Sequence[GridRow]) -> int:
    """The commonest number of cells. A title has one, so in a tie the wider rows count."""
    counts = Counter(len(row.cells) for row in rows)
    return max(counts, key=lambda width: (width > 1, counts[width], width), default=0)
