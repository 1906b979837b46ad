"""Add the attributes, features and lone nodes of a table or an array to a graph."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, TypeGuard

import numpy as np
from scipy.sparse import csr_array, load_npz

from coterie.core.errors import InputError
from coterie.core.graph import Graph
from coterie.core.kinds import Modes
from coterie.core.nodes import Nodes
from coterie.io.atomic import PathLike, expand_user
from coterie.io.node_index import NodeIndex
from coterie.io.readers.builder import amend_reading
from coterie.io.readers.cell_values import infer_type, refuse_ambiguous_points
from coterie.io.readers.node_names import (
    NAME_TITLES,
    are_names,
    are_serial,
    distinct_names,
    look_alikes,
)
from coterie.io.readers.read_options import Options
from coterie.io.readers.source import Source, display_name, library_errors, named_errors
from coterie.io.readers.tables.node_table import node_column, open_node_table
from coterie.io.readers.tables.table import Cells, Table
from coterie.io.readers.text import numerals, quote, quote_all
from coterie.io.readers.titles import TOTALS, title_key
from coterie.io.readers.weight_choice import unused_note

_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".parquet", ".npy", ".npz", ".gz")


def with_node_table(
    graph: Graph, given: Any, encoding: str | None = None, decimal: str | None = None
) -> Graph:
    """The graph with the table's attributes, and with the nodes that only the table has."""
    import pandas as pd

    index = NodeIndex(graph)
    with open_node_table(given, index, encoding, names_suffice=True) as table:
        # Netzschleuder's names may be numbers too, but its edges use the index.
        indexed = isinstance(given, Source) and table.titles[:1] == ["index"]
        column = 0 if indexed else node_column(table, index)
        # The names stand in for columns of lists, so that the other columns keep their places.
        cells = table.load([column if at in table.nested else at for at in range(table.width)])
        nested = [table.title(at) for at in sorted(table.nested)]
        table.notes += unused_note("Columns of lists", nested)
        names = cells.column(column)
        found = index.find(names)
        if found[-1:] == [None] and title_key(str(names[-1])) in TOTALS and table.width > 1:
            table.notes.append(f"The last row, {quote(names.pop())}, was left out as a total.")
            found.pop()
        rows = _row_of_each_node(table, names, found, graph.n_nodes)
        if table.width > 1 and graph.n_nodes and names and found.count(None) == len(found):
            raise index.none_found(names)
        columns = _attributes(table, cells, column, decimal)
    attributes = pd.DataFrame() if graph.attributes is None else graph.attributes
    attributes = attributes.reset_index(drop=True).reindex(range(len(rows)))
    for title, values in columns.items():
        attributes[title] = [None if row < 0 else values[row] for row in rows]
    added = _cast_names([names[row] for row in rows[graph.n_nodes :]], graph.nodes)
    edges = graph.adjacency
    indptr = np.pad(edges.indptr, (0, len(added)), "edge")
    graph = replace(
        graph,
        nodes=Nodes.of((*graph.nodes, *added)),
        adjacency=csr_array((edges.data, edges.indices, indptr), shape=(len(rows),) * 2),
        attributes=attributes if attributes.shape[1] else None,
    )
    if modes := graph.modes:  # the mode of an added node is unknown
        sides = np.pad(modes.sides, (0, len(added)), constant_values=-1)
        graph = replace(graph, modes=Modes(modes.titles, sides, (*modes.ids, *added)))
    notes = table.notes
    if added:
        notes.append(f"Nodes added by the node table: {len(added):,} ({quote_all(added, 3)}).")
    if lacking := rows.count(-1):
        notes.append(f"Nodes that the node table lacks: {lacking:,}.")
    alike = [note for note in look_alikes(graph.nodes, "nodes") if note not in graph.reading.notes]
    return amend_reading(graph, *notes, *alike)


def with_own_node_table(graph: Graph, nodes: Source, options: Options) -> Graph:
    """A table that came with the edges also names the nodes, as a graph file's labels do."""
    graph = with_node_table(graph, nodes, nodes.encoding, options.decimal)
    graph = amend_reading(graph, f"The nodes are those of {quote(nodes.path)}.")
    attributes, ids = graph.attributes, list(graph.nodes)
    if attributes is None or not isinstance(ids[0], str) or not are_serial(ids):
        return graph
    for title in (title for title in NAME_TITLES if title in attributes):
        if are_names(attributes[title].dropna(), len(ids)):
            labels = attributes[title].fillna(dict(enumerate(ids))).tolist()
            names, notes = distinct_names(labels, ids)
            attributes = attributes.drop(columns=title)
            attributes = attributes if "id" in attributes else attributes.assign(id=ids)
            graph = replace(graph, nodes=Nodes.of(names), attributes=attributes)
            return amend_reading(graph, *notes)
    return graph


def _attributes(
    table: Table, cells: Cells, names: int, decimal: str | None
) -> dict[str, Sequence[Any]]:
    """The values of each column but that of the names, by its title."""
    titles, _ = distinct_names(list(map(table.title, range(table.width))), numerals(table.width))
    columns: dict[str, Any] = {
        titles[at]: cells.column(at)
        for at in range(table.width)
        if at != names
        and at not in table.nested
        and (table.titles[at] if any(table.titles) else table.sample_of(at))
    }
    if table.typed:
        return columns
    if table.semicolons and decimal is None:
        if any(value and re.fullmatch(r"-?[\d.]+,\d+", value) for value in cells.values):
            decimal = ","
        for values in columns.values():
            texts = [value or "0" for value in values]
            refuse_ambiguous_points(texts, table.locate, decimal, "number")
    return {title: infer_type(values, decimal) for title, values in columns.items()}


def _row_of_each_node(table: Table, names: list[Any], found: list[int | None], n: int) -> list[int]:
    """For the graph's nodes and then the new ones, the row that describes each, or -1."""
    rows, seen = [-1] * n, set()
    for row, (name, position) in enumerate(zip(names, found, strict=True)):
        if name is None:
            raise InputError(f"{table.locate(row)} has no node. Mend or remove it.")
        if name in seen and table.width > 1:
            raise InputError(f"{table.locate(row)} repeats the node {quote(name)}. Keep one row.")
        if position is not None:
            rows[position] = row
        elif name not in seen:
            rows.append(row)
        seen.add(name)
    return rows


def _cast_names(names: list[Any], nodes: Nodes) -> list[Any]:
    """New names as integers if the graph's are, and as text if the graph's are."""
    kinds = set(map(type, nodes))
    if kinds == {str}:
        return list(map(str, names))
    whole = kinds == {int} and all(isinstance(name, str) and name.isdecimal() for name in names)
    return list(infer_type(names)) if whole else names


def is_feature_file(given: Any, graph: Graph) -> TypeGuard[PathLike]:
    """Whether `features=` names a file. An attribute of the same name takes precedence."""
    if not isinstance(given, str):
        return isinstance(given, os.PathLike)
    is_attribute = graph.attributes is not None and given in graph.attributes
    return not is_attribute and given.lower().endswith(_SUFFIXES)


def with_feature_file(graph: Graph, path: PathLike) -> tuple[Graph, Any, str]:
    """The graph with any nodes that only the file has, a row for each node, and a note."""
    if expand_user(path).suffix.lower() in (".npy", ".npz"):
        with named_errors(path):
            graph, values = _numbered_rows(graph, path)
        return graph, values, "Row i of the file of features was taken for the node named i."
    larger = with_node_table(graph, path)
    # Read the table again without the graph's own attributes, but for the ids that find the nodes.
    ids = None if graph.attributes is None else graph.attributes.filter(["id"])
    columns = with_node_table(replace(graph, attributes=ids), path).attributes
    if columns is not None:
        columns = columns.drop(columns="id", errors="ignore").select_dtypes("number")
    if columns is None or columns.empty:
        raise InputError(f"{display_name(path)} has no column of numbers. Give it some.")
    note = f"Features in the file: {quote_all(columns.columns)}."
    return larger, columns.to_numpy(float, na_value=np.nan), note


def _numbered_rows(graph: Graph, path: PathLike) -> tuple[Graph, Any]:
    import pandas as pd

    with expand_user(path).open("rb") as file, library_errors("The array"):
        if expand_user(path).suffix.lower() == ".npz":
            values = load_npz(file).tocsr()
        else:
            values = np.atleast_1d(np.lib.format.read_array(file))
    numbers = {str(row): row for row in range(values.shape[0])}
    if unknown := [node for node in graph.nodes if str(node) not in numbers]:
        raise InputError(
            f"Its rows stand for the nodes 0 to {len(numbers) - 1:,}, and the graph has "
            f"{quote(unknown[0])}. Give a table with the nodes' names instead."
        )
    if len(numbers) > graph.n_nodes:
        graph = with_node_table(graph, pd.DataFrame({"node": list(numbers)}))
    return graph, values[[numbers[str(node)] for node in graph.nodes]]
