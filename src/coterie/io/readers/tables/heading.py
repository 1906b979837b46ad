"""Where a table starts below any title, and whether its first row is a header or data."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

from coterie.io.readers.cell_values import is_number
from coterie.io.readers.read_options import Options
from coterie.io.readers.samples import (
    MISSING,
    are_dates,
    are_numbers,
    are_row_numbers,
    mostly_numbers,
)
from coterie.io.readers.tables.grid import Grid, usual_width
from coterie.io.readers.tables.text_table import TextTable
from coterie.io.readers.text import numerals, quote_all
from coterie.io.readers.titles import (
    GENERIC,
    MAX_TITLES,
    names_time,
    names_weight,
    role_pairs,
    title_key,
    title_words,
    twin_pairs,
)

Rows = Sequence[Sequence[str]]
HeaderTest = Callable[[Sequence[str], Rows], bool | None]

MAX_TITLE_ROWS = 30
ENOUGH_ROWS = 3  # to say what the names in a column look like
_TRAITS = [re.compile(trait).search for trait in (r"\d", "[@/:]", "^[^a-z]+$", "^[^a-z]", "..")]


def table_of(
    grid: Grid,
    start: int,
    has_header: bool,
    are_row_names: Callable[[list[str]], bool] = are_row_numbers,
) -> TextTable:
    """The table that begins at this row of the grid's sample."""
    first, *body = grid.sample[start:]
    notes = title_notes(grid, start)
    if not has_header:
        return TextTable(grid, None, first.line, notes)
    header = first.cells
    wider = all(len(row.cells) == len(header) + 1 and row.cells[-1] for row in body)
    if body and wider and are_row_names([row.cells[0] for row in body]):
        header = ["", *header]  # R gives its row names no title
        notes.append("The first column has no title, and was taken for row names.")
    return TextTable(grid, header, body[0].line if body else first.line + 1, notes)


def title_notes(grid: Grid, start: int) -> list[str]:
    above = quote_all((" ".join(row.cells).strip() for row in grid.sample[:start]), 2)
    return [f"Skipped above the table: {above}."] if start else []


def table_start(grid: Grid, is_header: HeaderTest) -> int:
    """The first row of the table's shape, or else a header that is set off below that row.

    No row that names a node is passed over.
    """
    rows, start = [row.cells for row in grid.sample], None
    lower = grid.sample[len(rows) // 2 :]
    width, ragged = usual_width(lower), len({len(row.cells) for row in lower}) > 1
    lines = [row.line for row in grid.sample]
    gaps = [at for at in range(1, len(rows)) if lines[at] > lines[at - 1] + 1]
    for at, row in enumerate(rows[:MAX_TITLE_ROWS]):
        above, below, wordy = rows[at - 1], rows[at + 1 :], not any(map(is_number, row[:2]))
        sentence = grid.spaced and wordy and len(row) > width and not ragged
        shaped = len(row) >= width - 1 and sum(map(bool, row)) >= min(width, 2) and not sentence
        # A title over several columns leaves blanks above their own titles, or above the corner.
        spanned = any(cell and not title for title, cell in zip(above[1:], row[1:], strict=False))
        spanned = spanned or not (above[0] or row[0])
        over_numbers = below and are_numbers(below[0][1:]) and not any(map(is_number, row))
        numbers = below and below[0][0] and len({*row}) == len(row)  # that label columns
        labels = over_numbers or (not row[0] and (wordy or numbers))
        set_off = at in gaps or spanned or len(above) > len(row) == width or role_pairs(row)
        if shaped and (start is None or (set_off and (labels or is_header(row, below)))):
            start = at
        elif gaps == [at] == [1] and len(rows) > ENOUGH_ROWS and not any(map(is_number, above)):
            start = start if is_header(above, rows[1:]) else at  # a title of the table's shape
        is_first_full = start == at and wordy and 2 * row.count("") < len(row)
        paired = is_first_full and (role_pairs(row) or twin_pairs(row))
        if paired or _names_node(row, below, grid.spaced) or (row[1:] and are_numbers(row)):
            return at if start is None else start
    return start or 0


def _names_node(row: Sequence[str], below: Rows, spaced: bool = False) -> bool:
    """Whether either of a row's first two cells occurs below; both, if it may be a sentence."""
    if len(row) == 1 and row[0].isdecimal():
        return False  # a count of the nodes
    names = {name for other in below for name in other[:2]}
    found = [cell in names for cell in row[:2] if cell]
    return all(found) if spaced and len(row) > 3 else any(found)


def is_edge_header(first: Sequence[str], body: Rows) -> bool | None:
    """Whether a first row names the columns, or None if nothing in the sample tells."""
    first = first[:MAX_TITLES]
    columns = [[row[at] for row in body if row[at:] and row[at]] for at in range(len(first))]
    has_number = any(is_number(cell) or are_dates([cell]) for cell in first)
    recurs = any(cell in column for column in columns[:3] for cell in first[:2])
    recurs = recurs or any(map(list.__contains__, columns[2:], first[2:]))
    if role_pairs(first):
        return not (has_number and recurs)
    if list(first) in (positions := ["0", *numerals(len(first) - 1)], ["", *positions[:-1]]):
        return not first[0] or (bool(body) and not any(map(mostly_numbers, columns[:2])))  # pandas
    if has_number or not MISSING.isdisjoint(cell.lower() for cell in first[:2] if cell):
        return False
    over_numbers = [
        title
        for title, column in zip(first, columns, strict=True)
        if title.lower() not in MISSING and mostly_numbers(column)
        if len(first) > 2 or all(re.fullmatch(r"0|[1-9]\d*", cell) for cell in column)
    ]
    if any(map(names_weight, over_numbers)) or any(map(names_time, over_numbers)):
        return True
    if recurs:
        return False
    corner = not first[0] and len(first) > 2 and all(first[1:])
    return bool(corner or over_numbers or are_titles(first, columns)) or None


def are_titles(first: Sequence[str], columns: Sequence[list[str]]) -> bool:
    """Whether cells that recur nowhere below are titles, by their words or by their form."""
    ends = list(zip(first[:2], columns, strict=False))
    below = {word for _, column in ends for name in set(column) for word in title_words(name)}
    own = {word for title in first[:3] for word in title_words(title)} - below
    # `gene1,gene2` and `V1,V2` are titles. `BRCA1,BRCA2` is not, nor `user1,user2` above `user3`.
    twins = [first[at] for at, _ in twin_pairs(first) if re.search("[a-z]{2}|^V1$", first[at])]
    if own.intersection(GENERIC) or any(title_words(title)[0] in own for title in twins):
        return True
    if first[2:] and any(column[4:] and min(Counter(column).values()) > 1 for column in columns):
        return True  # a column of kinds
    traits = _TRAITS if min(len(column) for _, column in ends) >= ENOUGH_ROWS else _TRAITS[3:4]
    return all(
        column and any(not has(title) and all(map(has, column)) for has in traits)
        for title, column in ends
    )


def header_above(
    grid: Grid, start: int, width: int, is_titled: Callable[[list[str]], object]
) -> list[str] | None:
    """Titles in a comment such as `# FromNodeId ToNodeId`, or divided unlike the rows."""
    skipped = [re.split(r"[\s,;]+", " ".join(row.cells)) for row in grid.sample[:start]]
    lines = reversed([*grid.comments, *skipped])
    return next((cells for cells in lines if len(cells) == width and is_titled(cells)), None)


def given_titles(options: Options) -> set[str]:
    return {
        title_key(name)
        for name in options.columns
        if isinstance(name, str) and not name.isdecimal()
    }


def edge_heading(grid: Grid, options: Options) -> tuple[int, bool | None]:
    """The sample's row at which the table starts, and whether it is a header, if that shows."""
    rows, wanted = [row.cells for row in grid.sample], given_titles(options)
    for at, cells in enumerate(rows[:MAX_TITLE_ROWS] if wanted else ()):
        if wanted <= set(map(title_key, cells)) and sum(map(bool, cells)) > 1:
            return at, options.header is not False
    start = table_start(grid, is_edge_header)
    if options.header is None:
        return start, is_edge_header(rows[start], rows[start + 1 :])
    return start, options.header


def edge_table(grid: Grid, start: int, has_header: bool, options: Options) -> TextTable:
    table, wanted = table_of(grid, start, has_header), given_titles(options)

    def is_titled(cells: list[str]) -> object:
        if wanted:
            return wanted <= set(map(title_key, cells))
        return role_pairs(cells) or twin_pairs(cells)

    if not has_header and options.header is None:
        table.header = header_above(grid, start, table.width, is_titled)
    return table
