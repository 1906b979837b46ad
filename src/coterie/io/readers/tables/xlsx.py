"""Excel workbooks."""

import warnings
from collections.abc import Iterator, Sequence
from typing import Any

from coterie.core.errors import InputError
from coterie.core.spelling import option
from coterie.io.readers.limits import check_unpacked
from coterie.io.readers.read_options import choose
from coterie.io.readers.source import Source, library_errors
from coterie.io.readers.tables.grid import Block, Grid, GridRow
from coterie.io.readers.text import quote, quote_all
from coterie.io.readers.titles import IDENTIFIERS, first_titled, role_pairs, twin_pairs

_SheetRows = list[tuple[int, list[str]]]


class Worksheet(Grid):
    """The sheet asked for, or else one with a usual name or header, or the first table."""

    noun = "Row"

    def __init__(self, source: Source, sheet: str | int | None, usual: Sequence[str]) -> None:
        import openpyxl

        with source.open() as file, library_errors("The workbook"), warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions, which are not read
            book = openpyxl.load_workbook(file, read_only=True, data_only=True)
            sheets = book.worksheets
            titles = [each.title for each in sheets]
            if sheet is not None:
                sheets = [sheets[choose(sheet, titles, "sheet", "sheet")]]
            elif (position := first_titled(titles, usual)) is not None:
                sheets = [sheets[position]]
            else:
                sheets = [each for each in sheets if each.sheet_state == "visible"]
            filled = {each.title: rows for each in sheets if (rows := _rows(each, source.size))}
        if not filled:
            raise InputError(f"The sheet is empty. Name another with {option('sheet')}.")
        title = max(filled, key=lambda title: _sheet_rank(filled[title], "edges" in usual))
        self._rows = filled[title]
        if sheet is None and len(titles) > 1:
            self.notes = [f"Of the sheets {quote_all(titles)}, {quote(title)} was read."]

    def blocks(self, first_line: int = 1, width: int = 0) -> Iterator[Block]:
        yield Block(None, (GridRow(*row) for row in self._rows if row[0] >= first_line))


def _rows(sheet: Any, file_size: int) -> _SheetRows:
    """The filled part of a sheet, wherever on the sheet it starts."""
    sheet.reset_dimensions()  # the declared ones are often wrong
    rows, cost = [], 0
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        cost += 32 + 8 * len(values)
        check_unpacked(cost, file_size, "Save the sheet as CSV.")
        cells = [_text(value) for value in values]
        while cells and not cells[-1].strip():
            cells.pop()
        if cells:
            rows.append((number, cells))
    margin = min((next(at for at, cell in enumerate(row) if cell) for _, row in rows), default=0)
    width = max((len(cells) for _, cells in rows), default=0)
    check_unpacked(8 * width * len(rows), file_size, "Save the sheet as CSV.")
    return [(number, cells[margin:] + [""] * (width - len(cells))) for number, cells in rows]


def _sheet_rank(rows: _SheetRows, for_edges: bool) -> tuple[bool, bool]:
    """Whether a sheet has the header that is sought, and whether it is a table at all."""
    top = [cells for _, cells in rows[:10]]
    if for_edges:
        headed = any(role_pairs(cells) or twin_pairs(cells) for cells in top)
    else:
        headed = any(first_titled(cells, IDENTIFIERS) is not None for cells in top)
    return headed, len(top[0]) > 1


def _text(value: Any) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else str(value)
