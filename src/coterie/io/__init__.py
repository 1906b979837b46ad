"""Readers, writers, and converters for other libraries."""

from dataclasses import fields
from pathlib import Path
from typing import Any

from coterie.core.graph import Graph
from coterie.core.spelling import keywords_belong_to
from coterie.io.objects import graph_from_object
from coterie.io.readers.builder import amended
from coterie.io.readers.formats import FORMATS, read_files
from coterie.io.readers.options import Options
from coterie.io.readers.paths import are_paths
from coterie.io.readers.tables.added_nodes import with_node_table
from coterie.io.readers.tables.groups import read_groups

__all__ = ["FORMATS", "read", "read_groups"]


@keywords_belong_to(
    "ct.read, as in ct.detect(ct.read(data, ...))",
    [*(field.name for field in fields(Options)), "encoding", "nodes"],
)
def read(
    graph: Any,
    /,
    *,
    format: str | None = None,
    source: str | int | None = None,
    target: str | int | None = None,
    weight: str | int | bool | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    header: bool | None = None,
    encoding: str = "utf-8",
    sheet: str | int | None = None,
    layer: str | int | None = None,
    layer_column: str | int | bool | None = None,
    directed: bool | None = None,
    neighbours: int | None = None,
    metric: str | None = None,
    nodes: Any = None,
) -> Graph:
    """A Graph from a file or from another library. Its `reading` says what was read and cleaned.

    Args:
        graph: A path, "-" for standard input, or the example "karate"; a folder, pattern or list
            of the parts of a table; a networkx or igraph graph, an adjacency matrix, an AnnData or
            a Graph; or edges, as a list, a data frame or anything with an Arrow stream.
        format: One of `FORMATS`, where the content and the extension do not tell. With "points",
            each row of a table or array is a node, which is linked to its nearest.
        source: The column of each edge's first end, or of points' names; by name or number.
        target: The column of its other end.
        weight: The column or edge attribute of the weights. False or "none" ignores weights.
        separator: The character between cells, or "tab" or "space".
        decimal: The decimal mark, "." or ",", for numbers such as 1,234.
        header: Whether the first row of the table names its columns.
        encoding: The encoding of text files.
        sheet: The sheet of a workbook, by name or by number from 1.
        layer: Read only this layer, or this graph or matrix of an AnnData.
        layer_column: The column or edge attribute of the layers, if its title is not `layer` or
            `relation`. False or "none" ignores layers.
        directed: Whether edges go from source to target. By default the format or object says.
        neighbours: How many others each point is linked to; by default 15.
        metric: For points: "euclidean", "standardised", "cosine", "correlation" or "manhattan".
        nodes: A file or data frame of nodes, which adds lone nodes and attributes.

    Returns:
        The Graph. A Graph that is passed in without options comes back as it is.

    Examples:
        >>> import coterie as ct
        >>> ct.read([("ann", "bo"), ("bo", "cy")])
        <Graph: 3 nodes, 2 edges>
    """
    options = Options(
        format=None if format is None else str(format).lower(),
        source=source,
        target=target,
        weight=None if isinstance(weight, bool) or _is_none(weight) else weight,
        weighted=weight is not False and not _is_none(weight),
        separator=separator,
        decimal=decimal,
        header=header,
        sheet=sheet,
        layer=layer,
        layer_column=None
        if isinstance(layer_column, bool) or _is_none(layer_column)
        else layer_column,
        layered=layer_column is not False and not _is_none(layer_column),
        directed=directed,
        neighbours=neighbours,
        metric=metric,
    )
    if isinstance(graph, str) and graph == "karate" and not Path(graph).is_file():
        result = _karate(options)
    elif are_paths(graph):
        result = read_files(
            graph if isinstance(graph, list | tuple) else [graph], options, encoding
        )
    else:
        result = graph_from_object(graph, options)
    return result if nodes is None else with_node_table(result, nodes, encoding, decimal)


def _is_none(weight: object) -> bool:
    return isinstance(weight, str) and weight.lower() == "none"


def _karate(options: Options) -> Graph:
    import networkx as nx

    club = nx.karate_club_graph()
    for member in club:
        club.nodes[member].clear()  # attributes would load pandas
    return amended(graph_from_object(club, options), source="karate", format="example")
