"""Known groups of nodes, to score a result against."""

import re
from collections.abc import Mapping
from typing import Any

from coterie.core.cover import Cover
from coterie.core.errors import InputError
from coterie.core.graph import Graph
from coterie.core.partition import Partition
from coterie.core.result import Provenance
from coterie.io.readers.names import look_alikes
from coterie.io.readers.tables.delimited import Delimited
from coterie.io.readers.tables.grid import is_marked
from coterie.io.readers.tables.node_table import NodeIndex, node_column, none_in_graph, opened_nodes
from coterie.io.readers.tables.table import Table
from coterie.io.readers.tables.text_table import TextTable
from coterie.io.readers.text import NO_VALUE, listed, numbered, shown
from coterie.io.readers.titles import GROUPS, IDENTIFIERS, LABELS, first_titled

Memberships = list[tuple[Any, Any]]  # a node and one of its groups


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
    with opened_nodes(groups, index, encoding) as table:
        pairs = read_memberships(table, index, graph)
        if not pairs:
            raise InputError("No node has a group. Give each row a node and its group.")
        notes = [*table.notes, *look_alikes(dict.fromkeys(group for _, group in pairs), "groups")]
        if graph is not None:
            pairs = _in_graph(pairs, graph, index, notes)
    return _result(pairs, Provenance(notes=tuple(notes)))


def read_memberships(table: Table, index: NodeIndex, graph: Graph | None) -> Memberships:
    if not isinstance(table, TextTable):
        return _from_columns(table, index)
    grid = table.grid
    if isinstance(grid, Delimited) and grid.source.suffix == ".gmt":
        table.notes.clear()
        return _from_gene_sets(Delimited(grid.source, "tab"))
    if grid.sample[0].cells[0].lower() == "*vertices":
        table.notes.clear()
        return _from_pajek(table, graph)
    if _has_column_for_each_group(table, index):
        rows = [cells for _, cells in table.rows()][table.header is None :]
        return [(grid.name(c), at) for row in rows for at, c in enumerate(row) if c.strip()]
    if table.header is None and _is_wide(table):
        return _from_lists(table, index, graph is not None)
    return _interpreted(_from_columns(table, index), table.notes)


def _from_gene_sets(grid: Delimited) -> Memberships:
    """GMT: the name of a set, its description, and its members."""
    rows = (cells for _, cells in grid.rows())
    return [(grid.name(cell), row[0]) for row in rows for cell in row[2:] if cell.strip()]


def _from_pajek(table: TextTable, graph: Graph | None) -> Memberships:
    """A .clu file: `*Vertices n`, and then the group of each vertex in turn."""
    _, *labels = (cells[0].strip() for _, cells in table.grid.rows())
    if graph is None or graph.reading.format != "Pajek":
        return list(zip(numbered(len(labels)), labels, strict=True))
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
    others = [column for column in range(table.width) if column != node and table.sampled(column)]
    titled = first_titled([table.titles[column] for column in others], (*GROUPS, *LABELS))
    if titled is None and len(others) != 1:
        found = listed(table.header or table.sample[0])
        raise InputError(
            f"It is not clear which column holds the groups, as the table starts with {found}. "
            "Give it the columns node and group."
        )
    group = others[titled or 0]
    if len(others) > 1:
        table.notes.append(f"The groups are those of the column {shown(table.title(group))}.")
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


def _interpreted(pairs: Memberships, notes: list[str]) -> Memberships:
    """Without the groups that stand for none, and with lists such as `red;blue` taken apart."""
    labels = dict.fromkeys(label for _, label in pairs)
    others = [label for label in labels if label != "NA"]
    coded = others and all(re.fullmatch("[A-Z]{2}", label) for label in others)  # NA beside EU
    if not coded and (empty := [label for label in labels if label in NO_VALUE]):
        notes.append(f"Read as no group: {listed(empty, 3)}.")
        pairs = [(name, label) for name, label in pairs if label not in empty]
    parts = {label: list(filter(None, re.split(r"\s*[;|]\s*", label))) for label in labels}
    lists = [label for label in labels if len(parts[label]) > 1]
    # In a path such as `Bacteria;Firmicutes`, the last part never stands alone.
    if not any(parts[label][-1] in labels for label in lists):
        return pairs
    notes.append(f"Read as several groups: {listed(lists, 3)}.")
    return [(name, part) for name, label in pairs for part in parts[label]]


def _from_lists(table: TextTable, index: NodeIndex, has_graph: bool) -> Memberships:
    """Lines that hold the members of a group, or a node and its groups: whichever repeats less."""
    grid = table.grid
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


def _in_graph(pairs: Memberships, graph: Graph, index: NodeIndex, notes: list[str]) -> Memberships:
    names = list(dict.fromkeys(name for name, _ in pairs))
    positions = dict(zip(names, index.find(names), strict=True))
    unknown = [name for name in names if positions[name] is None]
    if len(unknown) == len(names):
        raise none_in_graph(names, graph)
    if unknown:
        notes.append(f"Left out, as not in the graph: {len(unknown):,} ({listed(unknown, 3)}).")
    found = [(at, group) for name, group in pairs if (at := positions[name]) is not None]
    return [(graph.nodes[at], group) for at, group in sorted(found, key=lambda pair: pair[0])]


def _result(pairs: Memberships, provenance: Provenance) -> Partition | Cover:
    nodes: dict[Any, int] = {}
    members: dict[Any, list[int]] = {}
    pairs = list(dict.fromkeys(pairs))
    for name, group in pairs:
        members.setdefault(group, []).append(nodes.setdefault(name, len(nodes)))
    if len(pairs) > len(nodes):
        return Cover.of(nodes, members.values(), provenance=provenance)
    numbers = {group: number for number, group in enumerate(members)}
    return Partition.of(nodes, [numbers[group] for _, group in pairs], provenance=provenance)
