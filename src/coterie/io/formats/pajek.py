"""Pajek: edges, arcs, lists and matrices, in one mode or two; and Infomap's dialect of it."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from coterie.core.errors import InputError
from coterie.core.graph import Graph
from coterie.core.kinds import Modes
from coterie.core.spelling import option
from coterie.io.bipartite import with_modes
from coterie.io.readers.builder import GraphBuilder
from coterie.io.readers.limits import check_declared
from coterie.io.readers.read_options import Options
from coterie.io.readers.source import Source
from coterie.io.readers.text import (
    decode_entities,
    node_position,
    numerals,
    quote,
    tokens,
    whole_number,
)

_LAYERED = ("*intra", "*inter", "*multilayer", "*multiplex")
_LINKS = ("*edges", "*arcs", "*edgeslist", "*arcslist", "*matrix", "*links", "*bipartite")
_NODE_DATA = ("*partition", "*vector", "*permutation", "*cluster", "*hierarchy")
_HINT = re.compile(r"(?!nan|inf)[a-z]{1,4}\d?|\[.*")


@dataclass
class _Section:
    keyword: str
    line: int
    arguments: list[str]
    rows: list[tuple[int, str]] = field(default_factory=list)

    @property
    def relation(self) -> list[str]:
        """The number and any name in a heading such as `*Arcs :2 "likes"`. Without one, it is 0."""
        text = " ".join(self.arguments)
        return text[1:].split(maxsplit=1) if re.match(r":\s*\S", text) else ["0"]

    def links(self) -> Iterator[tuple[str | None, int, list[str]]]:
        """The relation, line and words of each row. A link between two layers has no relation."""
        for line, text in self.rows:
            words = text.split()
            if self.keyword == "*intra" or words[0].endswith(":"):
                yield words[0].rstrip(":"), line, words[1:]
            elif self.keyword in _LAYERED:
                within = self.keyword != "*inter" and words[2:3] == words[:1]
                yield words[0] if within else None, line, [*words[1:2], *words[3:]]
            else:
                yield self.relation[0], line, words


def read_pajek(source: Source, options: Options) -> Graph:
    vertices, *sections = _network(source)
    if not sections:
        raise InputError("There is no *Edges or *Arcs section. Is the file cut short?")
    counts = [whole_number(text, vertices.line) for text in vertices.arguments[:2]]
    check_declared(counts[0] if counts else 0, source.size)
    rows = [(line, tokens(text)) for line, text in vertices.rows]
    # Infomap needs no count, and takes any whole numbers for ids.
    ids = sorted({whole_number(words[0], line) for line, words in rows})
    n = counts[0] if counts else None
    known = map(str, ids) if n in (None, len(ids)) else numerals(n or 0)
    builder = GraphBuilder(replace(options, layer=None), known)
    for line, (number, *rest) in rows:
        builder.labels[_position(builder, number, n, line)] = decode_entities("".join(rest[:1]))
    first_mode = counts[1] if counts[1:] and counts[1] < counts[0] else 0
    relation = _choose_relation(sections, options, builder.notes)
    for section in sections:
        builder.directed = section.keyword.startswith("*arcs") or (
            section.keyword == "*matrix" and not first_mode
        )
        if section.keyword != "*matrix":
            _add_links(builder, section, relation, n)
        elif section.relation[0] == relation:
            _add_matrix(builder, section, len(builder.positions), first_mode)
    for section in (section for section in sections if section.keyword == "*bipartite"):
        second = whole_number("".join(section.arguments), section.line)  # the first id of that mode
        first_mode = sum(int(number) < second for number in builder.positions)
    graph = builder.build()
    if not first_mode:
        return graph
    return with_modes(graph, Modes.of(graph.nodes[:first_mode], graph.nodes[first_mode:]))


def _position(builder: GraphBuilder, text: str, n: int | None, line: int) -> int:
    if (position := builder.positions.get(text)) is not None:
        return position
    number = whole_number(text, line) if n is None else node_position(text, n, line) + 1
    return builder.position(str(number))


def _choose_relation(sections: list[_Section], options: Options, notes: list[str]) -> str:
    """The number of a relation, given by that number or by its name."""
    names = {
        each.relation[0]: decode_entities(each.relation[1])
        for each in sections
        if each.relation[1:]
    }
    found = Counter(relation for section in sections for relation, *_ in section.links())
    if between := found.pop(None, 0):
        notes.append(f"Links between layers, which were not read: {between:,}.")
    numbers = sorted(map(str, found), key=lambda number: (len(number), number)) or ["0"]
    layers = [names.get(number, number) for number in numbers]
    number = numbers[options.choose_layer(layers, numbers)]
    notes += [f"Layer {quote(names.get(number, number))} was read."] if numbers[1:] else []
    return number


def _network(source: Source) -> list[_Section]:
    """The section of vertices and those of links. A project file's other data is passed over."""
    sections: list[_Section] = []
    current, in_network = _Section("", 0, []), True
    for line, text in source.statements(("%", "#", "/*")):
        if not text.startswith("*"):
            current.rows.append((line, text))
            continue
        keyword, *arguments = tokens(re.sub(r"^\*\s*([A-Za-z]+)", r"*\1 ", text))
        current = _Section(keyword.lower().replace("*nodes", "*vertices"), line, arguments)
        if current.keyword in ("*network", *_NODE_DATA):
            in_network = current.keyword == "*network"
        elif current.keyword == "*vertices" and in_network and sections:
            raise InputError(f"Line {line} starts a second network. Keep one in each file.")
        elif in_network and current.keyword in ("*vertices", *_LINKS, *_LAYERED):
            if not sections and current.keyword != "*vertices":
                sections.append(_Section("*vertices", line, []))
            sections.append(current)
        elif in_network and current.keyword != "*description":
            expected = "*Edges, *Arcs or *Matrix" if sections else "*Vertices"
            raise InputError(f"Line {line} has {quote(keyword)} where {expected} belongs. Mend it.")
    if not sections:
        raise InputError(f"There is no *Vertices line. Name the format with {option('format')}.")
    return sections


def _add_links(builder: GraphBuilder, section: _Section, relation: str, n: int | None) -> None:
    listing = section.keyword.endswith("list")
    for own, line, words in section.links():
        if own != relation:
            continue
        if len(words) < 2 - listing:
            raise InputError(f"Line {line} has only one end of an edge. Mend or remove it.")
        ends = words if listing else words[:2]
        node, *others = (_position(builder, word, n, line) for word in ends)
        # Drawing hints, such as `c Blue`, and times, such as `[1-4]`, may follow the ends.
        weighted = not listing and words[2:] and not _HINT.fullmatch(words[2])
        for other in others:
            builder.add_edge_at(node, other, line, words[2] if weighted else None)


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
