"""Readers, writers, and converters for other libraries."""

from pathlib import Path
from typing import Any

from coterie.core.graph import Graph
from coterie.core.spelling import keywords_belong_to
from coterie.io.file_graphs import FORMATS, read_files
from coterie.io.groups import read_groups
from coterie.io.node_attributes import with_node_table
from coterie.io.objects import graph_from_object
from coterie.io.readers.builder import amend_reading
from coterie.io.readers.distances import distance_note
from coterie.io.readers.paths import are_paths
from coterie.io.readers.read_options import READ_KEYWORDS, Options

__all__ = ["FORMATS", "read", "read_groups"]


@keywords_belong_to("ct.read, as in ct.detect(ct.read(data, ...))", READ_KEYWORDS)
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
    return read_input(
        graph,
        format=format,
        source=source,
        target=target,
        weight=weight,
        separator=separator,
        decimal=decimal,
        header=header,
        encoding=encoding,
        sheet=sheet,
        layer=layer,
        layer_column=layer_column,
        directed=directed,
        neighbours=neighbours,
        metric=metric,
        nodes=nodes,
    )


def read_input(given: Any, /, encoding: str = "utf-8", nodes: Any = None, **keywords: Any) -> Graph:
    """As `read`, but it also takes `time`, and errors do not name the function to call."""
    options = Options.of(**keywords)
    if isinstance(given, str) and given == "karate" and not Path(given).is_file():
        graph = _karate(options)
    elif are_paths(given):
        graph = read_files(given if isinstance(given, list | tuple) else [given], options, encoding)
    else:
        graph = graph_from_object(given, options)
    if not isinstance(given, Graph) and (notes := distance_note(graph, options)):
        graph = amend_reading(graph, *notes)
    return graph if nodes is None else with_node_table(graph, nodes, encoding, options.decimal)


def _karate(options: Options) -> Graph:
    import networkx as nx

    club = nx.karate_club_graph()
    for member in club:
        club.nodes[member].clear()  # attributes would load pandas
    return amend_reading(graph_from_object(club, options), source="karate", format="example")
