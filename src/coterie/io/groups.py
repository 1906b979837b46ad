"""The known groups or values of nodes, to score or describe a result by."""

import os
import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from coterie.core.cover import Cover
from coterie.core.errors import InputError, nearest
from coterie.core.graph import Graph
from coterie.core.nodes import Nodes
from coterie.core.partition import Partition
from coterie.core.result import Provenance
from coterie.core.spelling import option
from coterie.io.atomic import expand_user
from coterie.io.node_index import Memberships, NodeIndex
from coterie.io.readers.node_names import look_alikes
from coterie.io.readers.tables.delimited import Delimited
from coterie.io.readers.tables.grid import is_marked
from coterie.io.readers.tables.node_table import node_column, open_node_table
from coterie.io.readers.tables.table import Table
from coterie.io.readers.tables.text_table import TextTable
from coterie.io.readers.text import NO_VALUE, numerals, quote, quote_all
from coterie.io.readers.titles import GROUPS, IDENTIFIERS, LABELS, first_titled

_COLLECTIONS = (list, set, frozenset, tuple, range, np.ndarray)


def read_groups(
    groups: Any, graph: Graph | None = None, *, encoding: str = "utf-8"
) -> Partition | Cover:
    """Known groups, on just the nodes that have one: a Cover if any node has several.

    Args:
        groups: A file or data frame with a node and a group on each row, a file with the members
            of a group on each line, or a mapping from node to group.
        graph: If given, names are matched to its nodes by their text, and others are left out.
        encoding: The encoding of a text file.

    Returns:
        A Partition, or a Cover if any node has several groups.

    Examples:
        >>> import coterie as ct
        >>> ct.io.read_groups({"ann": "x", "bo": "y", "cy": "y"}).communities
        [['bo', 'cy'], ['ann']]
    """
    if isinstance(groups, Partition | Cover):
        return groups
    if isinstance(groups, Mapping) or hasattr(groups, "to_frame"):
        groups = list(groups.items())
    index = NodeIndex(graph)
    with open_node_table(groups, index, encoding) as table:
        pairs = _read_memberships(table, index)
        if not pairs:
            raise InputError("No node has a group. Give each row a node and its group.")
        notes = [*table.notes, *look_alikes(dict.fromkeys(group for _, group in pairs), "groups")]
        if graph is not None:
            found = sorted(index.match(pairs, notes), key=lambda pair: pair[0])
            pairs = [(graph.nodes[at], group) for at, group in found]
    return _partition_or_cover(pairs, Provenance(notes=tuple(notes)))


def _read_memberships(table: Table, index: NodeIndex) -> Memberships:
    if not isinstance(table, TextTable):
        return _from_columns(table, index)
    grid = table.grid
    if isinstance(grid, Delimited) and grid.source.suffix == ".gmt":
        table.notes.clear()
        return _from_gene_sets(Delimited(grid.source, "tab"))
    if grid.sample[0].cells[0].lower() == "*vertices":
        table.notes.clear()
        return _from_pajek(table, index.graph)
    if _has_column_for_each_group(table, index):
        rows = [cells for _, cells in table.rows()][table.header is None :]
        return [(grid.name(c), at) for row in rows for at, c in enumerate(row) if c.strip()]
    if table.header is None and _is_wide(table):
        return _from_lists(table, index)
    return _split_groups(_from_columns(table, index), table.notes)


def _from_gene_sets(grid: Delimited) -> Memberships:
    """GMT: the name of a set, its description, and its members."""
    rows = (cells for _, cells in grid.rows())
    return [(grid.name(cell), row[0]) for row in rows for cell in row[2:] if cell.strip()]


def _from_pajek(table: TextTable, graph: Graph | None) -> Memberships:
    """A .clu file: `*Vertices n`, and then the group of each vertex in turn."""
    _, *labels = (cells[0].strip() for _, cells in table.grid.rows())
    if graph is None or graph.reading.format != "Pajek":
        return list(zip(numerals(len(labels)), labels, strict=True))
    if len(labels) != graph.n_nodes:
        raise InputError(
            f"There are groups for {len(labels):,} vertices, but the graph has {graph.n_nodes:,}. "
            "Use the partition of this network."
        )
    return list(zip(graph.nodes, labels, strict=True))


def _has_column_for_each_group(table: TextTable, index: NodeIndex) -> bool:
    """Whether titles that are no nodes stand above columns that each list different nodes."""
    titles, *rows = [table.header, *table.sample] if table.header else table.sample
    if len(titles) < 2 or first_titled(titles, (*IDENTIFIERS, *GROUPS, *LABELS)) is not None:
        return False
    columns = [list(filter(None, column)) for column in zip(*rows, strict=True)]
    return (
        len(rows) > 1
        and all(title and title not in index for title in titles)
        and all(index.has_most(names) and len(set(names)) == len(names) for names in columns)
    )


def _is_wide(table: TextTable) -> bool:
    return any(any(row.cells[2:]) for row in table.grid.sample if row.line >= table.first_line)


def _from_columns(table: Table, index: NodeIndex) -> Memberships:
    node = node_column(table, index)
    others = [column for column in range(table.width) if column != node and table.sample_of(column)]
    titled = first_titled([table.titles[column] for column in others], (*GROUPS, *LABELS))
    if titled is None and len(others) != 1:
        found = quote_all(table.header or table.sample[0])
        raise InputError(
            f"It is not clear which column holds the groups, as the table starts with {found}. "
            "Give it the columns node and group."
        )
    group = others[titled or 0]
    if len(others) > 1:
        table.notes.append(f"The groups are those of the column {quote(table.title(group))}.")
    cells = table.load((node, group))
    pairs = list(zip(cells.column(0), cells.column(1), strict=True))
    for row, (name, label) in enumerate(pairs):
        if name is None and label is not None:
            raise InputError(f"{table.locate(row)} has a group but no node. Mend or remove it.")
    pairs = [pair for pair in pairs if pair[1] is not None]
    # The LFR benchmark puts the numbers of all of a node's groups in one cell.
    if all(isinstance(label, str) and re.fullmatch(r"[\d ]+", label) for _, label in pairs):
        return [(name, number) for name, label in pairs for number in label.split()]
    return pairs


def _split_groups(pairs: Memberships, notes: list[str]) -> Memberships:
    """Without the groups that stand for none, and with lists such as `red;blue` taken apart."""
    labels = dict.fromkeys(label for _, label in pairs)
    others = [label for label in labels if label != "NA"]
    coded = others and all(re.fullmatch("[A-Z]{2}", label) for label in others)  # NA beside EU
    if not coded and (empty := [label for label in labels if label in NO_VALUE]):
        notes.append(f"Read as no group: {quote_all(empty, 3)}.")
        pairs = [(name, label) for name, label in pairs if label not in empty]
    parts = {label: list(filter(None, re.split(r"\s*[;|]\s*", label))) for label in labels}
    lists = [label for label in labels if len(parts[label]) > 1]
    # In a path such as `Bacteria;Firmicutes`, the last part never stands alone.
    if not any(parts[label][-1] in labels for label in lists):
        return pairs
    notes.append(f"Read as several groups: {quote_all(lists, 3)}.")
    return [(name, part) for name, label in pairs for part in parts[label]]


def _from_lists(table: TextTable, index: NodeIndex) -> Memberships:
    """Lines that hold the members of a group, or a node and its groups: whichever repeats less."""
    grid, has_graph = table.grid, index.graph is not None
    rows = [
        [grid.name(word) for word in cells if word.strip()]
        for line, cells in grid.rows()
        if line >= table.first_line and (not is_marked(cells[0]) or cells[0] in index)
    ]
    later = {name for row in rows for name in row[1:]}
    if len(later) < len(rows):
        return [(node, group) for node, *groups in rows for group in groups]
    if has_graph and 2 * sum(name in index for name in later) < len(later):
        raise InputError(
            "The lines are neither the members of a group nor a node and its groups. "
            "Add a header that calls two columns node and group."
        )
    is_node = index.__contains__ if has_graph else lambda name: name.isdecimal()
    titled = any(map(is_node, later)) and not any(is_node(row[0]) for row in rows)
    return [(node, group) for group, row in enumerate(rows) for node in row[titled:]]


def _partition_or_cover(pairs: Memberships, provenance: Provenance) -> Partition | Cover:
    nodes: dict[Any, int] = {}
    members: dict[Any, list[int]] = {}
    pairs = list(dict.fromkeys(pairs))
    for name, group in pairs:
        members.setdefault(group, []).append(nodes.setdefault(name, len(nodes)))
    if len(pairs) > len(nodes):
        return Cover.of(nodes, members.values(), provenance=provenance)
    numbers = {group: number for number, group in enumerate(members)}
    return Partition.of(nodes, [numbers[group] for _, group in pairs], provenance=provenance)


class NodeValues(NamedTuple):
    values: list[Any]  # in an order that the order of the input cannot change
    holders: csr_array  # nodes by values, with 1 where a node has a value
    notes: tuple[str, ...] = ()


def node_values(given: Any, graph: Graph, encoding: str = "utf-8") -> NodeValues:
    """The values of the nodes, from an attribute, a mapping, a sequence, named sets or a file."""
    columns = () if graph.attributes is None else graph.attributes.columns
    if isinstance(given, str | int) and given in columns:
        return _from_pairs(enumerate(graph.attributes[given]), graph.n_nodes, quote(given))  # type: ignore[index]
    if isinstance(given, str) and not expand_user(given).exists():
        cure = f"Add a table of them with {option('nodes')}."
        cure = nearest(given, map(str, columns)) if len(columns) else cure
        raise InputError(f"{quote(given)} is neither a file nor an attribute of the nodes. {cure}")
    index, notes = NodeIndex(graph), []
    if isinstance(given, str | os.PathLike) or hasattr(given, "columns"):
        with open_node_table(given, index, encoding) as table:
            pairs, notes = _read_memberships(table, index), table.notes
    elif hasattr(given, "items"):
        pairs = _from_mapping(dict(given.items()), index)
    elif isinstance(given, list | tuple | np.ndarray) and len(given) == graph.n_nodes:
        return _from_pairs(enumerate(given), graph.n_nodes)
    else:
        raise InputError(
            "Give the name of an attribute, a mapping from node to value, a value for each of the "
            f"{graph.n_nodes:,} nodes, or a file of gene sets."
        )
    known = index.match(pairs, notes)
    return _from_pairs(known, graph.n_nodes)._replace(notes=tuple(notes))


def _from_mapping(given: Mapping[Any, Any], index: NodeIndex) -> Memberships:
    """Pairs of a node and a value. Keys that are not nodes name sets of nodes."""
    are_sets = all(isinstance(each, _COLLECTIONS) for each in given.values())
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
    places = pairs["node"].to_numpy(np.int64), np.argsort(values.order)[codes]
    holders = csr_array((np.ones(len(pairs)), places), shape=(n, len(values))).sign()
    return NodeValues(values.array[values.order].tolist(), holders)
