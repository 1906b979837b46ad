"""What the text formats share: batched output, and text that is safe in XML."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice, repeat
from typing import IO, Any

import numpy as np

from coterie.core.errors import InputError
from coterie.core.kinds import Edges
from coterie.core.nodes import Nodes
from coterie.io.content import name_texts

BATCH = 50_000
XML_DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")

# Line ends and tabs are escaped because a parser turns them into spaces inside an attribute.
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"} | {
    space: f"&#{ord(space)};" for space in "\t\n\r"
}
_SPECIAL = re.compile(f"[{''.join(_ENTITIES)}]|{NOT_XML.pattern}")


def write_pieces(stream: IO[bytes], pieces: Iterable[str]) -> None:
    remaining = iter(pieces)
    while batch := list(islice(remaining, BATCH)):
        stream.write("".join(batch).encode())


def plain_values(array: np.ndarray) -> Iterator[Any]:
    """An array's entries as Python's own numbers, without a list of them all."""
    for start in range(0, len(array), BATCH):
        yield from array[start : start + BATCH].tolist()


def xml_edges(edges: Edges) -> Iterator[tuple[int, int, float | None, str | None]]:
    """Each edge's ends, and its weight and layer if the graph has those."""
    layers: Iterable[str | None] = repeat(None)
    if edges.layers is not None:
        names = list(map(xml_text, edges.layers.values))
        layers = map(names.__getitem__, plain_values(edges.layers.codes))
    weights = plain_values(edges.weights) if edges.weighted else repeat(None)
    return zip(
        plain_values(edges.sources), plain_values(edges.targets), weights, layers, strict=False
    )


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
