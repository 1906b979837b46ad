"""GML. networkx refuses repeated edges and labels, which the classic files have."""

import re
from collections.abc import Iterator

from coterie.core.errors import InputError
from coterie.core.graph import Graph
from coterie.io.readers.builder import GraphBuilder
from coterie.io.readers.read_options import Options
from coterie.io.readers.source import Source
from coterie.io.readers.text import decode_entities, quote

_TOKEN = re.compile(r'"[^"]*"|#[^\r\n]*|\r\n?|\n|[\[\]"]|[^\s\[\]"]+')
_NUMBER = re.compile(r"(?ai)[+-]?((\d+\.?\d*|\.\d+)(e[+-]?\d+)?|inf|nan)")


def read_gml(source: Source, options: Options) -> Graph:
    builder = GraphBuilder(options)
    for kind, line, written in _records(source):
        if kind == "graph":
            builder.declare_direction(written.get("directed") == "1")
            continue
        values = {key: decode_entities(value.strip('"')) for key, value in written.items()}
        types = builder.node_types if kind == "node" else builder.edge_types
        for key, value in written.items():
            if types.get(key) != "string":
                types[key] = "number" if _NUMBER.fullmatch(value) else "string"
        if kind == "node":
            label = values.pop("label", "") or values.pop("name", "")
            builder.labels[builder.add_node(values.pop("id", None), line, values.items())] = label
        elif kind == "edge":
            ends = values.pop("source", None), values.pop("target", None)
            builder.add_edge(*ends, line, values.items())
    return builder.build()


def _records(source: Source) -> Iterator[tuple[str, int, dict[str, str]]]:
    """The kind, first line and values, as written, of the graph and each list directly in it."""
    open_lists: list[tuple[str, int, dict[str, str]]] = []
    graphs = 0
    stream = _tokens(source)
    for line, key in stream:
        if key == "]" and open_lists:
            closed = open_lists.pop()
            if len(open_lists) <= 1 and [*open_lists, closed][0][0] == "graph":
                yield closed
            continue
        _, value = next(stream, (line, "]"))
        if not (key[0].isalpha() or key[0] == "_") or value in ("]", '"'):
            raise InputError(
                f"Line {line} has {quote(key)} where GML has a key and a value. "
                "Is the file cut short?"
            )
        if value == "[":
            graphs += not open_lists and key.lower() == "graph"
            if graphs > 1:
                raise InputError(f"Line {line} starts a second graph. Keep one in each file.")
            open_lists.append((key.lower(), line, {}))
        elif open_lists:
            open_lists[-1][2][key] = value
    if open_lists:
        raise InputError(
            f"The list opened on line {open_lists[-1][1]} never closes. Is the file cut short?"
        )


def _tokens(source: Source) -> Iterator[tuple[int, str]]:
    line = 1
    for match in _TOKEN.finditer(source.text()):
        token = match[0]
        if token[0] in "\r\n":
            line += 1
        elif token[0] != "#":
            yield line, token
            line += token.count("\n")
