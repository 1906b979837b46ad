"""GEXF 1.2, Gephi's own format, with communities and levels as node attributes.

A result also gives its nodes the colours, places and sizes that they have in `plot.network`.
"""

from collections.abc import Iterator
from itertools import repeat
from typing import BinaryIO

import numpy as np

from coterie.core.version import __version__
from coterie.io.content import Content, name_texts
from coterie.io.node_labels import label_column
from coterie.io.plain_json import json_text
from coterie.io.writers._text import (
    XML_DECLARATION,
    write_pieces,
    xml_edges,
    xml_text,
    xml_values,
)

NAMESPACE = "http://www.gexf.net/1.2draft"
NEGATIVE_LOOKS = '<viz:color r="193" g="18" b="31"/><viz:shape value="dashed"/>'
SCALE = 20  # Gephi's nodes have a radius of about 10, where ours have about 0.5


def write_gexf(content: Content, stream: BinaryIO) -> None:
    write_pieces(stream, _document(content))


def _document(content: Content) -> Iterator[str]:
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
