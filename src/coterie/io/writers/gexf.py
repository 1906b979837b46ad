"""GEXF 1.2, Gephi's own format, with communities and levels as node attributes."""

from collections.abc import Iterator
from typing import BinaryIO

from coterie.core.version import __version__
from coterie.io.content import Content, name_texts
from coterie.io.plain_json import json_text
from coterie.io.writers._text import (
    XML_DECLARATION,
    write_pieces,
    xml_edges,
    xml_text,
    xml_values,
)


def write_gexf(content: Content, stream: BinaryIO) -> None:
    write_pieces(stream, _document(content))


def _document(content: Content) -> Iterator[str]:
    edges = content.edges
    names = [xml_text(text) for text in name_texts(content.nodes)]
    attributes = content.node_attributes()
    labels = xml_values(attributes.pop("label"))[1] if "label" in attributes else names
    columns = []
    yield XML_DECLARATION + '<gexf xmlns="http://www.gexf.net/1.2draft" version="1.2">\n'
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
        yield "</attvalues></node>\n"
    yield "</nodes>\n<edges>\n"
    for number, (source, target, weight, layer) in enumerate(xml_edges(edges)):
        end = f' weight="{weight}"' if weight else ""
        end += (
            f'><attvalues><attvalue for="layer" value="{layer}"/></attvalues></edge>'
            if layer
            else "/>"
        )
        yield f'<edge id="{number}" source="{names[source]}" target="{names[target]}"{end}\n'
    yield "</edges>\n</graph>\n</gexf>\n"
