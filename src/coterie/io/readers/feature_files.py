"""Node features in a file: a table with a node on each row, or a NumPy or SciPy array."""

import os
from dataclasses import replace
from typing import Any, TypeGuard

import numpy as np
from scipy.sparse import load_npz

from coterie.core.errors import InputError
from coterie.core.graph import Graph
from coterie.io.atomic import PathLike, expanded
from coterie.io.readers.source import display_name, named_errors
from coterie.io.readers.tables.added_nodes import with_node_table
from coterie.io.readers.text import listed, shown
from coterie.io.readers.unpacking import library_errors

_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".parquet", ".npy", ".npz", ".gz")


def is_feature_file(given: Any, graph: Graph) -> TypeGuard[PathLike]:
    """The name of an attribute comes before that of a file."""
    if not isinstance(given, str):
        return isinstance(given, os.PathLike)
    is_attribute = graph.attributes is not None and given in graph.attributes
    return not is_attribute and given.lower().endswith(_SUFFIXES)


def with_feature_file(graph: Graph, path: PathLike) -> tuple[Graph, Any, str]:
    """The graph with any nodes that only the file has, a row for each node, and a note."""
    if expanded(path).suffix.lower() in (".npy", ".npz"):
        with named_errors(display_name(path)):
            graph, values = _numbered_rows(graph, path)
        return graph, values, "Row i of the file of features was taken for the node named i."
    larger = with_node_table(graph, path, "utf-8", None)
    bare = with_node_table(replace(graph, attributes=_ids(graph)), path, "utf-8", None).attributes
    numbers = (
        None if bare is None else bare.drop(columns="id", errors="ignore").select_dtypes("number")
    )
    if numbers is None or numbers.empty:
        raise InputError(f"{display_name(path)} has no column of numbers. Give it some.")
    return (
        larger,
        numbers.to_numpy(float, na_value=np.nan),
        f"Features in the file: {listed(numbers.columns)}.",
    )


def _ids(graph: Graph) -> Any:
    """The only attribute that a table of nodes may need, to find them."""
    has_ids = graph.attributes is not None and "id" in graph.attributes
    return graph.attributes[["id"]] if has_ids else None  # type: ignore[index]


def _numbered_rows(graph: Graph, path: PathLike) -> tuple[Graph, Any]:
    import pandas as pd

    with expanded(path).open("rb") as file, library_errors("The array"):
        is_sparse = expanded(path).suffix.lower() == ".npz"
        values = (
            load_npz(file).tocsr() if is_sparse else np.atleast_1d(np.lib.format.read_array(file))
        )
    numbers = {str(row): row for row in range(values.shape[0])}
    if strangers := [node for node in graph.nodes if str(node) not in numbers]:
        raise InputError(
            f"Its rows stand for the nodes 0 to {len(numbers) - 1:,}, and the graph has "
            f"{shown(strangers[0])}. Give a table with the nodes' names instead."
        )
    if len(numbers) > graph.n_nodes:
        graph = with_node_table(graph, pd.DataFrame({"node": list(numbers)}), "utf-8", None)
    return graph, values[[numbers[str(node)] for node in graph.nodes]]
