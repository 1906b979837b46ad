"""Add the lone nodes and the attributes of a table of nodes to a graph."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from coterie.core.errors import InputError
from coterie.core.graph import Graph
from coterie.core.kinds import Modes
from coterie.core.nodes import Nodes
from coterie.io.readers.attributes import typed
from coterie.io.readers.builder import amended
from coterie.io.readers.names import NAME_TITLES, are_names, are_serial, distinct_names, look_alikes
from coterie.io.readers.options import Options
from coterie.io.readers.source import Source
from coterie.io.readers.tables.node_table import NodeIndex, node_column, none_in_graph, opened_nodes
from coterie.io.readers.tables.table import Cells, Table
from coterie.io.readers.text import listed, numbered, shown
from coterie.io.readers.titles import TOTALS, key
from coterie.io.readers.weight_choice import unused_note
from coterie.io.readers.weights import refuse_doubtful_points


def with_node_table(graph: Graph, given: Any, encoding: str, decimal: str | None) -> Graph:
    """The graph with the table's attributes, and with the nodes that only the table has."""
    import pandas as pd

    index = NodeIndex(graph)
    with opened_nodes(given, index, encoding, names_suffice=True) as table:
        # Netzschleuder's names may be numbers too, but its edges use the index.
        indexed = isinstance(given, Source) and table.titles[:1] == ["index"]
        column = 0 if indexed else node_column(table, index)
        # The names stand in for columns of lists, so that the other columns keep their places.
        cells = table.load([column if at in table.nested else at for at in range(table.width)])
        table.notes += unused_note(
            "Columns of lists", [*map(table.title, sorted(table.nested))], False
        )
        names = cells.column(column)
        found = index.find(names)
        if found[-1:] == [None] and key(str(names[-1])) in TOTALS and table.width > 1:
            table.notes.append(f"The last row, {shown(names.pop())}, was left out as a total.")
            found.pop()
        rows = _row_of_each_node(table, names, found, graph.n_nodes)
        if table.width > 1 and graph.n_nodes and names and found.count(None) == len(found):
            raise none_in_graph(names, graph)
        columns = _attributes(table, cells, column, decimal)
    attributes = pd.DataFrame() if graph.attributes is None else graph.attributes
    attributes = attributes.reset_index(drop=True).reindex(range(len(rows)))
    for title, values in columns.items():
        attributes[title] = [None if row < 0 else values[row] for row in rows]
    added = _like([names[row] for row in rows[graph.n_nodes :]], graph.nodes)
    edges = graph.adjacency
    indptr = np.pad(edges.indptr, (0, len(added)), "edge")
    graph = replace(
        graph,
        nodes=Nodes.of((*graph.nodes, *added)),
        adjacency=csr_array((edges.data, edges.indices, indptr), shape=(len(rows),) * 2),
        attributes=attributes if attributes.shape[1] else None,
        modes=graph.modes and _with_unknown_mode(graph.modes, added),
    )
    examples = f" ({listed(added, 3)})" if added else ""
    counts = (
        f"Nodes added by the node table: {len(added):,}{examples}. "
        f"Nodes that it lacks: {rows.count(-1):,}."
    )
    alike = [note for note in look_alikes(graph.nodes, "nodes") if note not in graph.reading.notes]
    return amended(graph, *table.notes, counts, *alike)


def with_own_node_table(graph: Graph, nodes: Source, options: Options) -> Graph:
    """A table that came with the edges also names the nodes, as a graph file's labels do."""
    graph = with_node_table(graph, nodes, nodes.encoding, options.decimal)
    graph = amended(graph, f"The nodes are those of {shown(nodes.path)}.")
    attributes, ids = graph.attributes, list(graph.nodes)
    if attributes is None or not isinstance(ids[0], str) or not are_serial(ids):
        return graph
    for title in (title for title in NAME_TITLES if title in attributes):
        if are_names(attributes[title].dropna(), len(ids)):
            labels = attributes[title].fillna(dict(enumerate(ids))).tolist()
            names, notes = distinct_names(labels, ids)
            attributes = attributes.drop(columns=title)
            attributes = attributes if "id" in attributes else attributes.assign(id=ids)
            return amended(replace(graph, nodes=Nodes.of(names), attributes=attributes), *notes)
    return graph


def _with_unknown_mode(modes: Modes, added: list[Any]) -> Modes:
    sides = np.pad(modes.sides, (0, len(added)), constant_values=-1)
    return modes._replace(sides=sides, ids=(*modes.ids, *added))


def _attributes(
    table: Table, cells: Cells, names: int, decimal: str | None
) -> dict[str, Sequence[Any]]:
    """The values of each column but that of the names, by its title."""
    titles, _ = distinct_names(list(map(table.title, range(table.width))), numbered(table.width))
    columns: dict[str, Any] = {
        titles[at]: cells.column(at)
        for at in range(table.width)
        if at != names
        and at not in table.nested
        and (table.titles[at] if any(table.titles) else table.sampled(at))
    }
    if table.typed:
        return columns
    if table.continental and decimal is None:
        if any(value and re.fullmatch(r"-?[\d.]+,\d+", value) for value in cells.values):
            decimal = ","
        for values in columns.values():
            texts = [value or "0" for value in values]
            refuse_doubtful_points(texts, table.locate, decimal, "number")
    return {title: typed(values, decimal) for title, values in columns.items()}


def _row_of_each_node(table: Table, names: list[Any], found: list[int | None], n: int) -> list[int]:
    """For the graph's nodes and then the new ones, the row that describes each, or -1."""
    rows, seen = [-1] * n, set()
    for row, (name, position) in enumerate(zip(names, found, strict=True)):
        if name is None:
            raise InputError(f"{table.locate(row)} has no node. Mend or remove it.")
        if name in seen and table.width > 1:
            raise InputError(f"{table.locate(row)} repeats the node {shown(name)}. Keep one row.")
        if position is not None:
            rows[position] = row
        elif name not in seen:
            rows.append(row)
        seen.add(name)
    return rows


def _like(names: list[Any], nodes: Nodes) -> list[Any]:
    """New names as integers if the graph's are, and as text if the graph's are."""
    kinds = set(map(type, nodes))
    if kinds == {str}:
        return list(map(str, names))
    whole = kinds == {int} and all(isinstance(name, str) and name.isdecimal() for name in names)
    return list(typed(names)) if whole else names
