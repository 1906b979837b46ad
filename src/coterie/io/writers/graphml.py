"""GraphML, with communities and levels as node attributes."""

import re
from collections.abc import Iterator, Sequence
from typing import BinaryIO

from coterie.io.content import Content, name_texts
from coterie.io.plain_json import json_text
from coterie.io.writers._text import (
    XML_DECLARATION,
    write_pieces,
    xml_edges,
    xml_text,
    xml_values,
)

# The schema wants an NMTOKEN. These are its characters up to Latin-1.
_ID = re.compile(r"[A-Za-z0-9._:\xc0-\xd6\xd8-\xf6\xf8-\xff-]+")


def write_graphml(content: Content, stream: BinaryIO) -> None:
    write_pieces(stream, _document(content))


def _document(content: Content) -> Iterator[str]:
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
