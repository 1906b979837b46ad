"""Text divided by commas, tabs, semicolons, bars or spaces, parsed by Arrow without pandas."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import islice, takewhile

import numpy as np
import pyarrow as pa

from coterie.core.errors import InputError
from coterie.core.spelling import option
from coterie.io.readers.cell_values import is_number
from coterie.io.readers.limits import MAX_COLUMNS, check_row
from coterie.io.readers.node_names import tidy_name
from coterie.io.readers.source import Source
from coterie.io.readers.tables.grid import Block, Grid, GridRow
from coterie.io.readers.text import quote, tokens
from coterie.io.readers.titles import role_pairs
from coterie.io.spreadsheet_text import unguard

SPACES = " "
# `#word` may be a hashtag, so it is judged later, beside the other names.
_COMMENT = r"[ \t]*(?:(?:[#%]|//)(?:[ \t]|$)|##|%%|```|\|[ :]*---)"
_ENCLOSED = re.compile(r'"[^"]*"|\([^\s()]*\)')  # a mark in here is part of a name
_SEPARATORS = {"tab": "\t", r"\t": "\t", "semicolon": ";", "comma": ",", "bar": "|"}
_SEPARATORS |= {"space": SPACES, "spaces": SPACES}
_NULL = "\udcff"  # stands for the byte FF, which no text holds


class Delimited(Grid):
    def __init__(self, source: Source, separator: str | None) -> None:
        self.source = source
        lines = [line[:10_000].rstrip("\n") for _, line in islice(source.lines(), 300)]
        lines = list(filter(str.strip, lines))
        data = [line for line in lines if not re.match(_COMMENT, line)]
        self.separator = _guess_separator(data) if separator is None else separator_of(separator)
        self.spaced, self.semicolons = self.separator == SPACES, self.separator == ";"
        self.comments = [
            list(map(tidy_name, line.split(self.separator)))
            if self.separator in line and not self.spaced
            else re.split(r"[\s,;]+", line)
            for comment in takewhile(re.compile(_COMMENT).match, lines)
            for line in [comment.strip().lstrip("#% \t")]
        ]

    def name(self, cell: str) -> str:
        name = tidy_name(cell)
        return unguard(name) if name[:1] == "'" else name

    def blocks(self, first_line: int = 1, width: int = 0) -> Iterator[Block]:
        for line, text in self.source.blocks(first_line):
            text = text if self._is_standard(text) else self._standardise(text, line)
            alike = width and "\r" not in text and self.separator.isascii()
            columns = _parse_csv(text, self.separator, width) if alike else None
            yield Block(columns and _without_blank_rows(columns), self._rows(text, line))

    def _rows(self, text: str, line: int) -> Iterator[GridRow]:
        """Rows of any length. Arrow needs equal rows, so each cell is parsed as a line."""
        lines = text.replace("\n", f"\n{_NULL}\n").replace(self.separator, "\n")
        columns = _parse_csv(lines, self.separator if self.separator.isascii() else "\x1f", 1)
        if columns is None:
            raise InputError(f"Line {line}, or one below it, has a control character. Remove it.")
        cells, start, quoted = columns[0].to_pylist(), 0, '"' in text
        while start < len(cells):
            row = cells[start : (stop := cells.index(None, start))]
            check_row(line, len(row), MAX_COLUMNS, "columns")
            breaks = sum(cell.count("\r") for cell in row) if quoted else 0
            if quoted:
                row = [cell.replace("\n", self.separator).replace("\r", "\n") for cell in row]
            if any(map(str.strip, row)):
                yield GridRow(line, row)
            line, start = line + 1 + breaks, stop + 1

    def _is_standard(self, text: str) -> bool:
        """Whether there is no comment, and each cell is bare or wholly quoted, on one line."""
        mark, quoted = rf"\x{{{ord(self.separator):x}}}", r'"(?:[^"\n]|"")*"'
        may_have_comment = any(sign in text for sign in "#%/`|")  # far quicker than the pattern
        if may_have_comment and any_match(text_array([text]), f"(?m)^{_COMMENT}"):
            return False
        if self.spaced:
            cell = rf'(?:{quoted}|[^\s"#]\S*|#\S+)'
        elif '"' in text:
            cell = rf'(?:{quoted}| *(?:[^ "\n{mark}][^\n{mark}]*)?)'
        else:
            return True
        return any_match(text_array([text]), rf"^(?:(?:{cell}(?:{mark}{cell})*)?\n)*$")

    def _standardise(self, text: str, line: int) -> str:
        """The lines as RFC 4180 has them. Comments become blank, and a break in a cell a CR."""
        if self.spaced:
            text = re.sub(rf"(?m)^{_COMMENT}.*", "", text)
            if self._is_standard(text):
                return text
            return "\n".join(map(_with_single_spaces, text.split("\n")))

        def mend(match: re.Match[str]) -> str:
            if match["stray"] and match["stray"].count('"') == 1:
                number = line + text.count("\n", 0, match.start())
                raise InputError(
                    f"Line {number} opens a quotation mark that does not close. Close or remove it."
                )
            # Text after the closing mark makes both a part of the name: "Weird Al" Yankovic.
            cell = _quote_cell(match["stray"]) if match["stray"] else match["quoted"] or ""
            return cell.replace("\n", "\r")

        inner = rf"[^\n{re.escape(self.separator)}]"
        cell = rf'(?P<quoted>"(?:[^"]|"")*+") *(?!{inner})|(?P<stray>"{inner}*)'
        return re.sub(rf"(?m)^{_COMMENT}.*|(?<!{inner}) *+(?:{cell})", mend, text)


def _quote_cell(cell: str) -> str:
    return '"' + cell.replace('"', '""') + '"'


def _with_single_spaces(line: str) -> str:
    if '"' in line:
        return " ".join(map(_quote_cell, tokens(line)))
    return " ".join(filter(None, line.partition(" # ")[0].replace("\t", " ").split(" ")))


def separator_of(given: str) -> str:
    separator = _SEPARATORS.get(str(given).lower(), given)
    if not isinstance(separator, str) or not re.fullmatch(r'[^"\r\n\0]', separator):
        raise InputError(
            f"{option('separator')} takes one character, 'tab' or 'space', not {quote(given)}."
        )
    return separator


def _guess_separator(lines: list[str]) -> str:
    """The mark that divides the header, or most lines into as many cells; or else spaces."""
    bare = [_ENCLOSED.sub(lambda match: re.sub(r"\W", "_", match[0]), line) for line in lines]
    marks = [mark for mark in "\t;,|" if any(mark in line for line in bare)]
    for at, line in enumerate(bare[:30]):
        for mark in (mark for mark in marks if mark in line and role_pairs(line.split(mark))):
            if any(mark in below for below in bare[at + 1 :] or [line]):
                return mark

    def agreement(mark: str) -> int:
        counts = Counter(line.count(mark) for line in bare if mark in line.strip())
        return max(counts.values(), default=0)

    best = max(marks, key=agreement, default=SPACES)
    holding = sum(best in line.strip() for line in bare)
    common = 2 * holding >= len(bare) or all(best in line for line in bare[-2:])
    return best if common and not _spaces_divide(bare, best) else SPACES


def _spaces_divide(lines: list[str], mark: str) -> bool:
    """Whether spaces divide the lines, although this mark is on most of them."""
    rows = [line.split() for line in lines]
    if len({len(row) for row in rows}) != 1 or len(rows[0]) < 2:
        return False
    if mark == "\t":  # mixed with spaces, or repeated to line the columns up
        return len({line.count(mark) for line in lines}) > 1
    if mark == "|":  # inside names, as in sp|P04637|P53_HUMAN
        return all(mark in row[0][1:-1] and mark in row[1][1:-1] for row in rows)
    marked = [(column, word) for row in rows for column, word in enumerate(row) if mark in word]
    return all(column == 2 and is_number(word) for column, word in marked)  # a decimal comma


def _parse_csv(text: str, separator: str, width: int) -> list[pa.StringArray] | None:
    """The columns, or None if a line has another number of cells. An empty line is empty cells."""
    from pyarrow import csv

    # The blank line in front keeps Arrow from taking the start of a name for a byte-order mark.
    content, names = f"\n{text}".encode(errors="surrogateescape"), list(map(str, range(width)))
    try:
        table = csv.read_csv(
            pa.py_buffer(content),
            csv.ReadOptions(column_names=names, block_size=len(content) + 1, use_threads=False),
            csv.ParseOptions(
                delimiter=separator, newlines_in_values=True, ignore_empty_lines=False
            ),
            csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()),
                check_utf8=False,
                strings_can_be_null=True,
                null_values=[b"\xff"],
            ),
        )
    except pa.ArrowInvalid:
        return None
    return [column.chunk(0)[1:] for column in table.combine_chunks().columns]


def text_array(texts: Sequence[str]) -> pa.StringArray:
    """As `pyarrow.array`, which would import pandas."""

    encoded = [text.encode() for text in texts]
    offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int32)
    return pa.StringArray.from_buffers(len(texts), *map(pa.py_buffer, (offsets, b"".join(encoded))))


def any_match(texts: pa.Array, pattern: str) -> bool:
    import pyarrow.compute as pc

    return bool(pc.any(pc.match_substring_regex(texts, pattern)).as_py())


def _without_blank_rows(columns: list[pa.StringArray]) -> list[pa.StringArray]:
    import pyarrow.compute as pc

    first = columns[0]
    if pc.min(pc.binary_length(first)).as_py() and not pc.any(pc.utf8_is_space(first)).as_py():
        return columns
    filled = (pc.binary_length(pc.utf8_trim_whitespace(column)).cast("bool") for column in columns)
    kept = reduce(pc.or_, filled)
    return [column.filter(kept) for column in columns]
