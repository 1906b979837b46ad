"""Graphs in JSON: node-link (networkx, D3), Cytoscape, VOSviewer and Neo4j's APOC."""

import json
import re
from collections.abc import Hashable
from functools import lru_cache
from typing import Any

from coterie.core.errors import InputError
from coterie.core.graph import Graph
from coterie.io.readers.builder import GraphBuilder
from coterie.io.readers.options import Options
from coterie.io.readers.source import Source
from coterie.io.readers.text import listed
from coterie.io.readers.titles import role_pairs

Record = dict[str, Any]

_WRAPPERS = ("network", "elements", "graph")
_NODES, _LINKS = ("nodes", "items"), ("links", "edges", "rels", "relationships")
_NESTED = ("data", "properties", "attributes", "weights", "scores")
_NODE_KEYS = ("id", "key", "name", "label")


def read_json(source: Source, options: Options) -> Graph:
    try:
        document = _parse("".join(line for _, line in source.lines()))
        nodes, links = _records(document)
        builder = GraphBuilder(options, noun="Entry", typed=True)
        builder.directed = _is_directed(document, links)
        _add_graph(builder, nodes, links)
    except RecursionError:
        raise InputError("The JSON is nested too deeply to be a graph. Mend it.") from None
    if not (isinstance(document, dict) and "multigraph" in document and "nodes" in document):
        builder.name_numbered_nodes()  # but networkx's ids are its names
    return builder.build()


def _is_directed(document: Any, links: list[Record]) -> bool:
    """As networkx and the JSON Graph Format say, or as all of Neo4j's relationships are."""
    records = (document, document.get("graph")) if isinstance(document, dict) else ()
    declared = any(isinstance(each, dict) and each.get("directed") is True for each in records)
    return declared or any(link.get("type") == "relationship" for link in links[:1])


def _parse(text: str) -> Any:
    """One document or, if each line holds one, a list of them."""
    documents, end, gap = [], 0, re.compile(r"\s*")
    try:
        while (start := gap.match(text, end).end()) < len(text):  # type: ignore[union-attr]
            document, end = json.JSONDecoder().raw_decode(text, start)
            documents.append(document)
    except ValueError as error:
        raise InputError(f"The JSON is damaged or cut short ({error}). Mend it.") from None
    return documents[0] if len(documents) == 1 else documents


def _records(document: Any) -> tuple[list[Record], list[Record]]:
    """The nodes and the links, each with its nested attributes brought to the top."""
    while isinstance(document, dict) and not any(key in document for key in _LINKS):
        inner = next((document[key] for key in _WRAPPERS if document.get(key)), None)
        if inner is None:
            raise InputError(
                f"This JSON has the keys {listed(document)}, but no list of links or edges. "
                "Export the graph as node-link JSON, with nodes and links."
            )
        document = inner
    if isinstance(document, dict):
        nodes: Any = next((document[key] for key in _NODES if key in document), [])
        links = next(document[key] for key in _LINKS if key in document)
        if isinstance(nodes, dict):  # the JSON Graph Format has them by id
            nodes = [{"id": key} | _flat(node) for key, node in nodes.items()]
        return _flat_list(nodes), _flat_list(links)
    records = _flat_list(document)
    is_link = [record.get("type") != "node" and bool(_ends(tuple(record))) for record in records]
    if not any(is_link):
        raise InputError("No entry of this JSON has a source and a target. Give each link both.")
    return (
        [record for record, link in zip(records, is_link, strict=True) if not link],
        [record for record, link in zip(records, is_link, strict=True) if link],
    )


def _flat_list(entries: Any) -> list[Record]:
    if not isinstance(entries, list):
        raise InputError("This JSON has no lists of nodes and links. Export it as node-link JSON.")
    return list(map(_flat, entries))


def _flat(entry: Any) -> Record:
    if not isinstance(entry, dict):
        return {"id": entry}
    record = {
        key: value
        for key, value in entry.items()
        if key not in _NESTED or not isinstance(value, dict)
    }
    for key in (key for key in _NESTED if isinstance(entry.get(key), dict)):
        for name, value in entry[key].items():
            record[f"{key}.{name}" if name in record else name] = value
    return record


@lru_cache(100)
def _ends(keys: tuple[str, ...]) -> list[str]:
    pair = ["source", "target"]
    return (
        pair if {*pair} <= {*keys} else [keys[at] for pair in role_pairs(keys)[:1] for at in pair]
    )


def _id(value: Any) -> Hashable:
    """networkx writes a tuple as a list. D3 and Neo4j put a whole node in the place of its id."""
    if isinstance(value, dict):
        return _id(next((value[key] for key in _NODE_KEYS if key in value), None))
    return tuple(map(_id, value)) if isinstance(value, list) else value


def _add_graph(builder: GraphBuilder, nodes: list[Record], links: list[Record]) -> None:
    ends = [[_id(link.pop(key)) for key in _ends(tuple(link))] or [None, None] for link in links]
    named = {end for pair in ends for end in pair}
    key = _identifying_key(nodes, named)
    for entry, node in enumerate(nodes):
        position = builder.declare(entry if key is None else _id(node.pop(key, None)), entry + 1)
        if key is None and (labels := [name for name in _NODE_KEYS if name in node]):
            builder.labels[position] = _id(node.pop(labels[0]))
        for attribute, value in node.items():
            builder.set_node_value(attribute, value, position)
    # Cytoscape's ids are text, even where the ends of its edges are numbers.
    by_text = {str(name): name for name in builder.positions}
    for entry, (pair, link) in enumerate(zip(ends, links, strict=True), 1):
        source, target = (
            end if end in builder.positions else by_text.get(str(end), end) for end in pair
        )
        builder.link(source, target, entry)
        for attribute, value in link.items():
            if value is not None:
                builder.set_edge_value(attribute, value)


def _identifying_key(nodes: list[Record], ends: set[Hashable]) -> str | None:
    """The key whose values the links use, or None if they use positions, as early D3 does."""
    texts = set(map(str, ends))
    keys = [key for key in _NODE_KEYS if any(key in node for node in nodes)]
    for key in keys:
        if texts <= {str(_id(node.get(key))) for node in nodes}:
            return key
    numbered = any(type(node.get("id")) is int for node in nodes) and 0 not in ends
    by_position = all(type(end) is int and 0 <= end < len(nodes) for end in ends)
    return None if (by_position and not numbered) or not keys else keys[0]
