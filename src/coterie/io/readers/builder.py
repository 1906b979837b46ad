"""Collect the nodes and edges of a graph file, and name the nodes."""

from array import array
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from coterie.core.errors import InputError
from coterie.core.graph import Graph, Reading
from coterie.io.bipartite import with_declared_modes
from coterie.io.readers.cell_values import convert_type, infer_type, parse_line
from coterie.io.readers.edge_rows import EdgeRows, graph_from_attributes
from coterie.io.readers.node_names import (
    NAME_TITLES,
    are_names,
    are_serial,
    distinct_names,
    notes_on_names,
    tidy_name,
)
from coterie.io.readers.read_options import Options
from coterie.io.readers.text import quote

Values = Iterable[tuple[str, Any]]  # attributes, each with its title


class GraphBuilder:
    """A reader calls `add_node` and `add_edge` for what its file lists, and then `build`.

    Nodes are known by their ids while a file is parsed, and by their `labels` afterwards.
    Values are text whose type is inferred, unless the format is `typed` or declares their types.
    """

    def __init__(
        self, options: Options, ids: Iterable[str] = (), noun: str = "Line", typed: bool = False
    ) -> None:
        self.options, self.noun, self.typed = options, noun, typed
        self.positions: dict[Any, int] = {name: position for position, name in enumerate(ids)}
        self.labels: dict[int, Any] = {}
        self.node_types: dict[str, str] = {}
        self.edge_types: dict[str, str] = {}
        self.notes: list[str] = []
        self.directed = False  # whether the edges that are added now have a direction
        self.node_values: dict[str, dict[int, Any]] = {}
        self.edge_values: dict[str, dict[int, Any]] = {}
        self.node_defaults: dict[str, Any] = {}
        self.edge_defaults: dict[str, Any] = {}
        self._declared: set[int] = set()
        self._sources, self._targets, self._lines = array("i"), array("i"), array("q")
        self._one_way = array("b")

    def position(self, node_id: Any) -> int:
        return self.positions.setdefault(_tidy(node_id), len(self.positions))

    def add_node(self, node_id: Any, line: int, values: Values = ()) -> int:
        """Add a node that the file lists, with its attributes, and return its position."""
        if node_id is None:
            raise InputError(f"{self.noun} {line} has a node with no id. Give it one.")
        if (position := self.position(node_id)) in self._declared:
            raise InputError(
                f"{self.noun} {line} repeats the node id {quote(node_id)}. Change one."
            )
        self._declared.add(position)
        for attribute, value in (*self.node_defaults.items(), *values):
            self.set_node_value(attribute, value, position)
        return position

    def add_edge(self, source: Any, target: Any, line: int, values: Values = ()) -> None:
        """Add an edge between two ids, with those of its attributes that are not None."""
        if source in (None, "") or target in (None, ""):
            raise InputError(
                f"{self.noun} {line} has an edge with no source or no target. Mend it."
            )
        self.add_edge_at(self.position(source), self.position(target), line)
        for attribute, value in values:
            if value is not None:
                self.set_edge_value(attribute, value)

    def add_edge_at(self, source: int, target: int, line: int, weight: Any = None) -> None:
        """Add an edge between two positions."""
        self._sources.append(source)
        self._targets.append(target)
        self._lines.append(line)
        self._one_way.append(self.directed)
        if weight is not None:
            self.set_edge_value("weight", weight)

    def add_entry(self, source: int, target: int, line: int, value: str) -> None:
        """Add a cell of a matrix, which is an edge unless it is zero."""
        if value != "0" and parse_line([value], line)[0] != 0:
            self.add_edge_at(source, target, line, value)

    def declare_direction(self, directed: bool) -> None:
        """Set the direction of all the edges so far, for formats that may state it last."""
        self._one_way = array("b", [directed]) * len(self._lines)

    def set_edge_value(self, attribute: str, value: Any) -> None:
        """Set an attribute of the edge that was added last."""
        self.edge_values.setdefault(attribute, {})[len(self._lines) - 1] = value

    def set_node_value(self, attribute: str, value: Any, node: int) -> None:
        self.node_values.setdefault(attribute, {})[node] = value

    def name_numbered_nodes(self) -> None:
        """If the ids are mere numbers, name the nodes by an attribute such as `name`."""
        if self.labels or not are_serial(self.positions):
            return
        for title in NAME_TITLES:
            if are_names(self.node_values.get(title, {}).values(), len(self.positions)):
                self.labels = self.node_values.pop(title)
                return

    def build(self) -> Graph:
        if not self.positions:
            raise InputError("The file holds no nodes. Check the step that wrote it.")
        ids = list(self.positions)
        labels = ids.copy()
        for node, label in self.labels.items():
            labels[node] = ids[node] if (label := _tidy(label)) in (None, "") else label
        names, name_notes = distinct_names(labels, ids)
        notes = [*self.notes, *name_notes]
        if self._declared and (undeclared := len(names) - len(self._declared)):
            notes.append(f"Nodes that edges name but the file does not declare: {undeclared:,}.")
        if not self._declared and not self.labels:
            notes += notes_on_names(names)
        ends = np.asarray(self._sources), np.asarray(self._targets)
        graph = graph_from_attributes(
            EdgeRows(names, *ends, self._locate, np.asarray(self._one_way, bool)),
            list({**self.edge_values, **self.edge_defaults}),
            self._edge_column,
            Reading(notes=tuple(notes)),
            self.options,
            [title for title, kind in self.edge_types.items() if kind == "string"],
        )
        attributes = {title: self._node_column(title) for title in self.node_values}
        if self._declared and names != ids:
            attributes.setdefault("id", ids)
        return with_declared_modes(with_attributes(graph, attributes))

    def _edge_column(self, title: str) -> list[Any]:
        values, default = self.edge_values.get(title, {}), self.edge_defaults.get(title)
        return [values.get(edge, default) for edge in range(len(self._lines))]

    def _node_column(self, title: str) -> Sequence[Any]:
        values = [self.node_values[title].get(node) for node in range(len(self.positions))]
        if title in self.node_types:
            return convert_type(values, self.node_types[title], title)
        return values if self.typed else infer_type(values)

    def _locate(self, edge: int) -> str:
        return f"{self.noun} {self._lines[edge]}"


def _tidy(name: Any) -> Any:
    return tidy_name(name) if isinstance(name, str) else name


def amend_reading(graph: Graph, *notes: str, **facts: Any) -> Graph:
    """The graph with these notes and facts added to its `reading`."""
    reading = replace(graph.reading, notes=(*graph.reading.notes, *notes), **facts)
    return replace(graph, reading=reading)


def with_attributes(graph: Graph, columns: Mapping[str, Sequence[Any]]) -> Graph:
    """The graph with these node attributes. Without any, pandas stays unloaded."""
    if not columns:
        return graph
    import pandas as pd

    return replace(graph, attributes=pd.DataFrame(columns))
