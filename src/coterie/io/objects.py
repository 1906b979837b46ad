"""Graphs that other libraries hold in memory. None of those libraries is imported to find out."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.sparse import coo_array, issparse

from coterie.core.cleaning import graph_from_edges, graph_from_matrix
from coterie.core.errors import InputError
from coterie.core.graph import Graph, Reading
from coterie.core.spelling import option
from coterie.io.readers.attributes import with_attributes
from coterie.io.readers.builder import amended
from coterie.io.readers.matrices import two_mode_graph
from coterie.io.readers.names import distinct_names
from coterie.io.readers.options import LAYOUTS, Options, choose
from coterie.io.readers.tables.frame_graphs import graph_from_frame
from coterie.io.readers.tables.frames import as_frame, is_table
from coterie.io.readers.tables.storage import TABLE_OPTIONS
from coterie.io.readers.text import listed, shown
from coterie.io.readers.weight_choice import attribute_weights


def graph_from_object(graph: Any, options: Options) -> Graph:
    if options.format not in (None, *LAYOUTS):
        raise InputError(
            f"For an object in memory, {option('format')} is one of {listed(LAYOUTS)}."
        )
    if isinstance(graph, Graph):
        options.only((), "a Graph")
        return graph if options.weighted else replace(graph, adjacency=graph.adjacency.sign())
    if issparse(graph) or isinstance(graph, np.ndarray):
        return _from_matrix(graph, options)
    if hasattr(type(graph), "obsp"):
        return _from_anndata(graph, options)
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


def _from_table(table: Any, options: Options) -> Graph:
    options.only(TABLE_OPTIONS, "a data frame")
    frame = as_frame(table)
    if not frame.shape[1]:
        raise InputError("The table has no columns. Give it a source and a target for each edge.")
    if _is_list_of_rows(table):
        frame = frame.infer_objects() if _is_square_of_numbers(table) else frame
        if frame.shape[1] in (3, 4) and any(isinstance(row[-1], Mapping) for row in table):
            rows = frame.iloc[:, [0, 1, -1]].to_numpy().tolist()  # without a multigraph's keys
            nodes = list(dict.fromkeys(end for row in rows for end in row[:2]))
            return _from_edges_with_data(nodes, rows, "edge list", options)
        if options.format is None and frame.shape[1] < 4 and isinstance(table[0], tuple):
            options = replace(options, format="edges")  # as networkx and igraph list them
    return amended(graph_from_frame(frame, options), source="data frame")


def _is_square_of_numbers(rows: Sequence[Sequence[Any]]) -> bool:
    return all(isinstance(row, list) and len(row) == len(rows) for row in rows)


def _from_matrix(matrix: Any, options: Options) -> Graph:
    if options.format in ("edges", "two-mode-edges") and not issparse(matrix):
        return _from_table(matrix, options)
    options.only(("format",), "a matrix")
    if options.format == "two-mode-matrix" and matrix.ndim == 2:
        height, width = matrix.shape
        return two_mode_graph(coo_array(matrix), range(height), range(width), options)
    matrix = matrix if options.weighted else matrix != 0
    return graph_from_matrix(matrix, reading=Reading(format="matrix"))


def _from_anndata(data: Any, options: Options) -> Graph:
    """The neighbour graph of the cells, found as scanpy's Leiden finds it."""
    options.only(("layer",), "AnnData")
    neighbours = data.uns.get(options.layer or "neighbors", {})
    key = neighbours.get("connectivities_key", options.layer or "connectivities")
    if options.layer is None and key not in data.obsp:
        raise InputError(
            "The AnnData has no neighbour graph. Run scanpy.pp.neighbors first, or name a matrix "
            f"of obsp with {option('layer')}."
        )
    keys = list(data.obsp)
    key = keys[choose(key, keys, "matrix in obsp called", "layer")]
    names, notes = distinct_names(data.obs_names.tolist(), range(data.n_obs))
    matrix = data.obsp[key] if options.weighted else data.obsp[key] != 0
    reading = Reading(format="AnnData", columns={"weight": key}, notes=tuple(notes))
    return graph_from_matrix(matrix, names, reading=reading)


def _from_networkx(graph: Any, options: Options) -> Graph:
    options.only(("weight",), "a networkx graph")
    result = _from_edges_with_data(list(graph), list(graph.edges(data=True)), "networkx", options)
    nodes = [data for _, data in graph.nodes(data=True)]
    keys = {key: None for data in nodes for key in data}
    return with_attributes(result, {key: [data.get(key) for data in nodes] for key in keys})


def _from_edges_with_data(
    nodes: list[Any], edges: list[Any], format: str, options: Options
) -> Graph:
    """Edges as networkx lists them: two nodes and a dictionary of attributes."""
    positions = {name: position for position, name in enumerate(nodes)}
    records = [
        data if isinstance(data, Mapping) else {} if data is None else {"weight": data}
        for *_, data in edges
    ]
    return _assemble(
        nodes,
        [(positions[source], positions[target]) for source, target, _ in edges],
        list({key: None for data in records for key in data}),
        lambda attribute: [data.get(attribute) for data in records],
        Reading(format=format),
        options,
    )


def _from_igraph(graph: Any, options: Options) -> Graph:
    options.only(("weight",), "an igraph graph")
    attributes = {key: graph.vs[key] for key in graph.vs.attributes()}
    ids = range(graph.vcount())
    labels = attributes.pop("name", None) or attributes.pop("_nx_name", ids)
    labels = [node if label is None else label for node, label in enumerate(labels)]
    names, notes = distinct_names(labels, ids)
    result = _assemble(
        names,
        graph.get_edgelist(),
        graph.es.attributes(),
        lambda attribute: graph.es[attribute],
        Reading(format="igraph", notes=tuple(notes)),
        options,
    )
    return with_attributes(result, attributes)


def _assemble(
    names: list[Any],
    pairs: list[tuple[int, int]],
    attributes: list[Any],
    values_of: Callable[[Any], list[Any]],
    reading: Reading,
    options: Options,
) -> Graph:
    sources, targets = np.array(pairs, np.int32).reshape(-1, 2).T

    def locate(edge: int) -> str:
        return f"The edge from {shown(names[sources[edge]])} to {shown(names[targets[edge]])}"

    weight, weights, notes = attribute_weights(attributes, values_of, locate, options)
    columns = {} if weight is None else {"weight": weight}
    reading = replace(reading, columns=columns, notes=(*reading.notes, *notes))
    return graph_from_edges(
        names, sources, targets, weights, reading=reading, locate=lambda edge: "An edge"
    )
