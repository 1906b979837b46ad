"""An earlier result, from an object or a file, laid over the nodes of the present graph."""

import json
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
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
from coterie.core.nodes import Nodes
from coterie.core.partition import Partition
from coterie.core.spelling import option, spelled
from coterie.core.timeline import Timeline
from coterie.io.readers.names import tidy
from coterie.io.readers.source import display_name, load, named_errors
from coterie.io.readers.tables.node_table import NodeIndex, node_column, opened_nodes
from coterie.io.readers.tables.table import Table
from coterie.io.readers.text import listed, shown
from coterie.io.readers.titles import key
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
    """From a result, a saved tree, a table or frame that Coterie wrote, or a mapping to numbers.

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
            f"{listed(names[:3])}, and the graph has {listed(graph.nodes[:3])}. Use the same "
            "names in both, or leave it out to start afresh."
        )
    return earlier


def earlier_result(result: Partition | Cover, nodes: Nodes) -> Earlier:
    """Of a cover that was widened from a partition, that partition counts."""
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
    rows = _Rows(found, members, result.numbers[columns], np.ones(len(members)), next_number)
    return Earlier(rows.previous(len(nodes)), result.graph, places)


def _positions(names: Nodes, nodes: Nodes) -> Ints:
    """Where each name is among the nodes, or -1. Names that match no other way do by their text."""
    if names is nodes or names == nodes:
        return np.arange(len(nodes))
    found = _looked_up(names, nodes.positions)
    for spell in (str, lambda name: tidy(str(name))):
        missing = np.flatnonzero(found < 0)
        is_free = np.bincount(found + 1, minlength=len(nodes) + 1)[1:] == 0
        if len(missing) and is_free.any():
            free = np.flatnonzero(is_free)
            by_text = dict(zip(map(spell, nodes.array[free]), free.tolist(), strict=True))
            found[missing] = [by_text.pop(spell(name), -1) for name in names.array[missing]]
    return found


def _looked_up(names: Sequence[Any], positions: Mapping[Any, int]) -> Ints:
    return np.fromiter(map(positions.get, names, repeat(-1)), np.int64, len(names))


class _Rows(NamedTuple):
    """A row for each earlier membership."""

    found: Ints  # the present position of each earlier node, or -1
    members: Ints  # the earlier node of each row
    numbers: Ints
    strengths: Floats
    next_number: int

    def previous(self, n: int) -> Previous:
        numbers, columns = np.unique(self.numbers, return_inverse=True)
        rows = self.found[self.members]
        entries = self.strengths[rows >= 0], (rows[rows >= 0], columns[rows >= 0])
        next_number = max(self.next_number, int(numbers.max(initial=-1)) + 1)
        n_gone = len(np.unique(self.members[rows < 0]))
        return Previous(csr_array(entries, shape=(n, len(numbers))), numbers, next_number, n_gone)


def _from_table(given: Any, graph: Graph) -> tuple[Earlier, Nodes]:
    import pandas as pd

    if isinstance(given, Mapping | pd.Series):
        given = pd.DataFrame(list(given.items()), columns=["node", "community"])
    elif isinstance(given, str | os.PathLike):
        if os.fspath(given).lower().removesuffix(".gz").endswith(".json"):
            given = _json_rows(given)
    elif not hasattr(given, "columns"):
        raise InputError(
            f"previous takes a result, a saved tree or a table, not a {type(given).__name__}."
        )
    with _as_written(), opened_nodes(given, NodeIndex(None), "utf-8") as table:
        titles = [key(title) for title in table.titles]
        if key("community") not in titles:
            cure = spelled("result.write(path)", "coterie detect -o")
            raise InputError(
                f"There is no column community: the table starts with "
                f"{listed(table.header or table.sample[0])}. Give one from `{cure}`, or a tree."
            )
        chosen = {
            name: titles.index(key(name))
            for name in ("node", "community", "strength", "next_number", "time")
            if key(name) in titles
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
            table.notes.append(f"The earlier communities are those of the time {shown(times[-1])}.")
        kept = np.flatnonzero(is_kept)
        names = [columns["node"][row] for row in kept.tolist()]
        if None in names:
            row = table.locate(int(kept[names.index(None)]))
            raise InputError(f"{row} has a community but no node. Mend or remove it.")
        if not names:
            raise InputError("No node has a community. Give each row a node and its community.")
    nodes = Nodes.of(dict.fromkeys(names))
    strengths = np.ones(len(names))
    if "strength" in columns:
        texts = pd.Series(columns["strength"]).take(kept).astype(str).str.replace(",", ".")
        strengths = pd.to_numeric(texts, errors="coerce").fillna(1).to_numpy()
    members, found = _looked_up(names, nodes.positions), _positions(nodes, graph.nodes)
    rows = _Rows(found, members, numbers[kept], strengths, int(next_number))
    return Earlier(rows.previous(graph.n_nodes), notes=tuple(table.notes)), nodes


@contextmanager
def _as_written() -> Iterator[None]:
    """Coterie's tables are UTF-8 whatever the graph's file is, so no option names an encoding."""
    try:
        yield
    except InputError as error:
        cause, advice, _ = str(error).partition("If this is a text file, name its encoding")
        if not advice:
            raise
        raise InputError(f"{cause}Save it as UTF-8, as Coterie wrote it.") from None


def _numbers(table: Table, cells: list[Any], noun: str) -> Ints:
    """Whole numbers, with `NO_COMMUNITY` for an empty cell."""
    numbers: dict[Any, int] = {None: NO_COMMUNITY}
    for cell in dict.fromkeys(cells):
        if cell is not None:
            digits = str(cell).strip().removesuffix(".0")
            if not digits.isdecimal() or len(digits) > 16 or int(digits) >= LARGEST_NUMBER:
                raise InputError(
                    f"{table.locate(cells.index(cell))} has the {noun} {shown(cell)}. "
                    "Number the communities with whole numbers from 0."
                )
            numbers[cell] = int(digits)
    return np.array([numbers[cell] for cell in cells], np.int64)


def _json_rows(path: Any) -> Any:
    import pandas as pd

    with named_errors(display_name(path)):
        try:
            document = json.loads("".join(line for _, line in load(path, "utf-8").lines()))
            document = document["snapshots"][-1] if "snapshots" in document else document
            groups = document["communities"]
            numbers = document.get("numbers", range(len(groups)))
            rows = [
                (tuple(name) if isinstance(name, list) else name, number)
                for number, names in zip(numbers, groups, strict=True)
                for name in names
            ]
            frame = pd.DataFrame(rows, columns=["node", "community"])
            if "strengths" in document:
                frame["strength"] = np.concatenate(document["strengths"])
            return frame.assign(next_number=document.get("next_number", 0))
        except InputError:
            raise
        except (ValueError, LookupError, TypeError):
            cure = spelled("result.write(path)", "coterie detect -o")
            raise InputError(f"It holds no communities. Give a file from `{cure}`.") from None
