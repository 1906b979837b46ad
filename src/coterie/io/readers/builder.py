"""Collect the nodes and edges of a graph file, and name the nodes."""

from array import array
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from coterie.core.errors import InputError
from coterie.core.graph import Graph, Reading
from coterie.io.readers.attributes import as_declared, typed, with_attributes
from coterie.io.readers.edge_rows import EdgeRows, graph_from_attributes
from coterie.io.readers.names import (
    NAME_TITLES,
    are_names,
    are_serial,
    distinct_names,
    doubtful_names,
    tidy,
)
from coterie.io.readers.options import Options
from coterie.io.readers.text import shown
from coterie.io.readers.weights import parse_weights
from coterie.io.two_mode import with_declared_modes


class GraphBuilder:
    """Nodes are known by their ids while a file is parsed, and by their labels afterwards.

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
        self.edge_defaults: dict[str, Any] = {}
        self._declared: set[int] = set()
        self._sources, self._targets, self._lines = array("i"), array("i"), array("q")
        self._one_way = array("b")

    @property
    def last_edge(self) -> int:
        return len(self._lines) - 1

    def position(self, node_id: Any) -> int:
        return self.positions.setdefault(_tidy(node_id), len(self.positions))

    def declare(self, node_id: Any, line: int) -> int:
        if node_id is None:
            raise InputError(f"{self.noun} {line} has a node with no id. Give it one.")
        if (position := self.position(node_id)) in self._declared:
            raise InputError(
                f"{self.noun} {line} repeats the node id {shown(node_id)}. Change one."
            )
        self._declared.add(position)
        return position

    def link(self, source: Any, target: Any, line: int, weight: Any = None) -> None:
        """Add an edge between two ids."""
        if source in (None, "") or target in (None, ""):
            raise InputError(
                f"{self.noun} {line} has an edge with no source or no target. Mend it."
            )
        self.add_edge(self.position(source), self.position(target), line, weight)

    def add_edge(self, source: int, target: int, line: int, weight: Any = None) -> None:
        """Add an edge between two positions."""
        self._sources.append(source)
        self._targets.append(target)
        self._lines.append(line)
        self._one_way.append(self.directed)
        if weight is not None:
            self.set_edge_value("weight", weight)

    def add_entry(self, source: int, target: int, line: int, value: str) -> None:
        """Add a cell of a matrix, which is an edge unless it is zero."""
        if value != "0" and parse_weights([value], lambda _: f"Line {line}")[0] != 0:
            self.add_edge(source, target, line, value)

    def declare_direction(self, directed: bool) -> None:
        """For all the edges so far."""
        self._one_way = array("b", [directed]) * len(self._lines)

    def set_edge_value(self, attribute: str, value: Any, edge: int | None = None) -> None:
        self.edge_values.setdefault(attribute, {})[self.last_edge if edge is None else edge] = value

    def set_node_value(self, attribute: str, value: Any, node: int) -> None:
        self.node_values.setdefault(attribute, {})[node] = value

    def name_numbered_nodes(self) -> None:
        """In a format with no labels of its own, an attribute names nodes whose ids do not."""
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
        labels = [_tidy(self.labels.get(node)) for node in range(len(ids))]
        names, name_notes = distinct_names(
            [
                name if label in (None, "") else label
                for name, label in zip(ids, labels, strict=True)
            ],
            ids,
        )
        notes = [*self.notes, *name_notes]
        if self._declared and (undeclared := len(names) - len(self._declared)):
            notes.append(f"Nodes that edges name but the file does not declare: {undeclared:,}.")
        if not self._declared and not self.labels:
            notes += doubtful_names(names)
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
            return as_declared(values, self.node_types[title], title)
        return values if self.typed else typed(values)

    def _locate(self, edge: int) -> str:
        return f"{self.noun} {self._lines[edge]}"


def _tidy(name: Any) -> Any:
    return tidy(name) if isinstance(name, str) else name


def amended(graph: Graph, *notes: str, **facts: Any) -> Graph:
    """The graph with more said about how it was read."""
    reading = replace(graph.reading, notes=(*graph.reading.notes, *notes), **facts)
    return replace(graph, reading=reading)
