"""GEXF 1.1 to 1.3, Gephi's own format."""

from coterie.core.graph import Graph
from coterie.io.readers.builder import GraphBuilder, amended
from coterie.io.readers.options import Options
from coterie.io.readers.source import Source
from coterie.io.readers.weights import parse_weights
from coterie.io.readers.xml_events import xml_events


def read_gexf(source: Source, options: Options) -> Graph:
    builder = GraphBuilder(options)
    titles: dict[tuple[str, str | None], str] = {}
    node_defaults: dict[str, str] = {}
    owner, title, node, dynamic = "node", "", -1, False
    direction = "undirected"
    spells: list[str] = []  # the weights that the current edge has at different times
    for event, element, _ in xml_events(source):
        value = element.attributes.get
        match event, element.tag:
            case "start", "graph":
                dynamic, direction = value("mode") == "dynamic", value("defaultedgetype", direction)
            case "start", "attributes":
                owner = value("class", "node")
            case "start", "attribute":
                title = titles[owner, value("id")] = value("title") or value("id", "")
                if kind := value("type"):
                    (builder.node_types if owner == "node" else builder.edge_types)[title] = kind
            case "end", "default" if element.text:
                defaults = node_defaults if owner == "node" else builder.edge_defaults
                defaults[_edge_title(title) if owner == "edge" else title] = element.text
            case "start", "node":
                owner, node = "node", builder.declare(value("id"), element.line)
                builder.labels[node] = value("label", "")
                for attribute, default in node_defaults.items():
                    builder.set_node_value(attribute, default, node)
            case "start", "edge":
                owner, spells = "edge", []
                builder.directed = value("type", direction) == "directed"
                builder.link(value("source"), value("target"), element.line, value("weight"))
            case "start", "attvalue":
                key = value("for") or value("id", "")
                title, text = titles.get((owner, key), key), value("value", "")
                if owner == "node":
                    builder.set_node_value(title, text, node)
                elif _edge_title(title) == "weight":
                    spells.append(text)
                else:
                    builder.set_edge_value(title, text)
            case "end", "edge" if spells and options.weighted:
                builder.set_edge_value("weight", _total(spells, element.line))
    graph = builder.build()
    return (
        amended(graph, "The graph changes over time. All times were merged.") if dynamic else graph
    )


def _edge_title(title: str) -> str:
    return "weight" if title.lower() == "weight" else title


def _total(weights: list[str], line: int) -> float:
    return float(parse_weights(weights, lambda _: f"Line {line}").sum())
