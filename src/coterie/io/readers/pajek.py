"""Pajek: edges, arcs, lists and matrices, in one mode or two."""

import re
from dataclasses import dataclass, field

from coterie.core.errors import InputError
from coterie.core.graph import Graph
from coterie.core.spelling import option
from coterie.io.readers.builder import GraphBuilder
from coterie.io.readers.limits import check_declared
from coterie.io.readers.options import Options
from coterie.io.readers.source import Source
from coterie.io.readers.text import node_position, numbered, shown, tokens, whole_number

_LINKS = ("*edges", "*arcs", "*edgeslist", "*arcslist", "*matrix")
_NODE_DATA = ("*partition", "*vector", "*permutation", "*cluster", "*hierarchy")


@dataclass
class _Section:
    keyword: str
    line: int
    arguments: list[str]
    rows: list[tuple[int, str]] = field(default_factory=list)

    @property
    def relation(self) -> str:
        """Its name or number, in a heading such as `*Arcs :2 "likes"`."""
        named = self.arguments and self.arguments[0].startswith(":")
        return self.arguments[-1].lstrip(":") if named else ""


def read_pajek(source: Source, options: Options) -> Graph:
    vertices, *links = _network(source)
    counts = [whole_number(text, vertices.line) for text in vertices.arguments[:2] or [""]]
    n, first_mode = counts[0], counts[1] if counts[1:] and counts[1] < counts[0] else 0
    check_declared(n, source.size)
    builder = GraphBuilder(options, numbered(n))
    builder.modes = (first_mode, n - first_mode) if first_mode else None
    for line, text in vertices.rows:
        number, *rest = tokens(text)
        builder.labels[node_position(number, n, line)] = rest[0] if rest else ""
    if not links:
        raise InputError("There is no *Edges or *Arcs section. Is the file cut short?")
    layers = list(dict.fromkeys(section.relation for section in links if section.rows)) or [""]
    layer = layers[options.chosen_layer(layers)]
    for section in (section for section in links if section.relation == layer):
        if section.keyword == "*matrix":
            _add_matrix(builder, section, n, first_mode)
        else:
            _add_links(builder, section, n)
    return builder.build()


def _network(source: Source) -> list[_Section]:
    """The section of vertices and those of links. A project file's other data is passed over."""
    sections: list[_Section] = []
    current, in_network = _Section("", 0, []), True
    for line, text in source.statements(("%", "#", "/*")):
        if not text.startswith("*"):
            current.rows.append((line, text))
            continue
        keyword, *arguments = tokens(re.sub(r"^\*\s*([A-Za-z]+)", r"*\1 ", text))
        current = _Section(keyword.lower(), line, arguments)
        if current.keyword in ("*network", *_NODE_DATA):
            in_network = current.keyword == "*network"
        elif current.keyword == "*vertices" and in_network and sections:
            raise InputError(f"Line {line} starts a second network. Keep one in each file.")
        elif in_network and current.keyword in (_LINKS if sections else ("*vertices",)):
            sections.append(current)
        elif in_network and current.keyword != "*description":
            expected = "*Edges, *Arcs or *Matrix" if sections else "*Vertices"
            raise InputError(f"Line {line} has {shown(keyword)} where {expected} belongs. Mend it.")
    if not sections:
        raise InputError(f"There is no *Vertices line. Name the format with {option('format')}.")
    return sections


def _add_links(builder: GraphBuilder, section: _Section, n: int) -> None:
    for line, text in section.rows:
        first, *rest = text.split()
        node = node_position(first, n, line)
        if section.keyword.endswith("list"):
            for other in rest:
                builder.add_edge(node, node_position(other, n, line), line)
        elif rest:
            # Drawing hints, such as `c Blue`, and times, such as `[1-4]`, may follow the ends.
            weighted = len(rest) > 1 and not re.fullmatch(r"(?!nan|inf)[a-z]{1,4}\d?|\[.*", rest[1])
            weight = rest[1] if weighted else None
            builder.add_edge(node, node_position(rest[0], n, line), line, weight)
        else:
            raise InputError(f"Line {line} has only one end of an edge. Mend or remove it.")


def _add_matrix(builder: GraphBuilder, section: _Section, n: int, first_mode: int) -> None:
    height, width = first_mode or n, n - first_mode
    cells = ((line, value) for line, text in section.rows for value in text.split())
    count = sum(len(text.split()) for _, text in section.rows)
    if count != height * width:
        raise InputError(
            f"The matrix on line {section.line} has {count:,} values, not {height} x {width}. "
            "Is the file cut short?"
        )
    for index, (line, value) in enumerate(cells):
        builder.add_entry(index // width, first_mode + index % width, line, value)
