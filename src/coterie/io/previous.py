"""An earlier result, from an object or a file, laid over the nodes of the present graph."""

import os
from collections.abc import Mapping
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from coterie.core.arrays import Floats, Ints
from coterie.core.changes import NO_COMMUNITY, Previous
from coterie.core.cover import Cover
from coterie.core.errors import InputError
from coterie.core.graph import Graph
from coterie.core.hierarchy import Hierarchy
from coterie.core.kinds import Coded
from coterie.core.nodes import Nodes
from coterie.core.partition import Partition
from coterie.core.spelling import option, spell_for_caller
from coterie.core.timeline import Timeline
from coterie.io.formats.json_files import read_json_communities
from coterie.io.node_index import NodeIndex
from coterie.io.readers.node_names import tidy_name
from coterie.io.readers.tables.node_table import node_column, open_node_table
from coterie.io.readers.tables.table import Table
from coterie.io.readers.text import quote, quote_all
from coterie.io.readers.titles import title_key
from coterie.io.tree_file import is_tree_file, load_tree

LARGEST_NUMBER = 2**53  # spreadsheets and JSON round larger ones


class Earlier(NamedTuple):
    """What is known of the result before."""

    previous: Previous
    graph: Graph | None = None  # the one that its communities were found in
    places: Ints | None = None  # of each present node in that graph, or -1
    notes: tuple[str, ...] = ()

    def former_edges(self, order: Ints) -> csr_array:
        """The earlier graph's matrix on these present nodes, in this order."""
        assert self.graph is not None and self.places is not None
        places = self.places[order]
        kept, shape = np.flatnonzero(places >= 0), (len(order), self.graph.n_nodes)
        same = csr_array((np.ones(len(kept)), (kept, places[kept])), shape=shape)
        return (same @ self.graph.summable.adjacency @ same.T).tocsr().sorted_indices()


def read_previous(
    given: Any,
    graph: Graph,
    *,
    k: int | None = None,
    min_size: int | None = None,
    max_size: int | None = None,
) -> Earlier:
    """The earlier communities in a result, a saved tree, a table of Coterie's or a mapping.

    A tree is cut with the limits that the present result will have, as it was the time before.
    """
    if isinstance(given, str | os.PathLike) and is_tree_file(given):
        given = load_tree(given)
    if isinstance(given, Timeline):
        given = given.partitions[-1]
    if isinstance(given, Hierarchy):
        k = given.provenance.k or (k and min(k, given.graph.n_nodes))
        given = given.without_confidence().cut(k, min_size=min_size, max_size=max_size)
    if isinstance(given, Partition | Cover):
        earlier, names = earlier_result(given, graph.nodes), given.nodes
    else:
        earlier, names = _from_table(given, graph)
    if graph.n_nodes and earlier.previous.n_gone and not earlier.previous.membership.nnz:
        raise InputError(
            f"None of the nodes of {option('previous').rstrip('=')} is in the graph: it has "
            f"{quote_all(names[:3])}, and the graph has {quote_all(graph.nodes[:3])}. Use the same "
            "names in both, or leave it out to start afresh."
        )
    return earlier


def earlier_result(result: Partition | Cover, nodes: Nodes) -> Earlier:
    """A result laid over these nodes. For a cover made from a partition, that partition is used."""
    next_number = result.next_number
    if isinstance(result, Cover) and result.partition is not None:
        result = result.partition
    found = _positions(result.nodes, nodes)
    places = np.full(len(nodes), -1)
    places[found[found >= 0]] = np.flatnonzero(found >= 0)
    if isinstance(result, Partition):
        labels = np.r_[result.labels, NO_COMMUNITY][places]
        n_gone = int((found < 0).sum())
        previous = Previous.of(labels, np.sort(result.numbers), next_number, n_gone)
        return Earlier(previous, result.derived or result.graph, places)
    members, columns = result.membership.tocoo().coords
    numbers, strengths = result.numbers[columns], np.ones(len(members))
    previous = _previous_of_rows(len(nodes), found, members, numbers, strengths, next_number)
    return Earlier(previous, result.graph, places)


def _positions(names: Nodes, nodes: Nodes) -> Ints:
    """Where each name is among the nodes, or -1. Names that match no other way do by their text."""
    if names is nodes or names == nodes:
        return np.arange(len(nodes))
    found = np.fromiter(map(nodes.positions.get, names, repeat(-1)), np.int64, len(names))
    for spell in (str, lambda name: tidy_name(str(name))):
        missing = np.flatnonzero(found < 0)
        is_free = np.bincount(found + 1, minlength=len(nodes) + 1)[1:] == 0
        if len(missing) and is_free.any():
            free = np.flatnonzero(is_free)
            by_text = dict(zip(map(spell, nodes.array[free]), free.tolist(), strict=True))
            found[missing] = [by_text.pop(spell(name), -1) for name in names.array[missing]]
    return found


def _previous_of_rows(
    n: int, found: Ints, members: Ints, numbers: Ints, strengths: Floats, next_number: int
) -> Previous:
    """From a row for each membership. `found` has each earlier node's present position, or -1."""
    numbers, columns = np.unique(numbers, return_inverse=True)
    rows = found[members]
    entries = strengths[rows >= 0], (rows[rows >= 0], columns[rows >= 0])
    next_number = max(int(next_number), int(numbers.max(initial=-1)) + 1)
    n_gone = len(np.unique(members[rows < 0]))
    return Previous(csr_array(entries, shape=(n, len(numbers))), numbers, next_number, n_gone)


def _from_table(given: Any, graph: Graph) -> tuple[Earlier, Nodes]:
    import pandas as pd

    if isinstance(given, Mapping | pd.Series):
        given = pd.DataFrame(list(given.items()), columns=["node", "community"])
    elif isinstance(given, str | os.PathLike):
        if os.fspath(given).lower().removesuffix(".gz").endswith(".json"):
            given = read_json_communities(given)
    elif not hasattr(given, "columns"):
        raise InputError(
            f"previous takes a result, a saved tree or a table, not a {type(given).__name__}."
        )
    with open_node_table(given, NodeIndex(None)) as table:
        titles = [title_key(title) for title in table.titles]
        if title_key("community") not in titles:
            cure = spell_for_caller("result.write(path)", "coterie detect -o")
            raise InputError(
                f"There is no column community: the table starts with "
                f"{quote_all(table.header or table.sample[0])}. Give one from `{cure}`, or a tree."
            )
        chosen = {
            name: titles.index(title_key(name))
            for name in ("node", "community", "strength", "next_number", "time")
            if title_key(name) in titles
        }
        if "node" not in chosen:
            chosen["node"] = node_column(table, NodeIndex(graph))
        cells = table.load(list(chosen.values()))
        columns = {name: cells.column(at) for at, name in enumerate(chosen)}
        numbers = _numbers(table, columns["community"], "community")
        is_kept = numbers != NO_COMMUNITY
        next_number = 0
        if "next_number" in columns:
            unused = _numbers(table, columns["next_number"], "next number")
            next_number = unused[is_kept].max(initial=0)
        if times := columns.get("time"):  # a timeline, of which the last snapshot counts
            next_number = max(next_number, numbers.max() + 1)
            is_kept &= np.array([time == times[-1] for time in times])
            table.notes.append(f"The earlier communities are those of the time {quote(times[-1])}.")
        kept = np.flatnonzero(is_kept)
        names = [columns["node"][row] for row in kept.tolist()]
        if None in names:
            row = table.locate(int(kept[names.index(None)]))
            raise InputError(f"{row} has a community but no node. Mend or remove it.")
        if not names:
            raise InputError("No node has a community. Give each row a node and its community.")
    distinct, members = Coded.of(names)
    nodes, strengths = Nodes.of(distinct), np.ones(len(names))
    if "strength" in columns:
        texts = pd.Series(columns["strength"]).take(kept).astype(str).str.replace(",", ".")
        strengths = pd.to_numeric(texts, errors="coerce").fillna(1).to_numpy()
    found, n = _positions(nodes, graph.nodes), graph.n_nodes
    previous = _previous_of_rows(n, found, members, numbers[kept], strengths, next_number)
    return Earlier(previous, notes=tuple(table.notes)), nodes


def _numbers(table: Table, cells: list[Any], noun: str) -> Ints:
    """Whole numbers, with `NO_COMMUNITY` for an empty cell."""
    numbers: dict[Any, int] = {None: NO_COMMUNITY}
    for cell in dict.fromkeys(cells):
        if cell is not None:
            digits = str(cell).strip().removesuffix(".0")
            if not digits.isdecimal() or len(digits) > 16 or int(digits) >= LARGEST_NUMBER:
                raise InputError(
                    f"{table.locate(cells.index(cell))} has the {noun} {quote(cell)}. "
                    "Number the communities with whole numbers from 0."
                )
            numbers[cell] = int(digits)
    return np.array([numbers[cell] for cell in cells], np.int64)
