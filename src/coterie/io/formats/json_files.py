"""JSON. Graphs are read from it, and communities are written to it and read back.

The graphs are node-link JSON (networkx, D3) and those of Cytoscape, VOSviewer and Neo4j's APOC.
"""

import json
import re
from collections.abc import Hashable
from dataclasses import asdict
from functools import lru_cache
from typing import Any, BinaryIO

import numpy as np

from coterie.core.errors import InputError
from coterie.core.graph import Graph
from coterie.core.partition import Partition
from coterie.core.spelling import spell_for_caller
from coterie.io.content import Content, TimelineContent, write_pieces
from coterie.io.plain_json import json_value
from coterie.io.readers.builder import GraphBuilder
from coterie.io.readers.read_options import Options
from coterie.io.readers.source import Source, load_source, named_errors
from coterie.io.readers.text import quote_all
from coterie.io.readers.titles import role_pairs

JsonObject = dict[str, Any]

_WRAPPERS = ("network", "elements", "graph")
_NODES, _LINKS = ("nodes", "items"), ("links", "edges", "rels", "relationships")
_NESTED = ("data", "properties", "attributes", "weights", "scores")
_NODE_KEYS = ("id", "key", "name", "label")


def read_json(source: Source, options: Options) -> Graph:
    try:
        document = _parse(source.text())
        nodes, links = _records(document)
        builder = GraphBuilder(options, noun="Entry", typed=True)
        builder.directed = _is_directed(document, links)
        _add_graph(builder, nodes, links)
    except RecursionError:
        raise InputError("The JSON is nested too deeply to be a graph. Mend it.") from None
    if not (isinstance(document, dict) and "multigraph" in document and "nodes" in document):
        builder.name_numbered_nodes()  # but networkx's ids are its names
    return builder.build()


def _is_directed(document: Any, links: list[JsonObject]) -> bool:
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


def _records(document: Any) -> tuple[list[JsonObject], list[JsonObject]]:
    """The nodes and the links, each with its nested attributes brought to the top."""
    while isinstance(document, dict) and not any(key in document for key in _LINKS):
        inner = next((document[key] for key in _WRAPPERS if document.get(key)), None)
        if inner is None:
            raise InputError(
                f"This JSON has the keys {quote_all(document)}, but no list of links or edges. "
                "Export the graph as node-link JSON, with nodes and links."
            )
        document = inner
    if isinstance(document, dict):
        nodes: Any = next((document[key] for key in _NODES if key in document), [])
        links = next(document[key] for key in _LINKS if key in document)
        if isinstance(nodes, dict):  # the JSON Graph Format has them by id
            nodes = [{"id": key} | _flat(node) for key, node in nodes.items()]
        return _flat_list(nodes), _flat_list(links)
    nodes, links = [], []
    for record in _flat_list(document):
        (links if record.get("type") != "node" and _ends(tuple(record)) else nodes).append(record)
    if not links:
        raise InputError("No entry of this JSON has a source and a target. Give each link both.")
    return nodes, links


def _flat_list(entries: Any) -> list[JsonObject]:
    if not isinstance(entries, list):
        raise InputError("This JSON has no lists of nodes and links. Export it as node-link JSON.")
    return list(map(_flat, entries))


def _flat(entry: Any) -> JsonObject:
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
    if "source" in keys and "target" in keys:
        return ["source", "target"]
    return [keys[at] for pair in role_pairs(keys)[:1] for at in pair]


def _id(value: Any) -> Hashable:
    """networkx writes a tuple as a list. D3 and Neo4j put a whole node in the place of its id."""
    if isinstance(value, dict):
        return _id(next((value[key] for key in _NODE_KEYS if key in value), None))
    return tuple(map(_id, value)) if isinstance(value, list) else value


def _add_graph(builder: GraphBuilder, nodes: list[JsonObject], links: list[JsonObject]) -> None:
    ends = [[_id(link.pop(key)) for key in _ends(tuple(link))] or [None, None] for link in links]
    named = {end for pair in ends for end in pair}
    key = _identifying_key(nodes, named)
    for entry, node in enumerate(nodes):
        node_id = entry if key is None else _id(node.pop(key, None))
        if key is None and (labels := [name for name in _NODE_KEYS if name in node]):
            builder.labels[entry] = _id(node.pop(labels[0]))
        builder.add_node(node_id, entry + 1, node.items())
    # Cytoscape's ids are text, even where the ends of its edges are numbers.
    by_text = {str(name): name for name in builder.positions}
    for entry, (pair, link) in enumerate(zip(ends, links, strict=True), 1):
        source, target = (
            end if end in builder.positions else by_text.get(str(end), end) for end in pair
        )
        builder.add_edge(source, target, entry, link.items())


def _identifying_key(nodes: list[JsonObject], ends: set[Hashable]) -> str | None:
    """The key whose values the links use, or None if they use positions, as early D3 does."""
    texts = set(map(str, ends))
    keys = [key for key in _NODE_KEYS if any(key in node for node in nodes)]
    for key in keys:
        if texts <= {str(_id(node.get(key))) for node in nodes}:
            return key
    numbered = any(type(node.get("id")) is int for node in nodes) and 0 not in ends
    by_position = all(type(end) is int and 0 <= end < len(nodes) for end in ends)
    return None if (by_position and not numbered) or not keys else keys[0]


def write_json(content: Content, stream: BinaryIO) -> None:
    if isinstance(content, TimelineContent):
        timeline = {"format": "coterie-timeline", **content.about, "snapshots": content.snapshots}
        document = json_value(timeline)
    else:
        document = _communities_document(content)
    lines = (f"{json.dumps(key)}: {json.dumps(value)}" for key, value in document.items())
    write_pieces(stream, ["{\n  ", ",\n  ".join(lines), "\n}\n"])


def _communities_document(content: Content) -> dict[str, Any]:
    result = content.result
    if result is None:
        raise InputError("JSON is for communities. Write a graph as CSV, GraphML or GEXF.")
    names = [json_value(name) for name in content.nodes]
    document: dict[str, Any] = {
        "format": "coterie-communities",
        **json_value(content.about),
        "kind": type(result).__name__.lower(),
        "nodes": names,
        "communities": [[names[at] for at in members.tolist()] for members in result.members],
    }
    if result.changes is not None:
        document["numbers"], document["next_number"] = result.numbers.tolist(), result.next_number
        document["changes"] = json_value(asdict(result.changes))
    if isinstance(result, Partition):
        document["labels"] = result.labels.tolist()
        document["levels"] = {str(k): labels.tolist() for k, labels in content.levels.items()}
        for name in ("strays", "confidence", "stability"):
            values = getattr(result, name)
            document[name] = None if values is None else values.tolist()
    elif result.strengths is not None:
        document["strengths"] = [shares.tolist() for shares in result.strengths]
    for title, column in content.mode_columns.items():
        document[title] = list(map(json_value, column.tolist()))
    document["directed"] = content.graph is not None and content.graph.directed
    return document


def read_json_communities(path: Any) -> Any:
    """A frame with a row for each membership. Of a timeline, the last snapshot counts."""
    import pandas as pd

    with named_errors(path):
        try:
            document = json.loads(load_source(path).text())
            document = document["snapshots"][-1] if "snapshots" in document else document
            groups = document["communities"]
            numbers = document.get("numbers", range(len(groups)))
            rows = [
                (tuple(name) if isinstance(name, list) else name, number)
                for number, names in zip(numbers, groups, strict=True)
                for name in names
            ]
            frame = pd.DataFrame(rows, columns=["node", "community"])
            if "strengths" in document:
                frame["strength"] = np.concatenate(document["strengths"])
            return frame.assign(next_number=document.get("next_number", 0))
        except InputError:
            raise
        except (ValueError, LookupError, TypeError):
            cure = spell_for_caller("result.write(path)", "coterie detect -o")
            raise InputError(f"It holds no communities. Give a file from `{cure}`.") from None
