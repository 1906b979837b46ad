"""GEXF, Gephi's own format. Versions 1.1 to 1.3 are read, and 1.2 is written.

A result gives its nodes their communities as attributes, and the colours, places and sizes that
they have in `plot.network`.
"""

from collections.abc import Iterator
from itertools import repeat
from typing import BinaryIO

import numpy as np

from coterie.core.graph import Graph
from coterie.core.version import __version__
from coterie.io.content import Content, name_texts, write_pieces
from coterie.io.formats.xml_text import XML_DECLARATION, xml_edges, xml_events, xml_text, xml_values
from coterie.io.plain_json import json_text
from coterie.io.readers.builder import GraphBuilder, amend_reading
from coterie.io.readers.cell_values import parse_line
from coterie.io.readers.node_names import label_column
from coterie.io.readers.read_options import Options
from coterie.io.readers.source import Source

NAMESPACE = "http://www.gexf.net/1.2draft"
NEGATIVE_LOOKS = '<viz:color r="193" g="18" b="31"/><viz:shape value="dashed"/>'
SCALE = 20  # Gephi's nodes have a radius of about 10, where ours have about 0.5


def read_gexf(source: Source, options: Options) -> Graph:
    builder = GraphBuilder(options)
    titles: dict[tuple[str, str | None], str] = {}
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
                defaults = builder.node_defaults if owner == "node" else builder.edge_defaults
                defaults[_edge_title(title) if owner == "edge" else title] = element.text
            case "start", "node":
                owner, node = "node", builder.add_node(value("id"), element.line)
                builder.labels[node] = value("label", "")
            case "start", "edge":
                owner, spells = "edge", []
                builder.directed = value("type", direction) == "directed"
                values = [("weight", value("weight"))]
                builder.add_edge(value("source"), value("target"), element.line, values)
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
                builder.set_edge_value("weight", float(parse_line(spells, element.line).sum()))
    notes = ["The graph changes over time. All times were merged."] if dynamic else []
    return amend_reading(builder.build(), *notes)


def _edge_title(title: str) -> str:
    return "weight" if title.lower() == "weight" else title


def write_gexf(content: Content, stream: BinaryIO) -> None:
    write_pieces(stream, _gexf_pieces(content))


def _gexf_pieces(content: Content) -> Iterator[str]:
    edges = content.edges
    names = [xml_text(text) for text in name_texts(content.nodes)]
    attributes = content.node_attributes()
    title = "Label" if label_column(content.needed_graph()) == "Label" else "label"
    labels = xml_values(attributes.pop(title))[1] if title in attributes else names
    looks, columns = _node_looks(content), []
    yield XML_DECLARATION
    yield f'<gexf xmlns="{NAMESPACE}" xmlns:viz="{NAMESPACE}/viz" version="1.2">\n'
    yield f"<meta><creator>Coterie {__version__}</creator>"
    yield f"<description>{xml_text(json_text(content.about))}</description></meta>\n"
    direction = "directed" if edges.directed else "undirected"
    yield f'<graph defaultedgetype="{direction}" mode="static">\n<attributes class="node">\n'
    for number, (title, values) in enumerate(attributes.items()):
        kind, texts = xml_values(values)
        columns.append(texts)
        yield f'<attribute id="{number}" title="{xml_text(title)}" type="{kind}"/>\n'
    if edges.layers:
        yield '</attributes>\n<attributes class="edge">\n'
        yield '<attribute id="layer" title="layer" type="string"/>\n'
    yield "</attributes>\n<nodes>\n"
    for node, name in enumerate(names):
        yield f'<node id="{name}" label="{labels[node] or name}"><attvalues>'
        for number, texts in enumerate(columns):
            if (text := texts[node]) is not None:
                yield f'<attvalue for="{number}" value="{text}"/>'
        yield f"</attvalues>{next(looks)}</node>\n"
    yield "</nodes>\n<edges>\n"
    for number, (source, target, weight, layer) in enumerate(xml_edges(edges)):
        inner = f'<attvalues><attvalue for="layer" value="{layer}"/></attvalues>' if layer else ""
        inner += NEGATIVE_LOOKS if weight and weight < 0 else ""
        end = f' weight="{weight}"' if weight else ""
        end += f">{inner}</edge>" if inner else "/>"
        yield f'<edge id="{number}" source="{names[source]}" target="{names[target]}"{end}\n'
    yield "</edges>\n</graph>\n</gexf>\n"


def _node_looks(content: Content) -> Iterator[str]:
    """The `viz` elements of each node."""
    if content.result is None or not len(content.nodes):
        return repeat("")
    from coterie.report.arrangement import Arrangement

    arrangement = Arrangement(content)
    places = np.argsort(arrangement.order)
    colours = (bytes.fromhex(colour[1:]) for colour in arrangement.colours[places])
    points = arrangement.distinct_points()[places] * SCALE
    radii = arrangement.node_sizes[places] * SCALE * 0.55
    return (
        f'<viz:color r="{red}" g="{green}" b="{blue}"/>'
        f'<viz:position x="{x:.2f}" y="{y:.2f}" z="0"/><viz:size value="{radius:.2f}"/>'
        for (red, green, blue), (x, y), radius in zip(colours, points, radii, strict=True)
    )
