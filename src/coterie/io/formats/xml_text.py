"""XML as events with their lines, and values as text that is safe in XML.

Reading streams the file and expands no entity. GraphML and GEXF are written directly because
networkx takes 7 to 12 times as long, and holds the whole document in memory.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import repeat
from typing import Any
from xml.parsers import expat

import numpy as np

from coterie.core.errors import InputError
from coterie.core.kinds import Edges
from coterie.core.nodes import Nodes
from coterie.core.spelling import option
from coterie.io.content import name_texts, plain_values
from coterie.io.readers.source import Source

XML_DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")

# Line ends and tabs are escaped because a parser turns them into spaces inside an attribute.
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"} | {
    space: f"&#{ord(space)};" for space in "\t\n\r"
}
_SPECIAL = re.compile(f"[{''.join(_ENTITIES)}]|{NOT_XML.pattern}")


@dataclass(slots=True)
class Element:
    tag: str  # without its namespace
    attributes: dict[str, str]
    line: int
    pieces: list[str] = field(default_factory=list)
    position: int = -1  # of the node or edge that the reader made of it

    @property
    def text(self) -> str:
        return "".join(self.pieces).strip()


def xml_events(source: Source) -> Iterator[tuple[str, Element, Element]]:
    """("start" or "end", element, parent) in the file's order. Text is complete at the end."""
    events: list[tuple[str, Element, Element]] = []
    stack = [Element("", {}, 0)]
    parser = expat.ParserCreate()

    def start(tag: str, attributes: dict[str, str]) -> None:
        line = parser.CurrentLineNumber
        stack.append(Element(tag.rpartition(":")[2], attributes, line))
        events.append(("start", stack[-1], stack[-2]))

    def refuse_entity(*_: object) -> None:
        raise InputError(
            f"Line {parser.CurrentLineNumber} defines an XML entity or default, which could "
            "expand without bound. Remove the DOCTYPE."
        )

    def keep_text(text: str) -> None:
        if stack[-1].pieces or not text.isspace():
            stack[-1].pieces.append(text)

    parser.StartElementHandler = start
    parser.EndElementHandler = lambda _: events.append(("end", stack.pop(), stack[-1]))
    parser.CharacterDataHandler = keep_text
    parser.EntityDeclHandler = parser.AttlistDeclHandler = refuse_entity
    for block in _blocks(source):
        try:
            parser.Parse(block, not block)
        except InputError:
            raise
        except (expat.ExpatError, LookupError, ValueError) as error:
            raise InputError(
                f"The XML is damaged or cut short ({error}). Mend it or, if that line holds an "
                f"accent, name the encoding with {option('encoding')}."
            ) from None
        yield from events
        events.clear()


def _blocks(source: Source) -> Iterator[bytes | str]:
    """Bytes, so that the file's own declaration counts, unless the user named an encoding."""
    if source.encoding in (None, "utf-8"):
        with source.open() as file:
            yield file.read(2**20).lstrip()
            yield from iter(partial(file.read, 2**20), b"")
    else:
        yield from (line for _, line in source.lines())
    yield b""


def xml_edges(edges: Edges) -> Iterator[tuple[int, int, float | None, str | None]]:
    """Each edge's ends, and its weight and layer if the graph has those."""
    layers: Iterable[str | None] = repeat(None)
    if edges.layers is not None:
        names = list(map(xml_text, edges.layers.values))
        layers = map(names.__getitem__, plain_values(edges.layers.codes))
    weights = plain_values(edges.weights) if edges.weighted else repeat(None)
    ends = plain_values(edges.sources), plain_values(edges.targets)
    return zip(*ends, weights, layers, strict=False)


def xml_text(text: str) -> str:
    """Text for an element or a quoted attribute."""
    return _SPECIAL.sub(_entity, text)


def check_xml_names(nodes: Nodes) -> None:
    for text in filter(NOT_XML.search, name_texts(nodes)):
        xml_text(text)


def _entity(found: re.Match[str]) -> str:
    if found[0] not in _ENTITIES:
        raise InputError(
            f"XML cannot hold the character {found[0]!r} in {found.string[:60]!r}. Remove it, or "
            "write CSV or JSON."
        )
    return _ENTITIES[found[0]]


def xml_values(values: list[Any]) -> tuple[str, list[str | None]]:
    """The type of a column, in the words of GraphML and GEXF, and the text of its values."""
    kinds = {_xml_type(kind) for kind in set(map(type, values)) - {type(None)}}
    kind = "double" if kinds == {"long", "double"} else kinds.pop() if len(kinds) == 1 else "string"
    if kind == "long" and any(value and not -(2**63) <= value < 2**63 for value in values):
        kind = "string"
    spell = {
        "boolean": lambda value: "true" if value else "false",
        "long": str,
        "double": lambda value: repr(float(value)).replace("inf", "Infinity"),
        "string": lambda value: xml_text(str(value)),
    }[kind]
    return kind, [None if value is None else spell(value) for value in values]


def _xml_type(kind: type) -> str:
    if issubclass(kind, bool | np.bool_):
        return "boolean"
    if issubclass(kind, int | np.integer):
        return "long"
    return "double" if issubclass(kind, float | np.floating) else "string"
