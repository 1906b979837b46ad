"""Text divided by commas, tabs, semicolons, bars or spaces."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice, takewhile

from coterie.core.errors import InputError
from coterie.core.spelling import option
from coterie.io.readers.limits import MAX_COLUMNS, check_row
from coterie.io.readers.names import tidy
from coterie.io.readers.source import Source
from coterie.io.readers.tables.arrow_text import (
    NULL,
    any_match,
    parse_csv,
    text_array,
    without_blank_rows,
)
from coterie.io.readers.tables.grid import Block, Grid, Row
from coterie.io.readers.text import shown, tokens
from coterie.io.readers.titles import role_pairs
from coterie.io.readers.weights import is_number
from coterie.io.spreadsheet_text import unguard

SPACES = " "
# `#word` may be a hashtag, so it is judged later, beside the other names.
_COMMENT = r"[ \t]*(?:(?:[#%]|//)(?:[ \t]|$)|##|%%|```|\|[ :]*---)"
_ENCLOSED = re.compile(r'"[^"]*"|\([^\s()]*\)')  # a mark in here is part of a name
_SEPARATORS = {"tab": "\t", r"\t": "\t", "semicolon": ";", "comma": ",", "bar": "|"}
_SEPARATORS |= {"space": SPACES, "spaces": SPACES}


class Delimited(Grid):
    def __init__(self, source: Source, separator: str | None) -> None:
        self.source = source
        lines = [line[:10_000].rstrip("\n") for _, line in islice(source.lines(), 300)]
        lines = list(filter(str.strip, lines))
        data = [line for line in lines if not re.match(_COMMENT, line)]
        self.separator = separator_of(separator) if separator is not None else _likeliest(data)
        self.spaced, self.continental = self.separator == SPACES, self.separator == ";"
        self.comments = [
            list(map(tidy, line.split(self.separator)))
            if self.separator in line and not self.spaced
            else re.split(r"[\s,;]+", line)
            for comment in takewhile(re.compile(_COMMENT).match, lines)
            for line in [comment.strip().lstrip("#% \t")]
        ]

    def name(self, cell: str) -> str:
        name = tidy(cell)
        return unguard(name) if name[:1] == "'" else name

    def blocks(self, first_line: int = 1, width: int = 0) -> Iterator[Block]:
        for line, text in self.source.blocks(first_line):
            text = text if self._is_standard(text) else self._standard(text, line)
            alike = width and "\r" not in text and self.separator.isascii()
            columns = parse_csv(text, self.separator, width) if alike else None
            yield Block(columns and without_blank_rows(columns), self._rows(text, line))

    def _rows(self, text: str, line: int) -> Iterator[Row]:
        """Arrow wants rows of one length, so it gets a line for each cell and a null per row."""
        lines = text.replace("\n", f"\n{NULL}\n").replace(self.separator, "\n")
        columns = parse_csv(lines, self.separator if self.separator.isascii() else "\x1f", 1)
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
                yield Row(line, row)
            line, start = line + 1 + breaks, stop + 1

    def _is_standard(self, text: str) -> bool:
        """Whether there is no comment, and each cell is bare or wholly quoted, on one line."""
        mark, quoted = rf"\x{{{ord(self.separator):x}}}", r'"(?:[^"\n]|"")*"'
        if any(sign in text for sign in "#%/`|") and any_match(
            text_array([text]), f"(?m)^{_COMMENT}"
        ):
            return False
        if self.spaced:
            cell = rf'(?:{quoted}|[^\s"#]\S*|#\S+)'
        elif '"' in text:
            cell = rf'(?:{quoted}| *(?:[^ "\n{mark}][^\n{mark}]*)?)'
        else:
            return True
        return any_match(text_array([text]), rf"^(?:(?:{cell}(?:{mark}{cell})*)?\n)*$")

    def _standard(self, text: str, line: int) -> str:
        """The lines as RFC 4180 has them. Comments become blank, and a break in a cell a CR."""
        if self.spaced:
            text = re.sub(rf"(?m)^{_COMMENT}.*", "", text)
            return (
                text
                if self._is_standard(text)
                else "\n".join(map(_single_spaced, text.split("\n")))
            )

        def mend(match: re.Match[str]) -> str:
            if match["stray"] and match["stray"].count('"') == 1:
                number = line + text.count("\n", 0, match.start())
                raise InputError(
                    f"Line {number} opens a quotation mark that does not close. Close or remove it."
                )
            # Text after the closing mark makes both a part of the name: "Weird Al" Yankovic.
            cell = _quoted(match["stray"]) if match["stray"] else match["quoted"] or ""
            return cell.replace("\n", "\r")

        inner = rf"[^\n{re.escape(self.separator)}]"
        cell = rf'(?P<quoted>"(?:[^"]|"")*+") *(?!{inner})|(?P<stray>"{inner}*)'
        return re.sub(rf"(?m)^{_COMMENT}.*|(?<!{inner}) *+(?:{cell})", mend, text)


def _quoted(cell: str) -> str:
    return '"' + cell.replace('"', '""') + '"'


def _single_spaced(line: str) -> str:
    if '"' in line:
        return " ".join(map(_quoted, tokens(line)))
    return " ".join(filter(None, line.partition(" # ")[0].replace("\t", " ").split(" ")))


def separator_of(given: str) -> str:
    separator = _SEPARATORS.get(str(given).lower(), given)
    if not isinstance(separator, str) or not re.fullmatch(r'[^"\r\n\0]', separator):
        raise InputError(
            f"{option('separator')} takes one character, 'tab' or 'space', not {shown(given)}."
        )
    return separator


def _likeliest(lines: list[str]) -> str:
    """The mark that divides the header, or else most lines alike. Spaces are the last resort."""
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
