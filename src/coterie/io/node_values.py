"""The values that nodes have: from an attribute, a mapping, named sets or a file."""

import os
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from coterie.core.errors import InputError, nearest
from coterie.core.graph import Graph
from coterie.core.nodes import Nodes
from coterie.core.spelling import option
from coterie.io.atomic import expanded
from coterie.io.readers.tables.groups import read_memberships
from coterie.io.readers.tables.node_table import NodeIndex, none_in_graph, opened_nodes
from coterie.io.readers.text import listed, shown

SEVERAL = (list, set, frozenset, tuple, range, np.ndarray)


class NodeValues(NamedTuple):
    values: list[Any]  # in an order that the order of the input cannot change
    holders: csr_array  # nodes by values, with 1 where a node has a value
    notes: tuple[str, ...] = ()


def node_values(given: Any, graph: Graph, encoding: str = "utf-8") -> NodeValues:
    """From whatever `Result.enrichment` takes."""
    columns = () if graph.attributes is None else graph.attributes.columns
    if isinstance(given, str | int) and given in columns:
        return _from_pairs(enumerate(graph.attributes[given]), graph.n_nodes, shown(given))  # type: ignore[index]
    is_path = isinstance(given, str | os.PathLike)
    if is_path and not isinstance(given, os.PathLike) and not expanded(given).exists():
        cure = (
            nearest(given, map(str, columns))
            if len(columns)
            else f"Add a table of them with {option('nodes')}."
        )
        raise InputError(f"{shown(given)} is neither a file nor an attribute of the nodes. {cure}")
    index, notes = NodeIndex(graph), []
    if is_path or hasattr(given, "columns"):
        with opened_nodes(given, index, encoding) as table:
            pairs, notes = read_memberships(table, index, graph), table.notes
    elif hasattr(given, "items"):
        pairs = _from_mapping(dict(given.items()), index)
    elif isinstance(given, list | tuple | np.ndarray) and len(given) == graph.n_nodes:
        return _from_pairs(enumerate(given), graph.n_nodes)
    else:
        raise InputError(
            "Give the name of an attribute, a mapping from node to value, a value for each of the "
            f"{graph.n_nodes:,} nodes, or a file of gene sets."
        )
    names = list(dict.fromkeys(name for name, _ in pairs))
    positions = dict(zip(names, index.find(names), strict=True))
    unknown = [name for name in names if positions[name] is None]
    if unknown and len(unknown) == len(names):
        raise none_in_graph(names, graph)
    if unknown:
        notes.append(f"Left out, as not in the graph: {len(unknown):,} ({listed(unknown, 3)}).")
    known = ((at, value) for name, value in pairs if (at := positions[name]) is not None)
    return _from_pairs(known, graph.n_nodes)._replace(notes=tuple(notes))


def _from_mapping(given: Mapping[Any, Any], index: NodeIndex) -> list[tuple[Any, Any]]:
    """Pairs of a node and a value. Keys that are not nodes name sets of nodes."""
    are_sets = all(isinstance(each, SEVERAL) for each in given.values())
    if are_sets and not index.has_most(list(given)):
        return [(name, title) for title, names in given.items() for name in names]
    return list(given.items())


def _from_pairs(
    cells: Iterable[tuple[int, Any]], n: int, title: str = "The attribute"
) -> NodeValues:
    import pandas as pd

    pairs = pd.DataFrame(list(cells), columns=["node", "value"], dtype=object)
    pairs = pairs.explode("value").dropna()
    if pairs.empty:
        raise InputError(f"{title} has no value for any node. Choose another.")
    codes, distinct = pd.factorize(pairs["value"])
    fractions = sum(isinstance(value, float) and not value.is_integer() for value in distinct)
    if 2 * fractions > len(pairs):
        raise InputError(f"{title} holds measurements, not categories. Put them in bins first.")
    values = Nodes.of(distinct)
    entries = (
        np.ones(len(pairs)),
        (pairs["node"].to_numpy(np.int64), np.argsort(values.order)[codes]),
    )
    holders = csr_array(entries, shape=(n, len(values))).sign()
    return NodeValues(values.array[values.order].tolist(), holders)
