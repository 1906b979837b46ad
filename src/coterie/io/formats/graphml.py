"""GraphML, read as networkx, igraph, Gephi, Cytoscape and yEd write it.

A result gives its nodes their communities and levels as attributes.
"""

import re
from collections.abc import Iterator, Sequence
from typing import BinaryIO

from coterie.core.errors import InputError
from coterie.core.graph import Graph
from coterie.io.content import Content, name_texts, write_pieces
from coterie.io.formats.xml_text import (
    XML_DECLARATION,
    Element,
    xml_edges,
    xml_events,
    xml_text,
    xml_values,
)
from coterie.io.plain_json import json_text
from coterie.io.readers.builder import GraphBuilder
from coterie.io.readers.read_options import Options
from coterie.io.readers.source import Source
from coterie.io.readers.text import quote_all

# The schema wants an NMTOKEN. These are its characters up to Latin-1.
_ID = re.compile(r"[A-Za-z0-9._:\xc0-\xd6\xd8-\xf6\xf8-\xff-]+")


def read_graphml(source: Source, options: Options) -> Graph:
    builder = GraphBuilder(options)
    titles: dict[str | None, str] = {}
    defaults_by_scope = {"node": builder.node_defaults, "edge": builder.edge_defaults}
    groups: dict[str | None, str] = {}  # the label of each of yEd's groups, by its id
    members: dict[int, str | None] = {}
    open_nodes: list[Element] = []
    defaults_directed: list[bool] = []  # the default of each open graph
    graphs = 0
    for event, element, parent in xml_events(source):
        value = element.attributes.get
        match event, element.tag, parent.tag:
            case "start", "graph", _:
                defaults_directed.append(value("edgedefault") == "directed")
                if (graphs := graphs + (parent.tag == "graphml")) > 1:
                    raise InputError(
                        f"Line {element.line} starts a second graph. Keep one in each file."
                    )
            case "end", "graph", _:
                defaults_directed.pop()
            case "start", "hyperedge", _:
                raise InputError(f"Line {element.line} has a hyperedge. Write it as pairs.")
            case "end", "key", _:
                titles[value("id")] = title = value("attr.name") or value("id", "")
                for scope, types in ("node", builder.node_types), ("edge", builder.edge_types):
                    if value("for", "all") in (scope, "all") and (kind := value("attr.type")):
                        # networkx declares a key for each type that an attribute has.
                        types[title] = _common_type(types.get(title, kind), kind)
            case "end", "default", "key" if element.text:
                key = parent.attributes.get
                for scope, defaults in defaults_by_scope.items():
                    if key("for", "all") in (scope, "all"):
                        defaults[key("attr.name") or key("id", "")] = element.text
            case "start", "node", "graph":
                if value("yfiles.foldertype"):
                    groups[value("id")] = ""
                else:
                    element.position = builder.add_node(value("id"), element.line)
                    if open_nodes:
                        members[element.position] = open_nodes[-1].attributes.get("id")
                open_nodes.append(element)
            case "end", "node", "graph":
                open_nodes.pop()
            case "start", "edge", "graph":
                directed = value("directed")
                builder.directed = directed in ("true", "1") if directed else defaults_directed[-1]
                values = [("weight", value("weight"))]
                builder.add_edge(value("source"), value("target"), element.line, values)
            case "end", "data", "node" if element.text and parent.position >= 0:
                title = titles.get(value("key"), value("key", ""))
                builder.set_node_value(title, element.text, parent.position)
            case "end", "data", "edge":
                title = titles.get(value("key"), value("key", ""))
                if element.text or title.lower() == "weight":
                    builder.set_edge_value(title, element.text)
            case "end", "NodeLabel", _ if element.text and open_nodes:
                if (node := open_nodes[-1]).position >= 0:
                    builder.set_node_value("label", element.text, node.position)
                else:  # a group's second label is that of its closed form
                    group = node.attributes.get("id")
                    groups[group] = groups[group] or element.text
    _add_groups(builder, groups, members)
    if builder.node_values.get("name") == dict(enumerate(builder.positions)):
        builder.labels = builder.node_values.pop("name")  # it only repeats the ids
    builder.name_numbered_nodes()
    return builder.build()


def _common_type(one: str, other: str) -> str:
    if {one, other} <= {"int", "long", "float", "double"} and one != other:
        return "double"
    return one if one == other else "string"


def _add_groups(
    builder: GraphBuilder, groups: dict[str | None, str], members: dict[int, str | None]
) -> None:
    """A group is an attribute of its members. It is a node only if an edge ends at it."""
    title = "yEd group" if "group" in builder.node_values else "group"
    for node, group in members.items():
        if group in groups:
            builder.set_node_value(title, groups[group] or group, node)
    linked = [group for group in groups if group in builder.positions]
    for group in linked:
        builder.set_node_value("label", groups[group], builder.add_node(group, 0))
    if linked:
        names = quote_all((groups[group] or group for group in linked), 3)
        builder.notes.append(f"Groups read as nodes, as edges end at them: {names}.")


def write_graphml(content: Content, stream: BinaryIO) -> None:
    write_pieces(stream, _graphml_pieces(content))


def _graphml_pieces(content: Content) -> Iterator[str]:
    edges = content.edges
    names = [xml_text(text) for text in name_texts(content.nodes)]
    ids = names if all(map(_ID.fullmatch, names)) else [f"n{at}" for at in range(len(names))]
    attributes = content.node_attributes(reserved=["name"])
    columns: dict[str, Sequence[str | None]] = {"name": names}
    yield XML_DECLARATION + '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    yield _key("coterie", "graph", "coterie", "string")
    yield _key("name", "node", "name", "string")
    for number, (title, values) in enumerate(attributes.items()):
        kind, columns[f"d{number}"] = xml_values(values)
        yield _key(f"d{number}", "node", title, kind)
    if edges.weighted:
        yield _key("weight", "edge", "weight", "double")
    if edges.layers:
        yield _key("layer", "edge", "layer", "string")
    yield f'<graph edgedefault="{"directed" if edges.directed else "undirected"}">\n'
    yield f'<data key="coterie">{xml_text(json_text(content.about))}</data>\n'
    for node, node_id in enumerate(ids):
        yield f'<node id="{node_id}">'
        for key, texts in columns.items():
            if (text := texts[node]) is not None:
                yield f'<data key="{key}">{text}</data>'
        yield "</node>\n"
    for source, target, weight, layer in xml_edges(edges):
        data = f'<data key="weight">{weight}</data>' if weight else ""
        data += f'<data key="layer">{layer}</data>' if layer else ""
        end = f">{data}</edge>" if data else "/>"
        yield f'<edge source="{ids[source]}" target="{ids[target]}"{end}\n'
    yield "</graph>\n</graphml>\n"


def _key(key: str, owner: str, title: str, kind: str) -> str:
    return f'<key id="{key}" for="{owner}" attr.name="{xml_text(title)}" attr.type="{kind}"/>\n'
