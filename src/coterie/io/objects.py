"""Graphs that other libraries hold in memory. None of those libraries is imported to find out."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.sparse import coo_array, issparse

from coterie.core.cleaning import drop_weights
from coterie.core.errors import InputError
from coterie.core.graph import Graph, Reading
from coterie.core.spelling import option
from coterie.io.bipartite import with_declared_modes
from coterie.io.formats.anndata_graphs import graph_from_anndata
from coterie.io.readers.builder import amend_reading, with_attributes
from coterie.io.readers.distances import refuse_distances
from coterie.io.readers.edge_rows import EdgeRows, graph_from_attributes
from coterie.io.readers.matrices import graph_of_matrix, two_mode_graph
from coterie.io.readers.node_names import distinct_names
from coterie.io.readers.point_graphs import graph_from_points, points_of_frame
from coterie.io.readers.read_options import (
    EDGE_OPTIONS,
    LAYOUTS,
    POINT_OPTIONS,
    TABLE_OPTIONS,
    Options,
)
from coterie.io.readers.tables.frames import as_frame, is_table
from coterie.io.readers.tables.table_graphs import graph_from_frame
from coterie.io.readers.text import quote, quote_all


def graph_from_object(graph: Any, options: Options) -> Graph:
    if options.format not in (None, *LAYOUTS):
        raise InputError(
            f"For an object in memory, {option('format')} is one of {quote_all(LAYOUTS)}."
        )
    if isinstance(graph, Graph):
        options.only((), "a Graph")
        if options.directed not in (None, graph.directed) or (graph.layers and not options.layered):
            raise InputError("A Graph keeps its direction and layers. Read its source again.")
        return graph if options.weighted else drop_weights(graph)
    if hasattr(type(graph), "obsp"):
        return graph_from_anndata(graph, options)
    if options.format == "points":
        return _from_points(graph, options)
    if issparse(graph) or isinstance(graph, np.ndarray):
        return _from_matrix(graph, options)
    if hasattr(type(graph), "is_multigraph"):
        return _from_networkx(graph, options)
    if hasattr(type(graph), "get_edgelist"):
        return _from_igraph(graph, options)
    if is_table(graph) or _is_list_of_rows(graph):
        return _from_table(graph, options)
    raise InputError(
        f"This {type(graph).__name__} is not a graph. Pass a path, a networkx or igraph graph, "
        "an adjacency matrix, or a data frame or list of edges."
    )


def _is_list_of_rows(graph: Any) -> bool:
    return isinstance(graph, list | tuple) and all(isinstance(row, list | tuple) for row in graph)


def _from_points(points: Any, options: Options) -> Graph:
    if issparse(points) or isinstance(points, np.ndarray):
        options.only(("format", *POINT_OPTIONS), "an array of points")
        return graph_from_points(points, None, options)
    if not (is_table(points) or isinstance(points, list | tuple)):
        raise InputError(f"This {type(points).__name__} holds no points. Pass an array or a frame.")
    options.only(("format", "source", "decimal", *POINT_OPTIONS), "a frame of points")
    return amend_reading(points_of_frame(as_frame(points), options), source="data frame")


def _from_table(table: Any, options: Options) -> Graph:
    options.only(TABLE_OPTIONS, "a data frame")
    frame = as_frame(table)
    if not frame.shape[1]:
        raise InputError("The table has no columns. Give it a source and a target for each edge.")
    if _is_list_of_rows(table):
        is_square = all(isinstance(row, list) and len(row) == len(table) for row in table)
        frame = frame.infer_objects() if is_square else frame
        if frame.shape[1] in (3, 4) and any(isinstance(row[-1], Mapping) for row in table):
            rows = frame.iloc[:, [0, 1, -1]].to_numpy().tolist()  # without a multigraph's keys
            nodes = list(dict.fromkeys(end for row in rows for end in row[:2]))
            return _from_edges_with_data(nodes, rows, "edge list", options)
        if options.format is None and frame.shape[1] < 4 and isinstance(table[0], tuple):
            options = replace(options, format="edges")  # as networkx and igraph list them
    return amend_reading(graph_from_frame(frame, options), source="data frame")


def _from_matrix(matrix: Any, options: Options) -> Graph:
    if options.format in ("edges", "two-mode-edges") and not issparse(matrix):
        return _from_table(matrix, options)
    options.only(("format",), "a matrix")
    if options.format == "two-mode-matrix" and matrix.ndim == 2:
        height, width = matrix.shape
        return two_mode_graph(coo_array(matrix), range(height), range(width), options)
    graph = graph_of_matrix(matrix, None, Reading(format="matrix"), options)
    return refuse_distances(graph, matrix, options)


def _from_networkx(graph: Any, options: Options) -> Graph:
    options.only(EDGE_OPTIONS, "a networkx graph")
    edges, directed = list(graph.edges(data=True)), _direction_of(graph, options)
    result = _from_edges_with_data(list(graph), edges, "networkx", options, directed)
    nodes = [data for _, data in graph.nodes(data=True)]
    keys = {key: None for data in nodes for key in data}
    attributes = {key: [data.get(key) for data in nodes] for key in keys}
    return with_declared_modes(with_attributes(result, attributes))


def _from_edges_with_data(
    nodes: list[Any], edges: list[Any], format: str, options: Options, directed: bool = False
) -> Graph:
    """Edges as networkx lists them: two nodes and a dictionary of attributes."""
    positions = {name: position for position, name in enumerate(nodes)}
    records = [
        data if isinstance(data, Mapping) else {} if data is None else {"weight": data}
        for *_, data in edges
    ]
    pairs = [(positions[source], positions[target]) for source, target, _ in edges]
    rows, keys = _edge_rows(nodes, pairs, directed), {key: None for data in records for key in data}

    def values_of(key: Any) -> list[Any]:
        return [data.get(key) for data in records]

    return graph_from_attributes(rows, list(keys), values_of, Reading(format=format), options)


def _from_igraph(graph: Any, options: Options) -> Graph:
    options.only(EDGE_OPTIONS, "an igraph graph")
    attributes = {key: graph.vs[key] for key in graph.vs.attributes()}
    ids = range(graph.vcount())
    labels = attributes.pop("name", None) or attributes.pop("_nx_name", ids)
    labels = [node if label is None else label for node, label in enumerate(labels)]
    names, notes = distinct_names(labels, ids)
    rows = _edge_rows(names, graph.get_edgelist(), _direction_of(graph, options))
    edges, reading = graph.es, Reading(format="igraph", notes=tuple(notes))
    result = graph_from_attributes(rows, edges.attributes(), edges.__getitem__, reading, options)
    return with_declared_modes(with_attributes(result, attributes))


def _edge_rows(names: list[Any], pairs: list[tuple[int, int]], directed: bool) -> EdgeRows:
    sources, targets = np.array(pairs, np.int32).reshape(-1, 2).T

    def locate(edge: int) -> str:
        return f"The edge from {quote(names[sources[edge]])} to {quote(names[targets[edge]])}"

    return EdgeRows(names, sources, targets, locate, directed)


def _direction_of(graph: Any, options: Options) -> bool:
    """Whether a graph is directed. An undirected one cannot be, as its ends have no order."""
    if options.directed and not graph.is_directed():
        raise InputError(f"The graph is undirected. Leave out {option('directed')}.")
    return bool(graph.is_directed())
