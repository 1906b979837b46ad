"""CSV and TSV, in UTF-8 with a header."""

import re
from collections.abc import Iterable, Iterator
from typing import BinaryIO

from coterie.core.arrays import Ints
from coterie.core.nodes import NodeArray, Nodes
from coterie.io.content import Content, name_texts, plain_values, write_pieces
from coterie.io.spreadsheet_text import guard

# More is quoted than the separator needs, since readers guess separators, trim spaces and skip
# comments. The csv module cannot be asked for that.
_NEEDS_QUOTES = re.compile(r'[",;\t\r\n]|\A[\s#%\ufeff]|\s\Z|\A\Z')


def write_csv(content: Content, stream: BinaryIO, separator: str = ",") -> None:
    table = content.table
    columns = _name_columns(content.nodes, table.names.values())
    for column in table.values.values():
        columns.append(map(_number, plain_values(column)))
    for values, codes in table.texts.values():
        texts = ["" if value is None else name_cell(str(value)) for value in values]
        columns.append(map(texts.__getitem__, plain_values(codes)))
    write_pieces(stream, [separator.join(table.header), "\n"])
    write_pieces(stream, (separator.join(row) + "\n" for row in zip(*columns, strict=True)))


def write_tsv(content: Content, stream: BinaryIO) -> None:
    write_csv(content, stream, "\t")


def _name_columns(nodes: Nodes, columns: Iterable[Ints]) -> list[Iterator[str]]:
    if isinstance(nodes, NodeArray):  # too many to hold as text
        return [map(name_cell, map(str, plain_values(nodes.values[each]))) for each in columns]
    cells = list(map(name_cell, name_texts(nodes)))
    return [map(cells.__getitem__, plain_values(each)) for each in columns]


def name_cell(text: str) -> str:
    return text if text.isalnum() else _quote_if_needed(guard(text))


def _quote_if_needed(text: str) -> str:
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def _number(value: float | None) -> str:
    return "" if value is None else str(value)
