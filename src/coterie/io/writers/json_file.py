"""One JSON object with the provenance, the communities and the table's columns."""

import json
from dataclasses import asdict
from typing import Any, BinaryIO

from coterie.core.errors import InputError
from coterie.core.partition import Partition
from coterie.io.content import Content
from coterie.io.plain_json import json_value
from coterie.io.timeline_content import TimelineContent
from coterie.io.writers._text import write_pieces


def write_json(content: Content, stream: BinaryIO) -> None:
    if isinstance(content, TimelineContent):
        timeline = {"format": "coterie-timeline", **content.about, "snapshots": content.snapshots}
        document = json_value(timeline)
    else:
        document = _communities(content)
    lines = (f"{json.dumps(key)}: {json.dumps(value)}" for key, value in document.items())
    write_pieces(stream, ["{\n  ", ",\n  ".join(lines), "\n}\n"])


def _communities(content: Content) -> dict[str, Any]:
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
