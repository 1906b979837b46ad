"""UCINET's DL language: matrices, edge lists and node lists, in one mode or two, in layers."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from coterie.core.errors import InputError
from coterie.core.graph import Graph
from coterie.core.kinds import Modes
from coterie.io.bipartite import with_modes
from coterie.io.readers.builder import GraphBuilder, amend_reading
from coterie.io.readers.limits import check_declared
from coterie.io.readers.matrices import two_mode_names
from coterie.io.readers.node_names import tidy_name
from coterie.io.readers.read_options import Options
from coterie.io.readers.source import Source
from coterie.io.readers.text import node_position, numerals, quote, whole_number

_Line = tuple[int, list[str]]

_WORD = re.compile(r'"([^"]*)"|([^\s,]+)')
_KIND = r"(?:(row|col|level|matrix)(?:umn)?\s+)?"
_LABELS = re.compile(rf"\b{_KIND}labels\s*:", re.IGNORECASE)
_EMBEDDED = re.compile(rf"\b{_KIND}labels\s*(?:[:=]\s*)?embedded:?", re.IGNORECASE)
_DATA = re.compile(r"\bdata\s*:", re.IGNORECASE)
_SHORT = {"fm": "fullmatrix", "uh": "upperhalf", "lh": "lowerhalf", "el1": "edgelist1"}
_SHORT |= {"el2": "edgelist2", "nl1": "nodelist1", "nl2": "nodelist2"}


@dataclass
class _Mode:
    """The nodes along the rows or along the columns."""

    size: int
    labels: list[str]
    offset: int = 0
    _positions: dict[str, int] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if len(self.labels) > self.size:
            raise InputError(
                f"There are {len(self.labels):,} labels for {self.size:,} nodes. "
                "Put labels that hold spaces in double quotes."
            )
        self._positions = {label.casefold(): node for node, label in enumerate(self.labels)}

    @property
    def names(self) -> list[str]:
        return self.labels + numerals(self.size)[len(self.labels) :]

    def find(self, word: str, line: int, embedded: bool) -> int:
        if not embedded:
            return self.offset + node_position(word, self.size, line)
        node = self._positions.setdefault(word.casefold(), len(self.labels))  # as UCINET does
        if node == self.size:
            raise InputError(
                f"Line {line} names {quote(word)}, one more than the {self.size:,} nodes "
                "declared. Mend either."
            )
        if node == len(self.labels):
            self.labels.append(word)
        return self.offset + node


@dataclass
class _Heading:
    format: str
    rows: _Mode
    columns: _Mode
    layers: list[str]
    diagonal: bool
    row_labels_embedded: bool
    column_labels_embedded: bool


def read_ucinet(source: Source, options: Options) -> Graph:
    text, data = _split(source)
    heading = _heading(text, source.size)
    layer = options.choose_layer(heading.layers)
    rows, columns = heading.rows, heading.columns
    builder = GraphBuilder(replace(options, layer=None), numerals(columns.offset + columns.size))
    add = _add_lists if "list" in heading.format else _add_matrix
    add(builder, heading, data, layer)
    names = rows.names if columns is rows else two_mode_names(rows.names, columns.names)
    builder.labels = dict(enumerate(names))
    graph = builder.build()
    graph = graph if columns is rows else with_modes(graph, Modes.of(rows.names, columns.names))
    notes = [f"Layer {quote(heading.layers[layer])} was read."] if heading.layers[1:] else []
    return amend_reading(graph, *notes)


def _words(text: str) -> list[str]:
    return [tidy_name(quoted or bare) for quoted, bare in _WORD.findall(text)]


def _split(source: Source) -> tuple[str, list[_Line]]:
    """The text before `DATA:`, and the rows after it."""
    before: list[str] = []
    lines = source.statements(())
    for line, text in lines:
        before.append((parts := _DATA.split(text, maxsplit=1))[0])
        if parts[1:]:
            rows = ((number, _words(rest)) for number, rest in [(line, parts[1]), *lines])
            return " ".join(" ".join(before).split()), [row for row in rows if row[1]]
    raise InputError("There is no DATA: line. Is the file cut short?")


def _heading(text: str, file_size: int) -> _Heading:
    embedded = {kind.lower() for kind in _EMBEDDED.findall(text)}
    settings, *lists = _LABELS.split(_EMBEDDED.sub(" ", text))
    labels: dict[str, list[str]] = {}
    for kind, words in zip(lists[::2], lists[1::2], strict=True):
        words, *more = re.split(r"(?i)\b(?=(?:format|diagonal) ?=)", words, maxsplit=1)
        labels[(kind or "").lower()], settings = _words(words), " ".join([settings, *more])
    given = dict(re.findall(r"\b(n|nr|nc|nm|format|diagonal)\b[ =,]+(\w+)", settings.lower()))
    sizes = {key: whole_number(given[key], 1) for key in ("n", "nr", "nc", "nm") if key in given}
    height, width = sizes.get("nr", sizes.get("n")), sizes.get("nc", sizes.get("n"))
    if not height or not width:
        raise InputError("The heading does not count the nodes. Add N=, or NR= and NC=.")
    check_declared(max(height, width, sizes.get("nm", 1)), file_size)
    format = given.get("format", "fullmatrix")
    if (format := _SHORT.get(format, format)) not in _SHORT.values():
        raise InputError(f"DL's {quote(format)} is not read. Use {', '.join(_SHORT.values())}.")
    rows = columns = _Mode(height, labels.get("") or labels.get("row") or [])
    same_labels = labels.get("row") and labels.get("row") == labels.get("col")
    if height != width or format.endswith("2") or not ("n" in sizes or same_labels):
        columns = _Mode(width, labels.get("col", []), offset=height)
    elif not rows.labels:
        rows = columns = _Mode(height, labels.get("col", []))
    named = labels.get("level") or labels.get("matrix") or []
    layers = numerals(sizes.get("nm") or 1)
    return _Heading(
        format,
        rows,
        columns,
        layers=named if len(named) == len(layers) else layers,
        diagonal=given.get("diagonal") not in ("absent", "no"),
        row_labels_embedded=bool(embedded & {"", "row"}),
        column_labels_embedded=bool(embedded & {"", "col"}),
    )


def _add_lists(builder: GraphBuilder, heading: _Heading, data: list[_Line], layer: int) -> None:
    current = 0
    for line, (first, *rest) in data:
        if first == "!":
            current += 1
            continue
        node = heading.rows.find(first, line, heading.row_labels_embedded)
        is_edge = heading.format.startswith("edge")
        if (is_edge and len(rest) > 2) or current >= len(heading.layers):
            raise InputError(f"Line {line} holds more than the heading declares. Mend either.")
        for word in rest[:1] if is_edge else rest:
            other = heading.columns.find(word, line, heading.column_labels_embedded)
            if current == layer:
                builder.add_edge_at(node, other, line, rest[1] if is_edge and rest[1:] else None)


def _add_matrix(builder: GraphBuilder, heading: _Heading, data: list[_Line], layer: int) -> None:
    stream = ((line, word) for line, words in data for word in words if word != "!")
    for current in range(len(heading.layers)):
        for row, column, line, value in _cells(heading, stream):
            if current == layer:
                builder.add_entry(row, column, line, value)
    for line, _ in stream:
        raise InputError(f"Line {line} holds more than the heading declares. Mend either.")


def _cells(
    heading: _Heading, stream: Iterator[tuple[int, str]]
) -> Iterator[tuple[int, int, int, str]]:
    """The row, column, line and value of each cell of one matrix, whose rows may wrap."""

    def take() -> tuple[int, str]:
        for item in stream:
            return item
        raise InputError("The matrix has fewer values than declared. Is the file cut short?")

    def node(mode: _Mode, index: int, embedded: bool) -> int:
        if not embedded:
            return mode.offset + index
        line, label = take()
        return mode.find(label, line, embedded)

    width = heading.columns.size
    columns = [node(heading.columns, at, heading.column_labels_embedded) for at in range(width)]
    for index in range(heading.rows.size):
        row = node(heading.rows, index, heading.row_labels_embedded)
        start = index if heading.format == "upperhalf" else 0
        stop = min(index + 1, width) if heading.format == "lowerhalf" else width
        for at in range(start, stop):
            if heading.diagonal or at != index:
                yield row, columns[at], *take()
